from labeling.jobs.models import Queue
from labeling.jobs.services import JobKind

EXPORT = JobKind("export", Queue.IO, cancellable=True)
IMPORT = JobKind("import_annotations", Queue.IO, cancellable=True)

# The rest wait for long or recur. They name no project, so that they are not among its pending jobs.
REMOVE_EXPORT = JobKind("remove_export", Queue.IO, priority=9)
SYNC = JobKind("sync_bucket", Queue.IO, priority=7)
# Ingest does not use this queue, and its worker has threads, for which waiting costs nothing.
DELIVER = JobKind("deliver_webhook", Queue.INTERACTIVE)
