"""Keeping each space level with its project's clips, and moving a project to another encoder."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from numpy.typing import NDArray

from labeling.catalog import job_kinds, vectors
from labeling.catalog.models import Clip, Embedding, Project, Space
from labeling.errors import Conflict
from labeling.events import clips_added, clips_embedded
from labeling.jobs import services as jobs
from labeling.jobs.models import Job
from labeling.organizations import audit

CLIPS_A_JOB = 256


def add_clips(*, project: Project, space_id: int, clips: list[Clip], clip_vectors: NDArray[Any]) -> None:
    """Append clips, with their vectors in one space, to a project that the caller has locked."""
    for offset, clip in enumerate(clips):
        clip.project, clip.ordinal = project, project.next_ordinal + offset
    Clip.objects.bulk_create(clips)
    project.next_ordinal += len(clips)
    project.save(update_fields=["next_ordinal"])
    add_vectors(project=project, space_id=space_id, clips=clips, clip_vectors=clip_vectors)
    for other in {project.space_id, project.next_space_id} - {space_id}:
        if other:
            catch_up(project=project, space=Space.objects.get(pk=other))
    clips_added.send(Project, project=project)


def add_vectors(
    *, project: Project, space_id: int, clips: Sequence[Clip], clip_vectors: NDArray[Any]
) -> None:
    """Store vectors for clips of a project that the caller has locked."""
    space = Space.objects.get(pk=space_id)
    vectors.insert(space, [clip.pk for clip in clips], [clip.ordinal for clip in clips], clip_vectors)
    _advance(project, space)


def unembedded(space: Space) -> QuerySet[Clip]:
    has_vector = Exists(
        Embedding.objects.filter(space=space, ordinal=OuterRef("ordinal"), ordinal__gte=space.embedded)
    )
    return Clip.objects.filter(~has_vector, project=space.project_id, ordinal__gte=space.embedded)


def _advance(project: Project, space: Space) -> None:
    gap = unembedded(space).order_by("ordinal").values_list("ordinal", flat=True).first()
    embedded = project.next_ordinal if gap is None else gap
    if embedded > space.embedded:
        space.embedded = embedded
        space.save(update_fields=["embedded"])
        clips_embedded.send(Space, space=space)
    if gap is None and project.next_space_id == space.pk:
        project.space, project.next_space = space, None
        project.save(update_fields=["space", "next_space"])
        audit.record("project.encoder", f"“{project.name}” now uses {space.encoder}", project_id=project.pk)


def embedding_jobs(space: Space) -> QuerySet[Job]:
    return jobs.pending_jobs().filter(
        project_id=space.project_id, kind=job_kinds.EMBED.name, arguments__space=space.pk
    )


def catch_up(*, project: Project, space: Space) -> None:
    """Plan the embedding of the clips that a space lacks. The caller has locked the project."""
    last = embedding_jobs(space).order_by("-id").first()
    planned = last.arguments["stop"] if last else space.embedded
    ranges = [
        {"space": space.pk, "start": start, "stop": min(start + CLIPS_A_JOB, project.next_ordinal)}
        for start in range(planned, project.next_ordinal, CLIPS_A_JOB)
    ]
    if ranges:
        Space.objects.filter(pk=space.pk).update(error="")
        jobs.enqueue_many(job_kinds.EMBED, ranges, project_id=project.pk)


def choose_encoder(*, project: Project, encoder: str) -> None:
    """Start re-embedding; the current encoder serves until that is done. Choosing it calls the move off."""
    space, _ = Space.objects.get_or_create(project=project, encoder=encoder)
    if project.next_space and project.next_space != space:
        jobs.withdraw(embedding_jobs(project.next_space))
        # A deployed version may still be waiting for some of those vectors.
        clips_added.send(Project, project=project)
    project.next_space = None if space.pk == project.space_id else space
    project.save(update_fields=["next_space"])
    if project.next_space:
        if unembedded(space).filter(start_frame=None).exists():
            raise Conflict(
                "no_footage", "Some clips came from imported embeddings. Upload their videos first."
            )
        audit.record("project.encoder", f"Chose {encoder} for “{project.name}”", project_id=project.pk)
        catch_up(project=project, space=space)
        _advance(project, space)
