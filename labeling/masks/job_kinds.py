from labeling.jobs.models import Queue
from labeling.jobs.services import JobKind

# On the bulk queue it gives way to the person who is refining the frame before.
PREPARE = JobKind("prepare_for_masks", Queue.BULK, priority=2)
