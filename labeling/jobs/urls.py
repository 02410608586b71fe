from django.urls import path

from labeling.jobs import views

urlpatterns = [
    path("jobs/<int:id>/", views.JobView.as_view()),
    path("jobs/<int:id>/cancel/", views.CancelView.as_view()),
]
