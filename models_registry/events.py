"""News between the registry's apps, sent inside the transaction."""

from django.dispatch import Signal

# version: it needs scores for more clips than it has.
scores_needed = Signal()
# version: a detector has been trained.
detector_trained = Signal()
# version: it has become the live one.
version_live = Signal()
# version, first: it has scores for more clips; with `first` it has just become ready.
version_scored = Signal()
