"""A real installation, started with `va up` in a home of its own, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx

VA = str(Path(sys.executable).with_name("va"))
# A developer's own installation and services must never be touched.
INHERITED = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("VA_", "S3_", "DATABASE_", "REDIS_", "DJANGO_"))
}


class Stack:
    program = [VA]

    def __init__(self, home, **settings):
        self.home = Path(home)
        self.env = INHERITED | {"VA_HOME": str(home), **settings}
        self.output = self.home.with_name(f"{self.home.name}.log")

    def start(self, *options):
        with self.output.open("w") as output:
            command = [*self.program, "up", *map(str, options)]
            self.process = subprocess.Popen(command, env=self.env, stdout=output, stderr=output)
        while "is running at" not in self.output.read_text():
            try:
                self.process.wait(0.2)
            except subprocess.TimeoutExpired:
                continue
            raise RuntimeError(f"va up ended:\n{self.output.read_text()}")
        saved = json.loads((self.home / "client.json").read_text())
        self.url, self.token = saved["url"], saved["token"]
        self.api = httpx.Client(
            base_url=f"{self.url}/api/v1/", headers={"Authorization": f"Bearer {self.token}"}, timeout=120
        )

    def stop(self):
        self.process.terminate()
        return self.process.wait(120)

    def va(self, *arguments, token=None):
        """Run a client command, as the first owner unless a token is given."""
        env = self.env | ({"VA_TOKEN": token} if token else {})
        return subprocess.run([*self.program, *map(str, arguments)], env=env, capture_output=True, text=True)

    def new_organization(self, name):
        """Gives an owner's token."""
        with httpx.Client(base_url=self.api.base_url) as browser:

            def post(path, **body):
                return browser.post(
                    path, json=body, headers={"X-CSRFToken": browser.cookies["csrftoken"]}
                ).json()

            browser.get("session/")
            post(
                "session/",
                email="owner@localhost",
                password=json.loads((self.home / "client.json").read_text())["password"],
            )
            post("organizations/", name=name)
            return post("tokens/", name="Benchmark", role="owner")["secret"]

    @property
    def services(self):
        """The variables that name its servers."""
        return dict(line.split("=", 1) for line in (self.home / "services.env").read_text().splitlines())

    def log(self, service):
        return troubles((self.home / "logs" / f"{service}.log").read_text())


def troubles(log):
    """A log without its routine lines, and with its tracebacks unfolded."""
    lines = (line for line in log.splitlines(keepends=True) if '"level": "INFO"' not in line)
    return "".join(lines).replace("\\n", "\n").replace('\\"', '"')


@contextmanager
def running_stack(**settings):
    with tempfile.TemporaryDirectory(prefix="va-") as folder:
        stack = Stack(Path(folder) / "home", **settings)
        stack.start("--port", 0)
        try:
            yield stack
        finally:
            stack.stop()
