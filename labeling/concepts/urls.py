from django.urls import path

from labeling.concepts import views

urlpatterns = [
    path("projects/<int:id>/concepts/", views.ConceptsView.as_view()),
    path("concepts/<int:id>/", views.ConceptView.as_view()),
    path("concepts/<int:id>/restore/", views.RestoreConceptView.as_view()),
    path("concepts/<int:id>/search/", views.ConceptSearchView.as_view()),
    path("concepts/<int:id>/agreement/", views.AgreementView.as_view()),
    path("concepts/<int:id>/guidelines/", views.GuidelinesView.as_view()),
    path("concepts/<int:id>/rules/", views.RulesView.as_view()),
    path("labels/<int:id>/revisions/", views.RevisionsView.as_view()),
]
