"""A binary Markov random field over pixels: its best labelling, samples of it, and its entropy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from ortools.graph.python.max_flow import SimpleMaxFlow

from workers.boundary.inputs import Mask, Picture

Floats = NDArray[np.float32]
NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1))
CAPACITY_PER_NAT = 1024  # the solver takes integers
CERTAIN = 1000.0  # log odds that neither neighbours nor noise outweigh


@dataclass(frozen=True, eq=False)
class Field:
    """A labelling scores the `odds` of each node that is on, less the `weights` of the pairs that differ."""

    odds: Floats  # for each node, its unary term when on less that when off
    first: NDArray[np.int32]
    second: NDArray[np.int32]
    weights: Floats

    def best(self, noise: Floats | float = 0.0) -> NDArray[np.bool_]:
        """The exact MAP labelling, by min cut, after adding `noise` to the odds."""
        odds = self.odds + noise
        labels = odds > 0
        # A node whose odds outweigh all its pairs is decided, which spares the solver most of them.
        undecided = np.abs(odds) < self._bonds
        if undecided.any():
            labels[undecided] = self._given(odds, labels, undecided)._cut()
        return labels

    def perturb(self, best: NDArray[np.bool_], noise: Floats) -> tuple[NDArray[np.bool_], Floats]:
        """A sample, and each node's part in an estimate of the entropy bound, in nats.

        `noise` is from `gumbel`. The bound is the expected sum of the noise at the labels chosen. The noise
        at the `best` labels has mean zero, so subtracting it keeps that mean and leaves only changed nodes.
        """
        difference = noise[1] - noise[0]
        sample = self.best(difference)
        return sample, difference * (sample.view(np.int8) - best.view(np.int8))

    @cached_property
    def _bonds(self) -> Floats:
        ends = (self.first, self.second)
        return np.sum([np.bincount(end, self.weights, len(self.odds)) for end in ends], 0, np.float32)

    def _given(self, odds: Floats, labels: NDArray[np.bool_], free: NDArray[np.bool_]) -> "Field":
        """The field over the free nodes, with the others held at their labels."""
        touched = np.flatnonzero(free[self.first] | free[self.second])
        first, second, weights = self.first[touched], self.second[touched], self.weights[touched]
        pull = (2 * labels.astype(np.float32) - 1) * ~free
        odds = odds + np.bincount(first, weights * pull[second], len(odds))
        odds += np.bincount(second, weights * pull[first], len(odds))
        number, kept = np.cumsum(free, dtype=np.int32) - 1, free[first] & free[second]
        return Field(odds[free], number[first[kept]], number[second[kept]], weights[kept])

    def _cut(self) -> NDArray[np.bool_]:
        size = len(self.odds)
        nodes, on, source, sink = np.arange(size), self.odds > 0, size, size + 1
        flow = SimpleMaxFlow()
        flow.add_arcs_with_capacity(
            np.concatenate([self.first, self.second, np.where(on, source, nodes), [source]], dtype=np.int32),
            np.concatenate([self.second, self.first, np.where(on, nodes, sink), [sink]], dtype=np.int32),
            np.rint(
                CAPACITY_PER_NAT * np.concatenate([self.weights, self.weights, np.abs(self.odds), [0]])
            ).astype(int),
        )
        flow.solve(source, sink)
        labels = np.zeros(size + 1, bool)
        labels[flow.get_source_side_min_cut()] = True
        return labels[:size]


def gumbel(random: np.random.Generator, nodes: int) -> Floats:
    """Independent zero-mean Gumbel noise for each node's two unary terms: off, then on."""
    exponential = random.standard_exponential((2, nodes), np.float32)
    return -np.log(exponential + np.float32(1e-20)) - np.float32(np.euler_gamma)


def pixel_field(odds: Floats, picture: Picture, band: Mask, smoothness: float, contrast: float) -> Field:
    """The field over the band's pixels, in reading order. The others keep the sign of their odds.

    Neighbours pay `smoothness` to differ, and less where their colours differ by about `contrast` or more.
    """
    height, width = band.shape
    at = np.flatnonzero(band)
    rows, columns = np.divmod(at, width)
    number = np.full(band.size, -1, np.int32)
    number[at] = np.arange(len(at))
    flat, colours = odds.ravel(), picture.reshape(-1, 3)
    own, own_colours = flat[at], colours.take(at, 0).astype(np.float32)
    pairs = []
    for down, right in NEIGHBOURS:
        for sign in (1, -1):
            row, column = rows + sign * down, columns + sign * right
            there = (row >= 0) & (row < height) & (column >= 0) & (column < width)
            other = np.where(there, row * width + column, at)
            difference = colours.take(other, 0) - own_colours
            weight = np.exp(np.einsum("nc,nc->n", difference, difference) * np.float32(-0.5 / contrast**2))
            weight *= np.float32(smoothness / np.hypot(down, right))
            node = number[other]
            own += weight * (node < 0) * np.sign(flat[other])
            if sign == 1:
                linked = np.flatnonzero(there & (node >= 0))
                pairs.append((linked.astype(np.int32), node[linked], weight[linked]))
    first, second, weights = map(np.concatenate, zip(*pairs, strict=True))
    return Field(own, first, second, weights)
