"""Reading a request's JSON. What PostgreSQL or the code behind a route cannot take is refused here, once."""

import json
import math
import re
from collections.abc import Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

MAX_DEPTH = 30
LARGEST_INTEGER = 2**63 - 1
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep."


class JsonParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            content = json.load(stream)
        except RecursionError:
            raise ParseError(TOO_DEEP) from None
        except ValueError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        if not isinstance(content, dict):
            raise ParseError("The body must be a JSON object.")
        level = [content]
        for _ in range(MAX_DEPTH + 1):
            level = [inner for value in level for inner in _inside(value)]
        if level:
            raise ParseError(TOO_DEEP)
        return content


def _inside(value: Any) -> list[Any]:
    """Its keys and members, once it has been checked itself."""
    if isinstance(value, str) and UNSTORABLE.search(value):
        raise ParseError("Text may hold neither a null character nor half of a surrogate pair.")
    if isinstance(value, float) and not math.isfinite(value):
        raise ParseError("A number must be finite.")
    if isinstance(value, int) and abs(value) > LARGEST_INTEGER:
        raise ParseError("A whole number must fit in 64 bits.")
    return [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []
