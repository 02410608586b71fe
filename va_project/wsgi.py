from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

import va_project.celery  # noqa: F401  (names the settings and the broker)

application = get_wsgi_application()
# Import the views now, so that no request waits for that.
get_resolver().check()
