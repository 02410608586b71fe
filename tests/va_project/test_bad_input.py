"""Requests that no client should send, and names that must stay text."""

import base64
import io
import re
import zipfile
from xml.etree import ElementTree

import httpx
import pytest
from django.conf import settings

from labeling import storage
from tests.labeling.exchange.archives import as_bytes
from tests.labeling.exchange.steps import csv_rows, ended, import_labels, upload
from tests.labeling.exchange.test_mask_files import coco
from tests.labeling.tracks.scenes import SIZE, add_video, crossing
from tests.people import Browser

NAME = "=1+1 <img src=x onerror=\"alert(1)\"> 'a' ../..\\ & %s ]]>"
REFUSED = {
    "nested more than 30": '{"name": ' + "[" * 31 + "]" * 31 + "}",
    "levels deep": "[" * 10**6,
    "null character": '{"name": "a", "\\u0000": 1}',
    "surrogate": '{"name": "\\udc00"}',
    "finite": '{"name": "a", "b": [1e999]}',
    "must be finite": '{"name": NaN}',
    "64 bits": '{"name": 99999999999999999999}',
    "not valid JSON": b'{"name": "\xff"}',
    "a JSON object": "[]",
    "too large": '{"name": "' + "a" * 5 * 2**19 + '"}',
}


def test_a_time_or_a_cursor_that_the_database_cannot_read_is_refused(team):
    team.owner.get("audit/", since="2026-01-01T00:00:00-23:00", expect=400)
    team.owner.get("projects/", cursor=base64.b64encode(b"p=%00").decode(), expect=404)


def test_json_that_cannot_be_stored_is_refused_with_its_cause(stack, team):
    headers = team.owner.headers | {"Content-Type": "application/json"}
    for cause, body in REFUSED.items():
        reply = httpx.post(f"{stack.url}/api/v1/projects/", content=body, headers=headers)
        assert (reply.status_code, cause in reply.json()["detail"]) == (
            413 if "large" in cause else 400,
            True,
        ), cause
    assert team.owner.rows("projects/") == []


@pytest.mark.parametrize(
    "path", ["/", "/projects/1", "/api/v1/docs/", "/static/index.html", "/api/v1/oidc/provider/login/"]
)
def test_every_page_forbids_inline_and_foreign_scripts_and_being_framed(stack, path):
    page = httpx.get(stack.url + path)
    policy = dict(each.split(maxsplit=1) for each in page.headers["Content-Security-Policy"].split(";"))
    assert (policy.get("script-src", policy["default-src"]), policy["frame-ancestors"]) == (
        "'self'",
        "'none'",
    )
    assert not re.search(r"<script(?![^>]*src=)", page.text)


@pytest.mark.parametrize("route", ["password-reset/", "password-reset/guess/", "join/guess/"])
def test_guessing_at_links_is_throttled(stack, route):
    browser = Browser(stack)
    assert any(browser.send("POST", route, json={"email": "a"}).status_code == 429 for _ in range(21))


def test_names_stay_text_in_an_exports_paths_headers_and_files(team):
    project = team.owner.post("projects/", name=NAME)["id"]
    video = add_video(team, project, crossing(), name=NAME)
    file = coco([[1, 1, 9, 1, 9, 9]], size=SIZE) | {"categories": [{"id": 1, "name": NAME}]}
    [made] = import_labels(team.owner, project, as_bytes(file), video=video)["result"]["classes_made"]
    assert made == NAME
    for format in ("png", "cvat-video"):
        started = team.owner.post(f"projects/{project}/exports/masks/", format=format, all=True)
        ended(team.owner, started["job"]["id"])
        reply = httpx.get(team.owner.get(f"exports/{started['id']}/")["url"])
        assert reply.headers["Content-Disposition"] == f"attachment; filename=masks-{format}.zip"
        archive = zipfile.ZipFile(io.BytesIO(reply.content))
        assert all(re.fullmatch(r"(\w[\w~-]*/)*\w[\w~-]*\.\w+", path) for path in archive.namelist())
        assert [row["video"] for row in csv_rows(archive.read("frames.csv"))] == [f"'{NAME}"]
    [text] = [archive.read(path) for path in archive.namelist() if path.endswith(".xml")]
    root = ElementTree.fromstring(text)
    assert root.findtext("meta/task/source") == root.find("track").get("label") == NAME


def test_an_upload_is_never_served_as_a_page(team):
    project = team.owner.post("projects/", name="Pages")["id"]
    for name in ("page.html", "drawing.svg", "a.xml", "b.mp4\r\nContent-Type: text/html"):
        upload(team.owner, project, b"<script>alert(1)</script>" + name.encode(), "annotations", name)
    stored = [storage.client().head_object(Bucket=settings.S3_BUCKET, Key=key) for key in team.objects()]
    assert [each["ContentType"] for each in stored] == ["application/octet-stream"] * 4
