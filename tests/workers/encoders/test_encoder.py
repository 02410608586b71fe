import csv
import json
import os
import subprocess
import sys

import av
import cv2
import numpy as np
import pytest

from tests.workers.encoders.models import SIGLIP, scene
from workers.encoders import load_encoder
from workers.encoders.checkpoint import locate
from workers.encoders.encoder import MAX_INPUTS_IN_FLIGHT
from workers.encoders.inputs import TextInput


def test_a_description_finds_its_picture(encoders):
    pictures = np.full((3, 1, 224, 224, 3), 255, np.uint8)
    cv2.circle(pictures[0, 0], (112, 112), 70, (220, 0, 0), -1)
    cv2.circle(pictures[1, 0], (112, 112), 70, (0, 0, 220), -1)
    cv2.rectangle(pictures[2, 0], (50, 50), (174, 174), (220, 0, 0), -1)
    texts = encoders["siglip"].embed_texts(["A red circle", "a blue circle", "a red square"])
    assert (texts @ encoders["siglip"].embed_clips(list(pictures)).T).argmax(1).tolist() == [0, 1, 2]


def test_human_queries_find_their_videos(encoders, data):
    with (data / "search/queries.csv").open() as file:
        rows = list(csv.DictReader(file))[:12]
    clips = []
    for row in rows:
        with av.open(data / "search/videos" / row["video"]) as container:
            frames = list(container.decode(video=0))
            clips.append(frames[len(frames) // 2].to_ndarray(format="rgb24")[None])
    scores = (
        encoders["siglip"].embed_texts([row["query"] for row in rows])
        @ encoders["siglip"].embed_clips(clips).T
    )
    assert (scores.argmax(1) == np.arange(len(rows))).mean() >= 0.5  # chance is 1 in 12


def test_xclip_tells_a_clip_from_its_reverse(encoders):
    clip = scene(0, 8)
    forwards, backwards = encoders["xclip"].embed_clips([clip, clip[::-1]])
    assert np.abs(forwards - backwards).max() > 1e-4


def test_a_typed_special_token_is_text(encoders):
    end_of_text = 49407
    tokens = TextInput(locate(encoders["xclip"].name, None)).tokens("a <|endoftext|> dog")
    assert tokens.index(end_of_text) == len(tokens) - 1


def test_a_call_may_hold_more_than_runs_at_once(encoders):
    long, short = scene(0, height=20, width=20).repeat(MAX_INPUTS_IN_FLIGHT + 1, axis=0), scene(1)
    vectors = encoders["tiny siglip"].embed_clips([long, short])
    assert vectors == pytest.approx(encoders["tiny siglip"].embed_clips([long[:1], short]), abs=1e-4)


def test_a_process_loads_an_encoder_once(names):
    assert load_encoder(names["tiny clip"]) is load_encoder(names["tiny clip"], None)


def test_a_cpu_worker_needs_no_torch_or_network_and_keeps_no_telemetry(encoders, tmp_path):
    np.save(tmp_path / "clip.npy", scene(0))
    program = f"""
import json, sys, numpy
from workers.encoders import load_encoder
assert not {{"openvino", "torch"}} & set(sys.modules)
vector = load_encoder("{SIGLIP}").embed_clips([numpy.load(sys.argv[1])])[0]
assert not {{"transformers", "torch"}} & set(sys.modules)
print(json.dumps(vector.tolist()))
"""
    home = tmp_path / "home"
    home.mkdir()
    hub = locate(SIGLIP, None).folder.parents[2]
    environment = {"HOME": home, "HF_HUB_CACHE": hub, "HF_HUB_OFFLINE": "1"}
    reply = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "clip.npy"],
        env=environment | {"PATH": os.environ["PATH"], "CUDA_VISIBLE_DEVICES": ""},
        stdout=subprocess.PIPE,
        check=True,
    )
    assert encoders["siglip"].embed_clips([scene(0)])[0] @ json.loads(reply.stdout) > 0.99
    assert not list(home.iterdir())
