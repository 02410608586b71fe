"""What is kept of a survey."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

VERSION = 1


@dataclass(frozen=True, eq=False)
class Survey:
    """A look is a frame that was examined. Looks are in the order of their frames."""

    frames: NDArray[np.int32]  # (looks,)
    seconds: NDArray[np.float64]  # (looks,) since the video's first frame
    views: NDArray[np.int32]  # (looks,) the first look that shows the same
    empty: NDArray[np.bool_]  # (looks,) nothing shows but the background
    profile_of_look: NDArray[np.int32]  # (looks,)
    profiles: NDArray[np.uint8]  # (profiles, PROFILE_LENGTH) see conditions.profile
    rare_looks: NDArray[np.int32]  # (moments,)
    rarities: NDArray[np.float32]  # (moments,) in multiples of the mismatch that is usual at that place
    spots: NDArray[np.float32]  # (moments, 2) x and y, as shares of the picture

    @classmethod
    def join(cls, surveys: Sequence[Self]) -> Self:
        """One after another, with the numbers of looks and profiles running on."""
        first_looks = np.cumsum([0, *(len(survey.frames) for survey in surveys)]).tolist()
        first_profiles = np.cumsum([0, *(len(survey.profiles) for survey in surveys)]).tolist()
        offsets = {"views": first_looks, "rare_looks": first_looks, "profile_of_look": first_profiles}
        joined = {}
        for name in (field.name for field in fields(cls)):
            parts = [getattr(survey, name) for survey in surveys]
            if name in offsets:
                parts = [part + offset for part, offset in zip(parts, offsets[name], strict=False)]
            joined[name] = np.concatenate(parts)
        return cls(**joined)

    def to_bytes(self) -> bytes:
        stored = io.BytesIO()
        np.savez_compressed(stored, allow_pickle=False, version=VERSION, **vars(self))
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            if (version := int(stored["version"])) != VERSION:
                raise ValueError(f"This release cannot read a survey of version {version}.")
            return cls(**{field.name: stored[field.name] for field in fields(cls)})
