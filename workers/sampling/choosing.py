"""The second stage: spending one budget of frames over many videos' surveys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workers.sampling import conditions
from workers.sampling.summary import Survey
from workers.sampling.surveying import LOOK_EVERY_S, ticks
from workers.sampling.turns import evenly, in_turn

Reason = Literal["interval", "event", "rare", "empty", "new_condition"]
Integers = NDArray[np.int64]

MIN_INTERVAL_S = LOOK_EVERY_S
AROUND_EVENT_S = 1.0
# Listed events take the first of these shares, or up to the second if that is needed to give each a frame.
EVENT_SHARES = (0.35, 0.75)
# The rest goes to rare moments, ordinary frames and empty ones. What one kind leaves goes to the others.
OTHER_SHARES = np.array([3, 3, 1]) / 7
EMPTY_SHARE = 0.1  # of the budget or of the base frames, whichever is less
BRIEF_CONDITION_S = 25


@dataclass(frozen=True)
class Footage:
    """One video: its surveys in any order, and the (start, end) seconds of the events that were listed."""

    surveys: Sequence[Survey]
    events: Sequence[tuple[float, float]] = ()


@dataclass(frozen=True)
class Kept:
    frame: int
    reason: Reason
    event: int | None = None  # its place among the video's events
    spot: tuple[float, float] | None = (
        None  # roughly where the rare thing is: x and y, as shares of the picture
    )


@dataclass(frozen=True, eq=False)
class Selection:
    """Of one video, in the order of its frames."""

    kept: list[Kept]
    dropped: Integers  # the base frames that were not kept
    repeats_video: (
        Integers  # for each of those, the kept frame that it repeats; both -1 if it was over budget
    )
    repeats_frame: Integers


def choose(videos: Sequence[Footage], *, budget: int, interval_s: float = 2.0) -> list[Selection]:
    """At most `budget` frames in all, and fewer if the rest would be repeats. One selection for each video."""
    if budget < 1:
        raise ValueError("The budget must be at least one frame.")
    if not interval_s >= MIN_INTERVAL_S:
        raise ValueError(f"The interval must be at least {MIN_INTERVAL_S} seconds.")
    if not all(video.surveys for video in videos):
        raise ValueError("Every video needs a survey.")
    return _Choice(videos, interval_s).spend(budget) if videos else []


class _Choice:
    """Looks are numbered through all the videos. The queues skip what was kept since they last gave a look."""

    def __init__(self, videos: Sequence[Footage], interval_s: float) -> None:
        self._videos = videos
        parts = [
            part for video in videos for part in sorted(video.surveys, key=lambda s: s.frames[:1].tolist())
        ]
        self._all = looks = Survey.join(parts)
        self._starts = np.cumsum([0, *(sum(len(part.frames) for part in video.surveys) for video in videos)])
        base = [ticks(looks.seconds[start:stop], interval_s) for start, stop in pairwise(self._starts)]
        self._base = np.flatnonzero(np.concatenate(base))
        groups, _ = conditions.group(looks.profiles, conditions.SAME_CONDITION_LEVELS)
        self._condition = groups.astype(np.int16)[looks.profile_of_look]
        # Brief conditions, which are mostly changes under way, count as one more.
        is_brief = np.bincount(self._condition) * LOOK_EVERY_S < BRIEF_CONDITION_S
        self._share = np.where(is_brief, len(is_brief), np.arange(len(is_brief))).astype(np.int16)[
            self._condition
        ]
        self._brief = len(is_brief)
        self._kept: dict[int, Kept] = {}
        self._shown: dict[int, int] = {}  # a kept look for each view

    def spend(self, budget: int) -> list[Selection]:
        empty_frames = max(1, round(EMPTY_SHARE * min(budget, len(self._base))))
        queues = [self._listed(), self._rare(), self._ordinary(), islice(self._empty(), empty_frames)]
        listed = float(
            np.clip((sum(len(video.events) for video in self._videos) + 2) / budget, *EVENT_SHARES)
        )
        for look, kept in islice(in_turn(queues, [listed, *(1 - listed) * OTHER_SHARES]), budget):
            self._kept[look] = kept
            self._shown.setdefault(int(self._all.views[look]), look)
        return self._selections()

    def _listed(self) -> Iterator[tuple[int, Kept]]:
        queues = [
            self._around(int(first), self._all.seconds[first:stop], event, *span)
            for video, (first, stop) in zip(self._videos, pairwise(self._starts), strict=True)
            for event, span in enumerate(video.events)
        ]
        return in_turn([queues[at] for at in evenly(np.arange(len(queues)))])

    def _around(
        self, first: int, seconds: NDArray[np.float64], event: int, start_s: float, end_s: float
    ) -> Iterator[tuple[int, Kept]]:
        # From the look that is on screen as the span begins, so that sparse frames give one too.
        after, stop = np.searchsorted(seconds, [start_s - AROUND_EVENT_S, end_s + AROUND_EVENT_S], "right")
        if after == len(seconds) and start_s - AROUND_EVENT_S > seconds[-1] + np.diff(seconds[-2:]).sum():
            return
        looks = np.arange(max(0, after - 1), stop)
        off_centre = abs(seconds[looks] - (start_s + end_s) / 2)
        inside = off_centre <= max((end_s - start_s) / 2, off_centre.min(initial=np.inf))
        for look in in_turn([evenly(first + looks[inside]), evenly(first + looks[~inside])], (3, 1)):
            if look not in self._kept:
                yield look, Kept(int(self._all.frames[look]), "event", event=event)

    def _rare(self) -> Iterator[tuple[int, Kept]]:
        looks = self._all
        priorities = looks.rarities.copy()
        # Each further moment of one condition counts for less, or the plainest condition would take them all.
        for moments in _by(self._share[looks.rare_looks], np.argsort(-priorities, kind="stable")):
            priorities[moments] /= np.arange(1, len(moments) + 1) ** 0.25
        for moment in np.argsort(-priorities, kind="stable"):
            if (look := int(looks.rare_looks[moment])) not in self._kept:
                x, y = looks.spots[moment].tolist()
                yield look, Kept(int(looks.frames[look]), "rare", spot=(x, y))

    def _ordinary(self) -> Iterator[tuple[int, Kept]]:
        busy = ~self._all.empty[self._base]
        return in_turn([self._of_condition(looks) for looks in self._by_share(self._base[busy])])

    def _of_condition(self, looks: Integers) -> Iterator[tuple[int, Kept]]:
        share = self._share[looks[0]]
        is_new = share not in (self._share[0], self._brief)
        for look in evenly(looks):
            if int(self._all.views[look]) not in self._shown:
                yield look, Kept(int(self._all.frames[look]), "new_condition" if is_new else "interval")
                is_new = False

    def _empty(self) -> Iterator[tuple[int, Kept]]:
        empty = self._all.empty[self._base]
        for look in in_turn([evenly(looks) for looks in self._by_share(self._base[empty])]):
            if look not in self._kept:
                yield look, Kept(int(self._all.frames[look]), "empty")

    def _by_share(self, looks: Integers) -> list[Integers]:
        return [looks[places] for places in _by(self._share[looks], np.arange(len(looks)))]

    def _selections(self) -> list[Selection]:
        looks, kept = self._all, np.array(sorted(self._kept), np.int64)
        dropped = self._base[~np.isin(self._base, kept)]
        of_view = np.full(len(looks.frames), -1, np.int32)
        of_view[list(self._shown)] = list(self._shown.values())
        # Views end with their survey, but one condition's background is the same throughout.
        of_background = np.full(conditions.MAX_CONDITIONS, -1)
        backgrounds = kept[looks.empty[kept]]
        of_background[self._condition[backgrounds]] = backgrounds
        twins = of_view[looks.views[dropped]]
        twins = np.where((twins < 0) & looks.empty[dropped], of_background[self._condition[dropped]], twins)
        twin_videos = np.searchsorted(self._starts, twins, "right") - 1
        twin_frames = np.where(twins < 0, -1, looks.frames[twins]).astype(np.int64)
        return [
            Selection(
                [self._kept[look] for look in kept[slice(*kept_span)].tolist()],
                looks.frames[dropped[slice(*span)]].astype(np.int64),
                twin_videos[slice(*span)],
                twin_frames[slice(*span)],
            )
            for kept_span, span in zip(
                *(pairwise(np.searchsorted(some, self._starts)) for some in (kept, dropped)), strict=True
            )
        ]


def _by(keys: NDArray[np.int16], order: Integers) -> list[Integers]:
    """The places in `order`, parted by their keys."""
    order = order[np.argsort(keys[order], kind="stable")]
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else []
