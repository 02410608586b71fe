"""How much of the catalog's variety the labels have seen."""

from dataclasses import dataclass

import numpy as np

from workers.learning.catalog import Catalog
from workers.learning.examples import Examples


@dataclass(frozen=True)
class Diversity:
    score: float  # the mean of the next two
    positive: float  # share of the catalog that lies in a cluster with a yes
    negative: float  # share of the catalog that lies in a cluster with a no
    clusters: int


def apparent_prevalence(catalog: Catalog, examples: Examples) -> float:
    """The share of yeses if each cluster were like its labels. It is too high where feeds sought out yeses."""
    if not len(catalog.centres):
        return 0.0
    clusters, count = catalog.clusters(examples.vectors), len(catalog.centres)
    yeses, labels = (np.bincount(rows, minlength=count) for rows in (clusters[examples.answers], clusters))
    return float(catalog.shares @ (yeses / (labels + 0.5)))


def diversity(catalog: Catalog, examples: Examples) -> Diversity:
    if not len(catalog.centres):
        return Diversity(0.0, 0.0, 0.0, 0)
    clusters = catalog.clusters(examples.vectors)
    positive, negative = (
        min(1.0, float(catalog.shares[np.unique(clusters[chosen])].sum()))
        for chosen in (examples.answers, ~examples.answers)
    )
    return Diversity((positive + negative) / 2, positive, negative, len(catalog.centres))
