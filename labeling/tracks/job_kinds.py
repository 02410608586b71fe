"""These name their video in their arguments: a failed job with a `video_id` fails the video itself."""

from labeling.jobs.models import Queue
from labeling.jobs.services import JobKind

FOLLOW = JobKind("follow_tracks", Queue.INTERACTIVE, priority=3)
CHECK = JobKind("check_tracks", Queue.IO, priority=6)
PLAN_SURVEY = JobKind("plan_survey", Queue.IO, priority=6, cancellable=True)
SURVEY = JobKind("survey_frames", Queue.BULK, priority=7, cancellable=True)
CHOOSE = JobKind("choose_frames", Queue.BULK, priority=7, cancellable=True)
