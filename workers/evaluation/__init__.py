"""How good a version is on the catalog: arrays in, arrays out. docs/audits.md describes the methods.

The web process imports this package, so `calibration`, which needs the learner, is not imported here.
"""

from workers.evaluation.audit import Estimate, estimate
from workers.evaluation.comparison import ClassResult, Comparison, compare, compare_classes
from workers.evaluation.intervals import Interval
from workers.evaluation.sampling import AUDIT_SIZE, Stratum, draw_sample
from workers.evaluation.score_drift import Drift, drift
from workers.evaluation.thresholds import ThresholdChoice, threshold_for

__all__ = [
    "AUDIT_SIZE",
    "ClassResult",
    "Comparison",
    "Drift",
    "Estimate",
    "Interval",
    "Stratum",
    "ThresholdChoice",
    "compare",
    "compare_classes",
    "draw_sample",
    "drift",
    "estimate",
    "threshold_for",
]
