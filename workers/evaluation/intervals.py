"""Intervals for precision and recall from a stratified sample."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

TAIL = 0.025
# The columns of a tally: what the version says, crossed with what the person answered.
FOUND, FALSE_ALARM, MISSED, REJECTED = range(4)


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Tally:
    """An audit's answers by stratum and outcome."""

    sizes: np.ndarray  # (strata,) clips in the catalog
    counts: np.ndarray  # (strata, 4) answers
    possible: np.ndarray  # (strata, 4) bool: the outcomes that a clip with no answer could have

    @classmethod
    def of(
        cls,
        sizes: np.ndarray,
        stratum: np.ndarray,
        says_yes: np.ndarray,
        yes: np.ndarray,
        possible: np.ndarray,
    ) -> "Tally":
        outcome = 2 * ~says_yes + ~yes
        counts = np.bincount(4 * stratum + outcome, minlength=4 * len(sizes)).reshape(-1, 4)
        return cls(sizes, counts, possible)

    def share_found(self, error: int) -> Interval | None:
        """Found ÷ (found + error) in the catalog: precision for FALSE_ALARM, recall for MISSED.

        None when the answers hold neither outcome.
        """
        weights = self.sizes / np.maximum(self.counts.sum(axis=1), 1)
        found, wrong = (weights @ self.counts)[[FOUND, error]]
        if not found + wrong:
            return None
        value = float(found / (found + wrong))
        low = self._lower_bound(FOUND, error)
        high = 1 - self._lower_bound(error, FOUND)
        return Interval(value, min(low, value), max(high, value))

    def _lower_bound(self, part: int, rest: int) -> float:
        """The lower limit of part ÷ (part + rest).

        Clopper and Pearson's limit is a quantile taken after adding one unfavourable answer. Here that
        answer goes to whichever stratum it harms most, so a large stratum in which no error was seen
        still counts. With one stratum of a large catalog the two are the same.
        """
        answered = self.counts.sum(axis=1)
        unseen = self.sizes - answered
        # A stratum with no answer at all is taken at its worst.
        known_part = self.counts[:, part].sum()
        known_rest = self.counts[:, rest].sum() + unseen[(answered == 0) & self.possible[:, rest]].sum()
        worst = known_part / max(self.counts[:, [part, rest]].sum() + unseen @ self.possible[:, rest], 1)

        sampled = answered > 0
        unseen, counts, harmed = unseen[sampled], self.counts[sampled], self.possible[sampled, rest]
        # Row i of what follows is the case in which stratum i takes the added answer.
        added = np.eye(len(unseen))
        n = answered[sampled] + added
        p, q = counts[:, part] / n, (counts[:, rest] + added * harmed) / n
        spread = unseen * (unseen + n) / n  # variance of a stratum's unseen total, per unit of p(1 - p)
        total_part, total_rest = known_part + p @ unseen, known_rest + q @ unseen
        if not (total_part.all() and (unseen * (self.possible[sampled][:, [part, rest]].any(axis=1))).any()):
            return float(worst)
        total_rest = np.maximum(total_rest, 1e-9)

        # Each total is taken as a gamma variable with its own relative variance; their ratio is then an F.
        shared = (spread * p * q).sum(axis=1) / (total_part * total_rest)
        shape_part = 1 / ((spread * p * (1 - p)).sum(axis=1) / total_part**2 + shared + 1e-6)
        shape_rest = 1 / ((spread * q * (1 - q)).sum(axis=1) / total_rest**2 + shared + 1e-6)
        quantile = betaincinv(shape_part, shape_rest, TAIL)
        low_part = quantile * total_part / shape_part
        limit = low_part / (low_part + (1 - quantile) * total_rest / shape_rest)
        # Clips come whole: half a clip more matters when most of a stratum was answered.
        return float(max((limit - 0.5 / (total_part + total_rest)).min(), worst))
