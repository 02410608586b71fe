"""Pushing the spool's frames to the server, oldest first."""

import math
import threading
import time
from typing import Any

import httpx

from va_project.cli.camera.backlog import Backlog
from va_project.cli.camera.notices import Notices
from va_project.cli.camera.spool import Spool, Stamp, Waiting
from va_project.cli.client import Failure

RETRY_S = 1
BEHIND_FOR_S = 10
BAD_FRAME = (400, 413)


class Sender(threading.Thread):
    def __init__(self, url: str, token: str, run: str, spool: Spool, notices: Notices) -> None:
        super().__init__(daemon=True)
        self._url, self._run, self._spool, self._notices = url, run, spool, notices
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {token}"}, timeout=httpx.Timeout(30, connect=5)
        )
        self._reported_drops = 0
        self._behind_at = -math.inf
        self._backlog = Backlog()
        self._failure: Exception | None = None
        self.pace: dict[str, Any] = {}  # the server's latest reply
        self.trouble = ""  # with the source, until the server has been told
        self.sent = 0

    def greet(self) -> None:
        self._call("GET", "")

    def check(self) -> None:
        """Raises what has ended the sending."""
        if self._failure:
            raise self._failure

    def fall_behind(self, cause: str, message: str) -> None:
        self._behind_at = time.monotonic()
        self._notices.warn(cause, f"Cannot keep up: {message}")

    def run(self) -> None:
        try:
            while True:
                if waiting := self._spool.oldest(RETRY_S):
                    self._push(waiting)
                elif (detail := self.trouble) and self._call("POST", "trouble/", json={"detail": detail}):
                    self.trouble = ""
        except Exception as error:
            self._failure = error

    def _push(self, waiting: Waiting) -> None:
        stamp, dropped = waiting.stamp, self._spool.dropped
        query = {
            "run": stamp.run,
            "number": stamp.number,
            "elapsed_s": f"{stamp.elapsed_s:.6f}",
            "age_s": f"{self._age_s(stamp):.3f}",
            "dropped": dropped - self._reported_drops,
            "behind": time.monotonic() - self._behind_at < BEHIND_FOR_S,
        }
        headers = {"Content-Type": "image/jpeg"}
        if not (
            reply := self._call("POST", "frames/", params=query, content=waiting.picture, headers=headers)
        ):
            self._backlog = Backlog()
            time.sleep(RETRY_S)
            return
        if reply.is_success:
            self.sent, self._reported_drops = self.sent + 1, dropped
        else:
            self._notices.warn("refused", f"The server refused a frame: {_detail(reply)}")
        self._spool.remove(waiting.path, dropped=not reply.is_success)
        if self._backlog.is_hopeless(time.monotonic(), self._age_s(stamp)):
            self._spool.drop_all()
            self.fall_behind(
                "link", "frames are taken faster than they can be sent. Try a smaller --max-side."
            )

    def _age_s(self, stamp: Stamp) -> float:
        return max(
            0, time.monotonic() - stamp.moment if stamp.run == self._run else time.time() - stamp.unix_s
        )

    def _call(self, method: str, path: str, **options: Any) -> httpx.Response | None:
        """None if it should be tried again."""
        try:
            reply = self._http.request(method, f"{self._url}/api/v1/camera/{path}", **options)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise Failure(f"VA_URL is not an address such as https://va.example.com: {error}") from None
        except httpx.RequestError as error:
            self._notices.warn("server", f"Cannot reach the server ({error}). Frames wait in the spool.")
            return None
        if reply.status_code == 401 and _is_api(reply):
            raise Failure(_detail(reply))
        if reply.status_code in BAD_FRAME and method == "POST":
            return reply
        if not (reply.is_success and (_is_api(reply) or reply.status_code == 204)):
            # Once it has answered, this is a proxy that stands in for it, or a passing fault.
            if not (self.pace or reply.is_server_error or reply.status_code == 429):
                raise Failure(f"VA_URL is not the server's address. {_detail(reply)}")
            self._notices.warn(
                "server", f"The server takes no frames, so they wait in the spool. {_detail(reply)}"
            )
            return None
        self._notices.clear("server", "The server answers again.")
        if reply.content:
            self._hear(reply.json())
        return reply

    def _hear(self, pace: dict[str, Any]) -> None:
        if not self.pace:
            self._notices.tell(f"Sending the frames of “{pace['camera']}”. Ctrl+C stops.")
        self.pace = pace
        if pace["overloaded"]:
            self._notices.warn(
                "overloaded", f"The server cannot keep up: it is {pace['lag_s']:.0f} s behind."
            )
        elif pace["lag_s"] < 1:
            self._notices.clear("overloaded", "The server has caught up.")


def _is_api(reply: httpx.Response) -> bool:
    return reply.headers.get("content-type") == "application/json"


def _detail(reply: httpx.Response) -> str:
    if _is_api(reply) and (detail := reply.json().get("detail")):
        return str(detail)
    return f"The reply is {reply.status_code} {reply.reason_phrase}."
