"""Moving a project to another encoder, and importing embeddings."""

import json

import httpx
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from labeling.catalog.search import EXACT_UP_TO
from tests.catalogs import Catalog
from tests.people import Team, eventually

XCLIP = "microsoft/xclip-base-patch32"


def test_a_project_moves_to_another_encoder_while_search_labels_and_the_live_version_go_on(team, demo):
    project = team.owner.post("projects/", name="Films", solo=True)["id"]
    team.owner.va("upload", "--project", "Films", "--wait", demo[0]).check_returncode()

    def search():
        return [
            hit["clip"]["id"]
            for hit in team.viewer.post(f"projects/{project}/search/", text="sea")["results"]
        ]

    clips, concept = search(), team.owner.post(f"projects/{project}/concepts/", name="sea")["id"]
    team.owner.post(f"concepts/{concept}/labels/", answers=[{"clip": clips[0], "answer": "yes"}])
    team.owner.post(f"concepts/{concept}/deploy/")
    team.settle(project)
    scores = team.viewer.rows(f"concepts/{concept}/scores/", order="clip")

    team.owner.patch(f"projects/{project}/", encoder="someone/else", expect=400)
    assert team.owner.patch(f"projects/{project}/", encoder=XCLIP)["reembedding"]["encoder"] == XCLIP

    def moved():
        assert sorted(search()) == sorted(clips)
        return team.viewer.get(f"projects/{project}/")["encoder"] == XCLIP

    eventually(moved, 300)
    assert team.owner.post(f"concepts/{concept}/feed/")["draft"]["labels"] == 1

    team.owner.va("upload", "--project", "Films", "--wait", demo[1]).check_returncode()
    later = team.viewer.rows(f"concepts/{concept}/scores/", order="clip")
    assert later[: len(scores)] == scores
    assert len(later) == len(search()) > len(clips)
    assert team.owner.post(f"concepts/{concept}/deploy/")["encoder"] == XCLIP


def columns(name, count=3):
    vectors = np.random.default_rng(0).normal(size=(count, 768)).astype(np.float32)
    return {
        "video": [name] * count,
        "start_s": np.arange(count) * 2.0,
        "end_s": np.arange(count) * 2.0 + 2,
        "embedding": vectors,
    }


def write(path, table):
    if path.suffix == ".npz":
        np.savez(path, **table)
    else:
        pq.write_table(pa.table({name: list(values) for name, values in table.items()}), path)
    return path


@pytest.mark.parametrize("suffix", [".parquet", ".npz"])
def test_imported_embeddings_are_searchable_and_get_their_pictures_from_a_later_upload(
    team, demo, tmp_path, suffix
):
    table = columns(demo[0].name)
    command = ("import-embeddings", "--project", "Films", "--json", write(tmp_path / f"clips{suffix}", table))
    assert json.loads(team.annotator.va(*command).stdout) == {"clips": 3, "skipped": 0}
    assert json.loads(team.annotator.va(*command).stdout) == {"clips": 0, "skipped": 3}
    [project] = team.viewer.rows("projects/")
    assert team.owner.patch(f"projects/{project['id']}/", encoder=XCLIP, expect=409)["code"] == "no_footage"

    team.annotator.va("upload", "--project", "Films", "--wait", demo[0]).check_returncode()
    [video] = team.viewer.rows(f"projects/{project['id']}/videos/")
    clips = team.viewer.rows(f"videos/{video['id']}/clips/")
    rate = video["frame_count"] / video["duration_s"]
    assert (video["status"], [clip["start_frame"] for clip in clips]) == (
        "ready",
        [0, round(2 * rate), round(4 * rate)],
    )
    assert httpx.get(clips[2]["thumbnail_url"]).headers["content-type"] == "image/jpeg"
    unit = table["embedding"] / np.linalg.norm(table["embedding"], axis=1, keepdims=True)
    hits = team.viewer.post(f"projects/{project['id']}/search/", clip=clips[0]["id"])["results"]
    assert [hit["score"] for hit in hits] == pytest.approx(sorted(unit @ unit[0], reverse=True), abs=0.002)


def test_a_bad_embedding_file_changes_nothing_and_names_its_fault(team, tmp_path):
    table = columns("a.mp4")
    table["embedding"][2, 5] = np.nan
    result = team.annotator.va(
        "import-embeddings", "--project", "Films", write(tmp_path / "clips.npz", table)
    )
    assert (result.returncode, "Row 3 has an embedding that is zero or not finite" in result.stderr) == (
        1,
        True,
    )
    assert team.viewer.rows("projects/")[0]["video_count"] == 0


def test_a_large_catalog_gives_the_exact_neighbours_beside_a_small_one(stack, team):
    large, small = Catalog(team, clips=8), Catalog(Team(stack), clips=40)
    vectors = np.random.default_rng(1).normal(size=(EXACT_UP_TO + 500, 768))
    clips = np.array(large.add(np.zeros(len(vectors), int), vectors))
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    hits = team.viewer.post(f"projects/{large.id}/search/", clip=int(clips[0]), limit=50)["results"]
    assert len({hit["clip"]["id"] for hit in hits} & set(clips[np.argsort(-unit @ unit[0])[:50]])) >= 48
    assert len(small.team.viewer.post(f"projects/{small.id}/search/", text="anything")["results"]) == 40
