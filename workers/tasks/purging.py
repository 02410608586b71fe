"""Removing for good what was deleted. Each step can be repeated, so objects go before the rows that name them."""

from labeling import storage
from labeling.catalog import job_kinds
from labeling.catalog.models import Project, Video
from labeling.jobs import services as jobs
from labeling.jobs.claims import Claim
from labeling.jobs.models import Job
from labeling.organizations.models import Organization
from workers.tasks import memory
from workers.tasks.runner import job

VIDEOS_A_TRANSACTION = 50


@job(job_kinds.DELETE_OBJECTS)
def delete_objects(claim: Claim, prefix: str) -> None:
    storage.delete_folder(prefix)
    with claim.finishing():
        pass


@job(job_kinds.PURGE_VIDEO)
def purge_video(claim: Claim, video: int) -> None:
    with claim.scope():
        found = Video.objects.filter(pk=video).first()
    for prefix in filter(None, [found.folder, found.source_key] if found else []):
        storage.delete_folder(prefix)
    with claim.finishing():
        Video.objects.filter(pk=video).delete()
        Job.objects.filter(video_id=video).delete()


@job(job_kinds.PURGE_PROJECT)
def purge_project(claim: Claim, project: int) -> None:
    with claim.saving():
        jobs.withdraw(jobs.pending_jobs().filter(project_id=project))
    _remove_project(claim, project)
    with claim.finishing():
        pass


@job(job_kinds.PURGE_ORGANIZATION)
def purge_organization(claim: Claim) -> None:
    with claim.saving():
        jobs.withdraw(jobs.pending_jobs().exclude(pk=claim.job.pk))
        projects = list(Project.objects.values_list("pk", flat=True))
    for project in projects:
        _remove_project(claim, project)
    storage.delete_folder("")
    with claim.scope():
        # This job's own row goes with it.
        Organization.objects.filter(pk=claim.job.organization_id).delete()


def _remove_project(claim: Claim, project_id: int) -> None:
    storage.delete_folder(Project(pk=project_id).folder)
    remaining = True
    while remaining:
        with claim.saving():
            some = Video.objects.filter(project=project_id).values_list("pk", flat=True)[
                :VIDEOS_A_TRANSACTION
            ]
            remaining = bool(Video.objects.filter(pk__in=list(some)).delete()[0])
    with claim.saving():
        Project.objects.filter(pk=project_id).delete()
        Job.objects.filter(project_id=project_id).delete()
    memory.forget_project(claim.job.organization_id, project_id)
