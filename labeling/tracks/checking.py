"""Asking a worker to look for likely mistakes in tracks."""

from datetime import timedelta

from labeling.catalog.models import Video
from labeling.jobs import services as jobs
from labeling.tracks import job_kinds
from labeling.tracks.models import ObjectClass

# Lets a run of autosaves share one check.
CHECK_AFTER = timedelta(seconds=2)


def check_soon(video: Video) -> None:
    jobs.enqueue_once(job_kinds.CHECK, project_id=video.project_id, delay=CHECK_AFTER, video=video.pk)


def check_again(*, object_class: ObjectClass) -> None:
    videos = Video.objects.filter(pk__in=object_class.tracks.values("video")).order_by("pk")
    for video in videos.select_for_update(no_key=True):
        object_class.tracks.filter(video=video).update(flags=None)
        check_soon(video)
