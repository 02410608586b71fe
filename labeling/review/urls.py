from django.urls import path

from labeling.review import views

urlpatterns = [path("sign-offs/", views.SignOffsView.as_view())]
