"""What to show an annotator next. A worker fits the draft on demand, so a feed is never behind."""

import secrets
import time
from typing import Any

from django.core.cache import cache
from django.db import connection

from labeling import interactive
from labeling.catalog.models import Clip, Project
from labeling.catalog.selectors import clips_at
from labeling.concepts.models import DECIDED, Concept
from labeling.concepts.selectors import live_labels
from labeling.organizations.models import User

FEEDS = ("useful", "top_positive", "top_negative", "borderline", "random")
# How long a clip that was handed to one annotator is kept from the others.
HOLD_S = 600


def feed(
    *, project: Project, concept: Concept, user: User, name: str, limit: int, exclude: list[int]
) -> dict[str, Any]:
    # One feed of a concept at a time, or two annotators could be handed the same clip.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [concept.pk])
    key, now = f"{concept.organization_id}:holds:{concept.pk}", time.time()
    holds = {ordinal: hold for ordinal, hold in cache.get(key, {}).items() if hold[1] > now}
    closed = [ordinal for ordinal, (holder, _) in holds.items() if holder != user.pk]
    closed += Clip.objects.filter(project=project, pk__in=exclude).values_list("ordinal", flat=True)

    again = (
        _awaiting_opinion(concept, user, closed)[:limit] if name == "useful" and concept.overlap > 1 else []
    )
    reply = interactive.call(
        "feed",
        concept_id=concept.pk,
        name=name,
        limit=limit - len(again),
        exclude=closed,
        seed=secrets.randbits(32),
    )
    scores = dict(zip(reply["ordinals"], reply["scores"], strict=True))
    cache.set(key, holds | dict.fromkeys([*again, *scores], (user.pk, now + HOLD_S)), HOLD_S)

    clips = clips_at(project_id=project.pk, ordinals=[*again, *scores])
    # A second opinion is given blind.
    items = [
        {"clip": clips[n], "score": None, "label": None, "second_opinion": True} for n in again if n in clips
    ]
    fresh = [
        {"clip": clips[n], "score": score, "label": None, "second_opinion": False}
        for n, score in scores.items()
        if n in clips
    ]
    return {"results": items + fresh, "draft": reply["draft"]}


def _awaiting_opinion(concept: Concept, user: User, closed: list[int]) -> list[int]:
    others = live_labels().filter(DECIDED, concept=concept, revision__sign_off__isnull=True)
    others = others.exclude(revision__author=user).exclude(clip__ordinal__in=closed)
    rows = others.order_by("pk").values_list("clip__ordinal", "opinions")
    return [
        ordinal
        for ordinal, opinions in rows
        if len(opinions) < concept.overlap and str(user.pk) not in opinions
    ]
