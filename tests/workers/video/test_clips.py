"""Windows, samples, and what is skipped where a camera holds still."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.workers.video.footage import assert_tiled, clips_of, cuts_of, encode, inspected, shot, texture
from workers.video.reader import Reader
from workers.video.scan import Scanner

SIZE = (384, 216)
ROOM = texture(0, SIZE)


def filmed(pictures, keyframe_every=50):
    options = {"preset": "superfast", "x264-params": f"keyint={keyframe_every}:scenecut=0"}
    return encode(pictures, options=options)


def with_patch(seed, width=192, height=108):
    picture = ROOM.copy()
    picture[:height, :width] = texture(seed, SIZE)[:height, :width]
    return picture


@pytest.mark.parametrize("keyframe_every", [50, 250])
def test_a_still_take_is_cut_into_windows_that_share_one_vector(keyframe_every):
    clips = clips_of(filmed([ROOM] * 510, keyframe_every))
    assert_tiled(clips, range(510))
    assert all(2 <= clip.end_s - clip.start_s <= 6.5 for clip in clips)
    assert all(
        len(clip.frames) == 1 and clip.start_frame <= clip.frames[0] < clip.end_frame for clip in clips
    )
    assert [clip.same_as_previous for clip in clips] == [False] + [True] * (len(clips) - 1)


def test_a_still_take_is_decoded_at_little_more_than_its_keyframes():
    file = filmed([ROOM] * 510)
    index = inspected(file).index
    with Reader(file, index) as reader:
        assert len(list(Scanner(reader, index).scan(range(510), needed=0))) < 60


@pytest.mark.parametrize(
    ("start", "length", "keyframe_every"),
    [(130, 75, 50), (150, 75, 50), (199, 75, 50), (101, 75, 50), (130, 75, 250), (160, 30, 250)],
)
def test_an_event_in_a_quarter_of_the_picture_gets_a_clip_of_its_own(start, length, keyframe_every):
    pictures = [ROOM] * start + [with_patch(1)] * length + [ROOM] * (360 - start - length)
    clips = clips_of(filmed(pictures, keyframe_every))
    (event,) = [clip for clip in clips if any(start <= frame < start + length for frame in clip.frames)]
    assert (event.start_frame, event.end_frame) == pytest.approx((start, start + length), abs=5)
    assert all(start <= frame < start + length for frame in event.frames)
    assert not any(
        clip.same_as_previous for clip in clips if clip.start_frame in (event.start_frame, event.end_frame)
    )


@pytest.mark.parametrize(
    ("start", "stop", "plain", "keys_at_cuts"),
    [
        (110, 135, False, False),
        (130, 150, False, False),
        (100, 112, False, False),
        (110, 135, True, False),
        (104, 130, True, True),
    ],
)
def test_a_cutaway_between_identical_keyframes_is_found(start, stop, plain, keys_at_cuts):
    cutaway = np.full_like(ROOM, 30) if plain else texture(5, SIZE)
    pictures = [ROOM] * start + [cutaway] * (stop - start) + [ROOM] * (260 - stop)
    assert cuts_of(encode(pictures, options={"g": "50"}) if keys_at_cuts else filmed(pictures)) == [
        start,
        stop,
    ]


def test_a_small_change_is_embedded_anew():
    clips = clips_of(filmed([ROOM] * 200 + [with_patch(1, 24, 24)] * 210))
    embedded = [clip.frames[0] for clip in clips if not clip.same_as_previous]
    assert embedded[0] < 200 <= embedded[-1]
    assert clips[-1].same_as_previous


def test_slow_drift_does_not_go_on_sharing_a_vector():
    scene = texture(0) // 2
    clips = clips_of(encode([cv2.add(scene, (n // 4,) * 3) for n in range(300)], rate=5))
    embedded = [clip.pictures.mean() for clip in clips if not clip.same_as_previous]
    assert 3 < len(embedded) < len(clips)
    assert np.diff(embedded).max() < 20


def test_frames_are_spent_where_the_picture_changes():
    (still,), (moving,) = (clips_of(encode(shot(0, 100, pan))) for pan in (0, 3))
    assert len(still.frames) == 1 < len(moving.frames)


def test_pictures_and_thumbnails_are_reduced_without_distortion():
    (clip,) = clips_of(encode(shot(0, 3, size=(960, 540))))
    assert clip.pictures.shape == (1, 256, 455, 3)
    thumbnail = Image.open(io.BytesIO(clip.thumbnail))
    assert (thumbnail.format, thumbnail.size) == ("JPEG", (400, 225))


def test_a_shot_of_two_frames_opens_the_next_clip():
    clips = clips_of(encode(shot(0, 9) + shot(1, 2) + shot(2, 9), rate=3))
    assert [(clip.start_frame, clip.end_frame) for clip in clips] == [(0, 9), (9, 20)]
    assert clips[1].frames[0] >= 11
