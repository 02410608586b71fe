"""Points placed until a mask is within a pixel, and half a pixel, beside a polygon and other ways to spend them."""

import time
import zlib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import cv2
import numpy as np
import torch
from PIL import Image
from threadpoolctl import threadpool_limits

from tests.benchmarks.boundary import methods
from tests.benchmarks.boundary.annotator import Annotator, Curve
from tests.benchmarks.figures import Figure
from workers.boundary import Refinement, load_segmenter

LIMITS = {"1px": 1.0, "half_px": 0.5}
GIVE_UP, PENALTY = 2, 3  # times the polygon's points
BUDGETS = (2, 5, 10, 15, 20, 30, 40, 50)  # points at which the error is reported
CHOICES = {
    "ours": methods.by_both,
    "random": methods.at_random,
    "cost": methods.by_cost,
    "uncertainty": methods.by_uncertainty,
}
WORKERS = 2
LARGE_PIXELS = 12_000_000
TIMED_PHOTOS, TIMED_STEPS = 4, 6


def run(data):
    paths, curves = sorted((data / "masks" / "images").glob("*.jpg")), defaultdict(list)
    with ProcessPoolExecutor(WORKERS, get_context("spawn"), _keep_to_one_core) as pool:
        for photo in pool.map(_curves, paths):
            for name, curve in photo.items():
                curves[name].append(curve)
    yield from _figures(curves)
    yield from _speed(paths[:TIMED_PHOTOS])


def _figures(curves):
    polygons = curves["polygon"]
    for label, limit in LIMITS.items():
        baseline = np.array([curve.points_to(limit) for curve in polygons])
        for name in (name for name in curves if name != "polygon"):
            points = np.array([curve.points_to(limit) for curve in curves[name]])
            reached = points <= GIVE_UP * baseline
            counted = np.where(reached, points, PENALTY * baseline)
            prefix = "" if name == "ours" else f"{name}."
            interval = 1.96 * counted.std() / np.sqrt(len(counted))
            note = (
                f"± {interval:.1f} over {len(counted)} photos; {counted.mean() / baseline.mean():.2f} times"
            )
            yield Figure(f"{prefix}points_to_{label}", counted.mean(), baseline.mean(), note)
            yield Figure(f"{prefix}reached_{label}", reached.mean(), None)
    for name, own in curves.items():
        for budget in BUDGETS:
            yield Figure(
                f"{name}.error_at_{budget}", np.median([curve.error_at(budget) for curve in own]), None
            )


def _keep_to_one_core():
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    threadpool_limits(1)


def _read(path):
    picture = np.asarray(Image.open(path).convert("RGB"))
    truth = np.asarray(Image.open(path.parents[1] / "masks" / f"{path.stem}.png").convert("L")) > 127
    return picture, truth, np.random.default_rng(zlib.crc32(path.stem.encode()))


def _curves(path):
    (picture, truth, random), segmenter = _read(path), load_segmenter()
    annotator, embedding = Annotator(truth), segmenter.prepare(picture)
    start, curves = annotator.box(random), {"polygon": annotator.polygon()}
    refinement = Refinement(picture, start, segmenter, embedding)
    ways = {
        name: methods.trace_regions(refinement, annotator, choose, random) for name, choose in CHOICES.items()
    }
    ways["colour"] = methods.trace_regions(Refinement(picture, start), annotator, methods.by_both, random)
    ways["clicks"] = methods.click_with_sam(segmenter, embedding, start.box, annotator, truth.shape)
    finest = min(LIMITS.values())
    most = GIVE_UP * curves["polygon"].points_to(finest)
    for name, masks in ways.items():
        curve = curves[name] = Curve()
        for points, mask in masks:
            curve.add(points, annotator.error(mask))
            if points >= BUDGETS[-1] and (points >= most or min(curve.errors) <= finest):
                break
    return curves


def _speed(paths):
    """Processor seconds on one core."""
    _keep_to_one_core()
    segmenter, seconds = load_segmenter(), defaultdict(list)
    for path in paths:
        for name, taken in _timings(*_read(path), segmenter):
            seconds[name].append(taken)
    for name, taken in seconds.items():
        yield Figure(f"{name}.seconds", np.median(taken), None, f"slowest {max(taken):.3f}")


def _timings(picture, truth, random, segmenter):
    """From the box or a trace to the next region, on the photo and on an enlargement, which SAM sees alike."""
    _ = segmenter.sam
    began = time.process_time()
    embedding = segmenter.prepare(picture)
    yield "prepare", time.process_time() - began
    factor = np.sqrt(LARGE_PIXELS / truth.size)
    large = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC)
    large_truth = (
        cv2.resize(truth.astype(np.float32), large.shape[1::-1], interpolation=cv2.INTER_CUBIC) > 0.5
    )
    for prefix, photo, annotator in (
        ("", picture, Annotator(truth)),
        ("large.", large, Annotator(large_truth)),
    ):
        start, inputs = annotator.box(random), []
        began = time.process_time()
        refinement = Refinement(photo, start, segmenter, embedding)
        step = refinement.after(inputs)
        yield f"{prefix}first_step", time.process_time() - began
        while step.region and len(inputs) < TIMED_STEPS:
            inputs.append(annotator.trace(step.region.window)[0])
            began = time.process_time()
            step = refinement.after(inputs)
            yield f"{prefix}step", time.process_time() - began
