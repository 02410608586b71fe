"""Reading XML a piece at a time, and writing users' text into it."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, tostring
from xml.parsers import expat

from labeling.exchange.formats.archive import Archive
from labeling.table_file import BadFile

MAX_DEPTH = 30
# XML has no way to write these.
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def each_child(archive: Archive, path: str, take: Callable[[Element], None]) -> None:
    """Hand over each child of the root, and then forget it."""
    parser, builder = expat.ParserCreate(), TreeBuilder()
    inside: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(inside) == MAX_DEPTH:
            raise BadFile(f"{path} is nested too deeply to be annotations.")
        inside.append(builder.start(tag.rpartition(":")[2], attributes))

    def end(_: str) -> None:
        ended = builder.end(inside.pop().tag)
        if len(inside) == 1:
            take(ended)
            inside[0].clear()

    def refuse(*_: object) -> None:
        raise BadFile(f"{path} has XML entities of its own, which annotations never need.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    parser.EntityDeclHandler = parser.SkippedEntityHandler = parser.AttlistDeclHandler = refuse
    # XML names its own encoding, unless the person knows better.
    content = archive.content(path) if archive.encoding == "utf-8-sig" else "".join(archive.lines(path))
    try:
        parser.Parse(content.lstrip(), True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise BadFile(f"{path} is not valid XML: {error}.") from None


def element(parent: Element | None, tag: str, text: object = None, /, **attributes: object) -> Element:
    named = {name: _legal(value) for name, value in attributes.items()}
    made = Element(tag, named) if parent is None else SubElement(parent, tag, named)
    made.text = None if text is None else _legal(text)
    return made


def _legal(value: object) -> str:
    return FORBIDDEN.sub("\ufffd", str(value))


def as_text(made: Element) -> str:
    # A parser would read a bare carriage return as a line feed.
    return tostring(made, encoding="unicode").replace("\r", "&#13;") + "\n"
