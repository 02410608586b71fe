"""Which of a source's frames to send."""

import math
from dataclasses import dataclass, field

# Identical objects can seem to stand still or run backwards, so their speed is measured from close frames.
# The first gap of a burst is for fast objects, and the second for slow ones.
BURST_GAPS_S = (0.1, 0.25)
BURST_EVERY_S = 15
# Until the server has seen enough to know what the objects need, none may slip by.
OPENING_S, OPENING_INTERVAL_S = 10, 0.2
LONGEST_OPENING_S = 60


@dataclass
class Schedule:
    interval_s: float = OPENING_INTERVAL_S  # as the server asks
    _opened_s: float = -math.inf
    _opening_s: float = OPENING_S
    _seen_s: float = -math.inf
    _taken_s: float = -math.inf
    _burst_s: float = -math.inf
    _gaps_s: list[float] = field(default_factory=list)  # those of a burst that are still to come

    @property
    def due_s(self) -> float:
        """When the next frame is wanted."""
        opening = [OPENING_INTERVAL_S] if self._taken_s < self._opened_s + self._opening_s else []
        return self._taken_s + min([self.interval_s, *opening, *self._gaps_s[:1]])

    def hear(self, interval_s: float, lag_s: float) -> None:
        """The opening goes on while the server, which may be loading its detector, has yet to see its frames."""
        self.interval_s = interval_s
        if self._taken_s < self._opened_s + self._opening_s:
            self._opening_s = min(max(self._opening_s, OPENING_S + lag_s), LONGEST_OPENING_S)

    def takes(self, time_s: float) -> bool:
        """Asked of every frame in turn. It takes the last one that keeps within the interval."""
        period_s, self._seen_s = time_s - self._seen_s, time_s
        if period_s > OPENING_S:
            self._opened_s, self._opening_s = time_s, OPENING_S
        if time_s + 0.9 * period_s < self.due_s:
            return False
        self._taken_s, self._gaps_s = time_s, self._gaps_s[1:]
        if time_s >= self._burst_s + BURST_EVERY_S:
            self._burst_s, self._gaps_s = time_s, list(BURST_GAPS_S)
        return True
