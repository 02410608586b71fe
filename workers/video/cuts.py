"""Finding where one shot ends and the next begins."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from statistics import median

import cv2
import numpy as np

from workers.video.likeness import correlation, difference, is_blank, novelty
from workers.video.scan import JOLT_LEVELS, Glimpse

CONTEXT_S = 1.5  # a verdict depends on this much video on either side
CUT_NOVELTY = 0.3
SURE_NOVELTY = 0.6
STANDS_OUT = 1.8  # times the novelty of the frames around
SAME_VIEW_CORRELATION = 0.9
FLASH_S = 0.25
DISSOLVE_HALF_SPANS_S = (0.35, 0.7, 1.3)
DISSOLVE_RESIDUAL = 0.25


def mark_cuts(glimpses: Iterable[Glimpse]) -> Iterator[Glimpse]:
    """The same glimpses, a little later, with `after_cut` set on each that opens a shot."""
    judge = _Judge()
    for glimpse in glimpses:
        judge.held.append(glimpse)
        while judge.has_context():
            yield judge.advance()
    while judge.at < len(judge.held):
        yield judge.advance()


class _Judge:
    def __init__(self) -> None:
        self.held: list[Glimpse] = []
        self.at = 0
        self._novelties: dict[tuple[int, int], float] = {}
        self._last_cut_s = -np.inf
        self._dissolving_until_s = -np.inf
        self._faded_out = False
        self._shot_has_content = False

    def has_context(self) -> bool:
        ahead = len(self.held) - self.at - 1
        return ahead > 400 or (ahead >= 3 and self.held[-1].seconds - self.held[self.at].seconds > CONTEXT_S)

    def advance(self) -> Glimpse:
        glimpse = self.held[self.at]
        blank = is_blank(glimpse.sketch)
        if self.at and self.held[self.at - 1].frame == glimpse.frame - 1:
            fades_in = self._faded_out and not blank
            glimpse.after_cut = self._is_hard_cut() or fades_in or self._is_dissolve()
        if glimpse.after_cut:
            self._last_cut_s, self._shot_has_content = glimpse.seconds, False
        self._faded_out = blank and self._shot_has_content and (self._faded_out or self._is_fading())
        self._shot_has_content |= not blank
        self.at += 1
        while self.at > 400 or (self.at > 4 and glimpse.seconds - self.held[1].seconds > CONTEXT_S):
            del self.held[0]
            self.at -= 1
        if len(self._novelties) > 1000:
            self._novelties.clear()
        return glimpse

    def _novelty(self, before: int, after: int) -> float:
        a, b = self.held[before], self.held[after]
        if (a.frame, b.frame) not in self._novelties:
            self._novelties[a.frame, b.frame] = novelty(a.sketch, b.sketch)
        return self._novelties[a.frame, b.frame]

    def _step(self, at: int) -> float:
        return difference(self.held[at - 1].sketch, self.held[at].sketch)

    def _around(self, seconds: float) -> tuple[int, int]:
        """The first and last glimpse within that time of the one being judged."""
        now = self.held[self.at].seconds
        first = bisect_left(self.held, now - seconds, key=lambda glimpse: glimpse.seconds)
        return first, bisect_right(self.held, now + seconds, key=lambda glimpse: glimpse.seconds) - 1

    def _is_fading(self) -> bool:
        return self.at > 0 and self._step(self.at) < 4 * JOLT_LEVELS

    def _is_hard_cut(self) -> bool:
        at, held = self.at, self.held
        step = self._step(at)
        if step < JOLT_LEVELS or held[at].picture is None:
            return False
        neighbours = [n for n in (at - 2, at - 1, at + 1, at + 2) if 0 < n < len(held)]
        if neighbours and step < 1.2 * median(self._step(n) for n in neighbours):
            return False
        new = self._novelty(at - 1, at)
        if new < CUT_NOVELTY or correlation(held[at - 1].sketch, held[at].sketch) > SAME_VIEW_CORRELATION:
            return False
        if neighbours and new < STANDS_OUT * median(self._novelty(n - 1, n) for n in neighbours):
            return False
        return not self._is_flash(new)

    def _is_flash(self, new: float) -> bool:
        """Whether the picture from just before this change is back just after it."""
        at = self.at
        first, last = self._around(FLASH_S)
        first, last = max(0, min(first - 1, at - 2)), min(len(self.held) - 1, max(last, at + 1))
        spans = [(at - 1, after) for after in range(at + 1, last + 1)]
        spans += [(before, at) for before in range(first, at - 1)]
        return any(self._novelty(before, after) < min(new / 2, CUT_NOVELTY) for before, after in spans)

    def _is_dissolve(self) -> bool:
        """Whether this frame is the first past the middle of a blend of two different shots."""
        held, now = self.held, self.held[self.at]
        if now.seconds < self._dissolving_until_s:
            return False
        for half_span_s in DISSOLVE_HALF_SPANS_S:
            first, last = self._around(half_span_s)
            if not first < self.at < last or held[first].seconds < self._last_cut_s:
                continue
            a, b = held[first].sketch, held[last].sketch
            span = cv2.norm(a, b)
            if difference(a, b) < 2 * JOLT_LEVELS:
                continue
            from_a, from_b = cv2.norm(now.sketch, a) / span, cv2.norm(now.sketch, b) / span
            along = (from_a**2 - from_b**2 + 1) / 2
            if not 0.47 <= along <= 0.75 or from_a**2 - along**2 > DISSOLVE_RESIDUAL**2:
                continue
            if is_blank(a) or is_blank(b) or correlation(a, b) > SAME_VIEW_CORRELATION:
                continue
            if self._novelty(first, last) > CUT_NOVELTY:
                self._dissolving_until_s = now.seconds + CONTEXT_S
                return True
        return False
