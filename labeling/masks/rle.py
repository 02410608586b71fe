"""A mask's pixels in COCO's run-length encoding, which loses none of them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from django.conf import settings
from numpy.typing import ArrayLike, NDArray
from pycocotools import mask as coco

from labeling.errors import Refusal

# In the text, a character holds five bits of a number, and a sixth that says whether more follow.
FIRST_CHARACTER, MORE, NEGATIVE = 48, 32, 16
LONGEST_NUMBER = 7


class BadMask(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("bad_mask", detail)


@dataclass(frozen=True)
class Rle:
    """Runs go down the columns, background first. The class methods give equal pixels equal `counts`."""

    height: int
    width: int
    counts: str

    @classmethod
    def from_pixels(
        cls, pixels: NDArray[np.bool_], *, at: tuple[int, int] = (0, 0), size: tuple[int, int] | None = None
    ) -> Self:
        """`pixels` is the whole picture, or the part whose corner is `at` (x, y) in one of `size` (height, width)."""
        height, width = size or pixels.shape
        changes = np.zeros((len(pixels) + 1, pixels.shape[1]), bool)
        changes[:-1] = pixels
        changes[1:] ^= pixels.astype(bool, copy=False)
        rows, columns = np.divmod(np.flatnonzero(changes), pixels.shape[1])
        edges = np.sort((columns + at[0]) * height + rows + at[1])
        return cls.from_runs(np.diff(edges, prepend=0, append=height * width), height=height, width=width)

    @classmethod
    def from_runs(cls, runs: ArrayLike, *, height: int, width: int) -> Self:
        """From the lengths of the runs, of which any may be zero."""
        lengths, total = np.asarray(runs), height * width
        whole = lengths.ndim == 1 and lengths.dtype.kind in "iu" and len(lengths)
        if not whole or lengths.min() < 0 or lengths.max() > total or lengths.sum() != total:
            raise BadMask(f"A mask's runs do not add up to its picture of {width} x {height} pixels.")
        edges, repeats = np.unique(lengths.cumsum(dtype=np.int64), return_counts=True)
        lengths = np.diff(edges[(repeats % 2 == 1) & (edges < total)], prepend=0, append=total)
        if len(lengths) > settings.VA_MAX_MASK_RUNS:
            raise BadMask(
                f"A mask has {len(lengths):,} runs of pixels; the limit is {settings.VA_MAX_MASK_RUNS:,}."
            )
        packed = coco.frPyObjects({"size": [height, width], "counts": lengths}, height, width)
        return cls(height, width, packed["counts"].decode())

    @classmethod
    def parse(cls, counts: str, *, height: int, width: int) -> Self:
        """From text that someone else wrote."""
        return cls.from_runs(cls(height, width, counts).runs, height=height, width=width)

    @classmethod
    def from_coco(cls, coco_rle: dict[str, Any]) -> Self:
        """From what `to_coco` gave."""
        height, width = coco_rle["size"]
        return cls(height, width, coco_rle["counts"])

    @property
    def runs(self) -> NDArray[np.int64]:
        """Read here because pycocotools neither gives the lengths nor checks the text."""
        codes = np.frombuffer(self.counts.encode(errors="surrogatepass"), np.uint8) - FIRST_CHARACTER
        last = np.flatnonzero(codes < MORE)
        sizes = np.diff(last, prepend=-1)
        if not len(codes) or codes.max() >= 2 * MORE or codes[-1] >= MORE or sizes.max() > LONGEST_NUMBER:
            raise BadMask("A mask's counts are not in COCO's compressed run-length encoding.")
        first = last + 1 - sizes
        shifts = 5 * (np.arange(len(codes)) - first.repeat(sizes))
        numbers = np.add.reduceat((codes % MORE).astype(np.int64) << shifts, first)
        numbers -= (codes[last] >= NEGATIVE).astype(np.int64) << 5 * sizes
        # From the fourth on, a number is the difference from the last but one.
        numbers[1::2], numbers[2::2] = numbers[1::2].cumsum(), numbers[2::2].cumsum()
        return numbers

    @property
    def area(self) -> int:
        return int(self.runs[1::2].sum())

    @property
    def box(self) -> list[int]:
        """x, y, width, height; zeros for an empty mask."""
        return coco.toBbox(self.to_coco()).astype(int).tolist()

    def pixels(self) -> NDArray[np.bool_]:
        """(height, width), in column order."""
        runs = self.runs
        return (np.arange(len(runs)) % 2 == 1).repeat(runs).reshape(self.width, self.height).T

    def to_coco(self) -> dict[str, Any]:
        return {"size": [self.height, self.width], "counts": self.counts}
