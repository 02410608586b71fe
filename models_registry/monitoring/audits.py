"""Random audits: the only labels that can say how a version does on the catalog."""

import random
import secrets
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labeling.catalog.models import Clip, Project
from labeling.catalog.selectors import clips_at, lock_project
from labeling.concepts.models import Answer
from labeling.concepts.selectors import live_labels, trusted_labels
from labeling.errors import Conflict
from labeling.organizations import audit as audit_log
from labeling.organizations.models import User
from labeling.review.models import REJECTED
from models_registry.monitoring.models import Audit
from models_registry.scores import blocks
from models_registry.versions import classifiers
from models_registry.versions import services as registry
from models_registry.versions.models import Version
from workers import evaluation


def _population(project: Project, first_ordinal: int, count: int) -> NDArray[np.bool_]:
    eligible = project.alive(count)
    eligible[:first_ordinal] = False
    return eligible


def start(*, project: Project, version: Version, user: User, size: int, new_only: bool) -> Audit:
    """Draw a sample, unless the version has one of that kind that is not finished."""
    registry.lock_deployment(version.deployment_id)
    earlier = Audit.objects.filter(version__deployment=version.deployment_id).order_by("-pk")
    unfinished = earlier.filter(version=version).first()
    if unfinished and bool(unfinished.first_ordinal) == new_only and standing(project, unfinished).left:
        return unfinished
    first_ordinal = (earlier.first() or version).catalog_size if new_only else 0
    eligible = _population(project, first_ordinal, version.scored)
    if not eligible.any():
        raise Conflict("nothing_to_audit", "This version has scored no clips since then.")
    strata = evaluation.draw_sample(
        blocks.read(version), eligible, version.threshold or 0, size, secrets.randbits(32)
    )
    summary = f"Started an audit of version {version.number} of “{version.deployment.name}”"
    audit_log.record("audit.started", summary, project_id=project.pk)
    return Audit.objects.create(
        project=project,
        version=version,
        first_ordinal=first_ordinal,
        catalog_size=version.scored,
        strata=[asdict(stratum) for stratum in strata],
        created_by=user,
    )


def clips_to_ask(audit: Audit) -> list[Clip]:
    """In an order that gives no score away."""
    ordinals = audit.ordinals
    random.Random(audit.pk).shuffle(ordinals)
    clips = clips_at(project_id=audit.project_id, ordinals=ordinals)
    return [clips[ordinal] for ordinal in ordinals if ordinal in clips]


@dataclass(frozen=True)
class Standing:
    strata: list[evaluation.Stratum]
    answers: dict[int, bool]
    size: int
    left: int
    unsigned: int


def standing(project: Project, audit: Audit) -> Standing:
    concept, alive = audit.version.deployment.classified, project.alive(audit.catalog_size)
    drawn = [ordinal for ordinal in audit.ordinals if alive[ordinal]]
    labels = live_labels().filter(concept=concept, clip__ordinal__in=drawn).exclude(REJECTED)
    given = dict(labels.values_list("clip__ordinal", "answer"))
    answers = {ordinal: answer == Answer.YES for ordinal, answer in given.items() if answer != Answer.SKIP}
    trusted = trusted_labels(concept=concept, project=project).filter(clip__ordinal__in=drawn).count()
    strata = [evaluation.Stratum(**stratum) for stratum in audit.strata]
    return Standing(strata, answers, len(drawn), len(drawn) - len(given), len(answers) - trusted)


def describe(project: Project, audit: Audit) -> dict[str, Any]:
    now = standing(project, audit)
    # Part of a sample is not a random one: clips that a feed had picked earlier are already answered.
    found = (
        {"precision": None, "recall": None}
        if now.left
        else asdict(evaluation.estimate(now.strata, now.answers))
    )
    return found | {
        "id": audit.pk,
        "version_id": audit.version_id,
        "version": audit.version.number,
        "new_only": audit.first_ordinal > 0,
        "clips": sum(stratum.size for stratum in now.strata),
        "size": now.size,
        "left": now.left,
        "unsigned": now.unsigned,
        "created_at": audit.created_at,
    }


def _finished(project: Project, audit: Audit) -> Standing:
    if (now := standing(project, audit)).left:
        raise Conflict("audit_unfinished", f"{now.left} of the audit's clips have no answer yet.")
    return now


def threshold_for(*, project: Project, audit: Audit, precision: float) -> evaluation.ThresholdChoice:
    now, scores = _finished(project, audit), blocks.read(audit.version)[: audit.catalog_size]
    sample = {ordinal: float(scores[ordinal]) for ordinal in now.answers}
    population = scores[_population(project, audit.first_ordinal, audit.catalog_size)]
    choice = evaluation.threshold_for(precision, now.strata, now.answers, sample, population)
    if choice is None:
        raise Conflict("out_of_reach", f"By this audit, no threshold gives a precision of {precision:.0%}.")
    return choice


def calibrate(*, audit: Audit, user: User, precision: float | None) -> Version:
    """A new version from the audited one's labels, whose scores and threshold follow the audit."""
    project, audited = lock_project(audit.project_id), audit.version
    if unsigned := _finished(project, audit).unsigned:
        raise Conflict(
            "unsigned_labels", f"{unsigned} of the audit's labels are not signed off.", unsigned=unsigned
        )
    if precision is not None:
        threshold_for(project=project, audit=audit, precision=precision)
    deployment = registry.lock_deployment(audited.deployment_id)
    trusted = trusted_labels(concept=deployment.classified, project=project).filter(held_out=False)
    unseen = list(trusted.exclude(revision__in=audited.revisions).values_list("revision", flat=True))
    inputs = classifiers.training_inputs(
        project=project, deployment=deployment, set_aside=unseen, like=audited
    )
    calibration = {
        "audit": audit.pk,
        "precision": precision,
        **{name: getattr(audit, name) for name in ("strata", "first_ordinal", "catalog_size")},
    }
    inputs["settings"]["calibration"] = classifiers.with_current_answers(
        project, deployment.classified, calibration
    )
    version, is_new = registry.version_from(deployment=deployment, inputs=inputs, user=user)
    classifiers.start_training([version] if is_new else [])
    return version
