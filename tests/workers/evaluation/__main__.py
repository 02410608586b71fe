"""Prints the figures in docs/audits.md: python -m tests.workers.evaluation [DATA_FOLDER]"""

import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np

from tests.workers.evaluation import simulation
from workers.evaluation import drift

WANTED = (0.8, 0.9)
MIN_OFFERS = 100  # a catalog with fewer intervals says too little to be named the worst


def worlds(data):
    """Each catalog with its group and the number of audits to draw from it."""
    grid = product((20, 150, 2_000, 20_000, 500_000), (0.001, 0.01, 0.1, 0.5), (1.5, 3, 5), (0, 0.2))
    rng = np.random.default_rng(0)
    for seed, (clips, prevalence, separation, hidden) in enumerate(grid):
        slope, yes_ratio = rng.choice([0.2, 1, 5]), rng.choice([0.3, 1, 3])
        if clips * prevalence >= 1.5:
            world = simulation.generated(clips, prevalence, separation, hidden, slope, yes_ratio, seed)
            yield f"{prevalence:.1%}", world, 200 if clips == 500_000 else 400
    for path in sorted(Path(data).glob("learning/*.npz")) if data else []:
        for world in simulation.real(path):
            yield path.stem, world, 200


def coverage(catalogs, column):
    worst = min((rows[:, column].mean() for rows in catalogs if len(rows) >= MIN_OFFERS), default=np.nan)
    return f"{np.concatenate(catalogs)[:, column].mean():.1%} ({worst:.1%})"


def report_audits(data):
    intervals, choices, errors = defaultdict(list), defaultdict(list), defaultdict(list)
    for group, world, repeats in worlds(data):
        audits = [world.audit(seed) for seed in range(repeats)]
        partial = [(strata, dict(list(answers.items())[:25])) for strata, answers in audits]
        intervals[group, "all"].append(simulation.estimates(world, audits))
        intervals["every group", "25"].append(simulation.estimates(world, partial))
        if len(world.truth) <= 150:
            continue  # nearly the whole catalog is answered, which would flatter what follows
        origin = "generated" if group.endswith("%") else "real"
        for version in ("audited", "later"):
            for wanted in WANTED:
                choices[origin, version, wanted].append(
                    simulation.choices(world, audits[:200], wanted, version)
                )
            before = simulation.calibration_error(world.truth, world.scores[version])
            errors[origin, version] += [
                (before, e) for e in simulation.calibrations(world, audits[:20], version)
            ]

    print(
        "group | answers | catalogs | precision covered (worst) | width | recall covered (worst) | width | error"
    )
    for key, catalogs in sorted(intervals.items()):
        precision, recall = zip(*catalogs, strict=True)
        cells = [
            f"{coverage(each, 0)} | {np.concatenate(each)[:, 1].mean():.2f}" for each in (precision, recall)
        ]
        print(*key, len(catalogs), *cells, f"{np.concatenate(recall)[:, 2].mean():+.2f}", sep=" | ")
    print(
        "\nscores | version | wanted | offers | mean | within 0.05 or above | precision covered | recall covered"
    )
    for key, catalogs in sorted(choices.items()):
        achieved = np.concatenate(catalogs)[:, 0]
        cells = f"{achieved.mean():.3f} | {np.mean(achieved >= key[2] - 0.05):.0%}"
        print(*key, len(achieved), cells, coverage(catalogs, 1), coverage(catalogs, 2), sep=" | ")
    print("\nscores | version | calibration error: median before, after | 90th percentile before, after")
    for key, pairs in sorted(errors.items()):
        print(*key, *np.quantile(pairs, [0.5, 0.9], axis=0).round(2), sep=" | ")


def report_drift():
    print(
        "\nclips a video | recent clips | alarms with no change | with a shift of one deviation | yes share x5"
    )
    rng = np.random.default_rng(0)
    threshold = 1 / (1 + np.exp(-2.326))  # 1% yes; a shift of 0.681 makes it 5%
    for video_clips, clips in product((1, 20, 200), (200, 2_000, 20_000)):
        alarms = [
            drift(
                simulation.footage(rng, 20_000, video_clips),
                simulation.footage(rng, clips, video_clips, shift),
                threshold,
            ).drifted
            for shift in np.repeat([0, 1, 0.681], 500)
        ]
        print(
            video_clips,
            clips,
            *(f"{rate:.1%}" for rate in np.reshape(alarms, (3, -1)).mean(axis=1)),
            sep=" | ",
        )


if __name__ == "__main__":
    report_audits(sys.argv[1] if len(sys.argv) > 1 else None)
    report_drift()
