from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from va_project import views

api: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view()),
    path("status/", views.StatusView.as_view()),
    path("", include("allauth.socialaccount.providers.openid_connect.urls")),
    path("", include("labeling.organizations.urls")),
    path("", include("labeling.jobs.urls")),
    path("", include("labeling.catalog.urls")),
    path("", include("labeling.review.urls")),
    path("", include("labeling.concepts.urls")),
    path("", include("labeling.tracks.urls")),
    path("", include("labeling.masks.urls")),
    path("", include("labeling.exchange.urls")),
    path("", include("models_registry.drafts.urls")),
    path("", include("models_registry.versions.urls")),
    path("", include("models_registry.scores.urls")),
    path("", include("models_registry.monitoring.urls")),
    path("", include("models_registry.detectors.urls")),
    path("", include("models_registry.cameras.urls")),
]
urlpatterns = [
    path("api/v1/", include(api)),
    re_path(r"^(?!api/|static/)", views.web_app, name="page"),
]
handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error
