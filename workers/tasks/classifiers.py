"""Training, reproducing and scoring the versions of a concept."""

import hashlib
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from labeling import storage
from labeling.catalog.models import Clip, Space
from labeling.concepts.models import Answer
from labeling.jobs.claims import Claim, JobFailed
from labeling.review.models import Revision
from models_registry.scores import services as scoring
from models_registry.versions import services as registry
from models_registry.versions.classifiers import TRAIN
from models_registry.versions.models import Version
from workers import evaluation, learning
from workers.evaluation.calibration import calibrate
from workers.tasks import memory
from workers.tasks.drafts import examples_from
from workers.tasks.runner import call, job

# Bounds a scoring pass's memory: this many versions at 500,000 clips take 256 MB.
VERSIONS_A_PASS = 128


@dataclass(frozen=True)
class Inputs:
    catalog: learning.Catalog
    examples: learning.Examples
    positive: NDArray[np.float32]
    negative: NDArray[np.float32]


def _answers(revision_ids: list[int]) -> dict[Clip, bool]:
    contents = Revision.objects.filter(pk__in=revision_ids).values_list("content", flat=True)
    answers = {content["clip"]: content["answer"] == Answer.YES for content in contents}
    return {
        clip: answers[clip.pk]
        for clip in Clip.objects.filter(pk__in=answers).only("ordinal", "video", "start_s")
    }


def _examples(version: Version) -> learning.Examples:
    rows = [
        (clip.ordinal, yes, clip.video_id, clip.start_s) for clip, yes in _answers(version.revisions).items()
    ]
    if any(row[0] >= version.scored_space.embedded for row in rows):
        raise JobFailed("Some labelled clips are still being embedded. Try again shortly.")
    return examples_from(version.scored_space, rows)


def _fit(version: Version, inputs: Inputs) -> learning.Head:
    head = learning.fit(inputs.catalog, inputs.examples, inputs.positive, inputs.negative)
    if (calibration := version.settings["calibration"]) is None:
        return head
    space, strata = version.scored_space, [evaluation.Stratum(**each) for each in calibration["strata"]]
    answers = {clip.ordinal: yes for clip, yes in _answers(calibration["revisions"]).items()}
    matrix = memory.matrix_of(space)
    sample = matrix.rows(np.array(list(answers)))
    head = calibrate(head, dict(zip(answers, (sample @ head.weights).tolist(), strict=True)), strata, answers)
    if (wanted := calibration["precision"]) is None:
        return head
    count = calibration["catalog_size"]
    scores = head.scores(matrix.product(head.weights[:, None], 0, count)[0])
    audited = space.project.alive(count)
    audited[: calibration["first_ordinal"]] = False
    choice = evaluation.threshold_for(
        wanted, strata, answers, {n: float(scores[n]) for n in answers}, scores[audited]
    )
    if choice is None:
        raise JobFailed(f"By the audit, no threshold gives this version a precision of {wanted:.0%}.")
    return replace(head, threshold=choice.threshold)


def _texts_key(version: Version) -> str:
    return f"{version.folder}phrases.safetensors"


@lru_cache(maxsize=4)
def _store_catalog(folder: str, content: bytes) -> str:
    """Versions made at one time share their catalog statistics, which take megabytes."""
    key = f"{folder}statistics/{hashlib.sha256(content).hexdigest()}.safetensors"
    storage.put(key, content)
    return key


def _train(version: Version) -> None:
    space = version.scored_space
    positive, negative = (
        memory.text_vectors(space, version.settings[key]) for key in ("phrases", "negative_phrases")
    )
    inputs = Inputs(memory.catalog_of(space), _examples(version), positive, negative)
    head = _fit(version, inputs)
    quality = learning.quality(inputs.catalog, inputs.examples, positive, negative)
    storage.put(version.weights_key, head.to_bytes())
    storage.put(_texts_key(version), save({"positive": positive, "negative": negative}))
    statistics = _store_catalog(space.project.folder, inputs.catalog.to_bytes())
    version.settings |= {
        "learner": learning.LEARNER,
        "statistics": statistics,
        "statistics_clips": inputs.catalog.size,
    }
    version.threshold, version.quality = float(np.float32(head.threshold)), quality and asdict(quality)


@job(TRAIN)
def train_classifiers(claim: Claim, versions: list[int]) -> None:
    trained, failures = [], {}
    for done, pk in enumerate(versions):
        with claim.scope():
            version = Version.objects.select_related("space__project").get(pk=pk)
            try:
                _train(version)
                trained.append(version)
            except JobFailed as error:
                failures[pk] = str(error)
        claim.report(done / len(versions))
    with claim.finishing():
        for pk, message in failures.items():
            registry.fail(version_ids=[pk], error=message)
        Version.objects.bulk_update(trained, ["settings", "threshold", "quality"])
        for space in {version.scored_space for version in trained}:
            scoring.request_scores(project_id=space.project_id, space_id=space.pk)


@lru_cache(maxsize=2048)
def head_of(weights_key: str) -> learning.Head:
    return learning.Head.from_bytes(storage.get(weights_key))


@call
def reproduce(version_id: int) -> dict[str, Any]:
    version = Version.objects.select_related("space__project").get(pk=version_id)
    catalog = learning.Catalog.from_bytes(storage.get(version.settings["statistics"]))
    inputs = Inputs(catalog, _examples(version), **load(storage.get(_texts_key(version))))
    stored, again = (
        np.append(head.weights, head.bias) for head in (head_of(version.weights_key), _fit(version, inputs))
    )
    difference = float(np.abs(again - stored).max() / np.abs(stored).max())
    missing = len(version.revisions) - len(inputs.examples)
    return {"identical": difference <= 1e-3, "difference": difference, "missing_labels": missing}


@job(scoring.SCORE)
def score_clips(claim: Claim, space: int) -> None:
    """Score what each version lacks. Versions that lack the same clips share one pass over them."""
    with claim.scope():
        target = Space.objects.select_related("project").get(pk=space)
        lagging = sorted(scoring.versions_to_score(target), key=lambda version: version.scored)
        matrix = memory.matrix_of(target)
    for start, alike in groupby(list(lagging), lambda version: version.scored):
        group = list(alike)
        for versions in (group[n : n + VERSIONS_A_PASS] for n in range(0, len(group), VERSIONS_A_PASS)):
            heads = [head_of(version.weights_key) for version in versions]
            products = matrix.product(
                np.stack([head.weights for head in heads], 1), start, max(start, target.embedded)
            )
            for version, head, row in zip(versions, heads, products, strict=True):
                with claim.saving():
                    scoring.save_scores(version=version, start=start, scores=head.scores(row))
    with claim.finishing():
        pass
