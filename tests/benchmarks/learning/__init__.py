"""What a number of answers buys: the product's learner and default feed beside the published recipe."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from scipy.stats import t as student
from threadpoolctl import threadpool_limits

from tests.benchmarks.figures import Figure
from tests.benchmarks.learning import product, recipe, tasks

SEEDS = 5
PROCESSES = 2
COUNTS = (0, 10, 20, 30, 50, 100)
# A figure's prefix, its tasks, and the counts of labels at which it is taken.
SCENARIOS = (
    ("", tasks.rare, COUNTS),
    ("common.", tasks.merged, (50,)),
    ("no_text.", tasks.no_text, (50,)),
    ("wrong_answers.", tasks.wrong_answers, (50,)),
)


def run(data):
    paths = sorted((data / "learning").glob("*.npz"))
    if not paths:
        raise SystemExit(f"There is no .npz file in {data / 'learning'}.")
    last = []
    with ProcessPoolExecutor(PROCESSES, get_context("spawn")) as processes:
        runs = [[processes.submit(_simulate, path, seed) for seed in range(SEEDS)] for path in paths]
        for path, futures in zip(paths, runs, strict=True):
            seeds = [future.result() for future in futures]
            for name in seeds[0]:
                yield _figure(f"{path.stem}.{name}", [seed[name] for seed in seeds])
            last.append([seed[f"ap_at_{COUNTS[-1]}"] for seed in seeds])
    yield _figure(f"mean.ap_at_{COUNTS[-1]}", np.mean(last, 0))


def _simulate(path, seed):
    """By figure: ours and its baseline, each a mean over the tasks."""
    torch.set_num_threads(1)
    footage, results = tasks.Footage.read(path, seed), defaultdict(list)
    pool, held_out = footage.vectors[footage.in_pool], ~footage.in_pool
    with TemporaryDirectory() as folder, threadpool_limits(1):
        project = product.Project(Path(folder), pool, footage.videos[footage.in_pool])
        for prefix, make, counts in SCENARIOS:
            for number, task in enumerate(make(footage, np.random.default_rng(seed))):
                tested = held_out & (task.truth >= 0)
                vectors, truth = footage.vectors[tested], task.truth[tested] == 1
                if not truth.any():
                    continue
                for name, pair in _compare(project, pool, task, counts, vectors, truth, (seed, number)):
                    results[prefix + name].append(pair)
    return {name: 100 * np.mean(pairs, 0) for name, pairs in sorted(results.items(), key=_order)}


def _order(item):
    kind, count = item[0].rsplit("_", 1)
    return "." in kind, kind, int(count)


def _compare(project, pool, task, counts, vectors, truth, seed):
    """Teach one task to both learners, and yield (name, (ours, baseline)) on the held-out `vectors`."""
    theirs = {
        count: vectors @ weights + bias
        for count, weights, bias in recipe.teach(pool, task, counts[-1], np.random.default_rng(seed))
    }
    ours = project.teach(task, counts, np.random.default_rng(seed))
    for count, (labelled, head) in zip(counts, ours, strict=True):
        scores = head.scores(vectors @ head.weights)
        precision = recipe.average_precision(truth, scores)
        yield f"ap_at_{count}", (precision, recipe.average_precision(truth, theirs[count]))
        if count:
            yield f"f1_at_{count}", (_f1(truth, scores >= head.threshold), _f1(truth, theirs[count] > 0))
        if count == COUNTS[-1]:
            version = project.version(task, labelled)
            served = recipe.average_precision(truth, version.scores(vectors @ version.weights))
            yield f"version.ap_at_{count}", (served, precision)  # its baseline is the draft


def _f1(truth, accepted):
    return 2 * np.sum(truth & accepted) / (truth.sum() + accepted.sum())


def _figure(name, pairs):
    """From (ours, baseline) for each seed."""
    ours, baseline = np.transpose(pairs)
    radii = [
        student.ppf(0.975, len(pairs) - 1) * values.std(ddof=1) / len(pairs) ** 0.5
        for values in (ours, baseline, ours - baseline)
    ]
    note = "95% intervals over seeds: ours ±{:.1f}, baseline ±{:.1f}, difference ±{:.1f}".format(*radii)
    return Figure(name, float(ours.mean()), float(baseline.mean()), note)
