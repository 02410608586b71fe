from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measurement beside its baseline. `note` gives an interval or a condition."""

    figure: str
    ours: float
    baseline: float | None
    note: str = ""
