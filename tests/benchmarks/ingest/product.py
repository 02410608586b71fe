"""Our side: the command line and the API of a running installation."""

import json
import re
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
import psutil

from tests.benchmarks.ingest.baseline import Hit


class Product:
    def __init__(self, stack):
        """Loads both towers, by ingesting and searching a second of noise."""
        self._stack = stack
        with tempfile.TemporaryDirectory() as folder:
            self._ingest("warm-up", _noise(Path(folder) / "noise.mp4"))
        self.search("noise", 1)
        self.encoder = self._project["encoder"]

    def ingest_edited(self, folder):
        return self._ingest("edited", folder)

    def ingest_fixed(self, video):
        return self._ingest("fixed", video)

    def search(self, text, limit):
        """In the project that was ingested last."""
        route = f"projects/{self._project['id']}/search/"
        reply = self._stack.api.post(route, json={"text": text, "limit": limit}).raise_for_status()
        clips = [hit["clip"] for hit in reply.json()["results"]]
        return [Hit(clip["video"], clip["start_s"], clip["end_s"]) for clip in clips]

    def peak_memory_mb(self):
        """The highest resident size that any one process has reached, as Linux records it."""
        statuses = ""
        for process in psutil.Process(self._stack.process.pid).children(recursive=True):
            with suppress(FileNotFoundError, ProcessLookupError):  # database connections come and go
                statuses += Path(f"/proc/{process.pid}/status").read_text()
        return max(map(int, re.findall(r"VmHWM:\s*(\d+)", statuses))) / 1024

    def _ingest(self, name, path):
        started = time.perf_counter()
        self._va("upload", "--project", name, "--wait", path)
        seconds = time.perf_counter() - started
        videos = json.loads(self._va("videos", "--project", name, "--json"))
        if unready := [video for video in videos if video["status"] != "ready"]:
            raise RuntimeError(f"Not searchable: {unready}")
        projects = self._stack.api.get("projects/").raise_for_status().json()["results"]
        self._project = next(project for project in projects if project["name"] == name)
        return seconds

    def _va(self, *arguments):
        reply = self._stack.va(*arguments)
        if reply.returncode:
            raise RuntimeError(f"va {arguments[0]} failed: {reply.stderr}")
        return reply.stdout


def _noise(path):
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 10, width=64, height=64)
        for picture in np.random.default_rng(0).integers(256, size=(10, 64, 64, 3), dtype=np.uint8):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    return path
