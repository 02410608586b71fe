from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.errors import Conflict
from labeling.jobs import services
from labeling.jobs.models import Job, JobStatus
from labeling.jobs.serializers import JobSerializer
from labeling.organizations.tenant_view import TenantView


class JobRoutes(TenantView):
    serializer_class = JobSerializer
    queryset = Job.objects.all()

    def project_of(self, found: Job) -> int | None:
        return found.project_id


class JobView(JobRoutes, generics.RetrieveAPIView):
    """A job and its progress."""


class CancelView(JobRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Stop a job. What it was for is marked as failed, and can be started again."""
        job = self.get_object()
        if not job.cancellable:
            raise Conflict(
                "not_cancellable", "This job keeps the project consistent and cannot be cancelled."
            )
        services.stop(job=job, status=JobStatus.CANCELLED, error=f"Cancelled by {self.access.user.name}.")
        return Response(JobSerializer(job).data)
