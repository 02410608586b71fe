"""From video files to a client that reads scores, all in a browser."""

import re
import shutil
from types import SimpleNamespace

import av
import httpx
from playwright.sync_api import expect

from tests.e2e.person import subject_at, subject_of
from workers.video.demo import demo_truth

BOAT = "a sailing boat at sea"
SEARCHED, FED = 7, 10
LABELS = SEARCHED + FED


def test_two_members_take_videos_to_a_classifier_that_a_client_queries(
    owner, newcomer, team, stack, demo, tmp_path
):
    shows_boat = {shot.video for shot in demo_truth() if shot.subject == BOAT}
    *with_boat, later = [path for path in demo if path.name in shows_boat]
    catalog = [*with_boat, next(path for path in demo if path.name not in shows_boat)]

    upload_files_and_a_folder(owner, catalog, tmp_path)
    search_by_text_clip_and_picture(owner, later, tmp_path)
    owner.create_concept("Sailing boat", BOAT)
    answer_search_results(owner)
    yes = answer_feeds(owner) - 1
    correct_the_mistake(owner, yes)
    link = be_told_to_get_a_sign_off(owner)
    join_and_sign_off(newcomer(), link, owner.page.url, f"second.{team.owner.email}")

    owner.button("Deploy").click()
    owner.sees("Version 1 is live")
    client = read_scores_with_a_token(owner, stack, videos=len(catalog))
    score_a_later_upload(owner, client, later)
    go_solo(owner, client, yes)


def upload_files_and_a_folder(owner, catalog, tmp_path):
    owner.upload(catalog[:2])
    inner = tmp_path / "trip" / "day one"
    inner.mkdir(parents=True)
    for path in catalog[2:]:
        shutil.copy(path, inner)
    owner.page.get_by_label("Folder to upload").set_input_files(inner.parent)
    owner.wait_for_processing(len(catalog))
    expect(owner.page.get_by_text(f"day one/{catalog[-1].name}", exact=True)).to_be_visible()
    owner.has_videos(len(catalog))


def search_by_text_clip_and_picture(owner, unseen_video, tmp_path):
    owner.open_tab("Search")
    owner.page.get_by_role("textbox", name="Search").fill(BOAT)
    owner.press("Enter")
    assert [subject_of(owner.cards.nth(n)) for n in range(3)] == [BOAT] * 3

    owner.cards.nth(1).hover()
    expect(owner.cards.nth(1).locator("video")).to_have_js_property("paused", False)
    owner.press("l")
    owner.sees("More like ")
    assert [subject_of(owner.cards.nth(n)) for n in range(3)] == [BOAT] * 3

    shot = next(s for s in demo_truth() if s.video == unseen_video.name and s.subject == BOAT)
    with av.open(str(unseen_video)) as video:
        frame = next(frame for frame in video.decode(video=0) if frame.time > shot.start_s + 1)
        frame.to_image().save(tmp_path / "wanted.jpg")
    owner.page.reload()
    owner.sees("More like ")
    expect(owner.cards.first).to_be_visible()
    owner.drop(tmp_path / "wanted.jpg")
    owner.sees("More like wanted.jpg")
    assert subject_of(owner.cards.first) == BOAT


def answer_search_results(owner):
    owner.press("1", "1")
    owner.has_counts(yes=2, no=0)
    owner.press("3")
    owner.has_counts(yes=2, no=0, skip=1)
    owner.press("Control+z")
    owner.has_counts(yes=2, no=0)
    expect(owner.cards.nth(2)).to_have_attribute("aria-current", "true")

    owner.press("ArrowDown", "ArrowDown", *["Shift+ArrowRight"] * 3)
    owner.sees("4 selected")
    owner.press("2")
    owner.has_counts(yes=2, no=4)
    owner.press("Control+z")
    owner.has_counts(yes=2, no=0)
    owner.press(*["Shift+ArrowRight"] * 3, "2")
    owner.has_counts(yes=2, no=4)
    # The mistake that review has to find.
    assert subject_of(owner.current) != BOAT
    owner.press("1")
    owner.has_counts(yes=3, no=4)


def answer_feeds(owner):
    """Gives how many labels then say yes."""
    answered = owner.cards.filter(has_text=re.compile("^(Yes|No)")).evaluate_all(
        "cards => cards.map(card => Number(card.dataset.clip))"
    )
    owner.open_step("Learn")
    expect(owner.cards).to_have_count(8)
    first_score = {}
    for feed in ("Top negative", "Borderline", "Random", "Top positive", "Most useful"):
        with owner.page.expect_response("**/feed/"):
            owner.button(feed).click()
        expect(owner.cards).to_have_count(8)
        assert len(answered) == SEARCHED and not set(answered) & set(owner.clips_shown())
        first_score[feed] = float(owner.cards.first.inner_text().split()[-1])
    assert first_score["Top positive"] > first_score["Top negative"]

    first_shown = owner.clips_shown()
    yes = 3 + sum(owner.answer(FED, lambda card: subject_of(card) == BOAT))
    assert owner.clips_shown()[:8] == first_shown
    owner.has_counts(yes=yes, no=LABELS - yes)
    expect(owner.page.get_by_role("group", name="Diversity")).to_contain_text("Yes covers")
    return yes


def correct_the_mistake(owner, yes):
    owner.open_step("Review")
    expect(owner.cards).to_have_count(LABELS)
    doubted = [
        (subject_of(card) == BOAT, "Yes" in card.inner_text()) for card in owner.cards.all()[: LABELS // 2]
    ]
    owner.press(*["ArrowRight"] * doubted.index((False, True)), "2")
    owner.has_counts(yes=yes, no=LABELS - yes)
    owner.press("ArrowLeft", "Enter")
    history = owner.page.get_by_role("table", name="History").get_by_role("row")
    expect(history).to_have_text([re.compile("^No.*from review"), re.compile("^Yes.*from search")])
    owner.press("Escape")

    owner.button("Yes").first.click()
    expect(owner.cards).to_have_count(yes)
    owner.press("a")
    owner.sees("You can sign off only another member")
    owner.press("l")
    expect(owner.page).to_have_url(re.compile(r"/concepts/\d+/search\?clip="))
    expect(owner.cards.filter(has_text="Yes").first).to_be_visible()


def be_told_to_get_a_sign_off(owner):
    owner.open_step("Deploy")
    owner.button("Deploy").click()
    owner.sees(f"{LABELS} labels not signed off")
    owner.button("Invite a reviewer").click()
    return owner.page.get_by_label("Invitation link").input_value()


def join_and_sign_off(reviewer, link, deploy_url, email):
    reviewer.join(link, email)
    reviewer.page.goto(deploy_url.replace("/deploy", "/review"))
    expect(reviewer.cards).to_have_count(LABELS)
    reviewer.press("a", "x", "Enter")
    expect(reviewer.cards.nth(0)).to_contain_text("Approved")
    expect(reviewer.cards.nth(1)).to_contain_text("Rejected")
    reviewer.press("Control+z")
    expect(reviewer.cards.nth(1)).not_to_contain_text("Rejected")
    reviewer.press("Shift+A")
    expect(reviewer.cards.filter(has_text="Approved")).to_have_count(LABELS)


def read_scores_with_a_token(owner, stack, *, videos):
    owner.button("Create a read-only token").click()
    token = owner.page.get_by_role("textbox", name="Token").input_value()
    path = re.search(r"\$VA_URL(/api/v1/concepts/\d+/scores/)", owner.page.locator("pre").inner_text())[1]

    def scores(**query):
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.get(stack.url + path, params=query, headers=headers).raise_for_status().json()

    rows = scores()["results"]
    assert len({row["video"] for row in rows}) == videos
    assert [(subject_at(row["video"], row["start_s"] + 0.5), row["decision"]) for row in rows[:2]] == [
        (BOAT, True)
    ] * 2
    assert not rows[-1]["decision"]
    return SimpleNamespace(scores=scores, workspace=owner.page.url)


def score_a_later_upload(owner, client, later):
    owner.open_tab("Videos")
    owner.upload([later])
    owner.page.get_by_role("link", name=later.name).click()
    lane = owner.page.get_by_role("group", name="Sailing boat")
    expect(lane).to_be_visible()
    rows = [row for row in client.scores(order="clip")["results"] if row["video"] == later.name]
    subjects = [subject_at(later.name, row["start_s"] + 0.5) for row in rows]
    expect(owner.cards).to_have_count(len(rows))
    best = max(rows, key=lambda row: row["score"])
    assert subjects[rows.index(best)] == BOAT
    owner.press(*"v" * rows.index(best))
    expect(lane).to_contain_text(f"{best['score']:.2f}")


def go_solo(owner, client, yes):
    owner.page.goto(client.workspace.replace("/deploy", "/learn?feed=top_positive"))
    yes += sum(owner.answer(1, lambda card: subject_of(card) == BOAT))
    no = LABELS + 1 - yes
    owner.has_counts(yes=yes, no=no)
    owner.open_step("Deploy")
    owner.button("Deploy").click()
    owner.sees("1 label not signed off")
    expect(owner.button(f"Deploy with the {LABELS} signed only")).to_be_visible()
    owner.button("Go solo and deploy").click()
    owner.sees("Version 2 is live")
    owner.sees(f"{yes} yes, {no} no, solo")
    assert client.scores()["version"] == 2
