"""`va camera run`: this thread reads the source into the spool, and another empties the spool."""

import hashlib
import math
import secrets
import signal
import time
from pathlib import Path

from va_project.cli.camera.notices import Notices
from va_project.cli.camera.schedule import Schedule
from va_project.cli.camera.sender import Sender
from va_project.cli.camera.source import Shot, Source, SourceTrouble
from va_project.cli.camera.spool import Spool, Stamp
from va_project.cli.client import Failure
from workers.video.display import Display, Renderer
from workers.video.pictures import jpeg

QUALITY = 90
RECONNECT_S = 1.0
PATIENCE_S = 60  # at the end of a recording, for a server that takes nothing
PARTING_S = 2
SLOW_SOURCE = 1.5  # intervals between its frames
SLOW_FRAMES = 20


class Run:
    def __init__(
        self,
        address: str,
        *,
        url: str,
        token: str,
        device_format: str | None,
        spool_folder: Path,
        spool_bytes: int,
        max_side: int | None,
    ) -> None:
        self._source = Source(address, device_format, self._on_lag)
        self._name, self._max_side = secrets.token_urlsafe(12), max_side
        self._notices, self._schedule = Notices(), Schedule()
        # By token, so that one camera's frames are never sent as another's.
        self._spool = Spool(spool_folder / hashlib.sha256(token.encode()).hexdigest()[:16], spool_bytes)
        self._sender = Sender(url, token, self._name, self._spool, self._notices)
        self._renderer: tuple[object, Renderer] | None = None
        self._taken = self._slow_frames = 0
        self._seen_s = -math.inf

    def until_stopped(self) -> dict[str, int]:
        """Or until a recording ends. Gives what became of the frames."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            self._sender.greet()
            self._sender.start()
            while self._read_once():
                pass
            if not self._drain(PATIENCE_S):
                raise Failure(f"{len(self._spool)} frames could not be sent. The next run sends them first.")
        except KeyboardInterrupt:
            self._drain(PARTING_S, at_most_s=PARTING_S)
        spool = self._spool
        return {
            "taken": self._taken,
            "sent": self._sender.sent,
            "dropped": spool.dropped,
            "waiting": len(spool),
        }

    def _read_once(self) -> bool:
        """Whether to connect again."""
        count, began = 0, time.monotonic()
        try:
            for shot in self._source.shots():
                count += 1
                self._notices.clear("source", "The source can be read again.")
                self._consider(shot)
            if count == 0:
                raise SourceTrouble("The source gave no picture that can be decoded.")
            if count > 1 and self._source.live:
                raise SourceTrouble("The source ended its stream.")
        except SourceTrouble as trouble:
            if not self._source.live:
                raise Failure(str(trouble)) from None
            self._notices.warn("source", f"{trouble} Trying again.")
            self._sender.trouble, pause_s = str(trouble), RECONNECT_S
        else:
            # An address that gives one picture is asked again for the next.
            pause_s = began + self._schedule.due_s - self._seen_s - time.monotonic()
        if self._source.live:
            self._sender.check()
            time.sleep(max(0, pause_s))
        return self._source.live

    def _consider(self, shot: Shot) -> None:
        self._sender.check()
        if shot.time_s <= self._seen_s:
            return
        if pace := self._sender.pace:
            self._schedule.hear(pace["interval_s"], pace["lag_s"])
        self._watch_rate(shot.time_s - self._seen_s)
        self._seen_s, self._sender.trouble = shot.time_s, ""
        if not self._schedule.takes(shot.time_s):
            return
        unix_s = time.time() - (time.monotonic() - shot.moment)
        stamp = Stamp(self._name, self._taken, shot.time_s, shot.moment, unix_s)
        self._taken += 1
        try:
            if not self._spool.add(stamp, self._picture(shot)):
                self._notices.warn("spool", "The spool is full, so its oldest frames are given up.")
        except OSError as error:
            self._notices.warn("disk", f"Frames are lost, as the spool cannot be written: {error.strerror}.")

    def _picture(self, shot: Shot) -> bytes:
        display = Display.of(shot.frame, shot.pixel_aspect)
        scale = math.sqrt(self._sender.pace.get("max_pixels", math.inf) / (display.width * display.height))
        # A pixel less, since the shorter side may be rounded up.
        allowed = None if scale >= 1 else int(scale * (min(display.width, display.height) - 1))
        form = display, display.fit(allowed, self._max_side)
        if not self._renderer or self._renderer[0] != form:
            self._renderer = form, Renderer(*form)
        return jpeg(self._renderer[1].rgb(shot.frame), quality=QUALITY)

    def _watch_rate(self, period_s: float) -> None:
        interval_s = self._schedule.interval_s
        self._slow_frames = self._slow_frames + 1 if period_s > SLOW_SOURCE * interval_s else 0
        if self._slow_frames >= SLOW_FRAMES:
            given = f"the source gives a frame every {period_s:.2f} s"
            self._sender.fall_behind("rate", f"{given}, and the objects need one every {interval_s:.2f} s.")

    def _on_lag(self) -> None:
        self._sender.fall_behind(
            "decoding", "this machine decodes the source too slowly, so frames are skipped."
        )

    def _drain(self, patience_s: float, at_most_s: float = math.inf) -> bool:
        began = moved = time.monotonic()
        waiting = len(self._spool)
        while waiting and time.monotonic() < min(moved + patience_s, began + at_most_s):
            self._sender.check()
            time.sleep(0.05)
            if len(self._spool) < waiting:
                waiting, moved = len(self._spool), time.monotonic()
        return not waiting
