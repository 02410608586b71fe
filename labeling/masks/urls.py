from django.urls import path

from labeling.masks import refining_views, views

urlpatterns = [
    path("videos/<int:id>/masks/", views.MasksView.as_view()),
    path("videos/<int:id>/masks/prepare/", refining_views.PrepareView.as_view()),
    path("videos/<int:id>/masks/refine/", refining_views.RefineView.as_view()),
    path("tracks/<int:id>/mask-start/", refining_views.TrackStartView.as_view()),
    path("projects/<int:id>/masks/", views.ProjectMasksView.as_view()),
    path("masks/<int:id>/", views.MaskView.as_view()),
    path("masks/<int:id>/revisions/", views.MaskRevisionsView.as_view()),
]
