import json

from labeling.catalog.models import Video
from tests.catalogs import Catalog
from tests.labeling.exchange.steps import audited, csv_rows, ended, export, import_labels, upload

# In a generated catalog, the videos 0-0.mp4 and 0-1.mp4 each have clips of 2 s at 0, 100, 200 and 300 s.
CLIPS = 8


def labels(team, project, columns=("concept", "video", "start_s", "answer")):
    rows = csv_rows(export(team.viewer, project, "labels", all=True))
    return sorted(tuple(row[column] for column in columns) for row in rows)


def test_an_export_round_trips_into_its_own_project_and_another(team, tmp_path):
    source, target = Catalog(team, CLIPS), Catalog(team, CLIPS, name="Copy")
    with team.scope():
        Video.objects.filter(name="0-0.mp4").update(name="=a;b, é.mp4")
    clips = list(source.topic)
    source.approve(source.answer(source.concept("-5 °C"), yes=clips[:3], no=clips[5:]))
    source.answer(source.concept("Night"), no=clips[:1])
    path = tmp_path / "labels.csv"
    path.write_bytes(export(team.viewer, source.id, "labels", all=True))

    done = team.owner.va("import", "--project", "Copy", "--json", path)
    assert json.loads(done.stdout) == {"labels": 7, "tracks": 0, "boxes": 0, "masks": 0, "skipped": 0}, (
        done.stderr
    )
    assert labels(team, target.id) == labels(team, source.id)
    assert set(labels(team, target.id, ["author", "sign_off", "source"])) == {
        (team.owner.email, "", "import")
    }
    assert "import.done" in audited(team)

    assert import_labels(team.owner, source.id, path.read_bytes())["result"]["labels"] == 7
    assert export(team.viewer, source.id, "labels", all=True) == path.read_bytes()


def test_rows_find_their_clips_and_the_rest_are_named(team):
    catalog, other = Catalog(team, CLIPS), Catalog(team, CLIPS, name="Other")
    catalog.concept("Aerial")
    mine, foreign = list(catalog.topic), next(iter(other.topic))
    result = import_labels(
        team.annotator,
        catalog.id,
        f"""concept,answer,clip_id,video,start_s,end_s
        Aerial,yes,{mine[0]}
        aerial,no,,0-0.mp4,101.5
        Aerial,yes,{mine[0]},0-1.mp4,199.99
        Aerial,skip,,0-1.mp4,299.5,302
        Aerial,yes,{foreign}
        Unused,yes,,missing.mp4,0
        Aerial,yes,,0-0.mp4,50
        Aerial,yes,,0-0.mp4,0,300
        Aerial,,,0-0.mp4,200
        Aerial,yes,,0-0.mp4,1
        Aerial,yes,,0-1.mp4,0
        Aerial,no,,0-1.mp4,1
        """,
    )["result"]
    assert labels(team, catalog.id) == [
        ("Aerial", "0-0.mp4", "0", "yes"),
        ("Aerial", "0-0.mp4", "100", "no"),
        ("Aerial", "0-1.mp4", "200", "yes"),
        ("Aerial", "0-1.mp4", "300", "skip"),
    ]
    assert (result["labels"], result["skipped"], result["concepts_made"]) == (4, 8, [])
    causes = [
        "no clip",
        "no video",
        "at 50 s",
        "most of 0 to 300",
        "no answer",
        "repeats line 2",
        "differ",
        "differ",
    ]
    for line, (skip, cause) in enumerate(zip(result["skips"], causes, strict=True), 6):
        assert skip["name"] == f"Line {line}" and cause in skip["message"]


def test_another_answer_replaces_a_label_and_voids_its_sign_off(team):
    catalog = Catalog(team, CLIPS)
    catalog.approve(catalog.answer(catalog.concept("Aerial"), yes=list(catalog.topic)[:2]))
    video = team.viewer.get(f"clips/{next(iter(catalog.topic))}/")["video_id"]
    job = import_labels(
        team.owner, catalog.id, "concept,answer,time\nAerial,no,1\nAerial,yes,101", video=video
    )
    assert job["result"]["replaced"] == 1
    assert labels(team, catalog.id, ["answer", "author", "sign_off"]) == [
        ("no", team.owner.email, ""),
        ("yes", team.annotator.email, "approved"),
    ]


def test_a_bad_file_changes_nothing_and_can_be_tried_with_other_options(team):
    catalog, annotator = Catalog(team, CLIPS), team.annotator
    good = "concept,answer,video,time\nCafé,yes,0-0.mp4,0\n"
    assert "Line 3" in import_labels(annotator, catalog.id, good + "Café,perhaps,0-0.mp4,100")["error"]
    route = f"uploads/{upload(annotator, catalog.id, good.encode('cp1252'))}/import/"
    assert "cp1252" in ended(annotator, annotator.post(route)["id"])["error"]
    assert annotator.rows(f"projects/{catalog.id}/concepts/") == []

    annotator.post(route, encoding="zip", expect=400)
    job = annotator.post(route, encoding="cp1252")["id"]
    assert ended(annotator, job, "imports")["result"]["concepts_made"] == ["Café"]
    assert annotator.post(route)["id"] == job


def test_names_that_look_alike_mean_the_same_video_and_concept(team):
    catalog = Catalog(team, CLIPS)
    with team.scope():
        Video.objects.filter(name="0-0.mp4").update(name="cafe\u0301 1.mp4")
    text = "concept,answer,video,time\nAt night,yes,café 1.mp4,0\nAt\u00a0night,no,café\u00a01.mp4,100"
    result = import_labels(team.annotator, catalog.id, text)["result"]
    assert (result["labels"], result["concepts_made"]) == (2, ["At night"])
