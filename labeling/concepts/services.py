from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F
from django.utils import timezone

from labeling.catalog.models import Project
from labeling.catalog.selectors import live_clips
from labeling.catalog.services import unique_name
from labeling.concepts.models import Answer, Concept, Label
from labeling.concepts.selectors import in_full
from labeling.errors import Refusal
from labeling.events import labels_confirmed, labels_saved
from labeling.organizations import audit
from labeling.organizations.access import Access
from labeling.organizations.models import User
from labeling.review import services as review
from labeling.review.models import Guideline, Verdict

AUDIT_SOURCE = "audit"


def create_concept(*, project: Project, **fields: Any) -> Concept:
    with unique_name("concept", fields["name"]):
        concept = Concept.objects.create(project=project, **fields)
    audit.record("concept.made", f"Made the concept “{concept.name}”", project_id=project.pk)
    return concept


def update_concept(*, concept: Concept, **fields: Any) -> None:
    with unique_name("concept", fields.get("name", concept.name)):
        Concept.objects.filter(pk=concept.pk).update(**fields, serial=F("serial") + 1)
    audit.record(
        "concept.changed", f"Changed {', '.join(fields)} of “{concept.name}”", project_id=concept.project_id
    )
    concept.refresh_from_db()


def set_deleted(*, concept: Concept, deleted: bool) -> None:
    """A deleted concept keeps its labels and versions for as long as its project exists."""
    concept.deleted_at = timezone.now() if deleted else None
    with unique_name("concept", concept.name):
        concept.save(update_fields=["deleted_at"])
    done = "deleted" if deleted else "restored"
    audit.record(
        f"concept.{done}", f"{done.title()} the concept “{concept.name}”", project_id=concept.project_id
    )


def lock_concept(concept: Concept) -> None:
    concept.refresh_from_db(from_queryset=Concept.objects.select_for_update(no_key=True))


@dataclass(frozen=True)
class Reply:
    clip: int
    answer: str | None
    revision: int | None = None
    second_opinion: bool = False


class StaleLabels(Exception):
    def __init__(self, labels: list[Label]) -> None:
        self.labels = labels


def save_answers(
    *, concept: Concept, author: User, source: str, replies: Sequence[Reply]
) -> dict[int, Label]:
    """Save all of the answers or none, and give each clip's label. Repeating a call changes nothing."""
    lock_concept(concept)
    wanted = [reply.clip for reply in replies]
    videos = dict(
        live_clips().filter(project=concept.project_id, pk__in=wanted).values_list("pk", "video_id")
    )
    if unknown := sorted(set(wanted) - videos.keys()):
        raise Refusal(
            "unknown_clip", f"This project has no clip {unknown[0]}. Was its video deleted?", clips=unknown
        )
    labels = {
        label.clip_id: label for label in in_full(Label.objects.filter(concept=concept, clip__in=wanted))
    }
    if stale := [labels[r.clip] for r in replies if r.clip in labels and _is_stale(r, labels[r.clip])]:
        raise StaleLabels(stale)

    edits, changed, confirmed = [], [], []
    for reply in replies:
        label = labels.get(reply.clip)
        if label and reply.second_opinion and label.revision.author_id != author.pk:
            _note_opinion(label, author, reply.answer)
            changed.append(label)
        elif _is_news(reply, label):
            label = labels[reply.clip] = label or Label(
                project_id=concept.project_id,
                concept=concept,
                clip_id=reply.clip,
                held_out=source == AUDIT_SOURCE,
            )
            # Changing someone else's answer is a correction, not an independent opinion.
            if label.answer in (None, Answer.SKIP) or str(author.pk) in label.opinions:
                _note_opinion(label, author, reply.answer)
            label.answer = reply.answer
            edits.append(review.Edit(label, videos[reply.clip], {"answer": reply.answer, "clip": reply.clip}))
            changed.append(label)
        elif reply.answer:
            confirmed.append(reply.clip)
    if confirmed:
        labels_confirmed.send(Concept, concept=concept, clips=confirmed, source=source)
    if changed:
        review.revise(edits=edits, author=author, source=source)
        Label.objects.bulk_create(
            changed,
            update_conflicts=True,
            unique_fields=["concept", "clip"],
            update_fields=["revision", "answer", "opinions", "disputed"],
            batch_size=2000,
        )
        concept.serial += 1
        concept.save(update_fields=["serial"])
        labels_saved.send(Concept, concept=concept)
    return labels


def _is_news(reply: Reply, label: Label | None) -> bool:
    if label is None:
        return reply.answer is not None
    # Giving a rejected answer again, having seen the rejection, sends it back for another look.
    insists = label.verdict == Verdict.REJECTED and reply.revision == label.revision_id
    return reply.answer != label.answer or insists


def _is_stale(reply: Reply, label: Label) -> bool:
    overwrites = label.answer in (Answer.YES, Answer.NO) and reply.answer != label.answer
    return overwrites and not reply.second_opinion and reply.revision != label.revision_id


def _note_opinion(label: Label, author: User, answer: str | None) -> None:
    label.opinions.pop(str(author.pk), None)
    if answer:
        label.opinions[str(author.pk)] = answer
    label.disputed = {Answer.YES, Answer.NO} <= set(label.opinions.values())


def save_guideline(
    *, concept: Concept, author: User, based_on: int, text: str, rules: list[dict[str, Any]]
) -> Guideline:
    lock_concept(concept)
    current = review.current_guideline(concept.topic)
    examples = (
        {rule["clip"] for rule in rules}
        - {rule["clip"] for rule in (current.rules if current else [])}
        - {None}
    )
    if live_clips().filter(project=concept.project_id, pk__in=examples).count() < len(examples):
        raise Refusal("unknown_clip", "An example clip is not in this project.")
    return review.save_guideline(
        project_id=concept.project_id,
        topic=concept.topic,
        title=f"“{concept.name}”",
        based_on=based_on,
        text=text,
        rules=rules,
        author=author,
    )


def add_rule(*, concept: Concept, access: Access, rule: dict[str, Any]) -> Guideline:
    """Settle an argued case: it becomes a rule, and its label is approved or corrected to agree."""
    lock_concept(concept)
    current = review.current_guideline(concept.topic)
    number, text, rules = (current.number, current.text, current.rules) if current else (0, "", [])
    rules = rules if rule in rules else [*rules, rule]
    guideline = save_guideline(concept=concept, author=access.user, based_on=number, text=text, rules=rules)
    if rule["clip"] and rule["answer"]:
        label = in_full(Label.objects.filter(concept=concept, clip=rule["clip"])).first()
        if label is None or label.answer != rule["answer"]:
            reply = Reply(rule["clip"], rule["answer"], label.revision_id if label else None)
            save_answers(concept=concept, author=access.user, source="rule", replies=[reply])
        elif label.revision.author_id != access.user.pk:
            review.sign(
                access=access,
                revision_ids=[label.revision_id],
                verdict=Verdict.APPROVED,
                comment=rule["text"],
            )
    return guideline
