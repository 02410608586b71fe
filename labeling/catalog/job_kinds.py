from labeling.jobs.models import Queue
from labeling.jobs.services import JobKind

INSPECT = JobKind("inspect_video", Queue.IO, cancellable=True)
# Every video's opening goes ahead of the rest of long ones, so that each is searchable early.
ANALYSE_OPENING = JobKind("find_clips", Queue.BULK, priority=4, cancellable=True)
ANALYSE = JobKind("find_clips", Queue.BULK, priority=5, cancellable=True)
MAKE_PLAYABLE = JobKind("make_playable", Queue.TRANSCODE, cancellable=True)
ATTACH = JobKind("attach_video", Queue.IO, priority=6, cancellable=True)
EMBED = JobKind("embed_clips", Queue.BULK, priority=6)
IMPORT_EMBEDDINGS = JobKind("import_embeddings", Queue.IO, cancellable=True)
PURGE_VIDEO = JobKind("purge_video", Queue.IO, priority=9)
PURGE_PROJECT = JobKind("purge_project", Queue.IO, priority=9)
PURGE_ORGANIZATION = JobKind("purge_organization", Queue.IO, priority=0)
DELETE_OBJECTS = JobKind("delete_objects", Queue.IO, priority=9)
