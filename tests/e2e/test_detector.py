"""From labelled frames to a detector, its report and its suggestions, with the real workers."""

from playwright.sync_api import expect

from tests.e2e.editor import Editor
from tests.models_registry.detectors.plant import LINE, TAUGHT, Plant, on, whole_bottles

MISLABELLED, FRAME = 148, 215


def test_a_person_trains_a_detector_reads_its_report_and_accepts_its_suggestions(newcomer, team):
    plant = Plant(team)
    plant.sign(plant.label([5, *TAUGHT[:6]]))
    # Wrongly called empty, and in the stretch that is held out, so that the report has something to show.
    plant.sign(plant.label([MISLABELLED], boxes=False))
    plant.label([280])
    person = newcomer().visit(f"/{plant.path}frames", team.annotator)
    page, editor = person.page, Editor(person, LINE.width)
    person.open_step("Detector")
    person.button("Deploy").click()
    person.sees("1 frame not signed off")
    person.button("Deploy with the 8 signed only").click()
    expect(page.get_by_role("progressbar", name="Training")).to_be_attached()
    person.sees("Version 1 is live", timeout=300_000)

    expect(page.get_by_role("table", name="Quality").get_by_role("row")).to_have_count(4)
    page.get_by_role("link", name=f"Not labelled: open frame {MISLABELLED} of").first.click()
    editor.shows(MISLABELLED)
    suggested = page.get_by_role("img", name="Suggested: Bottle")
    expect(suggested).to_have_count(0)

    editor.go_to(FRAME)
    offered = plant.suggestions(FRAME)["results"]
    expect(suggested).to_have_count(len(offered))
    person.press("1")
    person.sees("Accept the suggestions with A")
    person.press("g", "x")
    expect(suggested).to_have_count(len(offered) - 1)
    person.button("Undo").click()
    expect(suggested).to_have_count(len(offered))
    [first] = on(whole_bottles(FRAME)[0], offered)
    editor.draw(first["box"], "Shift+N")
    expect(suggested).to_have_count(len(offered) - 1)
    person.press("a")
    expect(suggested).to_have_count(0)
    editor.settles()
    person.press("Control+z")
    expect(suggested).to_have_count(len(offered) - 1)
    person.press("a", "1")
    expect(editor.boxes()).to_have_count(len(offered))
    editor.settles()

    tracks = team.viewer.rows(f"videos/{plant.video}/tracks/", start=FRAME, stop=FRAME + 1)
    assert sorted(each["source"] for each in tracks) == ["detector-v1"] * (len(offered) - 1) + ["editor"]
    assert {each["author"]["id"] for each in tracks} == {team.annotator.user.pk}
    boxes = [each["keyframes"][0] for each in tracks]
    assert [len(on(bottle, boxes)) for bottle in whole_bottles(FRAME)] == [1] * len(whole_bottles(FRAME))
