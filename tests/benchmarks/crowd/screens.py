"""Every screen in a browser: the time until it has loaded, and what axe-core finds in light and dark."""

import os
import time
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import sync_playwright

from tests.e2e.person import Person, launch
from tests.users import PASSWORD

AXE = Path(__file__).parents[3] / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
# Names a folder for a picture of each screen.
PICTURES = os.environ.get("VA_SCREENSHOTS")
LOADED = """() => document.querySelector("main")
    && !document.querySelector("[aria-label=Loading], .mantine-Skeleton-root")"""
FAILED = ":text('There is no such page'), .mantine-Alert-root:has-text('Try again')"

CONCEPT = "search learn review guidelines deploy deploy/2 audit audit/{audits} monitor"
FRAMES = """sample queue editor/{videos} mask-editor/{videos} masks review detector detector/1
    count count/{scans} classes guidelines"""
PROJECT = """videos videos/{videos} search?q=scene concepts query?all={concepts} cameras cameras/{cameras} exchange
    settings/general settings/roles settings/webhooks settings/buckets"""
SCREENS = [
    *("", "overview"),
    *(f"organization/{page}" for page in ("members", "tokens", "log", "settings", "account")),
    *(f"projects/{{projects}}/{page}" for page in PROJECT.split()),
    *(f"projects/{{projects}}/concepts/{{concepts}}/{page}" for page in CONCEPT.split()),
    *(f"projects/{{projects}}/frames/{page}" for page in FRAMES.split()),
]


def visit(world, *, inspect):
    """Gives the seconds by screen, from an empty tab, and the faults that were found."""
    times, faults = {}, []
    with sync_playwright() as playwright:
        person = Person(launch(playwright), world.stack.url)
        page = person.visit("/", SimpleNamespace(email=world.email, password=PASSWORD)).page
        for screen in SCREENS:
            name, began = screen.removeprefix("projects/{projects}/") or "projects", time.perf_counter()
            page.goto("/" + screen.format_map(world.ids))
            while not page.evaluate(LOADED):
                page.wait_for_timeout(20)
            times[f"screen {name}"] = time.perf_counter() - began
            faults += [f"{name}: {text}" for text in page.locator(FAILED).all_inner_texts()]
            if inspect:
                faults += [f"{name}: {fault}" for fault in violations(page, name)]
    return times, faults + person.faults


def violations(page, name):
    page.wait_for_timeout(500)
    page.evaluate(AXE.read_text())
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_timeout(200)
        if PICTURES:
            page.screenshot(path=Path(PICTURES) / f"{name.replace('/', ' ')} {scheme}.png")
        for rule in page.evaluate("axe.run({resultTypes: ['violations']}).then(found => found.violations)"):
            node = rule["nodes"][0]
            yield f"{scheme}, {rule['id']} x{len(rule['nodes'])}: {node['html'][:120]} {node['failureSummary'][:260]!r}"
