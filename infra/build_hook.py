"""Builds the web app into the wheel."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WebApp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a checkout's web app is built by make
            return
        # In a copy, so that a checkout's own packages and build are left alone.
        self._scratch = tempfile.TemporaryDirectory(prefix="va-build-")
        source, built = Path(self._scratch.name, "frontend"), Path(self._scratch.name, "webapp")
        shutil.copytree(Path(self.root, "frontend"), source, ignore=shutil.ignore_patterns("node_modules"))
        npm = [sys.executable, str(Path(self.root, "infra", "tools.py")), "node", "npm"]
        subprocess.run([*npm, "ci", "--include=dev", "--no-audit", "--no-fund"], cwd=source, check=True)
        subprocess.run([*npm, "run", "build", "--", f"--outDir={built}"], cwd=source, check=True)
        build_data["force_include"][str(built)] = "va_project/webapp"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._scratch.cleanup()
