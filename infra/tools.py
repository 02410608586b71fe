"""Run a command with a build tool at hand, installing the tool first if the machine lacks it.

python infra/tools.py node|debian_chromium|browser [COMMAND...]
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

NODE_PREFIX = Path(__file__).resolve().parent.parent / ".tools" / "node"
OLDEST_NODE = (20, 19)


def node() -> None:
    if shutil.which("node") and shutil.which("npm"):
        version = subprocess.check_output(["node", "--version"], text=True).lstrip("v").split(".")
        if (int(version[0]), int(version[1])) >= OLDEST_NODE:
            return
    if not (NODE_PREFIX / "bin" / "npm").exists():
        import rattler

        print("Installing Node.js 22 from conda-forge")
        solving = rattler.solve(
            ["conda-forge"], ["nodejs 22.*"], virtual_packages=rattler.VirtualPackage.detect()
        )
        asyncio.run(rattler.install(asyncio.run(solving), NODE_PREFIX))
    os.environ["PATH"] = f"{NODE_PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}"


def has_chromium() -> bool:
    return any(map(shutil.which, ["chromium-headless-shell", "chromium"]))


def debian_chromium() -> None:
    """Needs no Python package, so it can run while those are installed."""
    if not has_chromium() and os.geteuid() == 0 and Path("/etc/debian_version").exists():
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(
            [
                "apt-get",
                "install",
                "-y",
                "-qq",
                "--no-install-recommends",
                "chromium-headless-shell",
                "fonts-liberation",
            ],
            env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
        )


def browser() -> None:
    """The tests use the Chromium on PATH, or else Playwright's own."""
    if not has_chromium():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    {"node": node, "debian_chromium": debian_chromium, "browser": browser}[sys.argv[1]]()
    if sys.argv[2:]:
        os.execvp(sys.argv[2], sys.argv[2:])
