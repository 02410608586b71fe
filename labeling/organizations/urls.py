from django.urls import path

from labeling.organizations import session_views, views

urlpatterns = [
    path("session/", session_views.SessionView.as_view()),
    path("account/", session_views.AccountView.as_view()),
    path("join/<slug:secret>/", session_views.JoinView.as_view()),
    path("organizations/", session_views.OrganizationsView.as_view()),
    path("organizations/<int:id>/restore/", session_views.RestoreOrganizationView.as_view()),
    path("password-reset/", session_views.RequestResetView.as_view()),
    path("password-reset/<slug:secret>/", session_views.ResetView.as_view()),
    path("members/<int:id>/reset-link/", views.ResetLinkView.as_view()),
    path("organization/", views.OrganizationView.as_view()),
    path("organization/usage/", views.UsageView.as_view()),
    path("members/", views.MembersView.as_view()),
    path("members/<int:id>/", views.MemberView.as_view()),
    path("invitations/", views.InvitationsView.as_view()),
    path("invitations/<int:id>/", views.InvitationView.as_view()),
    path("tokens/", views.TokensView.as_view()),
    path("tokens/<int:id>/", views.TokenView.as_view()),
    path("audit/", views.AuditView.as_view()),
]
