from typing import Any

import django_filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog.project_view import InProject, ListUnder, Under
from labeling.catalog.serializers import SearchSerializer
from labeling.catalog.views import DeletedFilter, SearchView
from labeling.concepts import selectors, serializers, services
from labeling.concepts.models import Concept, Label
from labeling.errors import Conflict
from labeling.organizations.models import Role
from labeling.review.views import Guidelines, History


class UnderConcept(Under):
    parents = selectors.live_concepts()

    @property
    def concept(self) -> Concept:
        return self.parent


class ConceptFilter(DeletedFilter):
    name = django_filters.CharFilter()


class ConceptsView(ListUnder, generics.ListCreateAPIView):
    """A project's concepts."""

    serializer_class = serializers.ConceptSerializer
    queryset = Concept.objects.all()
    filterset_class = ConceptFilter

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = services.create_concept(project=self.project, **serializer.validated_data)


class ConceptView(InProject, generics.RetrieveUpdateDestroyAPIView):
    """A concept. An owner can delete it, which also ends its deployment, and can undo that."""

    serializer_class = serializers.ConceptSerializer
    queryset = selectors.live_concepts()

    def perform_update(self, serializer: Any) -> None:
        services.update_concept(concept=serializer.instance, **serializer.validated_data)

    def perform_destroy(self, instance: Concept) -> None:
        self.access.require(Role.OWNER, instance.project_id)
        services.set_deleted(concept=instance, deleted=True)


class RestoreConceptView(InProject):
    serializer_class = serializers.ConceptSerializer
    queryset = Concept.objects.all()
    write_role = Role.OWNER

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Undo a concept's deletion."""
        concept = self.get_object()
        services.set_deleted(concept=concept, deleted=False)
        return Response(self.get_serializer(concept).data)


class ConceptSearchView(UnderConcept, SearchView):
    serializer_class = serializers.ItemsSerializer

    @extend_schema(request=SearchSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Search the concept's project; each hit comes with its label."""
        items = selectors.with_labels(concept=self.concept, items=self.hits())
        return Response(self.get_serializer({"results": items}).data)


class AnswerView(UnderConcept):
    @extend_schema(request=serializers.AnswersSerializer, responses=serializers.SavedLabelsSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Save answers, all or none. Safe to repeat.

        Changing a label that someone has changed since you saw it gives 409, with the labels in `conflicts`.
        """
        given = validated(serializers.AnswersSerializer, request.data)
        try:
            labels = services.save_answers(
                concept=self.concept,
                author=self.access.user,
                source=given["source"],
                replies=given["answers"],
            )
        except services.StaleLabels as stale:
            current = [{"clip": label.clip_id, "label": label} for label in stale.labels]
            conflicts = serializers.SavedLabelSerializer(current, many=True).data
            raise Conflict(
                "stale", "Someone has changed this label since you saw it.", conflicts=conflicts
            ) from None
        results = [
            {"clip": reply.clip, "label": None if reply.second_opinion else labels.get(reply.clip)}
            for reply in given["answers"]
        ]
        return Response(
            serializers.SavedLabelsSerializer({"results": results, "serial": self.concept.serial}).data
        )


class RevisionsView(History):
    """A label's history, newest first."""

    parents = Label.objects.all()


class AgreementView(UnderConcept):
    serializer_class = serializers.AgreementSerializer

    def get(self, request: Request, id: int) -> Response:
        """How well people agree on the clips that several of them answered."""
        return Response(selectors.agreement(concept=self.concept))


class GuidelinesView(UnderConcept, Guidelines):
    """Every version of a concept's guidelines; the first is current."""

    serializer_class = serializers.GuidelineSerializer

    @extend_schema(request=serializers.NewGuidelineSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Save a new version of the guidelines."""
        given = validated(serializers.NewGuidelineSerializer, request.data)
        guideline = services.save_guideline(concept=self.concept, author=self.access.user, **given)
        return Response(self.get_serializer(guideline).data)


class RulesView(UnderConcept):
    serializer_class = serializers.GuidelineSerializer
    write_role = Role.REVIEWER

    @extend_schema(request=serializers.RuleSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Add a rule to the guidelines. With a clip and an answer, its label is approved or corrected to agree."""
        rule = validated(serializers.RuleSerializer, request.data)
        return Response(
            self.get_serializer(services.add_rule(concept=self.concept, access=self.access, rule=rule)).data
        )
