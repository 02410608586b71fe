"""An annotator, a reviewer and a client, on generated embeddings. The concept widens by a topic a version."""

import re

from playwright.sync_api import expect

from tests.catalogs import Catalog
from tests.e2e.person import clip_of

PAGE = 24


class Loop:
    def __init__(self, team, newcomer):
        self.catalog, self.client = Catalog(team, clips=480), team.viewer
        self.concept = self.catalog.concept()
        self.path = f"/projects/{self.catalog.id}/concepts/{self.concept}"
        self.annotator = newcomer().visit(f"{self.path}/guidelines", team.annotator)
        self.reviewer = newcomer().visit(f"{self.path}/guidelines", team.reviewer)
        self.topics, self.yes, self.no = set(), 0, 0

    def count(self, *, yes=0, no=0):
        self.yes, self.no = self.yes + yes, self.no + no
        self.annotator.has_counts(yes=self.yes, no=self.no)

    def take_in(self, topic):
        """Says yes to a page of search results."""
        self.topics.add(topic)
        self.annotator.page.goto(f"{self.path}/search?clip={self.catalog.of(topic)[0]}")
        expect(self.annotator.cards).to_have_count(PAGE)
        unanswered = PAGE - self.annotator.cards.filter(has_text=re.compile("Yes|No")).count()
        self.annotator.press("Control+a", "1")
        self.count(yes=unanswered)

    def answer_feed(self, feed, count):
        self.annotator.page.goto(f"{self.path}/learn?feed={feed}&pace=page")
        given = self.annotator.answer(count, lambda card: self.catalog.topic[clip_of(card)] in self.topics)
        self.count(yes=sum(given), no=count - sum(given))

    def say_no_to(self, *topics):
        for topic in topics:
            self.annotator.page.goto(f"{self.path}/search?clip={self.catalog.of(topic)[0]}")
            self.annotator.answer(3, lambda _: False)
            self.count(no=3)

    def open_queue(self):
        self.reviewer.page.goto(f"{self.path}/review?status=unsigned&author=others&order=newest")
        expect(self.reviewer.cards.first).to_be_visible()

    def approve_all(self):
        while self.client.get(f"concepts/{self.concept}/")["counts"]["unsigned"]:
            self.open_queue()
            with self.reviewer.page.expect_response("**/sign-offs/"):
                self.reviewer.press("Shift+A")

    def served(self):
        """The version that the client gets, and the topics to most of whose clips it says yes."""
        page = self.client.get(f"concepts/{self.concept}/scores/", decision=True, limit=1000)
        said = [self.catalog.topic[row["clip_id"]] for row in page["results"]]
        return page["version"], {each for each in said if said.count(each) > len(self.catalog.of(each)) / 2}


def test_a_team_goes_through_two_versions_an_automatic_swap_and_a_rollback(team, newcomer):
    loop = Loop(team, newcomer)
    annotator = loop.annotator

    loop.take_in(0)
    loop.say_no_to(3, 4, 5, 6, 7)
    settle_a_mistake(loop)
    loop.approve_all()
    annotator.open_step("Deploy")
    annotator.button("Deploy").click()
    annotator.sees("Version 1 is live")
    version, topics = loop.served()
    assert version == 1 and 0 in topics and topics.isdisjoint({3, 4, 5, 6, 7})

    loop.take_in(1)
    loop.approve_all()
    compare_and_deploy(loop)
    second = loop.served()
    assert second[0] == 2 and {0, 1} <= second[1]

    correct_until_a_version_swaps_in(
        loop, newcomer().visit(f"/projects/{loop.catalog.id}/settings", team.owner)
    )
    version, topics = loop.served()
    assert version == 3 and {0, 1, 2} <= topics

    annotator.button("Roll back to version 2").click()
    annotator.sees("Version 2 is live")
    assert loop.served() == second


def settle_a_mistake(loop):
    annotator, reviewer = loop.annotator, loop.reviewer
    annotator.press("1")
    loop.count(yes=1)
    loop.open_queue()
    reviewer.press("x")
    reviewer.fill(Comment="That is <b>a ferry</b>")
    reviewer.press("Enter")
    expect(reviewer.cards.first).to_contain_text("Rejected")

    annotator.page.reload()
    annotator.click("1 returned to you")
    expect(annotator.cards).to_have_text([re.compile("Reviewer: “That is <b>a ferry</b>”")])
    annotator.press("2")
    loop.count(yes=-1, no=1)

    loop.open_queue()
    reviewer.press("m")
    reviewer.fill(Rule="Ferries do not count")
    reviewer.press("Enter")
    expect(reviewer.cards.first).to_contain_text("ApprovedNo")
    annotator.page.reload()
    rule = annotator.page.get_by_role("complementary", name="Guidelines").get_by_role("listitem")
    expect(rule).to_contain_text("Ferries do not count")
    expect(rule.get_by_role("img", name=re.compile("^Example .*: no$"))).to_be_visible()


def compare_and_deploy(loop):
    annotator = loop.annotator
    annotator.open_step("Deploy")
    annotator.button("Train and compare").click()
    annotator.sees("Clips that flip")
    assert loop.catalog.topic[clip_of(annotator.cards.first)] == 1
    assert loop.served()[0] == 1
    annotator.button("Deploy this version").click()
    annotator.sees("v2 live")


def correct_until_a_version_swaps_in(loop, owner):
    annotator = loop.annotator
    owner.fill(Retrain="20")
    owner.button("Save").click()
    owner.sees("Saved.")

    missed = loop.catalog.of(2)[-1]
    loop.client.post(f"concepts/{loop.concept}/reports/", clip=missed, answer="yes", note="A user found this")
    annotator.open_step("Monitor")
    expect(annotator.cards).to_have_text([re.compile("says yes: “A user found this”")])
    annotator.press("1")
    loop.count(yes=1)
    loop.take_in(2)
    loop.approve_all()

    # Every new label is a yes, so none can show whether the new version is worse at saying no.
    annotator.page.goto(f"{loop.path}/monitor")
    annotator.sees("Version 3 waits")
    annotator.sees("Too few labels to tell")
    owner.page.goto("/overview")
    expect(owner.page.get_by_role("row", name="Topic")).to_contain_text(re.compile("v2.*A version waits"))
    assert loop.served()[0] == 2

    loop.answer_feed("top_negative", 6)
    loop.answer_feed("top_positive", 6)
    loop.approve_all()
    annotator.page.goto(f"{loop.path}/monitor")
    annotator.sees("Version 3 is live")
