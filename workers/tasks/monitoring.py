from labeling.catalog.models import Project
from labeling.catalog.selectors import live_projects
from labeling.jobs.claims import Claim
from models_registry.detectors.retraining import Detector
from models_registry.monitoring import drift, retraining
from models_registry.monitoring.classifiers import Classifier
from models_registry.versions.models import Deployment
from workers.tasks.runner import job


def _learner_of(project: Project, deployment: Deployment) -> retraining.Learner:
    return Classifier(project, deployment) if deployment.concept_id else Detector(project, deployment)


@job(retraining.CONSIDER)
def consider_retraining(claim: Claim, deployment: int) -> None:
    with claim.finishing():
        retraining.consider(
            deployment_id=deployment, project_id=claim.job.project_id or 0, learner_of=_learner_of
        )


@job(drift.CHECK)
def check_drift(claim: Claim, project: int) -> None:
    with claim.finishing():
        if found := live_projects().filter(pk=project).first():
            drift.check(project=found)
