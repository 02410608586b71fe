"""Telling a link that is too slow from one that was held up for a while."""

from dataclasses import dataclass

FRESH_S = 5
CATCH_UP_S = 120


@dataclass
class Backlog:
    _since: float | None = None
    _worst_s: float = 0

    def is_hopeless(self, now: float, age_s: float) -> bool:
        """Asked with the age of each frame that the server takes: has it grown for long, and does it still?"""
        if self._since is None or age_s < max(FRESH_S, self._worst_s - FRESH_S):
            self._since, self._worst_s = now, age_s
        self._worst_s = max(self._worst_s, age_s)
        return age_s == self._worst_s and now - self._since > CATCH_UP_S
