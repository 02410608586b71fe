from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog.models import Project
from labeling.catalog.project_view import InProject, ListUnder
from labeling.catalog.selectors import live_projects, with_totals
from labeling.concepts.selectors import with_labels
from labeling.concepts.serializers import ItemsSerializer
from labeling.concepts.views import UnderConcept
from labeling.organizations.models import Role
from labeling.organizations.tenant_view import TenantView
from models_registry.monitoring import audits, comparison, drift, overview, queue, retraining, serializers
from models_registry.monitoring.classifiers import Classifier
from models_registry.monitoring.models import Audit
from models_registry.scores import blocks, ranking
from models_registry.scores.selectors import pinned_version, verdict
from models_registry.scores.views import paged
from models_registry.versions.selectors import version_to_read
from models_registry.versions.serializers import VersionSerializer
from models_registry.versions.views import VersionRoutes

AUDITS = Audit.objects.filter(version__deployment__concept__deleted_at=None).select_related(
    "version__deployment__concept"
)


class ComparisonView(VersionRoutes):
    @extend_schema(parameters=[serializers.AgainstSerializer], responses=serializers.ComparisonSerializer)
    def get(self, request: Request, id: int) -> Response:
        """How this version differs from the live one, on the catalog and on labels that neither trained on."""
        new, number = (
            self.ready_version(),
            validated(serializers.AgainstSerializer, request.query_params)["against"],
        )
        old = version_to_read(concept=new.deployment.classified, number=number)
        return Response(comparison.describe(project=self.project, old=old, new=new))


class FlipsView(VersionRoutes):
    @extend_schema(parameters=[serializers.FlipQuerySerializer], responses=serializers.FlipPageSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The clips that this version decides differently from the live one, its surest first."""
        new, query = self.ready_version(), validated(serializers.FlipQuerySerializer, request.query_params)
        old = pinned_version(
            concept=new.deployment.classified, cursor=query["cursor"], number=query["against"]
        )
        chosen = comparison.flipped(project=self.project, old=old, new=new, to=query["decision"])
        scores, others = blocks.read(new)[: len(chosen)], blocks.read(old)
        clips, following = ranking.page(
            project_id=self.project.pk,
            versions={str(new.deployment.concept_id): old.number},
            scores=scores,
            chosen=chosen,
            order="-score" if query["decision"] else "score",
            after=query["cursor"],
            limit=query["limit"],
        )
        rows = [
            (clip, verdict(new, scores[clip.ordinal]) | {"other_score": float(others[clip.ordinal])})
            for clip in clips
        ]
        return Response(paged(request, rows, following, query["pictures"]))


class StartAuditView(VersionRoutes):
    @extend_schema(request=serializers.NewAuditSerializer, responses=serializers.AuditSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Draw a random sample for this version, or get its unfinished one. Answer with the source "audit"."""
        version, asked = self.ready_version(), validated(serializers.NewAuditSerializer, request.data)
        audit = audits.start(project=self.project, version=version, user=self.access.user, **asked)
        return Response(audits.describe(self.project, audit))


class AuditsView(UnderConcept, ListUnder, generics.ListAPIView):
    """The audits of a concept's versions, newest first: its precision over time."""

    serializer_class = serializers.AuditSerializer
    queryset = AUDITS
    parent_field = "version__deployment__concept"

    def paginate_queryset(self, queryset: Any) -> Any:
        return [audits.describe(self.project, audit) for audit in super().paginate_queryset(queryset) or []]


class AuditRoutes(InProject):
    serializer_class: Any = serializers.AuditSerializer
    queryset = AUDITS


class AuditView(AuditRoutes):
    def get(self, request: Request, id: int) -> Response:
        """An audit, with the version's precision and recall on the catalog once it is answered."""
        audit = self.get_object()
        return Response(audits.describe(self.project, audit))


class AuditClipsView(AuditRoutes):
    serializer_class = ItemsSerializer

    def get(self, request: Request, id: int) -> Response:
        """The audit's clips, shuffled and without scores."""
        audit = self.get_object()
        items = [{"clip": clip, "score": None} for clip in audits.clips_to_ask(audit)]
        return Response(
            self.get_serializer(
                {"results": with_labels(concept=audit.version.deployment.classified, items=items)}
            ).data
        )


class ThresholdView(AuditRoutes):
    @extend_schema(
        parameters=[serializers.WantedPrecisionSerializer], responses=serializers.ThresholdSerializer
    )
    def get(self, request: Request, id: int) -> Response:
        """The threshold at which the audited version has a wanted precision, and the recall that it leaves."""
        audit, wanted = (
            self.get_object(),
            validated(serializers.WantedPrecisionSerializer, request.query_params),
        )
        return Response(asdict(audits.threshold_for(project=self.project, audit=audit, **wanted)))


class CalibrateView(AuditRoutes):
    @extend_schema(request=serializers.CalibrateSerializer, responses={202: VersionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Make a version with calibrated scores and, if asked, a threshold for a precision. It is not deployed.

        Once it is live, later versions are calibrated by the same audit for the same precision.
        """
        audit, wanted = self.get_object(), validated(serializers.CalibrateSerializer, request.data)
        return Response(
            VersionSerializer(audits.calibrate(audit=audit, user=self.access.user, **wanted)).data, 202
        )


class MonitorView(UnderConcept):
    serializer_class = serializers.MonitorSerializer

    def get(self, request: Request, id: int) -> Response:
        """How the live version is doing, and how near the next automatic one is."""
        live = version_to_read(concept=self.concept)
        deployment = live.deployment
        state = retraining.standing(Classifier(self.project, deployment)) | {
            "live": live,
            "drift": drift.measure(project=self.project, version=live),
            "periods": drift.over_time(project=self.project, version=live),
            "open_reports": queue.open_reports(deployment).count(),
        }
        return Response(self.get_serializer(state).data)


class QueueView(UnderConcept):
    serializer_class = serializers.QueueSerializer

    def get(self, request: Request, id: int) -> Response:
        """Clips reported as wrong, then new clips that the live version is unsure of.

        Answer them with the source "monitor".
        """
        items = queue.clips_to_check(
            project=self.project, concept=self.concept, version=version_to_read(concept=self.concept)
        )
        return Response(self.get_serializer({"results": items}).data)


class ReportsView(UnderConcept):
    write_role = Role.VIEWER

    @extend_schema(request=serializers.NewReportSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Report a wrong decision. The clip joins the concept's queue for a person to answer."""
        reporter = self.access.token.name if self.access.token else self.access.user.name
        deployment = version_to_read(concept=self.concept).deployment
        queue.report(
            deployment=deployment,
            reporter=reporter,
            **validated(serializers.NewReportSerializer, request.data),
        )
        return Response(status=204)


class OverviewView(TenantView, generics.ListAPIView):
    """Each project's progress, review backlog, live versions and health."""

    serializer_class = serializers.ProjectOverviewSerializer
    queryset = with_totals(live_projects())

    def filter_queryset(self, queryset: Any) -> Any:
        return queryset.filter(pk__in=self.access.visible(list(Project.objects.values_list("pk", flat=True))))

    def paginate_queryset(self, queryset: Any) -> Any:
        return overview.overview(list(super().paginate_queryset(queryset) or []))
