from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef
from rest_framework.exceptions import NotFound

from labeling.catalog.selectors import live_projects
from labeling.errors import Conflict, Refusal
from labeling.events import signed_off
from labeling.organizations import audit
from labeling.organizations.access import Access
from labeling.organizations.models import Role, User
from labeling.review.models import Annotation, Guideline, Revision, SignOff


@dataclass(frozen=True)
class Edit:
    annotation: Annotation
    video_id: int
    content: dict[str, Any]


def revise(*, edits: Sequence[Edit], author: User, source: str) -> None:
    """Point each annotation at a new revision. The caller holds a lock on them, and saves them."""
    revisions = Revision.objects.bulk_create(
        (
            Revision(
                project_id=edit.annotation.project_id,
                video_id=edit.video_id,
                subject=edit.annotation.subject,
                number=edit.annotation.revision.number + 1 if edit.annotation.pk else 1,
                author=author,
                source=source,
                content=edit.content,
            )
            for edit in edits
        ),
        batch_size=2000,
    )
    for edit, revision in zip(edits, revisions, strict=True):
        # Spares a query for the sign-off that a new revision cannot have.
        revision._state.fields_cache["sign_off"] = None
        edit.annotation.revision = revision


def sign(*, access: Access, revision_ids: Sequence[int], verdict: str | None, comment: str) -> None:
    """Give one verdict on several revisions, or none of them. No verdict takes one back."""
    later = Revision.objects.filter(subject=OuterRef("subject"), number__gt=OuterRef("number"))
    chosen = Revision.objects.filter(pk__in=revision_ids, project__in=live_projects())
    revisions = list(chosen.annotate(superseded=Exists(later)).order_by("pk"))
    projects = list({revision.project_id for revision in revisions})
    if len(revisions) < len(set(revision_ids)) or access.visible(projects) != projects:
        raise NotFound("There is no such revision.")
    for project_id in projects:
        access.require(Role.REVIEWER, project_id)
    if any(revision.author_id == access.user.pk for revision in revisions):
        raise Refusal("own_work", "A second person has to sign off what you made or last changed.")
    if stale := [revision.pk for revision in revisions if revision.superseded]:
        raise Conflict(
            "stale", f"{len(stale)} of these have been edited since you loaded them.", revisions=stale
        )
    if verdict is None:
        SignOff.objects.filter(revision__in=revisions).delete()
    else:
        SignOff.objects.bulk_create(
            [
                SignOff(revision=each, reviewer=access.user, verdict=verdict, comment=comment)
                for each in revisions
            ],
            update_conflicts=True,
            unique_fields=["revision"],
            update_fields=["reviewer", "verdict", "comment", "created_at"],
        )
    for project_id in projects:
        ids = ", ".join(str(revision.pk) for revision in revisions if revision.project_id == project_id)
        summary = f"{(verdict or 'took back the sign-off of').capitalize()} revisions {ids}. {comment}"
        audit.record(f"sign_off.{verdict or 'withdrawn'}", summary.strip(), project_id=project_id)
    signed_off.send(Revision, revisions=revisions)


def current_guideline(topic: str) -> Guideline | None:
    return Guideline.objects.filter(topic=topic).order_by("-number").first()


def save_guideline(
    *,
    project_id: int,
    topic: str,
    title: str,
    based_on: int,
    text: str,
    rules: list[dict[str, Any]],
    author: User,
) -> Guideline:
    """Add a version. The caller holds a lock on the topic."""
    current = current_guideline(topic)
    if current and (current.text, current.rules) == (text, rules):
        return current
    if based_on != (current.number if current else 0):
        raise Conflict("stale", "Someone has changed the guidelines since you loaded them.")
    audit.record(
        "guideline.saved",
        f"Saved version {based_on + 1} of the guidelines for {title}",
        project_id=project_id,
    )
    return Guideline.objects.create(
        project_id=project_id, topic=topic, number=based_on + 1, text=text, rules=rules, author=author
    )
