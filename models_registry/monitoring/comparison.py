"""Two versions of a concept side by side."""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labeling.catalog.models import Project
from labeling.concepts.models import Answer
from labeling.concepts.selectors import trusted_labels
from labeling.review.models import Revision
from models_registry.scores import blocks
from models_registry.scores.selectors import decisions
from models_registry.versions.models import Version
from workers import evaluation


def seen_subjects(version: Version) -> set[str]:
    """The annotations that shaped a version, in whichever revision."""
    revisions = version.revisions + (version.settings["calibration"] or {}).get("revisions", [])
    return set(Revision.objects.filter(pk__in=revisions).values_list("subject", flat=True))


def _both(old: Version, new: Version) -> list[NDArray[np.bool_]]:
    return [decisions(version, blocks.read(version)[: min(old.scored, new.scored)]) for version in (old, new)]


def judge(*, project: Project, old: Version, new: Version) -> evaluation.Comparison:
    """On the trusted labels that neither version has seen."""
    before, after = _both(old, new)
    seen = seen_subjects(old) | seen_subjects(new)
    labels = trusted_labels(concept=new.deployment.classified, project=project).filter(
        clip__ordinal__lt=len(before)
    )
    rows = [
        row
        for row in labels.values_list("revision__subject", "clip__ordinal", "answer")
        if row[0] not in seen
    ]
    at = np.array([row[1] for row in rows], np.int64)
    return evaluation.compare(np.array([row[2] == Answer.YES for row in rows], bool), before[at], after[at])


def flipped(*, project: Project, old: Version, new: Version, to: bool) -> NDArray[np.bool_]:
    before, after = _both(old, new)
    return project.alive(len(before)) & (after == to) & (before != to)


def describe(*, project: Project, old: Version, new: Version) -> dict[str, Any]:
    before, after = _both(old, new)
    alive = project.alive(len(before))
    return {
        "against": old.number,
        "clips": int(alive.sum()),
        "yes_before": int((alive & before).sum()),
        "yes_after": int((alive & after).sum()),
        "to_yes": int((alive & after & ~before).sum()),
        "to_no": int((alive & before & ~after).sum()),
        "unseen_labels": asdict(judge(project=project, old=old, new=new)),
    }
