"""Running a project's live models over a batch of one camera's frames, in order."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache

from django.conf import settings

from labeling import storage
from models_registry.cameras import counts, queue, selectors, watching
from models_registry.cameras.models import INTERVAL_S, AlertRule, Frame, Watch
from models_registry.detectors.selectors import live_detector
from models_registry.versions.models import Version
from models_registry.versions.selectors import live_versions
from workers.detection.linking import Linker, Step
from workers.tasks import classifiers, detectors, memory
from workers.video.display import Picture
from workers.video.pictures import read_picture

# A little under the usual interval, so that a frame that comes early is not passed over.
CLASSIFY_EVERY_S = OFFER_EVERY_S = 0.9 * INTERVAL_S

Pictures = Callable[[Frame], Picture]


def watch_frames(watch: Watch, frames: Sequence[Frame]) -> list[queue.Candidate]:
    """Saves boxes, counts, alerts and the linker's state. Gives the frames that the queue may want."""
    camera, offers = watch.camera, []

    @cache
    def picture(frame: Frame) -> Picture:
        return read_picture(storage.get(camera.frame_key(frame.pk)), max_pixels=settings.VA_CAMERA_MAX_PIXELS)

    if in_order := [frame for frame in frames if frame.time_s is not None]:
        rules = list(selectors.live_rules().filter(camera=camera))
        if version := live_detector(camera.project_id):
            offers = _detect(watch, in_order, picture, version, [r for r in rules if r.object_class_id])
        _classify(watch, in_order, picture, [rule for rule in rules if rule.concept_id])
        watch.latest = in_order[-1]
    watch.through, watch.error = frames[-1].pk, ""
    watch.save()
    return offers


def _is_due(frame: Frame, last_s: float | None, every_s: float) -> bool:
    return last_s is None or (frame.time_s or 0) - last_s >= every_s


def _corners(zone: Sequence[float]) -> list[tuple[float, float]]:
    x, y, width, height = zone
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def _detect(
    watch: Watch, frames: list[Frame], picture: Pictures, version: Version, rules: list[AlertRule]
) -> list[queue.Candidate]:
    linker = Linker.from_json(watch.linker) if watch.linker else Linker()
    zones = {rule.pk: _corners(rule.zone) for rule in rules if rule.zone}
    counted: list[tuple[int, datetime]] = []
    offers = []
    for frame, findings in zip(
        frames, detectors.detector_of(version).detect([*map(picture, frames)]), strict=True
    ):
        frame.version, frame.boxes = version, detectors.as_found(findings.detections)
        frame.save(update_fields=["version", "boxes"])
        step = linker.step(
            frame.time_s or 0,
            findings.detections,
            size=(frame.width, frame.height),
            zones=zones,
            frame=frame.pk,
        )
        counted += _act_on(step, watch, rules, frame, version)
        candidate = queue.candidate_of(frame, findings)
        if candidate and _is_due(frame, watch.offered_s.get(candidate.reason), OFFER_EVERY_S):
            watch.offered_s[candidate.reason] = frame.time_s
            offers.append(candidate)
    counts.add(watch=watch, objects=counted)
    watch.linker, watch.interval_s = linker.to_json(), linker.interval_s
    return offers


def _act_on(
    step: Step, watch: Watch, rules: list[AlertRule], frame: Frame, version: Version
) -> list[tuple[int, datetime]]:
    """Raises the alerts, and gives the objects to count."""
    for thing in step.settled:
        watching.see_object(watch=watch, rules=rules, thing=thing, frame=frame, version=version)
    return [(int(thing.name), frame.captured_at) for thing in step.counted]


def conclude(watch: Watch) -> None:
    """Objects that were in view when the frames stopped must not wait for more to be counted and alerted."""
    frame = watch.camera.frames.filter(pk=watch.latest_id or 0).first()
    if frame is None or frame.version is None or not watch.linker:
        return
    linker = Linker.from_json(watch.linker)
    step = linker.pause()
    if step.counted or step.settled:
        rules = list(selectors.live_rules().filter(camera=watch.camera, object_class__isnull=False))
        counts.add(watch=watch, objects=_act_on(step, watch, rules, frame, frame.version))
        watch.linker = linker.to_json()
        watch.save()


def _classify(watch: Watch, frames: list[Frame], picture: Pictures, rules: list[AlertRule]) -> None:
    """Embedding costs more than detecting, so it is done only for rules, and not for every frame."""
    watch.episodes = {
        key: seen for key, seen in watch.episodes.items() if any(str(r.pk) == key for r in rules)
    }
    if not rules or not _is_due(frames[-1], watch.classified_s, CLASSIFY_EVERY_S):
        return
    live = live_versions(project_id=watch.camera.project_id).select_related("space")
    versions = {version.deployment.concept_id: version for version in live}
    for frame in frames:
        if not _is_due(frame, watch.classified_s, CLASSIFY_EVERY_S):
            continue
        watch.classified_s, vectors = frame.time_s, {}
        for rule in rules:
            if version := versions.get(rule.concept_id):
                if (view := (version.space_id, str(rule.zone))) not in vectors:
                    seen = _within(picture(frame), watching.zone_box(rule, frame))
                    vectors[view] = memory.encoder_of(version.scored_space).embed_clips([seen[None]])
                head = classifiers.head_of(version.weights_key)
                score = float(head.scores(vectors[view] @ head.weights)[0])
                watching.see_concept(watch=watch, rule=rule, score=score, frame=frame, version=version)


def _within(picture: Picture, box: list[float] | None) -> Picture:
    if box is None:
        return picture
    x, y, width, height = box
    return picture[int(y) : math.ceil(y + height), int(x) : math.ceil(x + width)]
