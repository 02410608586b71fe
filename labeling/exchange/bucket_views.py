from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog.project_view import InProject, ListUnder
from labeling.exchange import buckets
from labeling.exchange.connection_serializers import (
    BucketChangeSerializer,
    BucketSerializer,
    NewBucketSerializer,
)
from labeling.exchange.models import Bucket
from labeling.organizations.models import Role


class BucketRoutes(InProject):
    serializer_class = BucketSerializer
    queryset = Bucket.objects.all()
    read_role = write_role = Role.OWNER

    def locked(self) -> Bucket:
        return self.fetch(Bucket.objects.select_for_update(no_key=True))


class BucketsView(BucketRoutes, ListUnder, generics.ListAPIView):
    """The buckets that a project copies videos from."""

    @extend_schema(request=NewBucketSerializer, responses={201: BucketSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Connect a bucket and start its first sync. The credentials are never shown again."""
        bucket = buckets.connect(project=self.project, **validated(NewBucketSerializer, request.data))
        return Response(self.get_serializer(bucket).data, status=201)


class BucketView(BucketRoutes, generics.RetrieveAPIView):
    """A bucket, and how its latest sync went."""

    @extend_schema(request=BucketChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Change the credentials, the region or the interval, and sync."""
        bucket = self.locked()
        buckets.update(bucket=bucket, **validated(BucketChangeSerializer, request.data, partial=True))
        return Response(self.get_serializer(bucket).data)

    def delete(self, request: Request, id: int) -> Response:
        """Disconnect a bucket. The videos that came from it stay."""
        buckets.disconnect(bucket=self.locked())
        return Response(status=204)


class SyncView(BucketRoutes):
    @extend_schema(request=None, responses={202: BucketSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Sync now, or once more after the sync that is under way."""
        bucket = self.locked()
        buckets.request_sync(bucket=bucket)
        return Response(self.get_serializer(bucket).data, status=202)
