from django.urls import path

from labeling.catalog import frame_views, upload_views, views

urlpatterns = [
    path("encoders/", views.EncodersView.as_view()),
    path("projects/", views.ProjectsView.as_view()),
    path("projects/<int:id>/", views.ProjectView.as_view()),
    path("projects/<int:id>/restore/", views.RestoreProjectView.as_view()),
    path("projects/<int:id>/members/", views.ProjectMembersView.as_view()),
    path("projects/<int:id>/members/<int:member_id>/", views.ProjectMemberView.as_view()),
    path("projects/<int:id>/jobs/", views.JobsView.as_view()),
    path("projects/<int:id>/videos/", views.VideosView.as_view()),
    path("projects/<int:id>/search/", views.SearchView.as_view()),
    path("projects/<int:id>/uploads/", upload_views.UploadsView.as_view()),
    path("projects/<int:id>/uploads/progress/", upload_views.UploadProgressView.as_view()),
    path("uploads/<int:id>/", upload_views.UploadView.as_view()),
    path("uploads/<int:id>/complete/", upload_views.CompleteUploadView.as_view()),
    path("videos/<int:id>/", views.VideoView.as_view()),
    path("videos/<int:id>/restore/", views.RestoreVideoView.as_view()),
    path("videos/<int:id>/retry/", views.RetryVideoView.as_view()),
    path("videos/<int:id>/clips/", views.ClipsView.as_view()),
    path("videos/<int:id>/frames/", frame_views.FramesView.as_view()),
    path("videos/<int:id>/frame-at/", frame_views.FrameAtView.as_view()),
    path("videos/<int:id>/recording/", frame_views.RecordingView.as_view()),
    path("clips/<int:id>/", views.ClipView.as_view()),
]
