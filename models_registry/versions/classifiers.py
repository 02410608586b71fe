"""Starting versions of a concept's classifier."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from django.dispatch import receiver

from labeling.catalog.models import Project
from labeling.catalog.selectors import lock_project
from labeling.concepts.models import Answer, Concept
from labeling.concepts.selectors import counts_by_concept, trusted_labels
from labeling.errors import Refusal
from labeling.events import job_stopped
from labeling.jobs import services as jobs
from labeling.jobs.models import Job, Queue
from labeling.organizations.models import User
from models_registry.versions import services
from models_registry.versions.models import Deployment, Version

# A fit takes a fraction of a second where the draft's data is already in memory.
TRAIN = jobs.JobKind("train_classifiers", Queue.INTERACTIVE)


def train(
    *, project_id: int, concepts: Sequence[Concept], user: User, signed_only: bool, deploy: bool
) -> list[Version]:
    """A version of each concept. They are scored together, in one pass over the embeddings."""
    project = lock_project(project_id)
    counts = counts_by_concept(concepts)
    started, versions = [], []
    for concept in concepts:
        tally = counts[concept.pk]
        if tally["unsigned"] and not (project.solo or signed_only):
            services.refuse_unsigned(
                subject=f"“{concept.name}”",
                what="labels",
                unsigned=tally["unsigned"],
                signed=tally["approved"],
                concept=concept.pk,
            )
        deployment = services.deployment_of(project_id=project.pk, concept=concept)
        inputs = training_inputs(project=project, deployment=deployment)
        version, is_new = services.version_from(deployment=deployment, inputs=inputs, user=user)
        if is_new:
            started.append(version)
        if deploy:
            services.deploy(project=project, deployment=deployment, version=version)
        versions.append(version)
    start_training(started)
    return versions


def training_inputs(
    *, project: Project, deployment: Deployment, set_aside: Collection[int] = (), like: Version | None = None
) -> dict[str, Any]:
    """What a version is made from: the trusted labels, and the phrases of the concept or of the version `like`."""
    concept = deployment.classified
    labels = (
        trusted_labels(concept=concept, project=project)
        .filter(held_out=False)
        .exclude(revision__in=set_aside)
    )
    answers = dict(labels.order_by("revision").values_list("revision", "answer"))
    counts = Counter(answers.values())
    if not counts[Answer.YES]:
        which = "" if project.solo else "signed-off "
        raise Refusal("no_positives", f"“{concept.name}” needs at least one {which}yes label.")
    return {
        "space": project.space,
        "revisions": list(answers),
        "set_aside": sorted(set_aside),
        "label_counts": {Answer.YES: counts[Answer.YES], Answer.NO: counts[Answer.NO]},
        "solo": project.solo,
        "catalog_size": project.next_ordinal,
        "settings": {
            "phrases": like.settings["phrases"] if like else concept.positive_phrases,
            "negative_phrases": like.settings["negative_phrases"] if like else concept.negative_phrases,
            # Carried from version to version, so that a yes keeps its meaning.
            "calibration": with_current_answers(
                project, concept, deployment.live.settings["calibration"] if deployment.live else None
            ),
        },
    }


def with_current_answers(
    project: Project, concept: Concept, calibration: dict[str, Any] | None
) -> dict[str, Any] | None:
    """A calibration with the revisions of its audit's labels that can be trusted now."""
    if calibration is None:
        return None
    drawn = [ordinal for stratum in calibration["strata"] for ordinal in stratum["ordinals"]]
    labels = trusted_labels(concept=concept, project=project).filter(clip__ordinal__in=drawn)
    return calibration | {"revisions": sorted(labels.values_list("revision", flat=True))}


def start_training(versions: Sequence[Version]) -> None:
    if versions:
        jobs.enqueue(TRAIN, project_id=versions[0].project_id, versions=[version.pk for version in versions])


@receiver(job_stopped)
def _show_failure(job: Job, **_: Any) -> None:
    if job.kind == TRAIN.name:
        services.fail(version_ids=job.arguments["versions"], error=job.error)
