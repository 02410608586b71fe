"""What becomes of a request whose path lacks its last slash."""

from django.http import HttpRequest
from django.middleware.common import CommonMiddleware


class SlashForReads(CommonMiddleware):
    """Clients follow a redirect with a GET, so a redirected write would be lost and could still get a 200."""

    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        return request.method in ("GET", "HEAD") and super().should_redirect_with_slash(request)
