"""Masks into and out of a running installation."""

import io
import json
import zipfile

import numpy as np
from PIL import Image

from tests.labeling.exchange.archives import zipped
from tests.labeling.exchange.steps import export, import_labels
from tests.labeling.exchange.test_boxes import picture, with_video
from tests.labeling.exchange.test_mask_files import block, png

SHAPE = (45, 61)
RING = block(5, 5, 30, 30, SHAPE) & ~block(10, 10, 8, 8, SHAPE) | block(60, 44, 1, 1, SHAPE)


def annotations(content):
    return json.loads(zipfile.ZipFile(io.BytesIO(content)).read("annotations/instances_train.json"))[
        "annotations"
    ]


def test_a_folder_of_masks_is_imported_once_and_comes_back_in_every_kind_of_format(team, project, tmp_path):
    files = {"images/a.png": picture(1), "masks/a.png": png(RING), "masks/lost.png": png(RING)}
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path / "set")
    done = team.annotator.va("import", "--project", "Footage", "--class", "cap", "--json", tmp_path / "set")
    assert json.loads(done.stdout) == {"labels": 0, "tracks": 0, "boxes": 0, "masks": 1, "skipped": 1}, (
        done.stderr
    )
    again = import_labels(team.annotator, project, zipped(files), object_class="cap")["result"]
    assert (again["masks_present"], again["stills_added"], again["empty_frames"]) == (1, 0, 0)

    done = team.viewer.va("export", "--project", "Footage", "--all", "--format", "png", tmp_path / "out.zip")
    assert "1 masks on 1 frames" in done.stderr
    saved = zipfile.ZipFile(tmp_path / "out.zip").read("masks/train/cap/images_a_f000000_t0ms.png")
    assert (np.asarray(Image.open(io.BytesIO(saved))) == RING * 255).all()
    for format in ("coco-polygons", "yolo", "cvat-images", "png-voc"):
        content = export(team.viewer, project, "masks", format=format, all=True)
        result = import_labels(team.annotator, project, content)["result"]
        assert (result["masks"], result["masks_present"], result["skipped"]) == (1, 1, 0), format
    [still] = team.viewer.rows(f"projects/{project}/videos/")
    assert (
        team.viewer.rows(f"videos/{still['id']}/tracks/")
        == team.viewer.rows(f"videos/{still['id']}/statements/")
        == []
    )
    team.viewer.post(f"projects/{project}/exports/masks/", format="png", boxes=True, expect=400)


def test_masks_join_their_tracks_boxes_and_only_signed_ones_are_exported(team):
    from labeling.masks.selectors import live_masks

    project, _ = with_video(team, "Line")
    shapes = {
        "box": [f'<box frame="{frame}" xtl="1" ytl="2" xbr="30" ybr="40"/>' for frame in (3, 5)],
        "polygon": [
            f'<polygon frame="{frame}" points="4,4;9,4;9,{frame + 5};4,{frame + 5}"/>' for frame in (3, 5)
        ],
    }
    tracks = "".join(f'<track label="cap" group_id="1">{"".join(each)}</track>' for each in shapes.values())
    text = f"<annotations><meta><task><source>line é.mp4</source></task></meta>{tracks}</annotations>"
    result = import_labels(team.annotator, project, text)["result"]
    assert [result[count] for count in ("tracks", "boxes", "masks", "skipped")] == [1, 2, 2, 0]

    content = export(team.viewer, project, "masks", all=True, boxes=True, images=False)
    assert [
        (each["bbox"], each["area"], each["attributes"]["track_id"]) for each in annotations(content)
    ] == [([1, 2, 29, 38], area, 1) for area in (20, 29 * 38, 30)]
    back = import_labels(team.annotator, project, content)["result"]
    assert (back["boxes_present"], back["masks_present"]) == (3, 2)
    with team.scope():
        revision = live_masks().get(frame=5).revision_id
    team.reviewer.post("sign-offs/", revisions=[revision], verdict="approved")
    [signed] = annotations(export(team.viewer, project, "masks", format="coco-uncompressed", images=False))
    assert (signed["bbox"], sum(signed["segmentation"]["counts"][1::2])) == ([4, 4, 5, 6], 30)
