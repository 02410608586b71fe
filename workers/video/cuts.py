"""Finding where one shot ends and the next begins."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from statistics import median

import numpy as np

from workers.video.likeness import blend, brightness, correlation, difference, evenly_lit, is_blank, novelty
from workers.video.scan import JOLT_LEVELS, Glimpse

CONTEXT_S = 1.5  # a verdict depends on this much video on either side
CUT_NOVELTY = 0.3
STANDS_OUT = 1.8  # times the novelty of the frames around
SAME_VIEW_CORRELATION = 0.9
FLASH_S = 0.25
FLASH_LEVELS = 20
DISSOLVE_HALF_SPANS_S = (0.35, 0.7, 1.3)
DISSOLVE_NOVELTY = 0.55
MIN_DISSOLVE_GAP_S = 2.0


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
            glimpse.after_cut = self._is_hard_cut() or (not blank and self._fades_in()) or self._is_dissolve()
        if glimpse.after_cut:
            self._last_cut_s, self._shot_has_content = glimpse.seconds, False
        self._faded_out = blank and self._shot_has_content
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

    def _fades_in(self) -> bool:
        return self._faded_out and (self._step(self.at) < FLASH_LEVELS or not self._is_flash())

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
        return not (self._is_flash() or self._ends_quick_dissolve())

    def _is_flash(self) -> bool:
        """Whether this change starts or ends a brief interruption, after which the same shot goes on."""
        at, held = self.at, self.held
        first, last = self._around(FLASH_S)
        first, last = max(0, min(first - 1, at - 2)), min(len(held) - 1, max(last, at + 1))
        spans = [(at - 1, after) for after in range(at + 1, last + 1)]
        spans += [(before, at) for before in range(first, at - 1)]
        for before, after in spans:
            if is_blank(held[before].sketch) or is_blank(held[after].sketch):
                continue
            across = self._novelty(before, after)
            if across < min(self._novelty(at - 1, at) / 2, CUT_NOVELTY):
                return True
            light = [brightness(glimpse.sketch) for glimpse in held[before : after + 1]]
            if min(light[1:-1]) > max(light[0], light[-1]) + FLASH_LEVELS:
                # A shot that moves has moved on meanwhile, but no more than it does without a flash.
                gap = after - before
                usual = max(
                    self._novelty(max(0, before - gap), before),
                    self._novelty(after, min(len(held) - 1, after + gap)),
                )
                if across < max(CUT_NOVELTY, STANDS_OUT * usual):
                    return True
        return False

    def _is_dissolve(self) -> bool:
        """Whether this frame is the first past the middle of a blend of two different shots."""
        held, now = self.held, self.held[self.at]
        if now.seconds < self._dissolving_until_s:
            return False
        for half_span_s in DISSOLVE_HALF_SPANS_S:
            first, last = self._around(half_span_s)
            if not first < self.at < last or held[first].seconds <= self._last_cut_s:
                continue
            a, b = held[first].sketch, held[last].sketch
            if difference(a, b) < 2 * JOLT_LEVELS or not 0.47 <= blend(a, now.sketch, b) <= 0.75:
                continue
            # A fade passes through a blank picture, and is cut where it leaves that.
            if any(is_blank(glimpse.sketch) for glimpse in held[first : max(last, self._around(1)[1]) + 1]):
                continue
            if novelty(evenly_lit(a), evenly_lit(b)) > DISSOLVE_NOVELTY:
                self._dissolving_until_s = now.seconds + MIN_DISSOLVE_GAP_S
                return True
        return False

    def _ends_quick_dissolve(self) -> bool:
        """At a low frame rate, a dissolve is a step into one blended frame and a step out of it."""
        before, middle, after = self.held[max(0, self.at - 2)], self.held[self.at - 1], self.held[self.at]
        return middle.after_cut and 0.1 < blend(before.sketch, middle.sketch, after.sketch) < 0.9
