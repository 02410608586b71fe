"""Running a baseline in a Python environment of its own, since OpenCV builds overwrite each other."""

import json
import subprocess
import venv
from pathlib import Path

ENVIRONMENTS = Path(__file__).parents[2] / ".venv-baselines"


def run_apart(requirement, program, request):
    """The JSON that `program` prints when it is given `request` as JSON, with `requirement` installed."""
    folder = ENVIRONMENTS / requirement.partition("==")[0]
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", requirement]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    reply = subprocess.run(
        [python, "-c", program], input=json.dumps(request), stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(reply.stdout)
