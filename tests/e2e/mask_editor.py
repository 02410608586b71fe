"""What a person does in the mask editor, in the pixels of the picture."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.e2e.editor import Editor
from tests.e2e.person import PROCESSING_MS
from tests.labeling.masks.steps import pixels_of

# Asks the browser which pixels' centres lie in the outline that it draws.
DRAWN = """(path, [x, y, width, height]) => Array.from({length: height}, (_, row) =>
    Array.from({length: width}, (_, column) => path.isPointInFill({x: x + column + 0.5, y: y + row + 0.5})))"""


class MaskEditor(Editor):
    def __init__(self, person, width, account):
        super().__init__(person, width)
        self.account = account
        self.region = self.page.get_by_role("img", name=re.compile("^Region "))

    def is_prepared(self):
        """The first picture also waits for the model to load."""
        self.person.sees("All saved · Ready", timeout=PROCESSING_MS)

    def shows_region(self):
        """A mask may be worth no more work, which the person overrules. Gives the region's window."""
        self.settles()
        if not self.region.count():
            self.person.sees("More work no longer pays")
            self.person.press("Enter")
        return self.window()

    def window(self):
        return [int(each) for each in self.region.get_attribute("aria-label").split()[1:]]

    def click(self, point, **options):
        corner, scale = self._placement()
        self.page.mouse.click(*(corner + scale * np.array(point)), **options)

    def saved(self, frame=0):
        """The server's masks on a frame, once it has everything."""
        self.settles()
        video = re.search(r"mask-editor/(\d+)", self.page.url)[1]
        return self.account.rows(f"videos/{video}/masks/", frame=frame)

    def pixels(self, frame=0):
        [mask] = self.saved(frame)
        return pixels_of(mask["rle"])

    def drawn(self, window):
        path = self.page.locator("[data-selected] > path")
        expect(path).to_be_visible()
        return np.array(path.evaluate(DRAWN, window))
