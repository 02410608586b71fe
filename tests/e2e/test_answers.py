import pytest
from playwright.sync_api import expect

ANSWERS = "**/api/v1/concepts/*/labels/"


@pytest.fixture
def labeller(newcomer, team, catalog):
    """Looking at unanswered search results."""
    search = f"/projects/{catalog.id}/concepts/{catalog.concept()}/search?clip={catalog.of(0)[0]}"
    person = newcomer().visit(search, team.owner)
    expect(person.cards.first).to_be_visible()
    return person


def test_answers_survive_an_outage_a_reload_and_an_expired_sign_in(labeller, team):
    page = labeller.page
    page.route(ANSWERS, lambda route: route.abort())
    labeller.press("1", "2", "3")
    labeller.sees("3 answers not saved yet")
    page.reload()
    expect(labeller.cards.first).to_contain_text("Yes")
    labeller.sees("3 answers not saved yet")
    labeller.has_counts(yes=0, no=0)

    page.context.clear_cookies()
    page.unroute(ANSWERS)
    labeller.sign_in(team.owner)
    labeller.has_counts(yes=1, no=1, skip=1)
    expect(page.get_by_text("not saved yet")).to_be_hidden()


def test_an_answer_changed_after_its_reply_was_lost_is_no_conflict(labeller):
    def lose_reply(route):
        route.fetch()
        route.abort()

    labeller.page.route(ANSWERS, lose_reply, times=1)
    labeller.press("1")
    labeller.sees("1 answer not saved yet")
    labeller.press("ArrowLeft", "2")
    labeller.has_counts(yes=0, no=1)
    expect(labeller.page.get_by_text("answered differently")).to_be_hidden()


def test_a_stale_answer_overwrites_nothing_until_its_author_insists(labeller, newcomer, team):
    elsewhere = newcomer().visit(labeller.page.url, team.owner)
    expect(elsewhere.cards.first).to_be_visible()
    elsewhere.press("1")
    elsewhere.has_counts(yes=1, no=0)

    clips = labeller.cards.count()
    labeller.press("Control+a", "2")
    labeller.sees("1 clip had been answered differently")
    expect(labeller.cards.first).to_contain_text("Yes")
    labeller.has_counts(yes=1, no=clips - 1)
    labeller.button("Use mine instead").click()
    labeller.has_counts(yes=0, no=clips)
