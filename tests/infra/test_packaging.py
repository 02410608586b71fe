"""What a wheel would hold and need. `make check-install` builds one and runs it."""

import ast
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PACKAGES = ["va_project", "labeling", "models_registry", "workers"]


def wheel_files():
    return {file.distribution_path for file in WheelBuilder(str(ROOT)).recurse_included_files()}


def test_the_wheel_holds_the_packages_files_and_no_stale_web_app():
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *PACKAGES]
    assert wheel_files() == set(subprocess.check_output(listing, cwd=ROOT, text=True).splitlines())


def installed_by(requirements, extras=(), seen=None):
    seen = set() if seen is None else seen
    for each in map(Requirement, requirements):
        wanted = not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in ("", *extras))
        if wanted and (key := (canonicalize_name(each.name), frozenset(each.extras))) not in seen:
            seen.add(key)
            installed_by(metadata.requires(each.name) or [], each.extras, seen)
    return {name for name, _ in seen}


def test_the_wheels_dependencies_bring_all_that_it_imports():
    imported = set()
    for path in wheel_files():
        for node in ast.walk(ast.parse((ROOT / path).read_bytes())) if path.endswith(".py") else ():
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
                )
                imported |= {name.partition(".")[0] for name in names}
    for_types_alone = {"mypy_boto3_s3"}
    outside = imported - sys.stdlib_module_names - set(PACKAGES) - for_types_alone
    installed = installed_by(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    providers = metadata.packages_distributions()
    assert {
        name for name in outside if installed.isdisjoint(map(canonicalize_name, providers[name]))
    } == set()
