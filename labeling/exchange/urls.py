from django.urls import path

from labeling.exchange import bucket_views, views, webhook_views

urlpatterns = [
    path("projects/<int:id>/exports/", views.ExportsView.as_view()),
    path("projects/<int:id>/exports/labels/", views.LabelExportView.as_view()),
    path("projects/<int:id>/exports/boxes/", views.BoxExportView.as_view()),
    path("projects/<int:id>/exports/masks/", views.MaskExportView.as_view()),
    path("exports/<int:id>/", views.ExportView.as_view()),
    path("uploads/<int:id>/import/", views.StartImportView.as_view()),
    path("imports/<int:id>/", views.ImportView.as_view()),
    path("projects/<int:id>/webhooks/", webhook_views.WebhooksView.as_view()),
    path("webhooks/<int:id>/", webhook_views.WebhookView.as_view()),
    path("webhooks/<int:id>/secret/", webhook_views.SecretView.as_view()),
    path("webhooks/<int:id>/ping/", webhook_views.PingView.as_view()),
    path("webhooks/<int:id>/deliveries/", webhook_views.DeliveriesView.as_view()),
    path("deliveries/<int:id>/redeliver/", webhook_views.RedeliverView.as_view()),
    path("projects/<int:id>/buckets/", bucket_views.BucketsView.as_view()),
    path("buckets/<int:id>/", bucket_views.BucketView.as_view()),
    path("buckets/<int:id>/sync/", bucket_views.SyncView.as_view()),
]
