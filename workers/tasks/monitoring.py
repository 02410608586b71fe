from labeling.catalog.selectors import live_projects
from labeling.jobs.claims import Claim
from models_registry.monitoring import drift, retraining
from workers.tasks.runner import job


@job(retraining.CONSIDER)
def consider_retraining(claim: Claim, deployment: int) -> None:
    with claim.finishing():
        retraining.consider(deployment_id=deployment, project_id=claim.job.project_id or 0)


@job(drift.CHECK)
def check_drift(claim: Claim, project: int) -> None:
    with claim.finishing():
        if found := live_projects().filter(pk=project).first():
            drift.check(project=found)
