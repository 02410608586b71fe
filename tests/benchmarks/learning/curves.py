"""Draw the learning curves: python -m tests.benchmarks.learning.curves PICTURE < the benchmark's --json output"""

import argparse
import json
import re
import sys
from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", help="the PNG file to write")
    picture, points = parser.parse_args().picture, defaultdict(list)
    for row in map(json.loads, sys.stdin):
        if match := re.fullmatch(r"([^.]+)\.ap_at_(\d+)", row["figure"]):
            points[match[1]].append((int(match[2]), row["ours"], row["baseline"]))
    curves = {name: np.transpose(rows) for name, rows in points.items() if len(rows) > 1}
    figure = Figure(figsize=(4 * len(curves), 3), layout="constrained")
    for position, (name, (labels, ours, recipe)) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(1, len(curves), position, title=name, xlabel="Labels", ylabel="Mean AP")
        axes.plot(labels, ours, "o-", label="Video Annotator")
        axes.plot(labels, recipe, "s--", label="Published recipe")
        axes.axhline(recipe[0], color="grey", linestyle=":", label="Text search")
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main()
