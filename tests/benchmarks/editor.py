"""The editor's requests on a 12-hour video with 2,000 tracks. The baseline is two minutes of it with 5."""

import io
import os
import statistics
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import av
import django
import httpx

from tests.benchmarks.figures import Figure
from tests.stack import running_stack
from tests.workers.video.footage import encode, shot
from workers.video.demo.line import Line

RATE, LOOP = 30, 60
APART = 648  # frames from one track to the next
ROUNDS = 9


def looped(seconds):
    """Two seconds of small H.264, repeated. Its length costs what a large picture's would, without the gigabytes."""
    loop, copy = encode(shot(1, LOOP), rate=RATE, options={"bf": "0"}), io.BytesIO()
    with av.open(io.BytesIO(loop.getvalue())) as source, av.open(copy, "w", format="mp4") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        packets = [(bytes(each), each.is_keyframe) for each in source.demux() if each.size]
        for frame in range(seconds * RATE):
            packet = av.Packet(packets[frame % LOOP][0])
            packet.is_keyframe, packet.stream = packets[frame % LOOP][1], stream
            packet.time_base, packet.pts, packet.dts, packet.duration = Fraction(1, RATE), frame, frame, 1
            output.mux(packet)
    return copy.getvalue()


class Editor:
    def __init__(self, team, content, name):
        from tests.labeling.tracks.scenes import Scene

        self.scene = Scene(team, project=team.owner.post("projects/", name=name)["id"], content=content)
        self.api = httpx.Client(
            base_url=f"{team.stack.url}/api/v1/{self.scene.path}", headers=team.annotator.headers, timeout=120
        )

    def seconds(self, method, path, **options):
        began = time.perf_counter()
        self.api.request(method, path, **options).raise_for_status()
        return time.perf_counter() - began

    def window(self, path, start, count):
        return self.seconds("GET", path, params={"start": start, "stop": start + count})

    def track(self, key, start):
        return self.scene.change(key, {start + step: [step / 2, 10, 20, 20] for step in range(0, 46, 5)})

    def measure(self, tracks):
        changes = [self.track(f"t{n}", n * APART) for n in range(tracks)]
        for at in range(0, tracks, 1000):
            self.seconds("POST", "tracks/", json={"changes": changes[at : at + 1000]})
        began = time.perf_counter()
        while self.scene.team.owner.get(f"projects/{self.scene.project}/")["pending_jobs"]:
            time.sleep(0.5)
        checked_s = time.perf_counter() - began
        starts = [(n * 7 % ROUNDS * tracks // ROUNDS) * APART + 37 * n + 5 for n in range(ROUNDS)]
        actions = {
            "seek": lambda start: self.window("frames/", start, 1),
            "tracks": lambda start: self.window("tracks/", start - 5, 1000),
            "boxes": lambda start: self.window("boxes/", start - 5, 1000),
            "save": lambda start: self.seconds(
                "POST", "tracks/", json={"changes": [self.track(f"n{start}", start)]}
            ),
        }
        return {
            "open": self.window("frames/", 0, 1),
            **{name: statistics.median(map(action, starts)) for name, action in actions.items()},
            "check_all": checked_s,
        }


def run(data):
    long = looped(12 * 3600)
    with tempfile.TemporaryDirectory() as folder:
        Line(1, 12, script=[]).write(line := Path(folder) / "line.mp4")
        large = line.read_bytes()
    with running_stack() as stack:
        os.environ |= {"VA_HOME": str(stack.home), "DJANGO_SETTINGS_MODULE": "va_project.settings"}
        django.setup()
        from tests.people import Team

        team = Team(stack)
        short = Editor(team, looped(120), "Short").measure(5)
        for name, seconds in Editor(team, long, "Long").measure(2000).items():
            yield Figure(f"{name}.seconds", seconds, short[name])
        editor = Editor(team, large, "720p")
        for name in ("decoded", "cached"):
            seconds = statistics.median(editor.window("frames/", 32 * n, 32) for n in range(ROUNDS))
            yield Figure(f"720p.{name}.frames_per_second", 32 / seconds, None, "32 a request")
        django.db.connections["default"].close_pool()
