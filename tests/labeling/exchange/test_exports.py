import io

import httpx
import numpy as np
import pytest
from pyarrow import parquet

from labeling.catalog.models import Video
from labeling.exchange import job_kinds
from labeling.exchange.models import Export
from labeling.jobs.models import Dispatch
from tests.catalogs import Catalog
from tests.labeling.exchange.steps import audited, bring_forward, csv_rows, ended, export
from tests.people import Team, eventually

COLUMNS = ["clip_id", "video_id", "video", "start_s", "end_s", "score", "decision", "version"]


@pytest.fixture(scope="module")
def scored(stack):
    catalog = Catalog(Team(stack))
    catalog.concepts = [catalog.deployed(0, name="=Aerial"), catalog.deployed(1, name="Night")]
    return catalog


def table(content):
    return parquet.read_table(io.BytesIO(content)).to_pylist()


def shown(rows):
    return [[row[column] for column in COLUMNS] for row in rows]


def test_an_export_holds_what_the_scores_route_gives_and_leaves_out_deleted_videos(scored):
    viewer = scored.team.viewer
    scored.team.owner.delete(f"videos/{viewer.get(f'clips/{scored.of(0)[-1]}/')['video_id']}/")
    rows = table(export(viewer, scored.id, "scores", format="parquet"))
    assert [row["concept"] for row in rows] == ["=Aerial"] * 236 + ["Night"] * 236
    assert shown(rows) == shown(
        r for each in scored.concepts for r in viewer.rows(f"concepts/{each}/scores/")
    )


def test_the_filters_of_the_scores_route_apply(scored):
    viewer, concept = scored.team.viewer, scored.concepts[0]
    video = viewer.get(f"clips/{scored.of(0)[0]}/")["video_id"]
    for filters in (
        {"decision": True, "order": "score"},
        {"video": video, "max_score": 0.5, "order": "clip"},
    ):
        rows = table(export(viewer, scored.id, "scores", format="parquet", concept=concept, **filters))
        assert 0 < len(rows) < 100
        assert shown(rows) == shown(viewer.rows(f"concepts/{concept}/scores/", **filters))


def test_the_command_writes_csv_in_which_text_is_no_formula(scored, tmp_path):
    viewer, path = scored.team.viewer, tmp_path / "out.csv"
    done = viewer.va("export", "--project", "Generated", "--what", "scores", "--concept", "=Aerial", path)
    assert done.returncode == 0, done.stderr
    rows, served = csv_rows(path.read_bytes()), viewer.rows(f"concepts/{scored.concepts[0]}/scores/")
    assert {row["concept"] for row in rows} == {"'=Aerial"}
    assert [(int(row["clip_id"]), np.float32(row["score"])) for row in rows] == [
        (row["clip_id"], np.float32(row["score"])) for row in served
    ]


def test_a_swap_after_the_request_does_not_change_the_version(scored):
    team, concept = scored.team, scored.concepts[1]
    before = export(team.viewer, scored.id, "scores", concept=concept)
    with team.scope():
        done = Export.objects.latest("pk")
    scored.approve(scored.answer(concept, no=scored.of(2)[10:14]))
    assert scored.deploy(concept)["number"] == 2
    # The same job again, as if it had been waiting all this time.
    Dispatch.objects.create(
        job_id=done.job_id,
        organization=team.organization,
        kind="export",
        queue="io",
        priority=5,
        due_at=done.created_at,
    )
    bring_forward(team, job_kinds.EXPORT)
    eventually(lambda: not Dispatch.objects.filter(pk=done.job_id).exists())
    assert httpx.get(team.viewer.get(f"exports/{done.pk}/")["url"]).content == before
    assert {
        row["version"] for row in csv_rows(export(team.viewer, scored.id, "scores", concept=concept))
    } == {"2"}


def test_labels_are_exported_once_signed_off_or_all_on_request(team):
    catalog = Catalog(team, clips=8)
    concept, clips = catalog.concept("Aerial"), list(catalog.topic)
    with team.scope():
        Video.objects.filter(name="0-0.mp4").update(name='@é, "b"\n.mp4')
    approved, rejected, _ = catalog.answer(concept, yes=clips[:2], no=clips[2:3])
    catalog.approve([approved])
    team.reviewer.post("sign-offs/", revisions=[rejected["revision"]], verdict="rejected", comment="-1")

    [row] = table(export(team.viewer, catalog.id, "labels", format="parquet"))
    assert (row["clip_id"], row["video"], row["start_s"], row["end_s"]) == (clips[0], '@é, "b"\n.mp4', 0, 2)
    assert (row["answer"], row["author"], row["reviewer"]) == (
        "yes",
        team.annotator.email,
        team.reviewer.email,
    )
    assert row["answered_at"] < row["signed_at"]
    rows = csv_rows(export(team.viewer, catalog.id, "labels", all=True))
    assert [(row["answer"], row["sign_off"], row["comment"]) for row in rows] == [
        ("yes", "approved", ""),
        ("yes", "rejected", "'-1"),
        ("no", "", ""),
    ]
    assert rows[0]["video"] == '\'@é, "b"\n.mp4'


def test_an_export_is_audited_and_removed_when_its_time_is_up(team, project):
    started = team.viewer.post(f"projects/{project}/exports/labels/")
    ended(team.viewer, started["job"]["id"])
    [listed] = team.viewer.rows(f"projects/{project}/exports/")
    file = httpx.get(listed["url"])
    assert file.text.startswith('"clip_id",') and "attachment" in file.headers["content-disposition"]
    assert "export.made" in audited(team)
    assert bring_forward(team, job_kinds.REMOVE_EXPORT) == 1
    eventually(lambda: not team.viewer.rows(f"projects/{project}/exports/"))
    assert httpx.get(listed["url"]).status_code == 404


def test_what_cannot_be_exported_is_refused_at_once(team, project, scored):
    path = f"projects/{project}/exports/"
    assert team.viewer.post(f"{path}scores/", expect=409)["code"] == "not_deployed"
    team.viewer.post(f"{path}scores/", version=1, expect=400)
    for what in ("scores", "labels"):
        team.viewer.post(f"{path}{what}/", concept=scored.concepts[0], expect=404)
