"""What one revision of a mask holds."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from labeling.masks.rle import Rle


@dataclass(frozen=True)
class MaskState:
    frame: int
    object_class: int
    rle: Rle
    track: int | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)
    deleted: bool = False

    def to_content(self) -> dict[str, Any]:
        return asdict(self) | {"rle": self.rle.to_coco()}

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self:
        members: dict[str, Any] = content | {"rle": Rle.from_coco(content["rle"])}
        return cls(**members)
