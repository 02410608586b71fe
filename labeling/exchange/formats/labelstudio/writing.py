import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element

import numpy as np

from labeling.exchange.formats.dataset import (
    Box,
    Classes,
    Entry,
    Footage,
    Pictures,
    Recording,
    Spool,
    Text,
    Track,
)
from labeling.exchange.formats.markup import as_text, element
from labeling.exchange.formats.names import image_paths

LOCAL_FILES = "/data/local-files/?d="


def write_images(classes: Classes, footage: Iterable[Footage]) -> Iterator[Entry]:
    splits: dict[str, Spool] = defaultdict(lambda: Spool(",\n"))
    track_ids = count(1)
    for each in footage:
        paths = image_paths(each)
        identities = {id(track): next(track_ids) for track in each.tracks}
        for frame, shown in each.by_frame():
            results = [
                _result(each, identities[id(track)], "rectanglelabels", "image")
                | {
                    "value": _percentages(box, each) | {"rectanglelabels": [track.object_class]},
                    "meta": {"track_id": identities[id(track)]} | _details(box),
                }
                for track, box in shown
            ]
            splits[each.split].add(_task({"image": LOCAL_FILES + quote(paths[frame])}, results))
        yield Pictures(each, paths)
    view = element(None, "View")
    element(view, "Image", name="image", value="$image")
    yield from _files(splits, view, element(view, "RectangleLabels", name="box", toName="image"), classes)


def write_video(classes: Classes, footage: Iterable[Footage]) -> Iterator[Entry]:
    splits: dict[str, Spool] = defaultdict(lambda: Spool(",\n"))
    for each in footage:
        path, rate = f"videos/{each.stem}.mp4", _ticks_a_second(each)
        results = [
            _result(each, number, "videorectangle", "video") | {"value": _sequence(track, each, rate)}
            for number, track in enumerate(each.tracks, 1)
        ]
        splits[each.split].add(_task({"video": LOCAL_FILES + quote(path), "fps": rate}, results))
        yield Recording(each, path)
    view = element(None, "View")
    element(view, "Video", name="video", value="$video", framerate="$fps")
    element(view, "VideoRectangle", name="box", toName="video")
    yield from _files(splits, view, element(view, "Labels", name="labels", toName="video"), classes)


def _ticks_a_second(footage: Footage) -> float:
    """Label Studio steps through a video at one rate. This one stops on every frame, however unevenly they come."""
    times, rate = footage.times, footage.frame_count / float(footage.times[-1])
    if np.abs(times * rate - np.arange(len(times))).max() < 0.25:
        return rate
    # Twice what the shortest frame needs, so that no rounding of a tick's time reaches a neighbour.
    return float(math.ceil(2 / max(np.diff(times).min(), 1e-4)))


def _sequence(track: Track, footage: Footage, rate: float) -> dict[str, Any]:
    keyframes = []
    for box, after in zip(track.boxes, [*track.boxes[1:], None], strict=True):
        tick = int(footage.times[box.frame : box.frame + 2].mean() * rate) + 1
        enabled = after is not None and after.frame == box.frame + 1
        when = {"frame": tick, "time": tick / rate, "enabled": enabled}
        keyframes.append(when | _percentages(box, footage) | _details(box))
    duration = float(footage.times[-1])
    length = {"framesCount": round(duration * rate), "duration": duration}
    return {"sequence": keyframes, **length, "labels": [track.object_class]}


def _result(footage: Footage, number: int, kind: str, to_name: str) -> dict[str, Any]:
    size = {"original_width": footage.width, "original_height": footage.height}
    return {"id": f"track{number}", "type": kind, "from_name": "box", "to_name": to_name, **size}


def _percentages(box: Box, footage: Footage) -> dict[str, Any]:
    across, down = 100 / footage.width, 100 / footage.height
    place = {"x": box.x * across, "y": box.y * down, "width": box.width * across, "height": box.height * down}
    return {name: round(value, 6) for name, value in place.items()} | {"rotation": 0}


def _details(box: Box) -> dict[str, Any]:
    return {"occluded": box.occluded, "drawn": box.drawn, "attributes": dict(box.attributes)}


def _task(data: dict[str, Any], results: list[dict[str, Any]]) -> str:
    return json.dumps({"data": data, "annotations": [{"result": results}]})


def _files(splits: dict[str, Spool], view: Element, labels: Element, classes: Classes) -> Iterator[Text]:
    for name in classes:
        element(labels, "Label", value=name)
    yield Text("labeling_config.xml", [as_text(view)])
    for split, tasks in splits.items():
        yield Text(f"{split}.json", chain(["[\n"], tasks, ["\n]\n"]))
