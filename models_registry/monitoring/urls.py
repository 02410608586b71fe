from django.urls import path

from models_registry.monitoring import views

urlpatterns = [
    path("overview/", views.OverviewView.as_view()),
    path("versions/<int:id>/comparison/", views.ComparisonView.as_view()),
    path("versions/<int:id>/flips/", views.FlipsView.as_view()),
    path("versions/<int:id>/audits/", views.StartAuditView.as_view()),
    path("concepts/<int:id>/audits/", views.AuditsView.as_view()),
    path("audits/<int:id>/", views.AuditView.as_view()),
    path("audits/<int:id>/clips/", views.AuditClipsView.as_view()),
    path("audits/<int:id>/threshold/", views.ThresholdView.as_view()),
    path("audits/<int:id>/calibrate/", views.CalibrateView.as_view()),
    path("concepts/<int:id>/monitor/", views.MonitorView.as_view()),
    path("concepts/<int:id>/queue/", views.QueueView.as_view()),
    path("concepts/<int:id>/reports/", views.ReportsView.as_view()),
]
