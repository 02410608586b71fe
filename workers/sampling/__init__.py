"""Choosing the frames of long footage that are worth labelling: survey each video once, then choose from all."""

from workers.sampling.choosing import MIN_INTERVAL_S, Footage, Kept, Reason, Selection, choose
from workers.sampling.summary import Survey
from workers.sampling.surveying import plan_surveys, survey

__all__ = [
    "MIN_INTERVAL_S",
    "Footage",
    "Kept",
    "Reason",
    "Selection",
    "Survey",
    "choose",
    "plan_surveys",
    "survey",
]
