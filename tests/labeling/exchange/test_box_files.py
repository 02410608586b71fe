"""Files as other tools write them, and files that must be refused."""

import zipfile

import numpy as np
import pytest

from labeling.catalog.models import Video
from labeling.exchange.formats import placing
from labeling.exchange.formats.dataset import Dataset, Source
from labeling.exchange.media_finder import MediaFinder, Place
from labeling.table_file import BadFile
from tests.labeling.exchange.archives import read, zipped

TARGET = placing.Target(200, 100, 300, np.arange(301) / 30)


def fitted(content, target=TARGET, **options):
    """Each track's class and stored keyframes, and the causes of what was skipped."""
    dataset = read(content, **options)
    tracks = [
        t for s in dataset.sources for t in placing.placed(s, target, None if s.is_video else 0, dataset)
    ]
    stored = [
        (t.object_class, [(b.frame, "out") if out else b[:5] for b, out in placing.keyframes(t.boxes, 300)])
        for t in placing.joined(tracks)
    ]
    return stored, " ".join(cause for _, cause in dataset.skips)


def coco(*annotations):
    images = [{"id": 1, "file_name": "a.jpg", "width": 200, "height": 100}]
    listed = [{"image_id": 1, "category_id": 7} | each for each in annotations]
    return {"images": images, "categories": [{"id": 7, "name": "cap"}], "annotations": listed}


def video_task(*keyframes, **length):
    sequence = [
        {"frame": f, "time": f / 24, "enabled": on, "x": 5, "y": 5, "width": 10, "height": 10}
        for f, on in keyframes
    ]
    result = {"type": "videorectangle", "value": {"sequence": sequence, "labels": ["cap"], **length}}
    return [
        {"data": {"video": "/data/upload/3/0a1b2c3d-line%201.mp4"}, "annotations": [{"result": [result]}]}
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1,4,11,21,30.5,40,1,-1,-1,-1\n3,4,11,21,30.5,40,1,-1,-1,-1",
        "\ufeffframe,id,bb_left,bb_top,bb_width,bb_height\r\n3, 4, 11, 21, 30.5, 40\r\n\r\n1, 4, 11, 21, 30.5, 40\r\n",
        "1;4;11;21;30,5;40;;\n;;;\n3;4;11;21;30,5;40;;",
        "1.0\t4.0\t11\t21\t3.05e1\t40\n3 4 11 21 30.5 40",
    ],
)
def test_mot_counts_from_one_and_a_missing_row_is_a_gap(text):
    assert fitted(text) == ([("object", [(0, 10, 20, 30.5, 40), (1, "out"), (2, 10, 20, 30.5, 40)])], "")


def test_mot_rows_that_cannot_be_held_are_named():
    stored, causes = fitted(
        "1,1,5,5,9,9,0,1,1\n1,2,900,5,9,9,1,1,1\n999,3,5,5,9,9,1,1,1\n1,4,5,5,0,9,1,1,1\n1,5,0,1,9,9,1,3,1"
    )
    assert stored == [("car", [(0, -1, 0, 9, 9)])]
    assert all(cause in causes for cause in ("ignored", "outside the picture", "300 frames", "no area"))


def test_an_outline_also_gives_its_box():
    stored, causes = fitted(coco({"segmentation": [[10, 20, 50, 25, 30, 60]]}, {"caption": "A cap"}))
    assert stored == [("cap", [(0, 10, 20, 40, 40)])] and "no box" in causes
    files = {
        "data.yaml": "names: [no, yes]",
        "labels/a.txt": "1 0.05 0.2 0.25 0.25 0.15 0.6\n0 0.5 0.5 0.1 0.2 0.93",
    }
    stored, causes = fitted(zipped(files))
    assert stored == [("yes", [(0, 10, 20, 40, 40)]), ("no", [(0, 90, 40, 20, 20)])] and not causes


def test_a_turned_box_becomes_the_upright_box_around_it():
    box = '<box label="c" xtl="40" ytl="40" xbr="80" ybr="60" rotation="90"/>'
    about_centre = f"<annotations><image>{box}</image></annotations>"
    assert fitted(about_centre)[0] == [("c", [(0, 50, 30, 20, 40)])]
    value = {"x": 25, "y": 50, "width": 10, "height": 20, "rotation": 45, "rectanglelabels": ["c"]}
    stored, causes = fitted({"annotations": [{"result": [{"type": "rectanglelabels", "value": value}]}]})
    assert stored == [("c", [(0, 35.858, 50, 28.284, 28.284)])] and "rotation" in causes


def test_cvat_slides_towards_an_outside_keyframe_and_a_project_numbers_frames_through_its_tasks():
    tasks = "".join(f"<task><id>{n}</id><size>50</size><source>{n}.mp4</source></task>" for n in (1, 2))
    boxes = "".join(
        f'<box frame="{frame}" outside="{out}" xtl="{x}" ytl="0" xbr="{x + 5}" ybr="5"/>'
        for frame, out, x in [(50, 0, 0), (60, 1, 100), (70, 0, 7)]
    )
    text = f'<annotations><meta>{tasks}</meta><track task_id="2" label="c">{boxes}</track></annotations>'
    assert [source.name for source in read(text).sources] == ["2.mp4"]
    assert fitted(text)[0] == [("c", [(0, 0, 0, 5, 5), (9, 90, 0, 5, 5), (10, "out"), (20, 7, 0, 5, 5)])]


def test_label_studios_24_ticks_a_second_are_found_in_a_video_of_30_frames_a_second():
    task = video_task((25, True), (49, False), (121, True), framesCount=240)
    assert read(task).sources[0].name == "line 1.mp4"
    [(_, stored)], _ = fitted(task)
    assert [each[0] for each in stored] == [30, 60, 61, 150, 299] and stored[2] == (61, "out")
    [(_, stored)], _ = fitted(video_task((25, True), (49, True)))
    assert [each[0] for each in stored] == [24, 48]


def test_boxes_are_scaled_to_another_size_but_not_turned():
    file = coco({"bbox": [10, 20, 30, 40]})
    assert fitted(file, placing.Target(400, 200, 1))[0] == [("cap", [(0, 20, 40, 60, 80)])]
    stored, causes = fitted(file, placing.Target(100, 200, 1))
    assert stored == [] and "other way round" in causes


LAUGHS = '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><annotations>&b;</annotations>'
ROW = "1,1,5,5,9,9\n"
BAD = {
    "entities": LAUGHS,
    "nested too deeply to": "[" * 100_000,
    "upload is nested too deeply": "<annotations>" + "<a>" * 100_000,
    "d.yaml is nested": zipped({"d.yaml": "[" * 2000, "a.txt": "0 .5 .5 .1 .1"}),
    "not valid XML": "<annotations><image>",
    "not valid JSON": '{"images": [',
    "annotations.0, bbox.2": coco({"bbox": [1, 2, float("nan"), 4]}),
    "“xtl” of a <box>": '<annotations><image><box xtl="inf"/></image></annotations>',
    "line 3": ROW * 2 + "1,1,five,5,9,9",
    "the frame is 0": "0,1,5,5,9,9",
    "b.txt, line 1": zipped({"a.txt": "0 .5 .5 .1 .1", "b.txt": "cap .5 .5 .1 .1"}),
    "fractions": "0 50 50 10 10",
    "no number 3": zipped({"classes.txt": "cap", "a.txt": "3 .5 .5 .1 .1"}),
    "JSON-MIN": [{"image": "a.jpg", "annotation_id": 1}],
    "several formats": zipped({"a.json": coco(), "gt.txt": ROW}),
    "name its encoding": ROW.encode("utf-16"),
    "points outside": zipped({"../gt.txt": ROW}),
    "unusual compression": zipped({"gt.txt": ROW}, zipfile.ZIP_BZIP2),
    "damaged": zipped({"gt.txt": ROW})[:-30],
    "1,001 files": zipped(dict.fromkeys(map(str, range(1001)), "")),
    "too many files": zipped({f"{'x' * 999}{number}": "" for number in range(500)}),
    "annotations have 16,777,217 bytes": zipped({"gt.txt": b" " * (2**24 + 1)}),
    "10,000 rows": ROW * 10_001,
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_cause(cause):
    with pytest.raises(BadFile, match=cause):
        read(BAD[cause])


PROJECT = [
    "day 1/Line.MP4",
    "day 2/line.mp4",
    "cam.v2.mov",
    "Campus/video.mp4",
    "val/1.jpg",
    "cafe\u0301.png",
]


def found(*names, is_video=False, chosen=None, first_frame=None):
    videos = [Video(pk=pk, name=n, still=n.endswith("g"), frame_count=100) for pk, n in enumerate(PROJECT)]
    dataset = Dataset([Source("file", name, is_video) for name in names])
    places = MediaFinder(videos, chosen=chosen and videos[chosen], first_frame=first_frame).find(dataset, {})
    return [(each.video.pk, each.frame) if isinstance(each, Place) else None for each in places]


def test_videos_are_found_whatever_their_path_case_and_ending_unless_that_leaves_a_doubt():
    names = [
        "C:\\data\\Day 1\\line.avi",
        "cam.v2",
        "x/CAM.V2.mp4",
        "Campus",
        "day_2_line",
        "line.avi",
        "other",
    ]
    assert [each and each[0] for each in found(*names, is_video=True)] == [0, 2, 2, 3, 1, None, None]


def test_images_are_found_as_stills_or_as_frames():
    assert found("images/CAFÉ.jpg", "train/1.jpg", "images/val/1.jpg") == [(5, 0), None, (4, 0)]
    assert found("cam.v2_mov-0012_jpg.rf.0a1b.jpg", "Campus/img1/000007.jpg") == [(2, 12), (3, 6)]
    assert found("day 2/line/frame_000001.PNG", "day_1_Line_f000009_t360ms.jpg") == [(1, 1), (0, 9)]


def test_a_chosen_video_takes_numbered_images_or_a_lone_one():
    assert found("out1.png", "out5.png", chosen=2) == [(2, 0), (2, 4)]
    assert found("out1.png", "out5.png", chosen=2, first_frame=0) == [(2, 1), (2, 5)]
    assert found("000000448263.jpg", chosen=2) == [(2, 0)]
    assert found("a.jpg", "b.jpg", chosen=2) == [None, None]
    assert found("a.mp4", "Campus", "", is_video=True, chosen=2) == [None, (3, None), (2, None)]


def test_an_archives_image_goes_with_the_annotations_of_its_own_split():
    files = {f"labels/{split}/1.txt": "0 .5 .5 .1 .1" for split in ("test", "train", "val")}
    sources = read(zipped(files | {"images/train/1.PNG": "", "images/val/1.jpg": ""})).sources
    assert [source.image for source in sources] == [None, "images/train/1.PNG", "images/val/1.jpg"]
