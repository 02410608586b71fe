"""Uploads made in memory, and what the formats read from them."""

import io
import json
import zipfile
from dataclasses import replace

from labeling.exchange.formats import registry
from labeling.exchange.formats.archive import Archive, Limits

LIMITS = Limits(
    files=1000,
    text_bytes=2**24,
    unpacked_bytes=2**26,
    rows=10_000,
    picture_bytes=2**22,
    picture_pixels=64_000_000,
)


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return file.getvalue()


def opened(content, name="upload", encoding="utf-8", **limits):
    return Archive(
        io.BytesIO(as_bytes(content)), name=name, encoding=encoding, limits=replace(LIMITS, **limits)
    )


def read(content, format=None, **options):
    archive = opened(content, **options)
    return registry.read(archive, format or registry.recognise(archive))
