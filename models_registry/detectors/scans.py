"""Running the detector over a stored video, one segment after another."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, QuerySet
from django.dispatch import receiver

from labeling.catalog.frames import check_frames
from labeling.catalog.models import Video
from labeling.catalog.selectors import lock_video
from labeling.errors import Refusal
from labeling.events import job_stopped
from labeling.jobs import services as jobs
from labeling.jobs.models import Job, Queue
from labeling.organizations import audit
from models_registry.detectors.models import FoundTrack, Scan
from models_registry.versions.models import Version

# It names no video: a failed job with a `video_id` fails the video itself.
SCAN = jobs.JobKind("scan_video", Queue.BULK, priority=8, cancellable=True)


def live_scans() -> QuerySet[Scan]:
    return Scan.objects.filter(video__deleted_at=None).select_related("video", "version")


def found_tracks() -> QuerySet[FoundTrack]:
    return FoundTrack.objects.filter(object_class__deleted_at=None)


def _jobs_of(scan: Scan) -> QuerySet[Job]:
    return jobs.pending_jobs().filter(project_id=scan.project_id, kind=SCAN.name, arguments={"scan": scan.pk})


def start(*, video: Video, version: Version, interval_s: float) -> Scan:
    """The same scan again changes nothing, except that one which was stopped goes on."""
    check_frames(video, [])
    if video.still:
        raise Refusal("still", f"“{video.name}” is one picture. Open it in the editor for its suggestions.")
    lock_video(video.pk)
    scan = live_scans().filter(video=video).first()
    if scan and (scan.version_id, scan.interval_s) != (version.pk, interval_s):
        _remove(scan)
        scan = None
    scan = scan or Scan(project_id=video.project_id, video=video, version=version, interval_s=interval_s)
    if not scan.pk or (scan.progress < 1 and not _jobs_of(scan).exists()):
        scan.error = ""
        scan.save()
        jobs.enqueue(SCAN, project_id=scan.project_id, scan=scan.pk)
        summary = f"Started version {version.number} of the detector on “{video.name}”"
        audit.record("scan.started", summary, project_id=scan.project_id)
    return scan


def delete(scan: Scan) -> None:
    """Tracks that were accepted stay."""
    lock_video(scan.video_id)
    _remove(scan)
    audit.record("scan.deleted", f"Deleted the scan of “{scan.video.name}”", project_id=scan.project_id)


def _remove(scan: Scan) -> None:
    jobs.withdraw(_jobs_of(scan))
    scan.delete()


def save_segment(*, scan: Scan, ended: Sequence[FoundTrack]) -> None:
    lock_video(scan.video_id)
    state = {name: getattr(scan, name) for name in ("next_frame", "linker", "in_view")}
    if Scan.objects.filter(pk=scan.pk).update(**state):
        FoundTrack.objects.bulk_create(ended)
        if scan.progress < 1:
            jobs.enqueue(SCAN, project_id=scan.project_id, scan=scan.pk)


def counts_of(scans: Sequence[Scan]) -> dict[int, list[dict[str, Any]]]:
    """For each scan, its objects by class, and then those of the class with each value of an attribute."""
    groups = (
        found_tracks()
        .filter(scan__in=scans)
        .values_list("scan", "object_class", "object_class__name", "attributes")
    )
    tally = Counter[tuple[Any, ...]]()
    for scan, object_class, name, attributes, count in groups.annotate(Count("pk")):
        for attribute, value in [("", ""), *attributes.items()]:
            tally[scan, object_class, name, attribute, value] += count
    counts = defaultdict(list)
    for (scan, *what), count in sorted(tally.items()):
        names = ("object_class", "name", "attribute", "value")
        counts[scan].append(dict(zip(names, what, strict=True), count=count))
    return counts


@receiver(job_stopped)
def _show_failure(job: Job, **_: Any) -> None:
    if job.kind == SCAN.name:
        Scan.objects.filter(pk=job.arguments["scan"]).update(error=job.error)
