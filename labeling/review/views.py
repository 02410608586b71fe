from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog.project_view import ListUnder
from labeling.organizations.models import Role
from labeling.organizations.tenant_view import TenantView
from labeling.review import services
from labeling.review.models import Guideline, Revision
from labeling.review.serializers import RevisionSerializer, VerdictSerializer


class SignOffsView(TenantView):
    @extend_schema(request=VerdictSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Approve or reject other people's revisions: all of them, or on an error none."""
        services.sign(access=self.access, **validated(VerdictSerializer, request.data))
        return Response(status=204)


class History(ListUnder, generics.ListAPIView):
    serializer_class = RevisionSerializer
    queryset = Revision.objects.select_related("author", "sign_off__reviewer")
    parent_field = parent_key = "subject"


class Guidelines(ListUnder, generics.ListAPIView):
    queryset = Guideline.objects.select_related("author")
    parent_field = parent_key = "topic"
    write_role = Role.REVIEWER
