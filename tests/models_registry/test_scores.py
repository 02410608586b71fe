import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_registry.scores import blocks
from models_registry.scores.models import BLOCK_SCORES
from models_registry.scores.ranking import ORDERS, Cursor, rank
from models_registry.versions.models import Version
from tests.catalogs import Catalog
from tests.people import Team


@given(
    st.lists(st.tuples(st.sampled_from([0, 0.1, 0.1000001, 0.5, 1]), st.booleans()), max_size=40),
    st.sampled_from(ORDERS),
    st.integers(1, 7),
)
def test_pages_join_into_the_sorted_whole_however_many_scores_tie(rows, order, limit):
    scores, chosen = np.array([row[0] for row in rows], np.float32), np.array([row[1] for row in rows], bool)
    sign = {"-score": -1, "score": 1, "clip": 0}[order]
    joined, cursor = [], None
    while page := rank(scores, chosen, order, cursor, limit).tolist():
        joined += page
        cursor = Cursor.decode(Cursor({}, len(rows), float(scores[page[-1]]), page[-1]).encode())
    assert joined == sorted((n for n, row in enumerate(rows) if row[1]), key=lambda n: sign * rows[n][0])


def test_scores_appended_across_block_borders_read_back_in_order(team, catalog):
    catalog.deployed(0)
    with team.scope():
        version = Version.objects.get()
        expected = blocks.read(version).tolist()
        for count in (BLOCK_SCORES - 240, 1, 2 * BLOCK_SCORES + 5):
            scores = np.random.default_rng(count).random(count, np.float32)
            blocks.append(version, scores)
            version.scored += count
            expected += scores.tolist()
        assert blocks.read(version).tolist() == expected
        wanted = [0, BLOCK_SCORES - 1, BLOCK_SCORES, len(expected) - 1]
        assert blocks.pick([version], [*wanted, len(expected)]) == [{n: expected[n] for n in wanted}]


def test_a_listing_stays_the_same_while_clips_are_added(team, catalog):
    route = f"concepts/{catalog.deployed(0)}/scores/"
    whole, first = team.viewer.rows(route), team.viewer.get(route, limit=5)
    catalog.add(np.zeros(20, int))
    team.settle(catalog.id)
    assert first["results"] + team.viewer.rows(first["next"].replace("limit=5", "limit=100")) == whole
    assert team.viewer.get(route, cursor="made-up", expect=400)["code"] == "bad_cursor"


@pytest.fixture(scope="module")
def library(stack):
    """Three deployed concepts that overlap, to read and not to change."""
    catalog = Catalog(Team(stack))
    meanings = {"wide": (0, 1, 2), "middle": (1, 2), "narrow": (2,)}
    catalog.concepts = {name: catalog.concept(name) for name in meanings}
    for concept, topics in zip(catalog.concepts.values(), meanings.values(), strict=True):
        catalog.approve(catalog.answer(concept, catalog.of(*topics), catalog.other_than(*topics)))
        catalog.deploy(concept)
    return catalog


def test_scores_are_filtered_and_agree_by_concept_video_clip_and_batch(library):
    viewer, concept = library.team.viewer, library.concepts["narrow"]
    whole = viewer.rows(f"concepts/{concept}/scores/")
    assert [row["score"] for row in whole] == sorted((row["score"] for row in whole), reverse=True)
    assert (
        viewer.rows(f"concepts/{concept}/scores/", min_score=whole[9]["score"], max_score=whole[2]["score"])
        == whole[2:10]
    )
    best = whole[0]
    assert viewer.rows(f"concepts/{concept}/scores/", video=best["video_id"]) == [
        r for r in whole if r["video"] == best["video"]
    ]

    named = best | {"concept_id": concept, "concept": "narrow"}
    assert named in viewer.get(f"clips/{best['clip_id']}/scores/")["results"]
    assert named in viewer.get(f"videos/{best['video_id']}/scores/")["results"]
    batch = viewer.post(
        f"projects/{library.id}/scores/lookup/", clips=[best["clip_id"], 2**40], concepts=[concept]
    )
    assert batch == {"results": [named], "unknown": [2**40]}


def test_va_scores_reads_what_the_api_does(library):
    def printed(*options):
        return json.loads(
            library.team.viewer.va("scores", "--project", "Generated", "--json", *options).stdout
        )

    rows = printed("--concept", "narrow", "--only", "yes", "--order", "clip")
    assert [row["clip_id"] for row in rows] == library.of(2)
    assert {row["concept"] for row in printed("--clip", rows[0]["clip_id"], "--only", "yes")} == set(
        library.concepts
    )
    assert len(printed("--video", rows[0]["video"])) == 12
    missing = library.team.viewer.va("scores", "--project", "Generated", "--concept", "absent")
    assert (missing.returncode, missing.stderr.strip()) == (1, "There is no concept named “absent”.")


@pytest.mark.parametrize(
    ("query", "topics"),
    [
        ({"all": ["wide", "middle"], "none": ["narrow"]}, [1]),
        ({"any": ["middle", "narrow"]}, [1, 2]),
        ({"none": ["wide"]}, [3, 4, 5, 6, 7]),
    ],
)
def test_concepts_combine_in_one_ranked_query(library, query, topics):
    ids = {part: [library.concepts[name] for name in names] for part, names in query.items()}
    rows = library.team.viewer.rows(f"projects/{library.id}/query/", limit=25, **ids)
    assert sorted(row["clip_id"] for row in rows) == library.of(*topics)
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)


def test_text_ranks_the_clips_that_the_concepts_choose(library):
    viewer = library.team.viewer
    hits = viewer.post(f"projects/{library.id}/search/", text="a boat", limit=240)["results"]
    similarity = {hit["clip"]["id"]: hit["score"] for hit in hits}
    rows = viewer.rows(
        f"projects/{library.id}/query/", all=library.concepts["narrow"], text="a boat", limit=8
    )
    assert [row["score"] for row in rows] == pytest.approx(
        sorted((similarity[c] for c in library.of(2)), reverse=True), abs=1e-3
    )
