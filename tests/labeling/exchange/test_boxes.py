"""Boxes into and out of a running installation."""

import io
import json
import zipfile

import numpy as np
import pytest
from PIL import Image

from labeling.catalog import job_kinds
from labeling.exchange.formats.registry import WRITERS
from tests.labeling.exchange.archives import zipped
from tests.labeling.exchange.steps import csv_rows, ended, export, import_labels, upload
from tests.people import Team, eventually
from tests.workers.video.footage import encode, number_in, numbered, texture

NAME = "=day 1/line é.mp4"
# 60 frames at an uneven rate, in milliseconds.
STAMPS = np.cumsum([0, *[40, 160, 100] * 20])[:60]
VIDEO = encode([numbered(number) for number in range(60)], stamps=STAMPS).getvalue()
CLASS = {
    "name": 'bottle: "tall" <1>',
    "attributes": [{"name": "cap", "values": ["on", "off"], "per_frame": True}],
}
TRACKS = {
    "gap": [
        {"frame": 2, "box": [10, 20, 30.5, 40], "attributes": {"cap": "on"}},
        {"frame": 6, "box": [50, 20, 30.5, 40], "occluded": True, "attributes": {"cap": "off"}},
        {"frame": 7, "box": [50, 20, 30.5, 40], "outside": True},
        {"frame": 20, "box": [100, 30, 20, 20]},
    ],
    "single": [{"frame": 40, "box": [5, 5, 10, 10]}],
}


def with_video(team, name, content=VIDEO):
    project = team.owner.post("projects/", name=name)["id"]
    upload(team.owner, project, content, "video", NAME)
    return project, eventually(
        lambda: [v for v in team.owner.rows(f"projects/{project}/videos/") if v["frame_count"]]
    )[0]["id"]


@pytest.fixture(scope="module")
def line(stack):
    """A project in which one track and frames 4, 40 and 55 are signed off."""
    team = Team(stack)
    project, video = with_video(team, "Line")
    team.owner.post(
        f"videos/{video}/recording/", recorded_at="2026-03-02T09:15:00+01:00", time_zone="Europe/Berlin"
    )
    kind = team.owner.post(f"projects/{project}/classes/", **CLASS)["id"]
    changes = [
        {"key": key, "state": {"object_class": kind, "follow": False, "keyframes": k}}
        for key, k in TRACKS.items()
    ]
    tracks = team.annotator.post(f"videos/{video}/tracks/", changes=changes)["results"]
    said = [{"frame": frame, "statement": "complete"} for frame in (4, 40, 55)]
    statements = team.annotator.post(f"videos/{video}/statements/", statements=said)["results"]
    signed = [each["revision"] for each in [*statements, *tracks] if each.get("key") != "single"]
    team.reviewer.post("sign-offs/", revisions=signed, verdict="approved")
    return team, project, video


def editors_boxes(team, video, *more):
    tracks = team.viewer.get(f"videos/{video}/boxes/", start=0, stop=60)["results"]
    return sorted(
        [[b["frame"], [round(v, 2) for v in b["box"]], *(b[k] for k in more)] for b in t["boxes"]]
        for t in tracks
    )


def picture(seed, ending="PNG"):
    file = io.BytesIO()
    Image.fromarray(texture(seed, (61, 45))).save(file, ending)
    return file.getvalue()


def test_an_export_has_the_signed_frames_with_their_own_pictures_and_loads_in_pycocotools(line, tmp_path):
    from pycocotools.coco import COCO

    team, _, _ = line
    done = team.viewer.va("export", "--project", "Line", tmp_path / "set.zip")
    assert "1 boxes on 2 frames" in done.stderr
    zipfile.ZipFile(tmp_path / "set.zip").extractall(tmp_path)
    coco = COCO(tmp_path / "annotations/instances_train.json")
    shown, empty = coco.loadImgs(coco.getImgIds())
    assert shown["file_name"] == "day_1_line_é_f000004_t340ms_20260302T081500340Z.jpg"
    for image, frame in [(shown, 4), (empty, 55)]:
        assert number_in(np.asarray(Image.open(tmp_path / "images/train" / image["file_name"]))) == frame
    [box] = coco.loadAnns(coco.getAnnIds(catIds=coco.getCatIds([CLASS["name"]])))
    assert (box["image_id"], box["bbox"], box["attributes"]["cap"]) == (shown["id"], [30, 20, 30.5, 40], "on")
    listed = csv_rows((tmp_path / "frames.csv").read_bytes())[0]
    assert (listed["video"], listed["clock_time"]) == (f"'{NAME}", "2026-03-02T09:15:00.340+01:00")


def test_every_format_gives_another_project_the_editors_boxes_and_its_own_nothing_new(line):
    team, project, video = line
    copy, other = with_video(team, "Copy")
    team.settle(project)
    for format in WRITERS:
        content = export(team.viewer, project, "boxes", format=format, all=True)
        result = import_labels(team.annotator, copy, content)["result"]
        assert (result["boxes"], result["skipped"], result["stills_added"]) == (7, 0, 0), format
        if format == "yolo":
            assert [box for [box] in editors_boxes(team, other)] == [
                b for t in editors_boxes(team, video) for b in t
            ]
        else:
            more = ["occluded"] if format == "mot" else ["occluded", "attributes", "origin"]
            assert editors_boxes(team, other, *more) == editors_boxes(team, video, *more), format
        assert import_labels(team.annotator, project, content)["result"]["boxes_present"] == 7
        gone = [
            {"key": t["key"], "revision": t["revision"], "delete": True}
            for t in team.viewer.rows(f"videos/{other}/tracks/")
        ]
        team.annotator.post(f"videos/{other}/tracks/", changes=gone)
    assert len(editors_boxes(team, video)) == 2
    assert [(s["frame"], s["statement"]) for s in team.viewer.rows(f"videos/{other}/statements/")] == [
        (55, "empty")
    ]


def test_splits_keep_a_track_together_and_say_when_one_stays_empty(line):
    team, project, _ = line
    content = export(team.viewer, project, "boxes", format="yolo", all=True, val=0.2, test=0.2, images=False)
    archive = zipfile.ZipFile(io.BytesIO(content))
    splits = {int(row["frame"]): row["split"] for row in csv_rows(archive.read("frames.csv"))}
    assert splits == dict.fromkeys([2, 3, 4, 5, 6, 20], "train") | {40: "val", 55: "test"}
    assert not [name for name in archive.namelist() if name.endswith(".jpg")]

    route = f"projects/{project}/exports/boxes/"
    started = team.viewer.post(route, format="mot", val=0.2, test=0.2, images=False)
    ended(team.viewer, started["job"]["id"])
    summary = team.viewer.get(f"exports/{started['id']}/")["summary"]
    assert (summary["tracks"], summary["boxes"], summary["test"]) == (1, 6, 0) and "for test" in summary[
        "notes"
    ][0]
    team.viewer.post(route, val=0.5, test=0.5, expect=400)
    team.viewer.post(route, video=10**9, expect=404)


def test_a_folders_images_become_stills_once_and_missing_ones_are_named(team, project, tmp_path):
    files = {"data.yaml": b"names: [cap]", "images/a.png": picture(1), "images/b.jpg": picture(2, "JPEG")}
    files |= {"images/cut.png": picture(3)[:99], "labels/b.txt": b""}
    files |= {f"labels/{name}.txt": b"0 .5 .5 1 1" for name in ("a", "cut", "lost")}
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path)
    done = team.annotator.va("import", "--project", "Footage", "--json", tmp_path)
    assert json.loads(done.stdout) == {"labels": 0, "tracks": 0, "boxes": 1, "masks": 0, "skipped": 2}, (
        done.stderr
    )
    assert (
        "lost.jpg: The project has no image" in done.stderr
        and "cut.png: The picture is damaged" in done.stderr
    )

    again = import_labels(team.annotator, project, zipped(files))["result"]
    assert (again["boxes_present"], again["stills_added"], again["empty_frames"]) == (1, 0, 1)
    exported = zipfile.ZipFile(io.BytesIO(export(team.viewer, project, "boxes", all=True)))
    coco = json.loads(exported.read("annotations/instances_train.json"))
    assert (len(coco["images"]), [each["bbox"] for each in coco["annotations"]]) == (2, [[0, 0, 61, 45]])
    team.settle(project)
    stills = team.viewer.rows(f"projects/{project}/videos/")
    assert sorted((each["name"], each["status"]) for each in stills) == [
        ("images/a.png", "ready"),
        ("images/b.jpg", "ready"),
    ]


def test_a_bad_file_leaves_no_class_no_still_and_no_picture(team, project):
    files = {"classes.txt": "cap\n" + "x" * 201, "a.png": picture(1), "a.txt": "0 .5 .5 1 1\n1 .5 .5 1 1"}
    assert "200 characters" in import_labels(team.annotator, project, zipped(files))["error"]
    assert "is not COCO" in import_labels(team.annotator, project, '{"boxes": []}')["error"]
    assert (
        team.viewer.rows(f"projects/{project}/classes/")
        == team.viewer.rows(f"projects/{project}/videos/")
        == []
    )
    team.hurry(job_kinds.DELETE_OBJECTS.name)
    assert team.objects() == []


# Tracks, boxes and skipped, counted in the files themselves.
PUBLIC = {
    "coco/datumaro": (0, 3, 0),
    "coco/instances_val2017_1img-sample.json": (0, 16, 0),
    "cvat/datumaro_images_project.xml": (0, 2, 10),
    "cvat/datumaro_video.xml": (1, 1, 2),
    "cvat/jaad_video_0021.xml": (2, 351, 0),
    "labelstudio/dagshub_sample_task.json": (2, 10, 0),
    "labelstudio/frontend_video_bboxes.json": (3, 50, 44),
    "mot/datumaro": (0, 1, 0),
    "mot/motmetrics_motchallenge.txt": (4, 5, 0),
    "yolo/yolo": (0, 2, 0),
    "yolo/yolov8_detection": (0, 2, 0),
    "yolo/yolov8_segmentation": (0, 2, 0),
}


def test_files_that_other_tools_wrote_are_imported(team, data):
    content = encode([np.zeros((480, 640, 3), np.uint8)] * 180, options={"preset": "ultrafast"}).getvalue()
    project, video = with_video(team, "Public", content)
    counts = {}
    for name in PUBLIC:
        path = data / "formats" / name
        files = {str(each.relative_to(path)): each.read_bytes() for each in path.rglob("*.*")}
        has_images = any(each.endswith(".jpg") for each in files)
        job = import_labels(
            team.annotator,
            project,
            zipped(files) if files else path.read_bytes(),
            video=None if has_images else video,
        )
        counts[name] = job["error"] or tuple(job["result"][count] for count in ("tracks", "boxes", "skipped"))
    assert counts == PUBLIC
