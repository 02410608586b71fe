from django.urls import path

from models_registry.versions import views

urlpatterns = [
    path("projects/<int:id>/deploy/", views.DeployManyView.as_view()),
    path("concepts/<int:id>/deploy/", views.DeployConceptView.as_view()),
    path("concepts/<int:id>/rollback/", views.RollbackView.as_view()),
    path("concepts/<int:id>/versions/", views.VersionsView.as_view()),
    path("versions/<int:id>/", views.VersionView.as_view()),
    path("versions/<int:id>/deploy/", views.DeployVersionView.as_view()),
    path("versions/<int:id>/reproduce/", views.ReproduceView.as_view()),
    path("versions/<int:id>/download/", views.DownloadView.as_view()),
]
