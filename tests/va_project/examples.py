"""Requests that succeed, for the operations whose rules a schema cannot state. The fuzzer varies them."""

import numpy as np

from labeling.masks.rle import Rle
from tests.labeling.tracks.scenes import SIZE
from tests.models_registry.cameras.pusher import noise


def examples(world):
    """By method and path."""
    scene, ids = world.scene, world.ids
    first, second = (
        {"key": key, "revision": scene.draw(key, dict.fromkeys(frames, (1, 1, 9, 9)))["revision"]}
        for key, frames in {"first": (10, 20), "second": (15, 25)}.items()
    )
    keyframe = {"box": [1, 2, 3, 4], "outside": False, "attributes": {"cap": "on"}}
    rle = Rle.from_pixels(np.ones((4, 4), bool), at=(5, 5), size=SIZE[::-1]).to_coco()
    mask = {
        "frame": 3,
        "object_class": scene.object_class,
        "track": ids["tracks"],
        "attributes": {},
        "rle": rle,
    }
    bucket = {"access_key_id": "a", "secret_access_key": "b", "name": "c", "prefix": "d", "region": "e"}
    camera = {"run": "a", "number": 1, "elapsed_s": 1, "age_s": 0, "dropped": 0}
    bodies = {
        "cameras/{id}/rules/": {
            "object_class": scene.object_class,
            "attribute": "cap",
            "value": "on",
            "zone": [0, 0, 1, 1],
        },
        "concepts/{id}/search/": {"clip": ids["clips"], "limit": 2, "offset": 1},
        "concepts/{id}/labels/": {"answers": world.body["answers"]},
        "projects/{id}/search/": {"text": "sea", "limit": 2},
        "projects/{id}/buckets/": bucket | {"endpoint_url": world.receiver.url},
        "projects/{id}/webhooks/": {"url": world.receiver.url, "events": ["video.ready"]},
        "projects/{id}/guidelines/": {"based_on": 1, "text": "a", "rules": [{"text": "b"}]},
        "videos/{id}/events/": {"start_s": 1, "end_s": 2, "name": "a"},
        "videos/{id}/masks/": {"changes": [{"key": "a", "revision": None, "state": mask}]},
        "videos/{id}/recording/": {"recorded_at": "2026-03-02T09:15:00", "time_zone": "Europe/Berlin"},
        "videos/{id}/statements/": {"statements": [{"frame": 3, "statement": "complete", "revision": None}]},
        "videos/{id}/tracks/": {"changes": [scene.change("a", {1: keyframe})]},
        "videos/{id}/tracks/merge/": {"track": first, "other": second},
        "videos/{id}/tracks/split/": {"track": first, "frame": 17, "new_key": "a"},
        "videos/{id}/tracks/swap/": {"track": first, "other": second, "frame": 17},
    }
    return {
        **{f"POST {path}": {"query": {}, "body": body} for path, body in bodies.items()},
        "POST camera/frames/": {"query": camera, "body": noise(0)},
        "GET videos/{id}/frames/": {"query": {"start": 1, "stop": 2}, "body": None},
    }


def slow_examples(world):
    """These make a worker load a model."""
    start = {"box": [20, 104, 32, 32], "clicks": [{"point": [30, 110], "inside": True}]}
    stroke = {"kind": "stroke", "points": [[30, 110]], "radius": 2, "inside": True}
    trace = {"kind": "trace", "window": [10, 90, 60, 60], "rings": [[[20, 104], [52, 104], [52, 136]]]}
    body = {"frame": 0, "start": start, "inputs": [trace, stroke], "window": trace["window"]}
    return {"POST videos/{id}/masks/refine/": {"query": {}, "body": body}}
