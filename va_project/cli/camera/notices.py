"""What a command that runs for weeks says, without saying it on every frame."""

import math
import time

from va_project.cli.output import say

REPEAT_S = 300


class Notices:
    def __init__(self) -> None:
        self._said: dict[str, float] = {}

    def tell(self, message: str) -> None:
        say(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {message}")

    def warn(self, topic: str, message: str) -> None:
        if time.monotonic() - self._said.get(topic, -math.inf) > REPEAT_S:
            self._said[topic] = time.monotonic()
            self.tell(message)

    def clear(self, topic: str, message: str) -> None:
        """Says that what was warned of is over."""
        if self._said.pop(topic, None) is not None:
            self.tell(message)
