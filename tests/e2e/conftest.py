import pytest
from playwright.sync_api import expect, sync_playwright

from tests.e2e.person import Person, launch


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def newcomer(browser, stack):
    """Gives people a browser each, and fails the test on a script error or a broken security policy."""
    people = []

    def arrive():
        people.append(Person(browser, stack.url))
        return people[-1]

    yield arrive
    for person in people:
        person.page.context.close()
    assert [fault for person in people for fault in person.faults] == []


@pytest.fixture
def owner(newcomer, team):
    """An owner, signed in and looking at a new, empty project."""
    person = newcomer().visit("/", team.owner)
    person.create_project("Coast")
    return person
