"""Upload to searchable, on edited video and on a fixed camera, beside plain float32 pipelines."""

import csv

import numpy as np

from tests.benchmarks.figures import Figure
from tests.benchmarks.ingest.baseline import Baseline
from tests.benchmarks.ingest.camera import camera_video, plan_events
from tests.benchmarks.ingest.product import Product
from tests.stack import running_stack

RECALL_AT = (1, 5, 10)
EVENT_AT = 5


def run(data):
    with (data / "search" / "queries.csv").open(encoding="utf-8", newline="") as file:
        queries = [(data / "search" / "videos" / row["video"], row["query"]) for row in csv.DictReader(file)]
    events = plan_events(queries)
    camera = camera_video(data / "footage", events)

    # One side after the other, so that neither takes processor time from the other.
    with running_stack() as stack:
        product = Product(stack)
        ours = _measure(product, data / "search" / "videos", queries, camera, events)
        memory_mb = product.peak_memory_mb()
    plain = _measure(Baseline(product.encoder), data / "search" / "videos", queries, camera, events)

    gains = ours["edited.mean_recall"] - plain["edited.mean_recall"]
    margin = 1.96 * gains.std(ddof=1) / np.sqrt(len(gains))
    notes = {"edited.mean_recall": f"{gains.mean():+.1f} ± {margin:.1f} (95%, paired, {len(gains)} queries)"}
    for name in ours:
        yield Figure(name, float(np.mean(ours[name])), float(np.mean(plain[name])), notes.get(name, ""))
    yield Figure("worker.peak_mb", memory_mb, None, "the largest process")


def _measure(pipeline, videos, queries, camera, events):
    figures = {"edited.seconds": pipeline.ingest_edited(videos)}
    figures["edited.mean_recall"] = np.array([_recall(pipeline, video, text) for video, text in queries])
    figures["fixed.seconds"] = pipeline.ingest_fixed(camera)
    figures["fixed.events_found"] = sum(_found(pipeline, event) for event in events)
    return figures


def _recall(pipeline, video, text):
    """One query's points. A video ranks by its best clip."""
    for limit in 100, 1000:
        ranked = list(dict.fromkeys(hit.video for hit in pipeline.search(text, limit)))
        if len(ranked) >= max(RECALL_AT):
            break
    return 100 * np.mean([video.name in ranked[:at] for at in RECALL_AT])


def _found(pipeline, event):
    hits = pipeline.search(event.query, EVENT_AT)
    return any(hit.start_s < event.end_s and event.start_s < hit.end_s for hit in hits)
