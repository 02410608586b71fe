from django.urls import path

from models_registry.cameras import push_views, views

urlpatterns = [
    path("camera/", push_views.PaceView.as_view()),
    path("camera/frames/", push_views.PushView.as_view()),
    path("camera/trouble/", push_views.TroubleView.as_view()),
    path("projects/<int:id>/cameras/", views.CamerasView.as_view()),
    path("projects/<int:id>/camera-queue/", views.CameraQueueView.as_view()),
    path("cameras/<int:id>/", views.CameraView.as_view()),
    path("cameras/<int:id>/token/", views.CameraTokenView.as_view()),
    path("cameras/<int:id>/counts/", views.CountsView.as_view()),
    path("cameras/<int:id>/keep/", views.KeepView.as_view()),
    path("cameras/<int:id>/rules/", views.RulesView.as_view()),
    path("cameras/<int:id>/alerts/", views.AlertsView.as_view()),
    path("cameras/<int:id>/acknowledge/", views.AcknowledgeAllView.as_view()),
    path("alert-rules/<int:id>/", views.RuleView.as_view()),
    path("alerts/<int:id>/", views.AlertView.as_view()),
    path("alerts/<int:id>/acknowledge/", views.AcknowledgeView.as_view()),
    path("alerts/<int:id>/wrong/", views.WrongView.as_view()),
]
