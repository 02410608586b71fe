"""Damaged files and files past a limit, given to each reader that we wrote."""

import io
import random
import re
import resource
import struct
import zipfile
import zlib
from contextlib import contextmanager, suppress

import numpy as np
import psutil
import pyarrow as pa
import pytest
from django.conf import settings
from pyarrow import parquet

from labeling.exchange.formats import placing, registry
from labeling.exchange.formats.dataset import Binary, Box, Footage, Text, Track
from labeling.exchange.label_file import read_rows
from labeling.exchange.media_finder import MediaFinder
from labeling.masks.rle import Rle
from labeling.table_file import BadFile
from labeling.tracks.event_file import read_events
from tests.labeling.exchange.archives import as_bytes, opened, zipped
from tests.labeling.exchange.test_mask_files import HEIGHT, RINGS, WIDTH, coco, cvat
from workers.learning.embedding_files import BadEmbeddings, read_embeddings
from workers.video.pictures import UnreadablePicture, read_picture

TIMES = np.arange(4) / 25
TOKEN = re.compile(rb'"[^"]*"|-?[\d.]+|\w+|.', re.DOTALL)
AWKWARD = [
    *b'-1 0 0.5 1e-320 1e14 -1e14 1e999 NaN null true [] {} [[]] "" "\\ud800" "\\u0000" , : ; " < & \xff \x00'.split(),
    *(b"", b"\n", b"\r", b"9" * 30, b"9" * 5000, "²".encode()),
]


def annotations(content):
    """What was skipped."""
    archive = opened(content)
    if not (format := registry.recognise(archive)):
        return ""
    dataset = registry.read(archive, format)
    MediaFinder([], chosen=None, first_frame=None).find(dataset, {})
    for source in dataset.sources:
        target = placing.Target(WIDTH, HEIGHT, 3, TIMES)
        for track in placing.joined(placing.placed(source, target, None if source.is_video else 0, dataset)):
            assert list(placing.keyframes(track.boxes, 3))
            assert all(box.mask.pixels().shape == (HEIGHT, WIDTH) for box in track.boxes if box.mask)
    return " ".join(cause for _, cause in dataset.skips)


def labels(content):
    read_rows(io.BytesIO(content), encoding="utf-8", max_rows=1000)


def events(content):
    read_events(io.BytesIO(content), encoding="utf-8", date_order=None)


def embeddings(content):
    read_embeddings(io.BytesIO(content), dimension=4, max_rows=settings.VA_MAX_IMPORT_CLIPS)


def picture(content):
    read_picture(content, max_pixels=settings.VA_MAX_PICTURE_PIXELS)


def exported(output, mask):
    boxes = [Box(frame, 1, 2, 5.5, 4, attributes={"cap": "on"}, mask=mask) for frame in (0, 1)]
    footage = Footage(
        1, "v.mp4", "v", WIDTH, HEIGHT, TIMES, lambda _: None, "train", [0, 1], [Track("c", boxes)]
    )
    entries = output.write({"c": {"cap": ["on"]}}, [footage])
    return {
        each.path: "".join(each.pieces).encode() if isinstance(each, Text) else each.content
        for each in entries
        if isinstance(each, Text | Binary)
    }


COLUMNS = {"video": ["a", "b"], "start_s": [0.0, 1.0], "end_s": [1.0, 2.0], "embedding": [[1.0, 0, 0, 2]] * 2}


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def as_parquet(compression="none", **columns):
    parquet.write_table(
        pa.table(COLUMNS | columns), file := io.BytesIO(), compression=compression, store_schema=False
    )
    return file.getvalue()


ARRAYS = {f"{name}.npy": npy(values) for name, values in COLUMNS.items()}
MASK = Rle.from_pixels(RINGS)
SAMPLES = {
    **{f"boxes as {name}": (annotations, exported(each, None)) for name, each in registry.WRITERS.items()},
    **{
        f"masks as {name}": (annotations, exported(each, MASK))
        for name, each in registry.MASK_WRITERS.items()
    },
    "a zip": (annotations, zipped({"a/gt.txt": "1,1,5,5,9,9"})),
    "labels": (
        labels,
        b'concept,answer,clip_id,video,start_s,end_s\n"a, b",yes,12,v.mp4,1.5,0:01:02\nc,no,3,,,\n',
    ),
    "events": (
        events,
        b"date,time,end,name\n30/03/2025,14:05:00 +01:00,14:06,jam\n,1743343500,45730.5,x\n,12.5,,\n",
    ),
    "embeddings as Parquet": (embeddings, as_parquet()),
    "embeddings as arrays": (embeddings, ARRAYS),
}


def damaged(sample, chance):
    if isinstance(sample, dict):
        path = chance.choice(sorted(sample))
        return zipped(sample | {path: damaged(sample[path], chance)}, zipfile.ZIP_STORED)
    tokens = TOKEN.findall(sample)
    values = [at for at, token in enumerate(tokens) if len(token) > 1 or token.isdigit()] or [0]
    for _ in range(chance.randint(1, 3)):
        at = chance.choice(values) if chance.random() < 0.7 else chance.randrange(len(tokens))
        tokens[at] = chance.choice(
            [chance.choice(AWKWARD), chance.choice(tokens), chance.randbytes(len(tokens[at]))][
                : chance.randint(1, 3)
            ]
        )
    return b"".join(tokens)


@contextmanager
def memory_cap(more=200 * 2**20):
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + more, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_with_a_message(name, fuzzing):
    (read, sample), chance = SAMPLES[name], random.Random(0)
    assert not read(zipped(sample) if isinstance(sample, dict) else sample)
    for _ in range(30 * fuzzing):
        with suppress(BadFile, BadEmbeddings):
            read(damaged(sample, chance))


def png_claiming(side):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(999))) + chunk(b"IEND")


def zip_claiming(name, size):
    content = bytearray(zipped({name: "1,1,5,5,9,9"}))
    struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, size)
    return bytes(content)


def npy_claiming(shape, kind="<f4"):
    np.lib.format.write_array_header_1_0(
        file := io.BytesIO(), {"descr": kind, "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


def long_names():
    names = pa.DictionaryArray.from_arrays(np.zeros(8000, np.int32), ["x" * 10**6])
    rest = {name: values[:1] * 8000 for name, values in COLUMNS.items() if name != "video"}
    return as_parquet("zstd", video=names, **rest)


def long_vectors():
    return as_parquet("zstd", embedding=pa.ListArray.from_arrays([0, 1, 2_000_000], np.zeros(2_000_000)))


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
ALIASES = (
    "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9)) + "names: *a9"
)
PAST_A_LIMIT = {
    "a huge picture": (picture, lambda: png_claiming(9000), "limit of 64,000,000 pixels"),
    "a vast picture": (picture, lambda: png_claiming(2**30), "limit of 64,000,000 pixels"),
    "a huge mask": (annotations, lambda: png_claiming(9000), "limit of 64,000,000 pixels"),
    "huge runs": (annotations, lambda: coco({"size": [10**5] * 2, "counts": [0, 10**10]}), "claims"),
    "a huge patch": (
        annotations,
        lambda: cvat('<mask rle="0,900000000" left="0" top="0" width="30000" height="30000"/>'),
        "claims",
    ),
    "a huge polygon": (annotations, lambda: coco([[0, 0, 9e5, 0, 9e5, 9e5] * 999]), "far larger"),
    "deep JSON": (annotations, lambda: '{"images":' * 10**6, "nested too deeply"),
    "deep XML": (annotations, lambda: "<annotations>" * 10**6, "nested too deeply"),
    "XML entities": (
        annotations,
        lambda: f'<!DOCTYPE a [<!ENTITY e0 "lol">{ENTITIES}]><annotations>&e9;</annotations>',
        "entities",
    ),
    "YAML aliases": (
        annotations,
        lambda: zipped({"d.yaml": ALIASES, "a.txt": "0 .5 .5 .1 .1"}),
        "list of names",
    ),
    "a zip that unpacks to gigabytes": (
        annotations,
        lambda: zip_claiming("gt.txt", 2**32 - 2),
        "the limit is",
    ),
    "a path outside the zip": (annotations, lambda: zipped({"a\\..\\..\\gt.txt": ""}), "points outside"),
    "an absolute path": (annotations, lambda: zipped({"/gt.txt": ""}), "points outside"),
    "too many labels": (
        labels,
        lambda: b"concept,answer,clip\n" + b"a,yes,1\n" * 10**7,
        "more than 1,000 rows",
    ),
    "endless columns": (labels, lambda: b"concept,answer,clip\n" + b"," * 4 * 10**7, "longer than"),
    "too many events": (events, lambda: b"time\n" + b"1\n" * 10**6, "more than 20,000 rows"),
    "a huge array": (
        embeddings,
        lambda: zipped(ARRAYS | {"embedding.npy": npy_claiming((10**9, 4))}),
        "claims",
    ),
    "huge names": (embeddings, long_names, "video name"),
    "huge vectors": (embeddings, long_vectors, "more numbers than"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_in_little_memory(name):
    read, make, cause = PAST_A_LIMIT[name]
    content = as_bytes(make())
    with memory_cap():
        try:
            said = read(content)
        except (BadFile, BadEmbeddings, UnreadablePicture) as refusal:
            said = str(refusal)
    assert cause in said
