"""The audited version's precision and recall over the catalog."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workers.evaluation.intervals import FALSE_ALARM, MISSED, Interval, Tally
from workers.evaluation.sampling import Answered, Stratum

MIN_ANSWERS = 5


@dataclass(frozen=True)
class Estimate:
    precision: Interval | None
    recall: Interval | None


def estimate(strata: Sequence[Stratum], answers: Mapping[int, bool]) -> Estimate:
    """Answers may be partial, provided that which clips were answered does not depend on what they show."""
    answered = Answered.of(strata, answers)
    sizes = np.array([stratum.size for stratum in strata], float)
    accepted = np.array([stratum.accepted for stratum in strata], bool)
    says_yes = accepted[answered.stratum]
    if says_yes.sum() < min(MIN_ANSWERS, sizes[accepted].sum()):
        return Estimate(None, None)
    possible = np.column_stack([accepted, accepted, ~accepted, ~accepted])
    tally = Tally.of(sizes, answered.stratum, says_yes, answered.yes, possible)
    enough_below = (~says_yes).sum() >= min(MIN_ANSWERS, sizes[~accepted].sum())
    return Estimate(tally.share_found(FALSE_ALARM), tally.share_found(MISSED) if enough_below else None)
