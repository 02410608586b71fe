"""Saving the labels of a CSV file."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from django.conf import settings

from labeling.concepts import services as concepts
from labeling.concepts.models import Concept
from labeling.concepts.selectors import live_concepts
from labeling.exchange.clip_finder import ClipFinder, NoClip, spellings
from labeling.exchange.imports import SOURCE, Destination, Outcome
from labeling.exchange.label_file import Row, read_rows
from labeling.table_file import BadFile

MAX_CONCEPTS = 1000
LABELS_A_CALL = 5000


def read_labels(file: BinaryIO, encoding: str, into: Destination) -> Callable[[], Outcome]:
    rows = read_rows(file, encoding=encoding, max_rows=settings.VA_MAX_IMPORT_LABELS)
    if len({row.concept for row in rows}) > MAX_CONCEPTS:
        raise BadFile(
            f"The file names more than {MAX_CONCEPTS:,} concepts. Is the right column headed “concept”?"
        )
    return partial(_save, rows, into)


def _save(rows: list[Row], into: Destination) -> Outcome:
    finder = ClipFinder(project_id=into.project.pk, rows=rows, default_video=into.video)
    present = {each.name: each for each in live_concepts().filter(project=into.project)}
    names = spellings((row.concept for row in rows), present)
    found: dict[str, dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    skips: list[tuple[int, str]] = []
    for row in rows:
        try:
            if not (row.answer and row.concept):
                raise NoClip(f"It has no {'concept' if row.answer else 'answer'}.")
            clip = finder.find(row)
            found[names[row.concept]][clip].append(row)
        except NoClip as cause:
            skips.append((row.line, str(cause)))

    outcome = Outcome()
    # In one order, so that two imports cannot each wait for a concept that the other has locked.
    for name in sorted(found):
        if answers := _agreed(found[name], skips):
            if name not in present:
                present[name] = concepts.create_concept(project=into.project, name=name)
                outcome.concepts_made.append(name)
            for at in range(0, len(answers), LABELS_A_CALL):
                outcome.replaced += _answer(present[name], dict(answers[at : at + LABELS_A_CALL]), into)
            outcome.labels += len(answers)
    for line, message in sorted(skips):
        outcome.skip(f"Line {line}", message)
    return outcome


def _agreed(by_clip: dict[int, list[Row]], skips: list[tuple[int, str]]) -> list[tuple[int, str | None]]:
    """Each clip's answer, unless its rows contradict each other."""
    answers = []
    for clip, (first, *more) in by_clip.items():
        if other := next((row for row in more if row.answer != first.answer), None):
            message = f"Lines {first.line} and {other.line} give one clip different answers."
            skips += [(row.line, message) for row in (first, *more)]
        else:
            answers.append((clip, first.answer))
            skips += [(row.line, f"It repeats line {first.line}.") for row in more]
    return answers


def _answer(concept: Concept, answers: dict[int, str | None], into: Destination) -> int:
    """Gives how many other answers were replaced. A label that agrees keeps its author and sign-off."""
    concepts.lock_concept(concept)
    current = concept.labels.filter(clip__in=answers, answer__isnull=False)
    replaced = {
        clip: revision
        for clip, answer, revision in current.values_list("clip", "answer", "revision")
        if answer != answers[clip]
    }
    replies = [concepts.Reply(clip, answer, replaced.get(clip)) for clip, answer in answers.items()]
    concepts.save_answers(concept=concept, author=into.author, source=SOURCE, replies=replies)
    return len(replaced)
