"""A camera's token. It is in no table that other routes consult, so it opens none of them."""

import re
import secrets
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from drf_spectacular.authentication import TokenScheme
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from labeling.organizations.models import Credential
from labeling.organizations.tenancy import scope
from labeling.organizations.throttles import Throttle
from models_registry.cameras.models import Camera
from models_registry.cameras.selectors import live_cameras

# It names its organization, within whose scope its hash can then be found.
FORM = re.compile(r"vac_([0-9]{1,18})_.+")
REFUSAL = "This is not a camera's token: it was replaced, or its camera or project was deleted."


def make_token(camera: Camera) -> None:
    camera.token = f"vac_{camera.organization_id}_{secrets.token_urlsafe(32)}"
    camera.token_hash = Credential.hash(camera.token)


class CameraAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Camera]:
        if named := FORM.fullmatch(key):
            with scope(int(named[1])):
                if camera := live_cameras().filter(token_hash=Credential.hash(key)).first():
                    return AnonymousUser(), camera
        raise AuthenticationFailed(REFUSAL)


class CameraThrottle(Throttle):
    def allow_request(self, request: Request, view: Any) -> bool:
        return self.allows(f"camera:{view.camera.pk}", settings.VA_REQUESTS_PER_MINUTE)


class _CameraScheme(TokenScheme):
    target_class = f"{__name__}.CameraAuthentication"
    name = "cameraToken"
    priority = 1
