from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.organizations.tenant_view import TenantView
from labeling.review import services
from labeling.review.serializers import VerdictSerializer


class SignOffsView(TenantView):
    @extend_schema(request=VerdictSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Approve or reject other people's revisions: all of them, or on an error none."""
        services.sign(access=self.access, **validated(VerdictSerializer, request.data))
        return Response(status=204)
