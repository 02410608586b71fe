"""What a person does in the web app, in the words on the screen."""

import re
import shutil

from playwright.sync_api import expect

from workers.video.demo import demo_truth

PROCESSING_MS = 120_000


def launch(playwright):
    """Chromium's headless shell takes a third less processor time than the whole browser."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return playwright.chromium.launch(
        executable_path=program, args=["--disable-gpu", "--disable-software-rasterizer"]
    )


class Person:
    def __init__(self, browser, url):
        context = browser.new_context(
            base_url=url, viewport={"width": 1440, "height": 900}, reduced_motion="reduce"
        )
        self.page = context.new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on("console", self._note_policy_violation)
        self.cards = self.page.get_by_role("listbox", name="Clips").get_by_role("option")
        self.current = self.cards.and_(self.page.locator("[aria-current=true]"))

    def _note_policy_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def sees(self, text, **options):
        expect(self.page.get_by_text(text).first).to_be_visible(**options)

    def sign_in(self, account):
        self.page.get_by_label("Email").fill(account.email)
        self.page.get_by_role("textbox", name="Password").fill(account.password)
        self.button("Sign in").click()

    def visit(self, path, account):
        self.page.goto(path)
        self.sign_in(account)
        expect(self.button("Account menu")).to_be_visible()
        return self

    def click(self, link):
        self.page.get_by_role("link", name=link).first.click()

    def fill(self, **fields):
        """By the start of each field's label."""
        for label, text in fields.items():
            self.page.get_by_role("textbox", name=re.compile(f"^{label}")).fill(text)

    def join(self, link, email):
        self.page.goto(link)
        self.page.get_by_label("Name").fill("Second member")
        self.page.get_by_label("Email").fill(email)
        self.page.get_by_role("textbox", name="Password").fill("a long walk by the sea")
        self.button("Join").click()
        expect(self.page.get_by_role("heading", name="Projects")).to_be_visible()

    def open_tab(self, name):
        self.page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()

    def open_step(self, name):
        self.page.get_by_role("navigation", name="Steps").get_by_role("link", name=name).click()
        expect(self.page).to_have_title(re.compile(f"^{name} · "))

    def create_project(self, name):
        self.button("New project").click()
        self.page.get_by_label("Name").fill(name)
        self.button("Create project").click()
        self.sees("No videos yet")

    def create_concept(self, name, phrase):
        self.open_tab("Concepts")
        self.button("New concept").click()
        self.page.get_by_role("textbox", name="Name").fill(name)
        self.page.get_by_label("Search phrases").fill(phrase)
        self.button("Create concept").click()
        expect(self.cards.first).to_be_visible()

    def upload(self, files):
        self.page.get_by_label("Files to upload").set_input_files(files)
        self.wait_for_processing(len(files))

    def wait_for_processing(self, count):
        self.sees(re.compile(f"^{count} of {count} files? processed"), timeout=PROCESSING_MS)

    def drop(self, *paths):
        """Drags from the desktop, which only the browser's own protocol can do with a folder."""
        protocol = self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            # Onto the header: a drop is lost if what it hovers over is replaced meanwhile.
            protocol.send("Input.dispatchDragEvent", {"type": kind, "x": 1000, "y": 24, "data": data})

    def answer(self, count, is_yes):
        """Answers the first clips of a grid by key, and gives the answers."""
        given = []
        for n in range(count):
            expect(self.cards.nth(n)).to_have_attribute("aria-current", "true")
            given.append(is_yes(self.cards.nth(n)))
            self.press("1" if given[-1] else "2")
        return given

    def has_counts(self, *, yes, no, skip=0):
        """These come from the server, so they show what has been saved."""
        counts = self.page.get_by_role("group", name="Label counts").get_by_role("link")
        expect(counts).to_have_text([f"{yes} yes", f"{no} no", f"{skip} skip"])

    def has_videos(self, count):
        self.sees(re.compile(rf"^{count} videos? · [1-9]\d* clips$"))

    def clips_shown(self):
        return self.cards.evaluate_all("cards => cards.map(card => Number(card.dataset.clip))")


def clip_of(card):
    return int(card.get_attribute("data-clip"))


def subject_at(video, seconds):
    """What the generator drew at that moment."""
    name = video.rpartition("/")[2]
    return next(s.subject for s in demo_truth() if s.video == name and s.start_s <= seconds < s.end_s)


def subject_of(card):
    video, start = re.search(r"(generated-\d+\.mp4)\s*0:([\d.]+)–", card.inner_text()).groups()  # noqa: RUF001
    return subject_at(video, float(start) + 0.5)
