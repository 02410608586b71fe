"""`va camera` against the real server."""

import json
import socket
import subprocess
from contextlib import ExitStack

import numpy as np
import psutil
import pytest

from models_registry.cameras.models import Frame
from tests.labeling.tracks.scenes import picture_at
from tests.models_registry.cameras.teaching import HEIGHT, SEED, teach
from tests.people import eventually
from tests.stack import VA
from tests.va_project.camera.sources import PASSWORD, Publisher, RtspServer
from tests.workers.video.footage import encode, texture
from workers.video.demo.line import FPS, Line, LineEvent


class Camera:
    def __init__(self, team, folder, ending):
        self.team, self._folder, self._ending = team, folder, ending
        self.project = team.owner.post("projects/", name="Line", solo=True)["id"]
        self.token = team.owner.va("camera", "add", "Filler", "--project", "Line").stdout.strip()
        (row,) = team.viewer.rows(f"projects/{self.project}/cameras/")
        self.id, self.path = row["id"], f"cameras/{row['id']}/"

    def run(self, source, *options, **variables):
        env = self.team.stack.env | {"VA_URL": self.team.stack.url, "VA_CAMERA_TOKEN": self.token} | variables
        command = [VA, "camera", "run", "--json", "--spool", self._folder / "spool", *options, source]
        process = subprocess.Popen(
            command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        self._ending.callback(process.kill)
        return process

    def page(self):
        return self.team.viewer.get(self.path)

    def sends(self, count):
        """Waits for so many more frames."""
        wanted = self.page()["received"] + count
        eventually(lambda: self.page()["received"] >= wanted)

    def watched(self):
        """Waits for the frames that have been sent so far."""
        sent = self.page()["received"]

        def done():
            page = self.page()
            assert not page["error"]
            return page["received"] - page["waiting"] >= sent and page

        return eventually(done)

    def listed(self, *arguments):
        return json.loads(self.team.viewer.va("camera", *arguments, "--project", "Line", "--json").stdout)


@pytest.fixture
def ending():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def camera(team, tmp_path, ending):
    return Camera(team, tmp_path, ending)


def test_frames_taken_in_an_outage_outlive_the_command_and_arrive_upright_and_in_order(camera, tmp_path):
    scene = texture(1)
    turned = encode([scene] * 25, "mov", prepare=lambda stream: stream.set_display_rotation(90))
    (path := tmp_path / "turned.mov").write_bytes(turned.getvalue())
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        first = camera.run(path, VA_URL=f"http://127.0.0.1:{silent.getsockname()[1]}")
        eventually(lambda: len(list(tmp_path.glob("spool/*/*.frame"))) >= 4)
        first.terminate()
        printed, said = first.communicate()
    waiting = json.loads(printed)["waiting"]
    assert waiting >= 4 and "Cannot reach the server" in said

    counts = json.loads(camera.run(path, "--max-side", "80").communicate()[0])
    assert counts == {"taken": counts["taken"], "sent": counts["taken"] + waiting, "dropped": 0, "waiting": 0}
    page = camera.watched()
    assert (page["received"], page["late"]) == (counts["sent"], 0)
    picture = picture_at(page["latest"]["url"])
    assert picture.shape == (80, 48, 3)
    assert np.abs(picture.astype(int) - np.rot90(scene)[::2, ::2]).mean() < 12

    camera.team.owner.post(f"{camera.path}token/")
    refused = camera.run(path)
    assert "token" in refused.communicate()[1] and refused.returncode == 1


def test_an_rtsp_server_that_restarts_and_a_worker_that_is_killed_lose_no_frame_and_count_nothing_twice(
    stack, team, camera, tmp_path, ending
):
    bottle = teach(team, camera.project)
    team.owner.post(f"{camera.path}rules/", object_class=bottle, attribute="cap", value="missing")
    script = [("empty", 0, 0.5), ("stop", 4, 5), ("missing_cap", 5.5, 5.5), ("empty", 8, 11)]
    line = Line(SEED, 11, script=[LineEvent(*event) for event in script], height=HEIGHT)
    bottles = {each.identity for frame in range(line.frame_count) for each in line.bottles(frame)}
    server = RtspServer(tmp_path)
    server.start()
    ending.callback(server.kill)
    publisher = Publisher(server.url, line)
    publisher.start()
    ending.callback(publisher.stop)
    process = camera.run(server.url)

    def play_until(frame):
        publisher.until = frame
        eventually(lambda: publisher.frame == frame)

    camera.sends(1)
    play_until(round(4.5 * FPS))
    camera.sends(3)
    camera.watched()
    # The belt stands with bottles in view while the stream is away.
    server.kill()
    eventually(lambda: camera.page()["trouble"])
    server.start()
    camera.sends(2)
    play_until(6 * FPS)
    publisher.until = line.frame_count - 1
    children = psutil.Process(stack.process.pid).children()
    next(child for child in children if "--queues=interactive" in child.cmdline()).kill()
    play_until(line.frame_count - 1)
    camera.sends(2)
    process.terminate()
    printed, said = process.communicate()

    page, counts = camera.watched(), json.loads(printed)
    assert page["totals"] == {str(bottle): len(bottles)}
    assert (page["received"], page["late"], page["skipped"], counts["dropped"]) == (counts["sent"], 0, 0, 0)
    with team.scope():
        assert not Frame.objects.filter(camera=camera.id, version=None).exists()
    assert [alert["title"] for alert in camera.listed("alerts", "Filler")] == ["Bottle, cap: missing"]
    assert [row["counted"] for row in camera.listed("list") if row["name"] == "Filler"] == [len(bottles)]
    assert "can be read again" in said and PASSWORD not in said
