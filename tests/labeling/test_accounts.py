import uuid
from datetime import UTC, datetime, timedelta

import httpx
import oidc_provider_mock
import pytest
from django.conf import settings

from labeling.organizations.models import Member, Organization, Token
from tests.catalogs import Catalog
from tests.people import PASSWORD, Browser, Caller, Team


def new_address():
    return f"new-{uuid.uuid4().hex[:8]}@example.com"


def secret_of(link):
    return link.rsplit("/", 1)[1]


def test_sign_in_ignores_the_case_of_the_address_and_refuses_a_wrong_password(stack, team):
    browser = Browser(stack)
    assert (
        browser.post("session/", email=team.viewer.email, password="wrong", expect=400)["code"]
        == "wrong_password"
    )
    assert browser.post("session/", email=team.viewer.email.upper(), password=PASSWORD)["role"] == "viewer"
    browser.delete("session/")
    browser.get("projects/", expect=401)


def test_a_forged_request_can_neither_sign_in_nor_write(stack, team):
    credentials = {"email": team.owner.email, "password": PASSWORD}
    assert httpx.post(f"{stack.url}/api/v1/session/", json=credentials).status_code == 403
    assert (
        Browser(stack, team.owner).http.post(f"{stack.url}/api/v1/projects/", json={"name": "x"}).status_code
        == 403
    )


def test_guessing_is_throttled(stack):
    browser, guess = Browser(stack), {"email": new_address(), "password": ""}
    assert 429 in [browser.send("POST", "session/", json=guess).status_code for _ in range(21)]


def test_an_invitation_link_admits_one_person_with_its_role(stack, team):
    join = f"join/{secret_of(team.owner.post('invitations/', role='reviewer')['link'])}/"
    newcomer = Browser(stack)
    assert newcomer.get(join) == {"organization": "Test organization", "role": "reviewer"}
    assert (
        "password"
        in newcomer.post(join, name="New", email=new_address(), password="123", expect=400)["fields"]
    )
    newcomer.post(join, name="New", email=team.owner.email.upper(), password=PASSWORD, expect=400)
    assert newcomer.post(join, name="New", email=new_address(), password=PASSWORD)["role"] == "reviewer"
    Browser(stack).get(join, expect=404)
    assert team.owner.rows("invitations/") == []


def test_an_owner_who_opens_their_own_link_neither_uses_it_up_nor_loses_their_role(stack, team):
    join = f"join/{secret_of(team.owner.post('invitations/', role='reviewer')['link'])}/"
    assert Browser(stack, team.owner).post(join, expect=409)["code"] == "already_member"
    Browser(stack).get(join)


def test_a_member_of_two_organizations_switches_between_them(stack, team):
    other = Team(stack)
    other.owner.post("projects/", name="Theirs")
    browser = Browser(stack, team.viewer)
    browser.patch("session/", organization=other.organization.pk, expect=404)
    browser.post(f"join/{secret_of(other.owner.post('invitations/', role='annotator')['link'])}/")
    assert [project["name"] for project in browser.rows("projects/")] == ["Theirs"]
    assert browser.patch("session/", organization=team.organization.pk)["role"] == "viewer"
    assert browser.rows("projects/") == []


def test_mailed_links_invite_and_reset(stack, team, inbox):
    address = new_address()
    invitation = team.owner.post("invitations/", role="viewer", email=address)
    assert invitation["mailed"]
    assert inbox.pop() == ([address], f"http://va.example/join/{secret_of(invitation['link'])}")

    old_session, browser = Browser(stack, team.viewer), Browser(stack)
    browser.post("password-reset/", email=new_address())
    browser.post("password-reset/", email=team.viewer.email)
    [(recipients, link)] = inbox
    assert recipients == [team.viewer.email]
    assert browser.post(f"password-reset/{secret_of(link)}/", password="another long one")["role"] == "viewer"
    Browser(stack).post(f"password-reset/{secret_of(link)}/", password="a third long one", expect=404)
    old_session.get("projects/", expect=401)


def test_an_invitation_that_cannot_be_mailed_still_gives_its_link(team):
    invitation = team.owner.post("invitations/", role="viewer", email=new_address())
    assert (invitation["mailed"], bool(invitation["link"])) == (False, True)


def test_an_owners_reset_link_never_opens_another_organization(stack, team):
    route = f"members/{team.viewer.member.pk}/reset-link/"
    link = team.owner.post(route)["link"]
    Member.objects.create(
        organization=Organization.objects.create(name="Other"), user=team.viewer.user, role="owner"
    )
    Browser(stack).post(f"password-reset/{secret_of(link)}/", password="another long one", expect=404)
    assert team.owner.post(route, expect=409)["code"] == "other_organizations"

    link = stack.va("reset-link", team.viewer.email).stdout.strip()
    Browser(stack).post(f"password-reset/{secret_of(link)}/", password="another long one")


def test_changing_the_password_needs_the_current_one(stack, team):
    browser = Browser(stack, team.viewer)
    browser.patch("account/", password="another long one", current_password="wrong", expect=400)
    browser.patch("account/", password="another long one", current_password=PASSWORD)
    Browser(stack).post("session/", email=team.viewer.email, password="another long one")


@pytest.fixture
def sign_on(stack):
    """Goes through the provider as the person with this address, and gives where VA then sends them."""

    def go(browser, address, target="/", process="login"):
        form = {"csrfmiddlewaretoken": browser.http.cookies["csrftoken"], "next": target, "process": process}
        start = browser.http.post(stack.url + browser.get("session/")["single_sign_on"]["url"], data=form)
        granted = httpx.post(start.headers["location"], data={"sub": address})
        assert granted.is_redirect, granted.text
        returned = browser.http.get(granted.headers["location"])
        assert returned.is_redirect, returned.text
        return returned.headers["location"]

    with oidc_provider_mock.run_server_in_thread(port=httpx.URL(settings.VA_OIDC_ISSUER).port):
        yield go


def test_single_sign_on_admits_the_invited_and_the_connected_and_nobody_else(stack, team, sign_on):
    address, browser = new_address(), Browser(stack)
    assert sign_on(browser, address) == "/?sso_error=not_invited"
    assert sign_on(browser, team.owner.email) == "/?sso_error=email_taken"
    assert browser.get("session/")["user"] is None

    assert (
        sign_on(
            browser, address, f"/join/{secret_of(team.owner.post('invitations/', role='reviewer')['link'])}"
        )
        == "/"
    )
    assert browser.get("session/")["role"] == "reviewer"

    assert (
        sign_on(Browser(stack, team.owner), address, process="connect") == "/?sso_error=connected_elsewhere"
    )
    sign_on(Browser(stack, team.owner), team.owner.email, process="connect")
    assert sign_on(browser := Browser(stack), team.owner.email, "/projects/1") == "/projects/1"
    assert browser.get("session/")["role"] == "owner"


def test_a_token_is_stored_hashed_and_expires_unless_told_otherwise(team):
    made = team.owner.post("tokens/", name="App")
    assert made["secret"] not in str(list(Token.objects.filter(pk=made["id"]).values()))
    assert datetime.fromisoformat(made["expires_at"]) < datetime.now(UTC) + timedelta(days=366)
    assert {token["secret"] for token in team.owner.rows("tokens/")} == {None}


def test_a_token_ends_when_it_expires_is_revoked_or_its_member_leaves(stack, team):
    def made(**fields):
        token = team.owner.post("tokens/", name="App", **fields)
        return token["id"], Caller(stack, token["secret"])

    made(expires_at="2020-01-01T00:00:00Z")[1].get("projects/", expect=401)
    revoked, caller = made()
    caller.get("projects/")
    team.owner.delete(f"tokens/{revoked}/")
    caller.get("projects/", expect=401)
    team.owner.delete(f"members/{team.viewer.member.pk}/")
    team.viewer.get("projects/", expect=401)


def test_a_token_has_at_most_its_members_role_and_only_its_project(stack, team, catalog):
    Browser(stack, team.annotator).post("tokens/", name="Up", role="owner", expect=403)
    other = Catalog(team, clips=4, name="Other")
    scoped = Caller(
        stack, team.owner.post("tokens/", name="App", role="annotator", project=catalog.id)["secret"]
    )
    assert [project["id"] for project in scoped.rows("projects/")] == [catalog.id]
    scoped.post(f"projects/{catalog.id}/concepts/", name="Allowed")
    scoped.get(f"clips/{other.of(0)[0]}/", expect=404)
    scoped.post("projects/", name="New", expect=403)
    scoped.post("tokens/", name="Wider", expect=403)
    scoped.get("members/", expect=403)


def test_a_token_over_its_rate_limit_is_told_when_to_return(stack, team):
    limited = Caller(stack, team.owner.post("tokens/", name="App", requests_per_minute=3)["secret"])
    replies = [limited.send("GET", "projects/") for _ in range(7)]
    assert [reply.status_code for reply in replies[:3]] == [200] * 3
    assert 0 < int(next(reply for reply in replies if reply.status_code == 429).headers["Retry-After"]) <= 60
    team.owner.get("projects/")


def test_a_project_role_replaces_the_organizations(team, catalog):
    guest, members = team.add("guest"), f"projects/{catalog.id}/members"
    assert guest.rows("projects/") == guest.rows("overview/") == []
    team.owner.patch(f"{members}/{guest.member.pk}/", role="annotator")
    team.owner.patch(f"{members}/{team.reviewer.member.pk}/", role="guest")
    guest.post(f"projects/{catalog.id}/concepts/", name="Theirs")
    team.reviewer.get(f"projects/{catalog.id}/", expect=404)
    team.owner.patch(f"{members}/{team.reviewer.member.pk}/", role=None)
    assert team.reviewer.get(f"projects/{catalog.id}/")["role"] == "reviewer"


def test_an_organization_keeps_an_owner(team):
    me = f"members/{team.owner.member.pk}/"
    assert team.owner.patch(me, role="viewer", expect=409)["code"] == "last_owner"
    team.owner.delete(me, expect=409)
    team.owner.patch(f"members/{team.viewer.member.pk}/", role="owner")
    team.owner.patch(me, role="viewer")


def test_the_audit_log_says_who_went_solo_and_can_be_searched(team, catalog):
    team.owner.patch(f"projects/{catalog.id}/", solo=True)
    [event] = team.owner.rows("audit/", q="SOLO")
    assert (event["action"], event["actor"]["email"], event["token_name"]) == (
        "project.solo",
        team.owner.email,
        "Test",
    )
    assert [each["action"] for each in team.owner.rows("audit/", action="project")] == [
        "project.solo",
        "project.made",
    ]
    assert team.owner.rows("audit/", actor=team.viewer.user.pk) == []
