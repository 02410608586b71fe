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


def diversity(catalog: Catalog, examples: Examples) -> Diversity:
    if not len(catalog.centres):
        return Diversity(0.0, 0.0, 0.0, 0)
    clusters = catalog.clusters(examples.vectors)
    positive, negative = (
        min(1.0, float(catalog.shares[np.unique(clusters[chosen])].sum()))
        for chosen in (examples.answers, ~examples.answers)
    )
    return Diversity((positive + negative) / 2, positive, negative, len(catalog.centres))
