from collections import Counter
from collections.abc import Sequence

from django.db.models import Count, QuerySet

from labeling.catalog.models import Project
from labeling.masks.models import Mask
from labeling.review.models import UNSIGNED
from labeling.tracks.selectors import trusted


def live_masks() -> QuerySet[Mask]:
    return Mask.objects.filter(deleted=False, video__deleted_at=None, object_class__deleted_at=None)


def signed_masks(*, project: Project) -> QuerySet[Mask]:
    """Approved by a second person; in a solo project, all that are not rejected."""
    return live_masks().filter(trusted(project), project=project)


def backlog(projects: Sequence[Project]) -> Counter[int]:
    """The unsigned masks of each project."""
    unsigned = live_masks().filter(UNSIGNED, project__in=projects)
    return Counter(dict(unsigned.values_list("project").annotate(Count("pk"))))
