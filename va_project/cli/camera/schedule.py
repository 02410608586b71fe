"""Which of a source's frames to send."""

import math
from dataclasses import dataclass

# Identical objects can seem to stand still or run backwards, so their speed is measured from close frames.
CLOSE_S = 0.06
PAIR_EVERY_S = 15
# Until the server has seen enough to know what the objects need, none may slip by.
OPENING_S, OPENING_INTERVAL_S = 10, 0.2


@dataclass
class Schedule:
    interval_s: float = OPENING_INTERVAL_S  # as the server asks
    _opened_s: float = -math.inf
    _seen_s: float = -math.inf
    _taken_s: float = -math.inf
    _paired_s: float = -math.inf

    @property
    def due_s(self) -> float:
        """When the next frame is wanted."""
        if self._pairing:
            return self._taken_s + CLOSE_S
        opening = self._taken_s - self._opened_s < OPENING_S
        return self._taken_s + min(self.interval_s, OPENING_INTERVAL_S if opening else math.inf)

    @property
    def _pairing(self) -> bool:
        return self._taken_s > self._paired_s + PAIR_EVERY_S

    def takes(self, time_s: float) -> bool:
        """Asked of every frame in turn. It takes the last one that keeps within the interval."""
        period_s, self._seen_s = time_s - self._seen_s, time_s
        if period_s > OPENING_S:
            self._opened_s = time_s
        if time_s + (0 if self._pairing else 0.9 * period_s) < self.due_s:
            return False
        if self._pairing:
            self._paired_s = time_s
        self._taken_s = time_s
        return True
