"""Learning a concept from few labels: arrays in, arrays out. docs/learning.md describes the method."""

from workers.learning.catalog import Catalog
from workers.learning.coverage import Diversity, diversity
from workers.learning.draft import FEEDS, Draft
from workers.learning.examples import Examples
from workers.learning.head import Head
from workers.learning.matrix import Matrix
from workers.learning.training import LEARNER, fit
from workers.learning.validation import Quality, doubts, quality

__all__ = [
    "FEEDS",
    "LEARNER",
    "Catalog",
    "Diversity",
    "Draft",
    "Examples",
    "Head",
    "Matrix",
    "Quality",
    "diversity",
    "doubts",
    "fit",
    "quality",
]
