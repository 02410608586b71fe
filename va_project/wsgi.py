from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

import va_project.celery  # noqa: F401  (names the settings and the broker)
from va_project.serving import preflight

application = get_wsgi_application()
preflight.require()
# Import the views now, so that no request waits for that.
get_resolver().check()
