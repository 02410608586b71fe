from collections.abc import Iterable

from django.db.models import F, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from labeling.catalog.models import Clip, Project, Video
from labeling.jobs.services import pending_jobs


def live_projects() -> QuerySet[Project]:
    return Project.objects.filter(deleted_at=None).select_related("space", "next_space")


def live_videos() -> QuerySet[Video]:
    return Video.objects.filter(deleted_at=None)


def live_clips() -> QuerySet[Clip]:
    return Clip.objects.filter(video__deleted_at=None).select_related("video")


def total(rows: QuerySet, function: str = "COUNT", field: str = "pk") -> Coalesce:
    """An aggregate over `rows` as a subquery, which unlike a join leaves the outer rows alone."""
    value = Func(F(field), function=function, output_field=IntegerField())
    return Coalesce(Subquery(rows.order_by().annotate(total=value).values("total")), 0)


def with_totals(projects: QuerySet[Project]) -> QuerySet[Project]:
    videos = live_videos().filter(project=OuterRef("pk"))
    return projects.annotate(
        video_count=total(videos),
        clip_count=total(videos, "SUM", "clip_count"),
        pending_jobs=total(pending_jobs().filter(project_id=OuterRef("pk"))),
    )


def lock_project(project_id: int) -> Project:
    """Whatever gives out ordinals or changes a project's videos takes this lock first."""
    return Project.objects.select_for_update(no_key=True).get(pk=project_id)


def lock_video(video_id: int) -> Video:
    return Video.objects.select_for_update(no_key=True).get(pk=video_id)


def clips_at(*, project_id: int, ordinals: Iterable[int]) -> dict[int, Clip]:
    found = live_clips().filter(project=project_id, ordinal__in=[int(each) for each in ordinals])
    return {clip.ordinal: clip for clip in found}
