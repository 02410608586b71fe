"""What a person does in the editor, in the pixels of the video."""

import re

import numpy as np
from playwright.sync_api import expect


class Editor:
    def __init__(self, person, width):
        self.person, self.page, self.width = person, person.page, width

    def shows(self, frame):
        stage = self.page.get_by_role("group", name=f"Frame {frame}", exact=True)
        expect(stage).to_have_attribute("aria-busy", "false")

    def go_to(self, frame):
        self.page.get_by_label("Frame number").fill(str(frame))
        self.person.press("Enter")
        self.shows(frame)

    def boxes(self, kind=""):
        return self.page.get_by_role("img", name=re.compile(f"^Bottle .*, {kind}"))

    def _placement(self):
        picture = self.page.locator("canvas").bounding_box()
        return np.array([picture["x"], picture["y"]]), picture["width"] / self.width

    def place_of(self, box):
        """x, y, width and height of a box on the screen."""
        (corner, scale), found = self._placement(), box.locator("..").locator("[data-origin]")
        stage = self.page.locator("canvas + svg").bounding_box()
        x, y, width, height = (float(found.get_attribute(name)) for name in ("x", "y", "width", "height"))
        return np.array([x + stage["x"] - corner[0], y + stage["y"] - corner[1], width, height]) / scale

    def drag(self, start, end):
        corner, scale = self._placement()
        self.page.mouse.move(*(corner + scale * np.array(start)))
        self.page.mouse.down()
        self.page.mouse.move(*(corner + scale * np.array(end)), steps=2)
        self.page.mouse.up()

    def draw(self, box, key="n"):
        x, y, width, height = box
        self.person.press(key)
        self.drag((x, y), (x + width, y + height))

    def settles(self):
        self.person.sees("All saved")
