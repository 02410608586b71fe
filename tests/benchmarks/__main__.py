"""Run one benchmark: python -m tests.benchmarks NAME --data FOLDER [--json]"""

import argparse
import json
import pkgutil
from dataclasses import asdict
from importlib import import_module
from pathlib import Path


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    modules = {module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])}
    parser.add_argument("name", choices=sorted(modules - {"__main__", "environments", "figures"}))
    parser.add_argument("--data", type=Path, required=True, help="the evaluation data folder")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    arguments = parser.parse_args()
    for row in import_module(f"tests.benchmarks.{arguments.name}").run(arguments.data.resolve()):
        if arguments.json:
            print(json.dumps({key: value for key, value in asdict(row).items() if value != ""}), flush=True)
        else:
            baseline = "" if row.baseline is None else f"baseline {row.baseline:.4g}"
            print(f"{row.figure:<32} ours {row.ours:<10.4g} {baseline:<20} {row.note}", flush=True)


if __name__ == "__main__":
    main()
