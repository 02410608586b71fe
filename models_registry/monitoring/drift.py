"""Whether new video scores differently from the video that the live version was made on."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

import numpy as np
from django.dispatch import receiver

from labeling.catalog.models import Project
from labeling.catalog.selectors import clips_at
from labeling.jobs import services as jobs
from labeling.jobs.models import Queue
from models_registry.events import version_scored
from models_registry.monitoring.models import Watch
from models_registry.scores import blocks
from models_registry.scores.selectors import decisions
from models_registry.versions import services as registry
from models_registry.versions.models import Version
from models_registry.versions.selectors import live_versions
from workers import evaluation

CHECK = jobs.JobKind("check_drift", Queue.IO, priority=7)
# Lets an upload of many files be checked once.
CHECK_AFTER = timedelta(seconds=5)
# Older clips would hide a recent change.
RECENT_CLIPS = 5000
PERIODS = 20
MIN_PERIOD_CLIPS = 20


def measure(*, project: Project, version: Version) -> evaluation.Drift:
    scores, alive, known = blocks.read(version), project.alive(version.scored), version.catalog_size
    recent = scores[known:][alive[known:]][-RECENT_CLIPS:]
    return evaluation.drift(scores[:known][alive[:known]], recent, version.threshold or 0)


def over_time(*, project: Project, version: Version) -> list[dict[str, Any]]:
    """The share of yes in equal runs of the clips added since the version was made."""
    scores = blocks.read(version)
    new = np.flatnonzero(project.alive(version.scored)[version.catalog_size :]) + version.catalog_size
    runs = np.array_split(new, min(PERIODS, max(1, len(new) // MIN_PERIOD_CLIPS))) if len(new) else []
    last = clips_at(project_id=project.pk, ordinals=[run[-1] for run in runs])
    return [
        {
            "until": last[run[-1]].video.created_at,
            "clips": len(run),
            "yes_share": float(decisions(version, scores[run]).mean()),
        }
        for run in runs
        if run[-1] in last
    ]


def check(*, project: Project) -> None:
    for version in live_versions(project_id=project.pk):
        found = measure(project=project, version=version)
        watch, _ = Watch.objects.get_or_create(deployment=version.deployment)
        changed = (
            Watch.objects.filter(pk=watch.pk).exclude(drifted=found.drifted).update(drifted=found.drifted)
        )
        if changed and found.drifted:
            figures = {
                name: value for name, value in asdict(found).items() if not name.startswith("histogram")
            }
            registry.announce_version("deployment.drifted", version.deployment, version, **figures)


@receiver(version_scored)
def _check_soon(version: Version, **_: Any) -> None:
    jobs.enqueue_once(CHECK, project_id=None, delay=CHECK_AFTER, project=version.project_id)
