"""The content security policy of every page: no inline script, and nothing from elsewhere but stored media."""

from django.http import HttpRequest, HttpResponse

from labeling import storage
from va_project.serving.middleware import View


def content_security(get_response: View) -> View:
    def with_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            s3 = storage.public_endpoint(request)
            response["Content-Security-Policy"] = (
                f"default-src 'self'; img-src 'self' data: blob: {s3}; media-src 'self' blob: {s3}; "
                f"connect-src 'self' {s3}; style-src 'self' 'unsafe-inline'; "
                "base-uri 'none'; object-src 'none'; frame-ancestors 'none'"
            )
        return response

    return with_policy
