"""Draw error against points: python -m tests.benchmarks.boundary.curves PICTURE < the benchmark's --json output"""

import argparse
import json
import re
import sys
from collections import defaultdict

from matplotlib.figure import Figure

LINES = {
    "polygon": ("Polygon", "ks--"),
    "colour": ("Colour alone", "C5^--"),
    "clicks": ("SAM, clicks alone", "C3v--"),
    "random": ("Ours, regions at random", "C7x-"),
    "cost": ("Ours, by cost", "C1+-"),
    "uncertainty": ("Ours, by uncertainty", "C2d-"),
    "ours": ("Ours, by both (the default)", "C0o-"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", help="the PNG file to write")
    picture, curves = parser.parse_args().picture, defaultdict(dict)
    for row in map(json.loads, sys.stdin):
        if match := re.fullmatch(r"(\w+)\.error_at_(\d+)", row["figure"]):
            curves[match[1]][int(match[2])] = row["ours"]
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="Points placed", ylabel="Median error (pixels)", yscale="log")
    for name, (label, style) in LINES.items():
        axes.plot(list(curves[name]), list(curves[name].values()), style, label=label, markersize=4)
    ticks = [0.25, 0.5, 1, 2, 4, 8, 16]
    axes.set_yticks(ticks, map(str, ticks))
    axes.minorticks_off()
    axes.grid(axis="y", linestyle=":")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main()
