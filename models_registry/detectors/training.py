"""Starting versions of a project's detector, and saving what training gave."""

from collections import Counter, defaultdict
from typing import Any

from django.dispatch import receiver

from labeling.catalog.models import Project
from labeling.catalog.selectors import lock_project
from labeling.errors import Refusal
from labeling.events import job_stopped
from labeling.jobs import services as jobs
from labeling.jobs.models import Job, Queue
from labeling.organizations.models import User
from labeling.review.models import REJECTED, Revision
from labeling.tracks.boxes import Placed, boxes_of
from labeling.tracks.models import FrameStatement
from labeling.tracks.selectors import Present, live_classes, live_statements, signed_frames
from labeling.tracks.state import State
from models_registry.events import detector_trained
from models_registry.versions import services as registry
from models_registry.versions.models import Version, VersionStatus

# Ahead of new footage, since a camera or a person may be waiting for it.
TRAIN = jobs.JobKind("train_detector", Queue.BULK, priority=2, cancellable=True)

SignedFrames = dict[FrameStatement, list[Present]]


def train(*, project_id: int, user: User, signed_only: bool, deploy: bool) -> Version:
    project = lock_project(project_id)
    frames = signed_frames(project=project)
    if not signed_only and (unsigned := unsigned_frames(project, frames)):
        registry.refuse_unsigned(subject="This project", what="frames", unsigned=unsigned, signed=len(frames))
    deployment = registry.deployment_of(project_id=project.pk, concept=None)
    version, is_new = registry.version_from(
        deployment=deployment, inputs=training_inputs(project, frames), user=user
    )
    if is_new:
        start_training(version)
    if deploy:
        registry.deploy(project=project, deployment=deployment, version=version)
    return version


def unsigned_frames(project: Project, signed: SignedFrames) -> int:
    """Marked frames that still need a sign-off, of their own or of a box on them."""
    return 0 if project.solo else live_statements().filter(~REJECTED, project=project).count() - len(signed)


def revisions_of(frames: SignedFrames) -> set[int]:
    tracks = {track.revision_id for found in frames.values() for track in found}
    return tracks | {statement.revision_id for statement in frames}


def training_inputs(project: Project, frames: SignedFrames) -> dict[str, Any]:
    boxes = Counter(track.object_class_id for found in frames.values() for track in found)
    if not boxes:
        which = "" if project.solo else " and signed off"
        raise Refusal("no_boxes", f"The detector needs a frame with a box that is marked as complete{which}.")
    classes = [
        {
            "id": each.pk,
            "name": each.name,
            "boxes": boxes[each.pk],
            # Free text cannot be learned.
            "attributes": [attribute["name"] for attribute in each.attributes if attribute["values"]],
        }
        for each in live_classes().filter(pk__in=boxes).order_by("pk")
    ]
    return {
        "revisions": sorted(revisions_of(frames)),
        "label_counts": {"frames": len(frames), "empty": sum(not found for found in frames.values())},
        "solo": project.solo,
        "settings": {"classes": classes},
    }


def start_training(version: Version) -> None:
    jobs.enqueue(TRAIN, project_id=version.project_id, version=version.pk)


def job_of(version: Version) -> Job | None:
    if version.status != VersionStatus.TRAINING:
        return None
    mine = {"project_id": version.project_id, "kind": TRAIN.name, "arguments": {"version": version.pk}}
    return jobs.pending_jobs().filter(**mine).first()


def learned_frames(version: Version) -> dict[tuple[int, int], list[tuple[int, Placed]]]:
    """By video and frame, the class and place of each box as the version's revisions have them."""
    marked, states = defaultdict(list), defaultdict(list)
    revisions = Revision.objects.filter(pk__in=version.revisions, video__deleted_at=None).order_by("pk")
    for video, content in revisions.values_list("video", "content"):
        if "statement" in content:
            marked[video].append(content["frame"])
        else:
            states[video].append(State.from_content(content))
    frames: dict[tuple[int, int], list[tuple[int, Placed]]] = {}
    for video in sorted(marked):
        frames |= {(video, frame): [] for frame in sorted(marked[video])}
        for boxes in boxes_of(states[video], sorted(marked[video])):
            for placed in boxes:
                frames[video, placed.frame].append((boxes.state.object_class, placed))
    return frames


def finish(*, version: Version, settings: dict[str, Any], quality: dict[str, Any]) -> None:
    """Its weights are stored."""
    lock_project(version.project_id)
    deployment = registry.lock_deployment(version.deployment_id)
    version.status, version.quality = VersionStatus.READY, quality
    version.settings |= settings
    version.save(update_fields=["status", "quality", "settings"])
    registry.go_live_if_ready(deployment=deployment, version=version)
    detector_trained.send(Version, version=version)


@receiver(job_stopped)
def _show_failure(job: Job, **_: Any) -> None:
    if job.kind == TRAIN.name:
        registry.fail(version_ids=[job.arguments["version"]], error=job.error)
