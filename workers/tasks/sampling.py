"""Surveying each video once, in pieces that S3 keeps, and choosing a project's frames from all of them."""

import math
from collections.abc import Iterator, Sequence

from labeling import storage
from labeling.catalog.models import Video
from labeling.catalog.selectors import live_videos
from labeling.jobs.claims import Claim, JobFailed
from labeling.tracks import job_kinds
from labeling.tracks import sampling as runs
from labeling.tracks.models import Event, Sample
from workers import sampling
from workers.tasks import videos
from workers.tasks.runner import job

# Weeks of footage drop a million frames. Beyond this many an even share is listed.
MAX_DROPPED = 50_000
DETAILS = {
    "interval": "An ordinary frame",
    "event": "Near an event",
    "rare": "Shows something rare",
    "empty": "Seems to show nothing",
    "new_condition": "Shows a new condition",
}


def _folder(video: Video) -> str:
    return f"{video.folder}surveys/"


def _key(video: Video, part: range) -> str:
    return f"{_folder(video)}{part.start}-{part.stop}"


def _video(claim: Claim, video_id: int) -> Video | None:
    with claim.scope():
        return live_videos().filter(pk=video_id).first()


@job(job_kinds.PLAN_SURVEY)
def plan_survey(claim: Claim, video: int) -> None:
    missing = []
    if found := _video(claim, video):
        stored = set(storage.keys_in(_folder(found)))
        missing = [
            part for part in sampling.plan_surveys(videos.index_of(found)) if _key(found, part) not in stored
        ]
    with claim.finishing():
        runs.step_done(
            job=claim.job, surveys=[{"video": video, "start": p.start, "stop": p.stop} for p in missing]
        )


@job(job_kinds.SURVEY)
def survey_frames(claim: Claim, video: int, start: int, stop: int) -> None:
    if found := _video(claim, video):
        try:
            with videos.opened(found) as source:
                survey = sampling.survey(source, videos.index_of(found), range(start, stop))
        except JobFailed as error:
            raise JobFailed(f"“{found.name}”: {error}") from error
        storage.put(_key(found, range(start, stop)), survey.to_bytes())
    with claim.finishing():
        runs.step_done(job=claim.job)


@job(job_kinds.CHOOSE)
def choose_frames(claim: Claim) -> None:
    project_id = claim.job.project_id or 0
    with claim.scope():
        run = runs.sampling_of(project_id)
        among = list(
            live_videos().filter(pk__in=run.videos).prefetch_related("events").order_by("recorded_at", "pk")
        )
    footage, surveyed = [], []
    for video in (each for each in among if not each.still):
        keys = [_key(video, part) for part in sampling.plan_surveys(videos.index_of(video))]
        # A video that was deleted and restored during the run may lack some.
        if set(keys) <= set(storage.keys_in(_folder(video))):
            surveys = [sampling.Survey.from_bytes(storage.get(key)) for key in keys]
            footage.append(sampling.Footage(surveys, [(e.start_s, e.end_s) for e in video.events.all()]))
            surveyed.append(video)
        claim.report(len(surveyed) / len(among))
    selections = sampling.choose(footage, budget=run.budget, interval_s=run.interval_s)
    step = math.ceil(sum(len(each.dropped) for each in selections) / MAX_DROPPED) or 1
    samples = [
        sample
        for video, selection in zip(surveyed, selections, strict=True)
        for sample in _samples(video, selection, surveyed, step)
    ]
    # A picture was chosen when it was taken.
    still = {"frame": 0, "time_s": 0, "kept": True, "reason": "still", "detail": "A still picture"}
    samples += [Sample(project_id=project_id, video=each, **still) for each in among if each.still]
    with claim.finishing():
        runs.save_choice(project_id=project_id, samples=samples)


def _samples(
    video: Video, selection: sampling.Selection, among: Sequence[Video], step: int
) -> Iterator[Sample]:
    times = videos.index_of(video).times
    events: list[Event] = list(video.events.all())

    def sample(frame: int, **facts: object) -> Sample:
        return Sample(
            project_id=video.project_id, video=video, frame=frame, time_s=float(times[frame]), **facts
        )

    for kept in selection.kept:
        name = "" if kept.event is None else events[kept.event].name
        detail = f"Near the event “{name}”" if name else DETAILS[kept.reason]
        yield sample(
            kept.frame, kept=True, reason=kept.reason, detail=detail, spot=kept.spot and list(kept.spot)
        )
    columns = (selection.dropped, selection.repeats_video, selection.repeats_frame)
    for frame, place, twin in zip(*(column[::step].tolist() for column in columns), strict=True):
        if twin < 0:
            yield sample(frame, kept=False, reason="over_budget", detail="Over the budget")
        else:
            elsewhere = "" if among[place] is video else f" of “{among[place].name}”"
            yield sample(frame, kept=False, reason="repeat", detail=f"Repeats frame {twin}{elsewhere}")
