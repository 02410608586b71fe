"""News for the apps above. Receivers run inside the sender's transaction and tenant scope."""

from typing import Any

from django.dispatch import Signal

# organization: it was deleted or restored; its deleted_at says which.
organization_deletion = Signal()
# job: it failed for good or was cancelled; job.error says why.
job_stopped = Signal()
# project: it has new clips.
clips_added = Signal()
# space: more clips have their vector in it.
clips_embedded = Signal()
# revisions: they were approved or rejected.
signed_off = Signal()
# concept: some of its labels have a new revision.
labels_saved = Signal()
# concept, clips, source: someone gave these clips the answers that they had.
labels_confirmed = Signal()
# project_id: some of its frames were marked as complete or empty, or their boxes changed.
frames_marked = Signal()
# project_id: it has newly sampled frames.
frames_sampled = Signal()
# project: its settings were saved.
project_changed = Signal()
# type, project_id, data: something that client apps may subscribe to.
announced = Signal()


def announce(type: str, project_id: int, **data: Any) -> None:
    announced.send(None, type=type, project_id=project_id, data=data)
