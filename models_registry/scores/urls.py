from django.urls import path

from models_registry.scores import export_views, views

urlpatterns = [
    path("concepts/<int:id>/scores/", views.ConceptScoresView.as_view()),
    path("videos/<int:id>/scores/", views.VideoScoresView.as_view()),
    path("clips/<int:id>/scores/", views.ClipScoresView.as_view()),
    path("projects/<int:id>/query/", views.CombinedView.as_view()),
    path("projects/<int:id>/scores/lookup/", views.LookupView.as_view()),
    path("projects/<int:id>/exports/scores/", export_views.ScoreExportView.as_view()),
]
