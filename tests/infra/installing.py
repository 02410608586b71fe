"""Install as a user would, outside the checkout and with no Node.js on PATH, and run the main job.

python -m tests.infra.installing [FOLDER]

First a wheel that is built from the sdist, then the last commit from its git URL. Under root the second runs as
an ordinary user. FOLDER keeps the environment, and its dependencies, for the next run.
"""

import json
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
from hatchling.builders.sdist import SdistBuilder

from tests.stack import INHERITED, Stack
from workers.video.demo import demo_truth, write_demo

ROOT = Path(__file__).parents[2]


def without_node(folder):
    """An environment whose PATH has the system's programs but for Node.js."""
    folder.mkdir()
    for program in Path("/usr/bin").iterdir():
        if program.name not in ("node", "nodejs", "npm", "npx", "corepack"):
            (folder / program.name).symlink_to(program)
    return {name: value for name, value in INHERITED.items() if name != "PYTHONPATH"} | {"PATH": str(folder)}


def main_job(stack, videos):
    stack.start("--port", 0)
    try:
        page = httpx.get(stack.url).raise_for_status().text
        [script] = re.findall(r'src="(/static/assets/[^"]+\.js)"', page)
        assert "Sign in" in httpx.get(stack.url + script).raise_for_status().text
        uploaded = stack.va("upload", "--project", "Demo", "--wait", *videos)
        assert uploaded.returncode == 0, uploaded.stderr
        [best, *_] = json.loads(
            stack.va("search", "--project", "Demo", "--json", "a sailing boat at sea").stdout
        )
        [shot] = [
            s
            for s in demo_truth()
            if s.video == best["video"] and s.start_s <= best["start_s"] + 0.5 < s.end_s
        ]
        assert "boat" in shot.subject, shot
    finally:
        stack.stop()


def check(kept, scratch):
    env = without_node(scratch / "bin")
    if not kept.exists():
        # Root's own Python may be in a folder that nobody else can enter.
        python = shutil.which("python3", path=os.defpath) if os.geteuid() == 0 else sys.executable
        subprocess.run([python, "-m", "venv", "--without-pip", kept], check=True)

    def pip(*arguments):
        command = [sys.executable, "-m", "pip", "--quiet", f"--python={kept}/bin/python", *arguments]
        subprocess.run(command, env=env, cwd=scratch, check=True)

    def installation(place, *prefix, **variables):
        stack = Stack(place / "home")
        stack.program, stack.env = (
            [*prefix, kept / "bin" / "va"],
            env | variables | {"VA_HOME": str(stack.home)},
        )
        return stack

    (scratch / "videos").mkdir()
    videos = write_demo(scratch / "videos")[:4]
    [sdist] = SdistBuilder(str(ROOT)).build(directory=str(scratch))
    pip("wheel", "--no-deps", "--no-cache-dir", sdist)
    [wheel] = scratch.glob("*.whl")
    [torch] = re.findall(r"^torch==.*", (ROOT / "constraints.txt").read_text(), re.MULTILINE)
    pip("uninstall", "--yes", "video-annotator")
    pip("install", "--no-compile", torch, wheel)
    main_job(installation(scratch), videos)
    print(f"The wheel ({wheel.stat().st_size / 1e6:.1f} MB) ran the main job.", flush=True)

    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    pip("uninstall", "--yes", "video-annotator")
    pip("install", "--no-cache-dir", f"git+{ROOT.as_uri()}@{commit}")
    (place := scratch / "user").mkdir()
    stack = installation(place)
    if os.geteuid() == 0:
        user = pwd.getpwnam("nobody")
        os.chown(place, user.pw_uid, user.pw_gid)
        become = ["setpriv", f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"]
        stack = installation(place, *become, HOME=str(place), USER=user.pw_name)
    main_job(stack, videos)
    print(f"The git URL ran the main job as {(stack.home / 'layout.json').owner()}.")


if __name__ == "__main__":
    environment = Path(sys.argv[1]).resolve() if sys.argv[1:] else None
    with tempfile.TemporaryDirectory(prefix="va-") as name:
        os.chdir(folder := Path(name))
        folder.chmod(0o755)
        check(environment or folder / "environment", folder)
