from django.urls import path

from labeling.tracks import class_views, event_views, review_views, sampling_views, views

urlpatterns = [
    path("projects/<int:id>/classes/", class_views.ClassesView.as_view()),
    path("projects/<int:id>/guidelines/", class_views.BoxGuidelinesView.as_view()),
    path("classes/<int:id>/", class_views.ClassView.as_view()),
    path("classes/<int:id>/restore/", class_views.RestoreClassView.as_view()),
    path("videos/<int:id>/boxes/", views.BoxesView.as_view()),
    path("videos/<int:id>/tracks/", views.TracksView.as_view()),
    path("videos/<int:id>/tracks/split/", views.SplitView.as_view()),
    path("videos/<int:id>/tracks/merge/", views.MergeView.as_view()),
    path("videos/<int:id>/tracks/swap/", views.SwapView.as_view()),
    path("tracks/<int:id>/", views.TrackView.as_view()),
    path("tracks/<int:id>/retry/", views.RetryTrackView.as_view()),
    path("tracks/<int:id>/revisions/", views.TrackRevisionsView.as_view()),
    path("tracks/<int:id>/speeds/", review_views.SpeedsView.as_view()),
    path("tracks/<int:id>/strip/", review_views.StripView.as_view()),
    path("videos/<int:id>/statements/", review_views.StatementsView.as_view()),
    path("projects/<int:id>/tracks/", review_views.TrackQueueView.as_view()),
    path("projects/<int:id>/statements/", review_views.FrameQueueView.as_view()),
    path("projects/<int:id>/sampling/", sampling_views.SamplingView.as_view()),
    path("projects/<int:id>/sampling/start/", sampling_views.StartSamplingView.as_view()),
    path("projects/<int:id>/samples/", sampling_views.SamplesView.as_view()),
    path("videos/<int:id>/samples/", sampling_views.DecideView.as_view()),
    path("videos/<int:id>/events/", event_views.EventsView.as_view()),
    path("events/<int:id>/", event_views.EventView.as_view()),
    path("projects/<int:id>/events/import/", event_views.ImportEventsView.as_view()),
]
