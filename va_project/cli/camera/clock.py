"""When a source's frames were taken."""

import math

JUMP_S = 5  # a live source's stamps have jumped if they move this much further than the time that passed


class Clock:
    """Turns stamps into times that keep their exact spacing and rise over all connections."""

    def __init__(self, now: float) -> None:
        self._origin = now  # the moment of time 0, on the machine's steady clock
        self._offset_s = 0.0
        self._stamp_s: float | None = None
        self._arrived = now
        self._latest_s = -math.inf

    def restart(self) -> None:
        """The next stamp has nothing to do with the last."""
        self._stamp_s = None

    def time_s(self, stamp_s: float, now: float, *, waited_s: float = 0, live: bool) -> float:
        """`waited_s` is how long the source had nothing to give."""
        passed_s = now - self._arrived
        step_s = -math.inf if self._stamp_s is None else stamp_s - self._stamp_s
        # Stamps also go back a little where frames are stored out of order.
        if step_s < -1 or (live and step_s > passed_s + JUMP_S):
            self._offset_s = max(now - self._origin, self._latest_s + 0.001) - stamp_s
        time_s = stamp_s + self._offset_s
        self._stamp_s, self._arrived, self._latest_s = stamp_s, now, max(self._latest_s, time_s)
        if live:
            # Time spent waiting is the source's delay, or its slow clock, and no lag of ours.
            self._origin = min(self._origin + waited_s, now - self._latest_s)
        return time_s

    def moment(self, time_s: float) -> float:
        """On the machine's steady clock."""
        return self._origin + time_s
