from typing import Any

import django_filters
from django.conf import settings
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.exceptions import NotFound
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog import deletion, ingest, selectors, serializers, services
from labeling.catalog.models import Project, Video, VideoStatus
from labeling.catalog.project_view import InProject, ListUnder, Under
from labeling.catalog.search import search
from labeling.jobs.models import Job, JobStatus
from labeling.jobs.serializers import JobSerializer
from labeling.organizations.models import Member, Role
from labeling.organizations.tenant_view import TenantView
from labeling.parsers import JsonParser


class DeletedFilter(django_filters.FilterSet):
    deleted = django_filters.BooleanFilter(method="leave", help_text="True: what can still be restored.")

    def leave(self, rows: QuerySet, *_: Any) -> QuerySet:
        return rows

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return (
            super().filter_queryset(queryset).filter(deleted_at__isnull=not self.form.cleaned_data["deleted"])
        )


class ProjectFilter(DeletedFilter):
    name = django_filters.CharFilter()


class ProjectRoutes(InProject):
    serializer_class = serializers.ProjectSerializer
    queryset = selectors.with_totals(selectors.live_projects())
    write_role = Role.OWNER


class ProjectsView(ProjectRoutes, generics.ListCreateAPIView):
    """The projects that you may see."""

    queryset = selectors.with_totals(Project.objects.select_related("space", "next_space"))
    filterset_class = ProjectFilter

    def filter_queryset(self, queryset: Any) -> Any:
        visible = self.access.visible(list(Project.objects.values_list("pk", flat=True)))
        return super().filter_queryset(queryset.filter(pk__in=visible))

    def perform_create(self, serializer: Any) -> None:
        self.access.require(Role.OWNER if serializer.validated_data.get("solo") else Role.ANNOTATOR)
        serializer.instance = self.get_queryset().get(
            pk=services.create_project(**serializer.validated_data).pk
        )


class ProjectView(ProjectRoutes, generics.RetrieveUpdateDestroyAPIView):
    """A project. Deleting it can be undone for a week."""

    def perform_update(self, serializer: Any) -> None:
        services.update_project(project_id=self.project.pk, **serializer.validated_data)
        serializer.instance = self.get_object()

    def perform_destroy(self, instance: Project) -> None:
        deletion.delete_project(project=instance)


class RestoreProjectView(ProjectRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Undo a project's deletion."""
        deletion.restore_project(project=self.fetch(Project.objects.all()))
        return Response(self.get_serializer(self.get_object()).data)


class ProjectMemberRoutes(Under):
    serializer_class = serializers.ProjectMemberSerializer
    queryset = Member.objects.none()
    write_role = Role.OWNER
    pagination_class = None

    def members(self) -> list[Member]:
        members: Any = list(self.access.member.organization.members.select_related("user").order_by("id"))
        for member in members:
            member.role_here = member.project_roles.get(str(self.project.pk))
        return members


class ProjectMembersView(ProjectMemberRoutes):
    @extend_schema(responses=serializers.ProjectMemberSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The organization's members, with their role in this project."""
        return Response(self.get_serializer(self.members(), many=True).data)


class ProjectMemberView(ProjectMemberRoutes):
    def patch(self, request: Request, id: int, member_id: int) -> Response:
        """Set a member's role in this project. The organization's owners own every project."""
        member: Any = next((each for each in self.members() if each.pk == member_id), None)
        if member is None:
            raise NotFound("There is no such member.")
        member.role_here = validated(self.serializer_class, request.data)["role_here"]
        services.set_project_role(project=self.project, member=member, role=member.role_here)
        return Response(self.get_serializer(member).data)


class EncodersView(TenantView):
    serializer_class = serializers.EncodersSerializer

    def get(self, request: Request) -> Response:
        """The encoders that the operator allows."""
        return Response({"encoders": settings.VA_ENCODERS})


class JobFilter(django_filters.FilterSet):
    status = django_filters.MultipleChoiceFilter(choices=JobStatus.choices, distinct=False)
    video = django_filters.NumberFilter("video_id")


class JobsView(ListUnder, generics.ListAPIView):
    """A project's jobs."""

    serializer_class = JobSerializer
    queryset = Job.objects.all()
    parent_field = "project_id"
    filterset_class = JobFilter


class VideoFilter(DeletedFilter):
    status = django_filters.ChoiceFilter(choices=VideoStatus.choices)
    name = django_filters.CharFilter(lookup_expr="icontains", help_text="Part of the name.")


class VideosView(ListUnder, generics.ListAPIView):
    """A project's videos."""

    serializer_class = serializers.VideoSerializer
    queryset = Video.objects.all()
    filterset_class = VideoFilter


class VideoRoutes(InProject):
    serializer_class = serializers.VideoSerializer
    queryset = selectors.live_videos()


class VideoView(VideoRoutes, generics.RetrieveDestroyAPIView):
    """A video. Deleting it hides its clips and their labels, and can be undone for a week."""

    def perform_destroy(self, instance: Video) -> None:
        deletion.delete_video(video=instance)


class RestoreVideoView(VideoRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Undo a video's deletion."""
        deletion.restore_video(video=self.fetch(Video.objects.all()))
        return Response(self.get_serializer(self.get_object()).data)


class RetryVideoView(VideoRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Take up a failed video where it stopped."""
        video = self.get_object()
        ingest.retry_if_failed(video=video)
        return Response(self.get_serializer(video).data)


class ClipsView(ListUnder, generics.ListAPIView):
    """A video's clips, in order of time."""

    serializer_class = serializers.ClipSerializer
    queryset = selectors.live_clips()
    parents = selectors.live_videos()
    parent_field = "video"
    ordering = ("start_s", "id")


class ClipView(InProject, generics.RetrieveAPIView):
    """A clip."""

    serializer_class = serializers.ClipSerializer
    queryset = selectors.live_clips()


class SearchView(Under):
    serializer_class: Any = serializers.HitsSerializer
    parser_classes = (JsonParser, MultiPartParser)
    write_role = Role.VIEWER

    def hits(self) -> list[dict[str, Any]]:
        found = search(project=self.project, **validated(serializers.SearchSerializer, self.request.data))
        return [{"clip": clip, "score": score} for clip, score in found]

    @extend_schema(request=serializers.SearchSerializer)
    def post(self, request: Request, id: int) -> Response:
        """The clips most like a text, a clip or a picture, best first."""
        return Response(self.get_serializer({"results": self.hits()}).data)
