"""What a clip costs in each store, and the steps that grow with a catalog, run at 10 million clips."""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

import boto3
import django
import numpy as np
import psycopg

from tests.benchmarks.figures import Figure
from tests.benchmarks.scale import Catalog, timed, unit
from tests.stack import running_stack
from workers.learning import Matrix

STORED = 30_000
VIDEOS = 20
LARGE = 10_000_000


def stores(stack, data, source):
    with psycopg.connect(stack.services["DATABASE_MAINTENANCE_URL"], autocommit=True) as database:
        catalog = Catalog(stack, source, STORED)
        catalog.load(database)
        database.execute("VACUUM")
        for table in ("catalog_clip", "catalog_embedding"):
            [(size,)] = database.execute("SELECT pg_total_relation_size(%s)", [table])
            yield Figure(f"{table}.bytes_a_clip", size / STORED, None, "with indexes")

    catalog.search("the encoder is warm")
    shutil.rmtree(stack.home / "cache" / "organizations")
    cold = timed(catalog.search, "a cold copy") - timed(catalog.search, "a warm copy")
    yield Figure("copy.clips_a_second", STORED / cold, None, "a worker filling its copy from PostgreSQL")
    copy = sum(file.stat().st_blocks * 512 for file in (stack.home / "cache" / "organizations").rglob("*"))
    yield Figure("copy.bytes_a_clip", copy / STORED, None)

    videos = sorted((data / "search" / "videos").iterdir())[:VIDEOS]
    stack.va("upload", "--project", "Footage", "--wait", *videos).check_returncode()
    variables = stack.services
    s3 = boto3.client(
        "s3",
        endpoint_url=variables["S3_ENDPOINT_URL"],
        region_name="us-east-1",
        aws_access_key_id=variables["S3_ACCESS_KEY_ID"],
        aws_secret_access_key=variables["S3_SECRET_ACCESS_KEY"],
    )
    objects = s3.list_objects_v2(Bucket="video-annotator")["Contents"]
    thumbnails = [each["Size"] for each in objects if "/thumbnails/" in each["Key"]]
    yield Figure("thumbnail.bytes_a_clip", statistics.mean(thumbnails), None, f"{len(thumbnails)} clips")


def large_search(source):
    """Only the first and last rows are real. The rest are zeros, which take as long to scan."""
    real = unit(source["frames"][:200].astype(np.float32).mean(1)).astype(np.float16)
    with tempfile.TemporaryDirectory() as folder:
        matrix = Matrix(Path(folder), real.shape[1])
        matrix.extend_to(100, lambda *_: real[:100])
        Path(folder, "count").write_bytes((LARGE - 100).to_bytes(8, "little"))
        matrix.extend_to(LARGE, lambda *_: real[100:])
        query, alive = real[-1].astype(np.float32), np.ones(LARGE, bool)
        assert matrix.nearest(query, alive, 50)[0] == LARGE - 1
        seconds = statistics.median(timed(matrix.nearest, query, alive, 50) for _ in range(3))
    return Figure("10m.scan.seconds", seconds, None, "in process, with the copy in memory")


def large_page():
    os.environ["DJANGO_SETTINGS_MODULE"] = "va_project.settings"

    django.setup()
    from models_registry.scores.ranking import rank

    scores, chosen = np.random.default_rng(0).random(LARGE, np.float32), np.ones(LARGE, bool)
    seconds = statistics.median(timed(rank, scores, chosen, "-score", None, 51) for _ in range(3))
    return Figure("10m.page.seconds", seconds, None, "in process: ranking a page of scores")


def run(data):
    source = dict(np.load(data / "learning" / "msrvtt.npz"))
    with running_stack() as stack:
        yield from stores(stack, data, source)
    yield large_search(source)
    yield large_page()
