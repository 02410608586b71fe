from django.urls import path

from models_registry.drafts import views

urlpatterns = [
    path("concepts/<int:id>/feed/", views.FeedView.as_view()),
    path("concepts/<int:id>/quality/", views.QualityView.as_view()),
    path("concepts/<int:id>/labels/", views.LabelsView.as_view()),
]
