"""Every project at a glance, in a fixed number of queries."""

from collections import defaultdict
from typing import Any

from django.db.models import Count

from labeling.catalog.models import Project, VideoStatus
from labeling.catalog.selectors import live_videos
from labeling.concepts.selectors import counts_by_concept, live_concepts
from labeling.masks import selectors as masks
from labeling.tracks import selectors as tracks
from models_registry.monitoring.models import Watch
from models_registry.versions.models import Deployment


def overview(projects: list[Project]) -> list[dict[str, Any]]:
    concepts = list(live_concepts().filter(project__in=projects).order_by("name"))
    counts = counts_by_concept(concepts)
    live = dict(Deployment.objects.filter(project__in=projects).values_list("concept", "live__number"))
    watched = Watch.objects.filter(deployment__project__in=projects).select_related("deployment", "candidate")
    watches = {watch.deployment.concept_id: watch for watch in watched}
    by_status = (
        live_videos().filter(project__in=projects).values_list("project", "status").annotate(Count("pk"))
    )
    videos = {(project, status): count for project, status, count in by_status}
    unsigned = tracks.backlog(projects) + masks.backlog(projects)
    rows: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for concept in concepts:
        watch = watches.get(concept.pk)
        rows[concept.project_id].append(
            {
                "id": concept.pk,
                "name": concept.name,
                "counts": counts[concept.pk],
                "live_version": live.get(concept.pk),
                "drifted": bool(watch and watch.drifted),
                "waiting_reason": watch.waiting_reason if watch else "",
            }
        )
    return [
        {
            "project": project,
            "videos": {status: videos.get((project.pk, status), 0) for status in VideoStatus.values},
            "review_backlog": 0
            if project.solo
            else unsigned[project.pk] + sum(row["counts"]["unsigned"] for row in rows[project.pk]),
            "concepts": rows[project.pk],
        }
        for project in projects
    ]
