"""Cameras on loopback: a real RTSP server with a publisher, and one that speaks HTTP."""

import json
import socket
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av

from va_project.embedded.packages import install
from workers.video.demo.line import FPS

USER, PASSWORD = "viewer", "s3cret-word"


class RtspServer:
    def __init__(self, folder):
        self._program = install(["mediamtx 1.17.*"], folder / "programs", print) / "mediamtx"
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        self.url, self._settings = f"rtsp://{USER}:{PASSWORD}@{address}/line", folder / "mediamtx.yml"
        permissions = [{"action": "publish"}, {"action": "read"}]
        settings = dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False) | {
            "logLevel": "warn",
            "rtspAddress": address,
            "rtspTransports": ["tcp"],
            "authInternalUsers": [{"user": USER, "pass": PASSWORD, "permissions": permissions}],
            "paths": {"line": {}},
        }
        self._settings.write_text(json.dumps(settings))

    def start(self):
        self._process = subprocess.Popen([self._program, self._settings], cwd=self._settings.parent)

    def kill(self):
        self._process.kill()
        self._process.wait()


class Publisher(threading.Thread):
    """Plays a line in real time up to the frame `until`, and holds that picture. It reconnects."""

    def __init__(self, url, line):
        super().__init__(daemon=True)
        self._url, self._line, self._stopped = url, line, threading.Event()
        self.frame = self.until = 0

    def run(self):
        while not self._stopped.wait(0.2):
            with suppress(av.FFmpegError, OSError):
                self._publish()

    def _publish(self):
        with av.open(self._url, "w", "rtsp", container_options={"rtsp_transport": "tcp"}) as output:
            options = {"preset": "ultrafast", "tune": "zerolatency", "g": "15", "crf": "18"}
            stream = output.add_stream(
                "libx264", FPS, options, width=self._line.width, height=self._line.height
            )
            began, number = time.monotonic(), 0
            while not self._stopped.wait(max(0, began + number / FPS - time.monotonic())):
                picture = av.VideoFrame.from_ndarray(self._line.picture(self.frame), "rgb24")
                picture.pts, number = number, number + 1
                output.mux(stream.encode(picture))
                self.frame = min(self.frame + 1, self.until)

    def stop(self):
        self._stopped.set()
        self.join()


class HttpCamera(ThreadingHTTPServer):
    """/stream is motion JPEG at ten frames a second, /still one picture, and anything else is refused."""

    def __init__(self, picture):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.picture, self.url = picture, f"http://{USER}:{PASSWORD}@127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        picture = self.server.picture
        head = f"Content-Type: image/jpeg\r\nContent-Length: {len(picture)}\r\n\r\n".encode()
        with suppress(OSError):
            if self.path == "/still":
                self.wfile.write(b"HTTP/1.0 200 OK\r\n" + head + picture)
            elif self.path == "/stream":
                self.wfile.write(
                    b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=cut\r\n\r\n"
                )
                while True:
                    self.wfile.write(b"--cut\r\n" + head + picture + b"\r\n")
                    time.sleep(0.1)
            else:
                self.send_error(401)

    def log_message(self, *_):
        pass
