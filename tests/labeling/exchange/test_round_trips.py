"""Every format, written and read again."""

import hashlib
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.catalog.models import Video
from labeling.exchange.formats import placing, registry, splits
from labeling.exchange.formats.dataset import Box, Footage, Text, Track
from labeling.exchange.formats.names import frame_name, safe_stem
from labeling.exchange.media_finder import MediaFinder, file_stems
from tests.labeling.exchange.archives import opened, read, zipped

WIDTH, HEIGHT, FRAMES = 1920, 1080, 12
CLASSES = ["no", "a: b #c", '<&">', "Flasche ü 瓶", "1.0"]
ATTRIBUTES = ["cap", "x <y>"]
# What each format has no place for.
LACKS = {"yolo": {"identity", "occluded", "attributes", "drawn"}, "mot": {"attributes", "drawn", "empty"}}
LACKS |= {"cvat-video": {"empty"}, "labelstudio-video": {"empty"}}

words = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("\n\r\t"), min_size=1, max_size=6
)
names = st.text(st.sampled_from("aZ9 ./\\:*é瓶%+#_"), min_size=1, max_size=12).map("{}.mp4".format)
hundredths = st.integers(1, 50_000).map(lambda number: number / 100)
boxes = st.builds(
    Box,
    st.integers(0, FRAMES - 1),
    *[hundredths] * 4,
    occluded=st.booleans(),
    attributes=st.dictionaries(st.sampled_from(ATTRIBUTES), words),
    drawn=st.booleans(),
    parts=st.just(()),
    mask=st.none(),
    boxed=st.just(True),
)
tracks = st.builds(
    Track, st.sampled_from(CLASSES), st.lists(boxes, min_size=1, unique_by=lambda box: box.frame).map(sorted)
)
steady = st.sampled_from([1 / 25, 1001 / 30000]).map(lambda step: [step] * FRAMES)
uneven = st.lists(st.integers(2, 400).map(lambda ms: ms / 1000), min_size=FRAMES, max_size=FRAMES)
videos = st.tuples(
    names, steady | uneven, st.lists(tracks, min_size=1, max_size=3), st.integers(0, FRAMES - 1)
)


def footage_of(video, stem, steps, tracks, marked):
    frames = sorted({marked, *(box.frame for track in tracks for box in track.boxes)})
    start = datetime(2026, 3, 2, 8, 15, tzinfo=UTC)
    clock = lambda seconds: start + timedelta(seconds=seconds)  # noqa: E731
    return Footage(
        video.pk, video.name, stem, WIDTH, HEIGHT, np.cumsum([0, *steps]), clock, "train", frames, tracks
    )


def described(tracks, lacks):
    def facts(box):
        known = {"occluded": box.occluded, "drawn": box.drawn, "attributes": sorted(box.attributes.items())}
        return (
            box.frame,
            [round(value, 2) for value in box[1:5]],
            [v for k, v in known.items() if k not in lacks],
        )

    if "identity" in lacks:
        return sorted((track.object_class, facts(box)) for track in tracks for box in track.boxes)
    return sorted((track.object_class, [facts(box) for box in track.boxes]) for track in tracks)


@pytest.mark.parametrize("format", registry.WRITERS)
@settings(max_examples=15)
@given(st.lists(videos, min_size=1, max_size=2, unique_by=lambda video: video[0]))
def test_a_format_gives_back_what_it_has_a_place_for(format, drawn):
    project = [
        Video(pk=pk, name=name, frame_count=FRAMES, sha256=hashlib.sha256(name.encode()).hexdigest())
        for pk, (name, *_) in enumerate(drawn, 1)
    ]
    stems = file_stems(project)
    sent = {v.pk: footage_of(v, stems[v.pk], *rest) for v, (_, *rest) in zip(project, drawn, strict=True)}
    classes = {name: {attribute: [] for attribute in ATTRIBUTES} for name in CLASSES}
    entries = registry.WRITERS[format].write(classes, sent.values())
    upload = zipped({each.path: "".join(each.pieces) for each in entries if isinstance(each, Text)})

    assert registry.recognise(opened(upload)) == format.partition("-")[0]
    dataset, lacks = read(upload), LACKS.get(format, set())
    places = MediaFinder(project, chosen=None, first_frame=None).find(dataset, {})
    for pk, footage in sent.items():
        target = placing.Target(WIDTH, HEIGHT, FRAMES, footage.times)
        own = [
            (s, place.frame) for s, place in zip(dataset.sources, places, strict=True) if place.video.pk == pk
        ]
        back = list(
            placing.joined([t for s, frame in own for t in placing.placed(s, target, frame, dataset)])
        )
        assert described(back, lacks) == described(footage.tracks, lacks)
        for box, after in (pair for track in back for pair in pairwise([*track.boxes, None])):
            assert not box.continues or (after.frame if after else FRAMES) == box.frame + 1
        if "empty" not in lacks:
            assert sorted(frame for _, frame in own) == footage.frames
    assert (dict(dataset.skips), dataset.notes) == ({}, [])


def test_a_frames_name_has_its_source_frame_timestamp_and_wall_clock_time():
    video = Video(pk=1, name="Halle 3/line.mp4")
    footage = footage_of(video, safe_stem(video.name), [0.04, 61.5, 0.04], [], 0)
    assert frame_name(footage, 2) == "Halle_3_line_f000002_t61540ms_20260302T081601540Z"


@given(st.text(max_size=300) | st.sampled_from(["CON.mp4", "../..", "-rf", "瓶" * 300]))
def test_any_name_becomes_one_that_is_safe_for_a_file(name):
    stem = safe_stem(name)
    assert 0 < len(stem.encode()) <= 120 and stem.lower() != "con" and stem[0] != "-"
    assert not set(stem) & set('<>:"/\\|?*. \0\n')


def test_only_boxes_off_the_line_between_keyframes_are_stored_and_a_gap_is_an_outside_keyframe():
    def box(frame, x, drawn=False):
        return Box(frame, x, 0, 5, 5, drawn=drawn)

    given = [
        box(0, 0, True),
        box(1, 10),
        box(2, 20),
        box(3, 30, True),
        box(4, 99),
        box(5, 50),
        box(9, 0, True),
    ]
    stored = [(each.frame, outside) for each, outside in placing.keyframes(given, 20)]
    assert stored == [(0, False), (3, False), (4, False), (5, False), (6, True), (9, False)]


spans = st.lists(st.sets(st.integers(0, 300), min_size=1, max_size=2).map(sorted), min_size=1, max_size=12)


@given(st.lists(spans, min_size=1, max_size=4))
def test_splits_divide_neither_a_track_nor_neighbouring_frames(videos):
    times, found = np.arange(302) / 10, []
    for video, each in enumerate(videos):
        tracks = [Track("a", [Box(frame, 0, 0, 1, 1) for frame in span]) for span in each]
        frames = sorted({frame for span in each for frame in span})
        found += [(video, stretch) for stretch in splits.stretches(frames, times, tracks)]
    shares = {"train": 0.6, "val": 0.2, "test": 0.2}
    assigned = splits.assign([video for video, _ in found], [len(s) for _, s in found], shares)
    split = {(video, frame): name for (video, s), name in zip(found, assigned, strict=True) for frame in s}
    assert len(set(assigned)) == min(3, len(found))
    assert all(
        split[video, span[0]] == split[video, span[-1]] for video, each in enumerate(videos) for span in each
    )
    assert all(split[a] == split[b] for a, b in pairwise(sorted(split)) if a[0] == b[0] and b[1] - a[1] < 10)


def test_splits_have_their_shares_and_spare_a_video_where_they_can():
    shares = {"train": 0.8, "val": 0.1, "test": 0.1}
    assert splits.assign([1] * 100, [1] * 100, shares) == ["train"] * 80 + ["val"] * 10 + ["test"] * 10
    videos = [1] * 77 + [2] * 15 + [3] * 8
    assert splits.assign(videos, [1] * 100, shares) == ["train"] * 77 + ["val"] * 15 + ["test"] * 8
