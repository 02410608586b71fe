"""Frames that wait for the server, in a folder of bounded size that outlives the process."""

import fcntl
import json
import threading
from collections import OrderedDict
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from va_project.cli.client import Failure


@dataclass(frozen=True)
class Stamp:
    run: str
    number: int
    elapsed_s: float
    moment: float  # on the steady clock, which holds only within the run
    unix_s: float


@dataclass(frozen=True)
class Waiting:
    path: Path
    stamp: Stamp
    picture: bytes


class Spool:
    """One thread adds and another takes. A file is a line of JSON and then the picture."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock_file = (folder / "lock").open("w")
            fcntl.flock(self._lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Failure("This camera is already running on this machine.") from None
        except OSError as error:
            raise Failure(
                f"Cannot keep frames in {folder}: {error.strerror}. Name another --spool."
            ) from None
        self._folder, self._max_bytes = folder, max_bytes
        self._sizes = OrderedDict((path, path.stat().st_size) for path in sorted(folder.glob("[0-9]*.frame")))
        self._bytes = sum(self._sizes.values())
        self._next = int(next(reversed(self._sizes)).stem) + 1 if self._sizes else 0
        self._changed = threading.Condition()
        self._sending: Path | None = None
        self.dropped = 0

    def __len__(self) -> int:
        return len(self._sizes)

    def add(self, stamp: Stamp, picture: bytes) -> bool:
        """False if older frames had to make room. Raises OSError if the disk does not take it."""
        content = json.dumps(asdict(stamp)).encode() + b"\n" + picture
        path, self._next = self._folder / f"{self._next:016}.frame", self._next + 1
        with self._changed:
            dropped = self.dropped
            while self._bytes + len(content) > self._max_bytes and self._drop_oldest():
                pass
            try:
                path.write_bytes(content)
            except OSError:
                self.dropped += 1
                self._drop_oldest()
                path.unlink(missing_ok=True)
                raise
            self._sizes[path], self._bytes = len(content), self._bytes + len(content)
            self._changed.notify()
            return self.dropped == dropped

    def oldest(self, timeout_s: float) -> Waiting | None:
        """It stays, and is not dropped, until it is removed."""
        with self._changed:
            while self._changed.wait_for(self.__len__, timeout_s):
                self._sending = path = next(iter(self._sizes))
                # A power cut can leave a file empty or cut short.
                with suppress(OSError, ValueError, TypeError):
                    header, picture = path.read_bytes().split(b"\n", 1)
                    return Waiting(path, Stamp(**json.loads(header)), picture)
                self.remove(path, dropped=True)
            return None

    def remove(self, path: Path, *, dropped: bool = False) -> None:
        with self._changed:
            self._bytes -= self._sizes.pop(path)
            self.dropped += dropped
            with suppress(OSError):
                path.unlink()

    def drop_all(self) -> None:
        with self._changed:
            while self._drop_oldest():
                pass

    def _drop_oldest(self) -> bool:
        if path := next((path for path in self._sizes if path != self._sending), None):
            self.remove(path, dropped=True)
        return path is not None
