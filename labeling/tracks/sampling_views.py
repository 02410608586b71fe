from typing import Any

import django_filters
from django.db.models import Avg, Count, OuterRef, Q, Subquery
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import MAX_PAGE, FiniteField, validated
from labeling.catalog.frame_views import FrameField, MomentSerializer, UnderVideo
from labeling.catalog.project_view import ListUnder, Under
from labeling.jobs.models import Job
from labeling.tracks import job_kinds, sampling, selectors
from labeling.tracks.models import Statement
from labeling.tracks.views import WholeNumberFilter

MAX_BUDGET = 20_000
SAMPLES = selectors.by_frame(sampling.live_samples()).annotate(
    statement=Subquery(
        selectors.live_statements()
        .filter(video=OuterRef("video"), frame=OuterRef("frame"))
        .values("statement")
    )
)


class SamplingSettingsSerializer(serializers.Serializer):
    interval_s = FiniteField(
        min_value=0.25, max_value=3600, help_text="Between the frames that are considered."
    )
    budget = serializers.IntegerField(
        min_value=1, max_value=MAX_BUDGET, help_text="The most frames to keep in the whole project."
    )


class SamplingSerializer(SamplingSettingsSerializer):
    progress = serializers.FloatField(allow_null=True, help_text="Null unless a run is under way.")
    sampled_at = serializers.DateTimeField(allow_null=True)
    error = serializers.CharField()
    kept = serializers.IntegerField()
    dropped = serializers.IntegerField()


class SampleSerializer(MomentSerializer):
    video_id = serializers.IntegerField()
    video = serializers.CharField(source="video.name")
    kept = serializers.BooleanField()
    reason = serializers.CharField(
        help_text="Why sampling kept it: interval, event, rare, empty, new_condition, still; or dropped it: "
        "repeat, over_budget; or by_hand for a frame that it never listed."
    )
    spot = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="Of what is rare: x and y, from 0 to 1."
    )
    detail = serializers.CharField(help_text="The same for people to read.")
    decided = serializers.BooleanField(help_text="A person dropped or restored it since, which stands.")
    statement = serializers.ChoiceField(Statement.choices, allow_null=True)


class DecisionSerializer(serializers.Serializer):
    frames = serializers.ListField(child=FrameField(), min_length=1, max_length=MAX_PAGE)
    kept = serializers.BooleanField()


class DecidedSerializer(serializers.Serializer):
    results = SampleSerializer(many=True)


class SamplingRoutes(Under):
    serializer_class = SamplingSerializer

    def described(self) -> Response:
        held: Any = sampling.sampling_of(self.project.pk)
        counts = {"kept": Count("pk", filter=Q(kept=True)), "dropped": Count("pk", filter=Q(kept=False))}
        for name, count in counts.items():
            setattr(held, name, sampling.live_samples().filter(project=self.project).aggregate(n=count)["n"])
        held.progress = None
        if sampling.running_jobs(self.project.pk).exists():
            surveys = Job.objects.filter(
                project_id=self.project.pk, kind=job_kinds.SURVEY.name, created_at__gte=held.started_at
            )
            held.progress = surveys.aggregate(mean=Avg("progress", default=0))["mean"]
        return Response(self.get_serializer(held).data)


class SamplingView(SamplingRoutes):
    def get(self, request: Request, id: int) -> Response:
        """A project's sampling: its settings and its latest run."""
        return self.described()

    @extend_schema(request=SamplingSettingsSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Change the settings for the next run."""
        given = validated(SamplingSettingsSerializer, request.data, partial=True)
        sampling.change_settings(project=self.project, **given)
        return self.described()


class StartSamplingView(SamplingRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Sample all of the project's videos. Frames that are labelled, or were restored, stay."""
        sampling.start(project=self.project)
        return self.described()


class SampleFilter(django_filters.FilterSet):
    kept = django_filters.BooleanFilter()
    video = WholeNumberFilter()
    reason = django_filters.CharFilter()
    start = WholeNumberFilter("frame", "gte")
    stop = WholeNumberFilter("frame", "lt", help_text="Exclusive.")
    marked = django_filters.BooleanFilter(
        "statement", "isnull", exclude=True, help_text="As complete or empty."
    )


class SamplesView(ListUnder, generics.ListAPIView):
    """The frames that sampling kept and dropped, by video and frame."""

    serializer_class = SampleSerializer
    queryset = SAMPLES
    filterset_class = SampleFilter
    ordering = ("place",)


class DecideView(UnderVideo):
    serializer_class = DecidedSerializer

    @extend_schema(request=DecisionSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Drop or restore frames. Any frame of the video can be added this way."""
        given = validated(DecisionSerializer, request.data)
        chosen = sorted(set(given["frames"]))
        sampling.decide(video=self.video, chosen=chosen, kept=given["kept"])
        rows = SAMPLES.filter(video=self.video, frame__in=chosen).order_by("frame")
        return Response(self.get_serializer({"results": rows}).data)
