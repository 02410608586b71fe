import re

from playwright.sync_api import expect

from tests.models_registry.cameras.pusher import Pusher, noise
from tests.people import eventually


def test_a_camera_is_connected_given_a_rule_and_its_frames_are_labelled_from_the_queue(team, owner):
    page = owner.page
    project = int(re.search(r"projects/(\d+)", page.url)[1])
    cap = {"name": "cap", "values": ["on", "missing"], "per_frame": False}
    team.annotator.post(f"projects/{project}/classes/", name="Bottle", attributes=[cap])
    owner.open_tab("Cameras")
    owner.sees("No cameras yet")
    owner.press("N")
    owner.fill(Name="Capper")
    owner.button("Create camera").click()
    token = re.search(r"VA_CAMERA_TOKEN=(\S+) va camera run", page.get_by_label("Command").input_value())[1]
    owner.click("Open the camera")
    owner.sees("No frame has come yet")
    [made] = team.viewer.rows(f"projects/{project}/cameras/")
    camera = Pusher(team, project, made=made | {"token": token})

    camera.push(noise(0, (320, 180)))
    owner.sees("No detector")
    owner.press("K")
    owner.sees("1 frame to label")

    owner.button("New rule").click()
    page.get_by_label("Alert on").select_option(label="Bottle")
    page.get_by_label("Attribute").select_option("cap")
    page.get_by_label("Value").select_option("missing")
    zone = page.get_by_role("img", name="Zone")
    size = zone.bounding_box()
    quarter, middle = ({"x": size["width"] * share, "y": size["height"] * share} for share in (0.25, 0.5))
    zone.drag_to(zone, source_position=middle, target_position=quarter)
    owner.button("Add rule").click()
    owner.sees("No live version")
    [rule] = team.viewer.rows(f"{camera.path}rules/")
    assert (rule["title"], rule["zone"]) == ("Bottle, cap: missing", [0.25] * 4)

    camera.plant_alert("<b>Planted</b>")
    owner.sees("<b>Planted</b>")
    owner.press("ArrowDown")
    expect(page.get_by_role("list", name="Alerts").get_by_role("listitem")).to_have_attribute(
        "aria-current", "true"
    )
    owner.press("X")
    owner.sees("No open alerts.")

    eventually(lambda: all(row["ready"] for row in camera.queue()))
    owner.click("2 frames to label")
    expect(page.get_by_role("list", name="Queue").get_by_role("listitem")).to_have_count(2)
    page.get_by_role("button", name="Open in the editor").click()
    owner.sees("1 of 2 in the queue")
    owner.press("F")
    owner.sees("2 of 2 in the queue")
    owner.sees(re.compile(r"^0:00\.000"))
    owner.press("2")
    eventually(lambda: [row["reason"] for row in camera.queue()] == ["by_hand"])
    owner.open_step("Queue")
    owner.button("Dismiss").first.click()
    owner.sees("Nothing waits for labels")
