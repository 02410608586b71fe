import httpx
from playwright.sync_api import expect


def test_an_invited_viewer_can_look_but_is_offered_no_changes(owner, newcomer, team, demo):
    owner.upload(demo[:1])
    owner.create_concept("Sailing boat", "a sailing boat at sea")
    workspace = owner.page.url
    owner.page.goto("/organization/members")
    owner.page.get_by_label("Role", exact=True).select_option("viewer")
    owner.button("Create link").click()
    link = owner.page.get_by_label("Invitation link").input_value()

    viewer = newcomer()
    viewer.join(link, f"viewer.{team.owner.email}")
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


def test_a_token_works_until_it_is_revoked(owner, stack):
    owner.page.goto("/organization/tokens")
    owner.page.get_by_label("Name").fill("Archive search")
    owner.button("Create token").click()
    secret = owner.page.get_by_role("textbox", name="Token").input_value()

    def list_projects():
        return httpx.get(f"{stack.url}/api/v1/projects/", headers={"Authorization": f"Bearer {secret}"})

    assert [project["name"] for project in list_projects().json()["results"]] == ["Coast"]
    row = owner.page.get_by_role("row", name="Archive search")
    row.get_by_role("button", name="Revoke token").click()
    owner.page.get_by_role("dialog").get_by_role("button", name="Revoke token").click()
    expect(row).to_be_hidden()
    assert list_projects().status_code == 401
