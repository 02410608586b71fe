from django.urls import path

from models_registry.detectors import scan_views, suggestion_views, views

urlpatterns = [
    path("projects/<int:id>/detector/", views.DetectorView.as_view()),
    path("projects/<int:id>/detector/deploy/", views.DeployDetectorView.as_view()),
    path("projects/<int:id>/detector/rollback/", views.RollbackDetectorView.as_view()),
    path("projects/<int:id>/detector/versions/", views.DetectorVersionsView.as_view()),
    path("projects/<int:id>/detect/", views.DetectView.as_view()),
    path("detector-versions/<int:id>/", views.DetectorVersionView.as_view()),
    path("detector-versions/<int:id>/deploy/", views.DeployDetectorVersionView.as_view()),
    path("detector-versions/<int:id>/download/", views.DownloadDetectorView.as_view()),
    path("detector-versions/<int:id>/mistakes/", views.MistakesView.as_view()),
    path("videos/<int:id>/suggestions/", suggestion_views.SuggestionsView.as_view()),
    path("videos/<int:id>/suggestions/dismiss/", suggestion_views.DismissView.as_view()),
    path("videos/<int:id>/scan/", scan_views.StartScanView.as_view()),
    path("projects/<int:id>/scans/", scan_views.ScansView.as_view()),
    path("scans/<int:id>/", scan_views.ScanView.as_view()),
    path("scans/<int:id>/tracks/", scan_views.FoundTracksView.as_view()),
    path("scans/<int:id>/accept/", scan_views.AcceptTracksView.as_view()),
]
