from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Q, QuerySet

from labeling.catalog.models import Clip, Project
from labeling.concepts.models import DECIDED, Answer, Concept, Label
from labeling.review.models import APPROVED, REJECTED, UNSIGNED

STATUSES = {
    "unsigned": DECIDED & UNSIGNED,
    "approved": DECIDED & APPROVED,
    "rejected": DECIDED & REJECTED,
    "disputed": DECIDED & UNSIGNED & Q(disputed=True),
}
COUNTS = {answer: Q(answer=answer) for answer in Answer.values} | STATUSES


def live_concepts() -> QuerySet[Concept]:
    return Concept.objects.filter(deleted_at=None)


def live_labels() -> QuerySet[Label]:
    return Label.objects.filter(answer__isnull=False, clip__video__deleted_at=None)


def in_full(labels: QuerySet[Label]) -> QuerySet[Label]:
    return labels.select_related("revision__author", "revision__sign_off__reviewer")


def trusted_labels(*, concept: Concept, project: Project) -> QuerySet[Label]:
    """Those that a version may learn from or be judged by."""
    trusted = (APPROVED | (UNSIGNED & Q(disputed=False))) if project.solo else APPROVED
    return live_labels().filter(DECIDED, trusted, concept=concept)


def counts_by_concept(concepts: Iterable[Concept]) -> dict[int, dict[str, int]]:
    tallies = {name: Count("pk", filter=condition) for name, condition in COUNTS.items()}
    found: Any = (
        live_labels()
        .filter(concept__in=concepts)
        .values("concept")
        .annotate(**{f"n_{name}": tally for name, tally in tallies.items()})
    )
    counts = {row["concept"]: {name: row[f"n_{name}"] for name in COUNTS} for row in found}
    return defaultdict(lambda: dict.fromkeys(COUNTS, 0), counts)


def with_labels(*, concept: Concept, items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Add to each {"clip": ...} the clip's label, if it has one."""
    clips: list[Clip] = [item["clip"] for item in items]
    labels = {
        label.clip_id: label for label in in_full(Label.objects.filter(concept=concept, clip__in=clips))
    }
    return [item | {"label": labels.get(item["clip"].pk)} for item in items]


def agreement(*, concept: Concept) -> dict[str, Any]:
    """How alike people's independent answers are, on the clips that several have decided."""
    pairs = unlike_pairs = 0.0
    answers: Counter[str] = Counter()
    clips = disagreements = 0
    for opinions in live_labels().filter(concept=concept).values_list("opinions", flat=True).iterator():
        votes = Counter(answer for answer in opinions.values() if answer != Answer.SKIP)
        if (voters := votes.total()) > 1:
            clips, disagreements = clips + 1, disagreements + (len(votes) > 1)
            answers += votes
            pairs += voters
            unlike_pairs += 2 * votes[Answer.YES] * votes[Answer.NO] / (voters - 1)
    by_chance = 2 * answers[Answer.YES] * answers[Answer.NO] / max(1, pairs - 1)
    return {
        "clips": clips,
        "disagreements": disagreements,
        "agreement": 1 - unlike_pairs / pairs if clips else None,
        "alpha": 1 - unlike_pairs / by_chance if by_chance else None,
    }
