import os
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_api_pages_examples_run(stack, team, catalog):
    concept, clip = catalog.deployed(0), catalog.of(0)[0]
    ids = {
        "PROJECT": catalog.id,
        "CONCEPT": concept,
        "OTHER_CONCEPT": catalog.deployed(1, name="Other"),
        "CLIP": clip,
    }
    env = (
        os.environ
        | {"VA_URL": stack.url, "VA_TOKEN": team.viewer.token}
        | {k: str(v) for k, v in ids.items()}
    )
    scores, listing, lookup, query, _ = (
        subprocess.check_output(
            [{"sh": "sh", "python": sys.executable}[language], "-c", code], env=env, text=True
        )
        for language, code in re.findall(r"```(\w+)\n(.*?)```", (DOCS / "api.md").read_text(), re.DOTALL)
    )
    assert (scores.count('"decision":true'), lookup.count('"concept_id"'), query.count('"clip_id"')) == (
        5,
        2,
        5,
    )
    assert sorted(int(line.split()[0]) for line in listing.splitlines()) == catalog.of(0)
    assert team.viewer.get(f"concepts/{concept}/queue/")["results"][0]["clip"]["id"] == clip


def test_every_setting_is_documented():
    settings = (DOCS.parent / "va_project" / "settings.py").read_text()
    text = "".join(page.read_text() for page in DOCS.glob("*.md"))
    assert [
        name for name in re.findall(r'env\.\w+\(\s*"([A-Z_0-9]+)"', settings) if f"`{name}`" not in text
    ] == []
