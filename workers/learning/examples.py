from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Examples:
    """The labelled clips of one concept, a row each."""

    ordinals: np.ndarray  # int64 (n,)
    vectors: np.ndarray  # float32 (n, d), unit length
    answers: np.ndarray  # bool (n,)
    videos: np.ndarray  # int64 (n,)
    seconds: np.ndarray  # float (n,), where the clip starts in its video

    def __len__(self) -> int:
        return len(self.ordinals)

    def __getitem__(self, rows: np.ndarray) -> "Examples":
        return Examples(
            self.ordinals[rows], self.vectors[rows], self.answers[rows], self.videos[rows], self.seconds[rows]
        )

    def spaced(self, limit: int) -> np.ndarray:
        """A mask of up to `limit` evenly spaced rows."""
        chosen = np.zeros(len(self), bool)
        chosen[np.linspace(0, len(self) - 1, min(len(self), limit)).round().astype(int)] = True
        return chosen
