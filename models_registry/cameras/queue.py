"""The frames that a person should label next. Each is a still in the catalog, so it outlives its camera."""

import hashlib
import uuid
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from labeling import storage
from labeling.catalog import ingest
from labeling.catalog.deletion import delete_video
from labeling.catalog.models import Project, Video
from labeling.catalog.selectors import live_videos, lock_project
from labeling.errors import Conflict
from labeling.organizations import audit
from labeling.review.models import Revision
from labeling.tracks.selectors import live_statements
from models_registry.cameras.models import Camera, Frame, KeptFrame, QueueReason
from models_registry.detectors import suggestions
from workers.detection import Findings, repeats

AUTOMATIC = (QueueReason.NOVEL, QueueReason.UNSURE)
# Urgencies: whatever is novel stands above whatever is unsure, and what a person asked for above both.
MOST_UNSURE, LEAST_NOVEL, ASKED_FOR = 4, 10, 1e9
HALF_LIFE = timedelta(days=1)
# A frame takes another's place only if it is this much more urgent, so that a full queue holds still.
MARGIN = 1.2
SPARE = 10
MOST_AUTOMATIC, MOST_ASKED_FOR = 200, 1000
REMEMBERED = 500


class Candidate(NamedTuple):
    frame: Frame
    reason: QueueReason
    urgency: float
    signature: bytes


def waiting() -> QuerySet[KeptFrame]:
    labelled = Exists(live_statements().filter(video=OuterRef("video")))
    return KeptFrame.objects.filter(~labelled, video__deleted_at=None)


def capacity(project: Project) -> int:
    """Room for one changeover to cross the project's threshold, with some frames dismissed."""
    needed = project.retrain_after and min(project.retrain_after + SPARE, MOST_AUTOMATIC)
    return max(settings.VA_CAMERA_QUEUE, needed)


def candidate_of(frame: Frame, findings: Findings) -> Candidate | None:
    """None if the frame is ordinary."""
    novel, unsure = findings.novel, findings.unsure
    if novel.level >= 1:
        return Candidate(frame, QueueReason.NOVEL, LEAST_NOVEL * novel.level, novel.signature)
    if unsure.level >= 1:
        return Candidate(frame, QueueReason.UNSURE, min(unsure.level, MOST_UNSURE), unsure.signature)
    return None


def offer(*, camera: Camera, candidate: Candidate) -> None:
    """Queue a frame unless it is a repeat, or the queue is full of frames that matter about as much."""
    frame, reason, urgency, signature = candidate
    project = lock_project(camera.project_id)
    automatic = waiting().filter(project=project, reason__in=AUTOMATIC).defer("boxes", "signature")
    held = list(automatic.annotate(begun=Exists(Revision.objects.filter(video=OuterRef("video")))))
    mildest = None
    if len(held) >= capacity(project):
        standings = {each: _standing(each, frame) for each in held if not each.begun}
        mildest = min(standings, key=standings.__getitem__, default=None)
        if mildest is None or urgency < MARGIN * standings[mildest]:
            return
    # Those that were labelled or dismissed count too, or they would come straight back.
    known = KeptFrame.objects.filter(project=project, signature__isnull=False).order_by("-pk")
    signatures = known.values_list("signature", flat=True)[:REMEMBERED]
    if any(repeats(signature, bytes(each or b"")) for each in signatures):
        return
    _, new = _keep(camera, frame, reason=reason, urgency=urgency, signature=signature)
    if new and mildest:
        delete_video(video=mildest.video)


def _standing(kept: KeptFrame, newcomer: Frame) -> float:
    """What an earlier version found novel gives way to anything that the live one does."""
    urgency = kept.urgency * 0.5 ** ((timezone.now() - kept.created_at) / HALF_LIFE)
    return urgency if kept.version_id == newcomer.version_id else min(urgency, LEAST_NOVEL / MARGIN)


def ask_for(*, camera: Camera, frame: Frame, reason: QueueReason) -> KeptFrame:
    """Queue a frame for a person. It never gives way to another."""
    lock_project(camera.project_id)
    if waiting().filter(project=camera.project_id).exclude(reason__in=AUTOMATIC).count() >= MOST_ASKED_FOR:
        raise Conflict(
            "queue_full", f"{MOST_ASKED_FOR:,} kept frames wait for labels. Label or dismiss some."
        )
    kept, new = _keep(camera, frame, reason=reason, urgency=ASKED_FOR)
    if new:
        audit.record("camera.frame_kept", f"Kept the frame “{kept.video.name}”", project_id=camera.project_id)
    else:
        kept.reason, kept.urgency = reason, ASKED_FOR
        kept.save(update_fields=["reason", "urgency"])
    return kept


def _keep(camera: Camera, frame: Frame, **fields: Any) -> tuple[KeptFrame, bool]:
    video = still_of(camera=camera, frame=frame)
    fields |= {name: getattr(frame, name) for name in ("version_id", "boxes", "width", "height")}
    kept, new = KeptFrame.objects.get_or_create(project_id=camera.project_id, video=video, defaults=fields)
    if new and frame.version:
        suggestions.store(version=frame.version, video_id=video.pk, found={0: frame.boxes})
    return kept, new


def still_of(*, camera: Camera, frame: Frame) -> Video:
    """The frame's copy in the catalog, which is made if there is none."""
    picture = storage.get(camera.frame_key(frame.pk))
    sha256 = hashlib.sha256(picture).hexdigest()
    project = lock_project(camera.project_id)
    if known := live_videos().filter(project=project, sha256=sha256).first():
        return known
    name = f"{camera.name}/{frame.captured_at:%Y%m%dT%H%M%S}.{frame.captured_at.microsecond // 1000:03}Z.jpg"
    key = f"{project.folder}uploads/{uuid.uuid4()}"
    video = ingest.add_video(project_id=project.pk, name=name, key=key, size=len(picture))
    video.sha256, video.still, video.recorded_at = sha256, True, frame.captured_at
    video.save(update_fields=["sha256", "still", "recorded_at"])
    storage.put(key, picture, "image/jpeg")
    return video
