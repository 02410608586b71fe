import re
from datetime import UTC, datetime, timedelta

import httpx
import oidc_provider_mock
from django.conf import settings
from playwright.sync_api import expect

from tests.people import eventually


def test_an_invited_viewer_can_look_but_is_offered_no_changes(newcomer, team, catalog, inbox):
    workspace = f"/projects/{catalog.id}/concepts/{catalog.concept()}/search"
    address = f"viewer.{team.owner.email}"
    owner = newcomer().visit("/organization/members", team.owner)
    owner.fill(Email=address)
    owner.page.get_by_label("Role", exact=True).select_option("viewer")
    owner.button("Invite").click()
    owner.sees(f"Mailed to {address}")
    link = httpx.URL(inbox[0][1]).path

    viewer = newcomer()
    viewer.join(link, address)
    viewer.page.goto(workspace)
    expect(viewer.cards.first).to_be_visible()
    viewer.press("1", "?")
    keys = viewer.page.get_by_role("dialog", name="Keys on this screen")
    expect(keys).to_contain_text("More like this")
    expect(keys).not_to_contain_text("Undo")
    expect(viewer.cards.first).not_to_contain_text("Yes")
    viewer.press("Escape")
    viewer.open_step("Learn")
    viewer.sees("Feeds are for members who label")
    viewer.page.goto(link)
    expect(viewer.page.get_by_role("alert")).to_contain_text("invitation")


def test_a_token_reads_its_project_until_it_is_revoked(owner, stack, team):
    team.owner.post("projects/", name="Inland")
    owner.page.goto("/organization/tokens")
    owner.page.get_by_label("Name").fill("Archive search")
    owner.page.get_by_label("Project").select_option("Coast")
    owner.page.get_by_label("Expires").select_option("In a day")
    owner.button("Create token").click()
    secret = owner.page.get_by_role("textbox", name="Token").input_value()

    def list_projects():
        return httpx.get(f"{stack.url}/api/v1/projects/", headers={"Authorization": f"Bearer {secret}"})

    assert [project["name"] for project in list_projects().json()["results"]] == ["Coast"]
    expiry = next(each["expires_at"] for each in team.owner.rows("tokens/") if each["project"])
    assert timedelta(hours=23) < datetime.fromisoformat(expiry) - datetime.now(UTC) < timedelta(hours=25)
    row = owner.page.get_by_role("row", name="Archive search")
    row.get_by_role("button", name="Revoke token").click()
    owner.page.get_by_role("dialog").get_by_role("button", name="Revoke token").click()
    expect(row).to_be_hidden()
    assert list_projects().status_code == 401


def test_a_password_is_reset_by_an_owners_link_or_by_mail(newcomer, team, inbox):
    def choose_password(person, link):
        person.page.goto(link)
        person.fill(New="a new and long password")
        person.button("Set password").click()

    owner = newcomer().visit("/organization/members", team.owner)
    row = owner.page.get_by_role("row", name=team.viewer.email)
    row.get_by_role("button", name="Reset password").click()
    link = owner.page.get_by_label("Reset link").input_value()
    viewer = newcomer()
    choose_password(viewer, link)
    viewer.sees("Ask an owner to add you")
    choose_password(viewer, link)
    viewer.sees("This link has been used")

    annotator = newcomer()
    annotator.page.goto("/")
    annotator.click("Forgot your password?")
    expect(annotator.button("Mail me a link")).to_be_visible()
    annotator.fill(Email=team.annotator.email)
    annotator.button("Mail me a link").click()
    annotator.sees("a link is on its way")
    choose_password(annotator, httpx.URL(eventually(lambda: inbox)[0][1]).path)
    annotator.sees("Press N to make one")


def test_single_sign_on_explains_a_refusal_and_admits_the_invited(newcomer, team):
    person = newcomer()
    # The provider's own page wants a style sheet from the internet.
    person.page.route(lambda url: httpx.URL(url).host != "127.0.0.1", lambda route: route.abort())

    def sign_on(path):
        person.page.goto(path)
        person.page.get_by_role("button", name="Continue with").click()
        person.page.locator("input[name=sub]").fill(f"provided.{team.owner.email}")
        person.press("Enter")

    with oidc_provider_mock.run_server_in_thread(port=httpx.URL(settings.VA_OIDC_ISSUER).port):
        sign_on("/")
        person.sees("You have no account here yet")
        sign_on(team.owner.post("invitations/", role="viewer")["link"])
        person.sees("No projects yet")
    person.page.goto("/organization/account")
    person.sees("You can sign in with")


def test_a_project_role_and_a_deletion_take_effect_and_are_found_in_the_audit_log(owner, team):
    owner.open_tab("Settings")
    owner.click("Roles")
    owner.page.get_by_label("Role of Annotator").select_option("no access")
    eventually(lambda: team.annotator.rows("projects/") == [])

    owner.click("General")
    owner.button("Delete project").click()
    expect(owner.button("Restore Coast")).to_be_visible()
    assert team.viewer.rows("projects/") == []
    owner.button("Restore Coast").click()
    eventually(lambda: team.viewer.rows("projects/"))

    owner.open_tab("Organization")
    owner.click("Audit log")
    events = owner.page.locator("tbody").get_by_role("row")
    expect(events.filter(has_text="Deleted")).to_have_count(1)
    owner.fill(Filter="restored")
    expect(events).to_have_text([re.compile("Owner.*Coast.*Restored")])


def test_an_owner_switches_between_organizations_and_restores_a_deleted_one(owner):
    def from_the_switcher(item):
        owner.button("Switch organization").click()
        owner.page.get_by_role("menuitem", name=item).click()

    home = owner.page.get_by_title("All projects")
    from_the_switcher("New organization")
    owner.fill(Name="Harbour")
    owner.button("Create organization").click()
    expect(home).to_have_text("Harbour")
    owner.page.goto("/organization/settings")
    owner.button("Delete organization").click()
    expect(home).to_have_text("Test organization")
    from_the_switcher("Restore Harbour")
    expect(home).to_have_text("Harbour")
    from_the_switcher("Test organization")
    owner.sees("Coast")
