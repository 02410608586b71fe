"""The labelling loop, rescoring, search and paging at 50,000 and 500,000 clips, over HTTP."""

import csv
import itertools
import statistics
import tempfile
import time
import warnings
from datetime import datetime
from pathlib import Path

import httpx
import numpy as np
import psutil
import psycopg
import pyarrow as pa
import pyarrow.parquet as pq
from pgvector import HalfVector
from pgvector.psycopg import register_vector
from sklearn.linear_model import LogisticRegressionCV
from threadpoolctl import ThreadpoolController

from tests.benchmarks.figures import Figure
from tests.stack import running_stack

LABELS = 1000
CLIPS_A_VIDEO = 100
ROUNDS = 20
SIZES = [("50k.", 50_000), ("", 500_000), ("small_tenant.", 2_000)]
CONCEPTS = 56
ENCODER = "google/siglip2-base-patch16-224"


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def timed(action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


def median_time(action, inputs):
    return statistics.median(timed(action, each) for each in inputs)


class Catalog:
    """Each vector mixes two real clips and adds noise. Its truth is that of the clip that weighs more."""

    def __init__(self, stack, source, size):
        self.stack, self.size, self.name = stack, size, f"{size} clips"
        self.token = stack.new_organization(self.name)
        self.api = httpx.Client(
            base_url=stack.api.base_url, headers={"Authorization": f"Bearer {self.token}"}, timeout=120
        )
        real, random = unit(source["frames"].astype(np.float32).mean(1)), np.random.default_rng(size)
        first, second = random.integers(len(real), size=(2, size))
        self.vectors = np.empty((size, real.shape[1]), np.float32)
        for rows in np.array_split(np.arange(size), max(1, size // 10_000)):
            share = random.uniform(0.6, 1, (len(rows), 1)).astype(np.float32)
            noise = (
                random.standard_normal((len(rows), real.shape[1]), np.float32) * 0.2 / np.sqrt(real.shape[1])
            )
            self.vectors[rows] = unit(share * real[first[rows]] + (1 - share) * real[second[rows]] + noise)
        self.truth, self.phrases = source["truth"][first] == 1, source["queries"].tolist()
        self.project = self.post("projects/", name=self.name, solo=True, retrain_after=0)["id"]

    def get(self, path, **query):
        return self.api.get(path, params=query or None).raise_for_status().json()

    def post(self, path, **body):
        return self.api.post(path, json=body).raise_for_status().json()

    def load(self, database):
        """Import the vectors as a user would. Gives the seconds that took."""
        rows = np.arange(self.size)
        columns = {
            "video": [f"{row // CLIPS_A_VIDEO:06}.mp4" for row in rows],
            "start_s": rows % CLIPS_A_VIDEO * 4.0,
            "end_s": rows % CLIPS_A_VIDEO * 4.0 + 4,
            "embedding": pa.FixedSizeListArray.from_arrays(self.vectors.ravel(), self.vectors.shape[1]),
        }
        with tempfile.TemporaryDirectory() as folder:
            pq.write_table(
                pa.table(columns),
                file := f"{folder}/clips.parquet",
                use_dictionary=False,
                row_group_size=20_000,
            )
            seconds = timed(
                lambda: self.stack.va(
                    "import-embeddings", "--project", self.name, file, token=self.token
                ).check_returncode()
            )
        found = database.execute(
            "SELECT id FROM catalog_clip WHERE project_id = %s ORDER BY ordinal", [self.project]
        )
        self.clips = np.array([clip for (clip,) in found])
        return seconds

    def labelled(self, task, count, name):
        """A concept with `count` true labels, a third of them yes as feeds tend to give. Gives their rows too."""
        concept = self.post(f"projects/{self.project}/concepts/", name=name, phrases=[self.phrases[task]])[
            "id"
        ]
        random, yes = np.random.default_rng(task), self.truth[:, task]
        positives = random.permutation(np.flatnonzero(yes))[: count // 3]
        rows = np.append(
            positives, random.choice(np.flatnonzero(~yes), count - len(positives), replace=False)
        )
        self.answer(concept, task, rows)
        return concept, rows.tolist()

    def answer(self, concept, task, rows):
        answers = [
            {"clip": int(self.clips[r]), "answer": "yes" if self.truth[r, task] else "no"} for r in rows
        ]
        return self.post(f"concepts/{concept}/labels/", answers=answers)

    def search(self, text):
        return [
            hit["clip"]["id"]
            for hit in self.post(f"projects/{self.project}/search/", text=text, limit=50)["results"]
        ]

    def wait_until_live(self, version):
        while not (state := self.get(f"versions/{version['id']}/"))["live"]:
            assert state["status"] != "failed", state
            time.sleep(0.01)


def loop(catalog, concept, rows):
    """Answer the feed's first clip, and read a feed from a draft that has learned that answer."""
    shown, blas = catalog.post(f"concepts/{concept}/feed/"), ThreadpoolController()

    def ours(_):
        nonlocal shown
        rows.append(int(np.searchsorted(catalog.clips, shown["results"][0]["clip"]["id"])))
        serial = catalog.answer(concept, 0, rows[-1:])["serial"]
        shown = catalog.post(f"concepts/{concept}/feed/")
        assert shown["draft"]["serial"] == serial

    def recipe(count):
        # A fit this small is quicker on one thread.
        with warnings.catch_warnings(action="ignore"), blas.limit(limits=1):
            model = LogisticRegressionCV(cv=5, scoring="average_precision")
            model.fit(catalog.vectors[rows[:count]], catalog.truth[rows[:count], 0])
        np.argsort(catalog.vectors @ model.coef_[0].astype(np.float32))

    return Figure(
        "loop.seconds", median_time(ours, range(ROUNDS)), median_time(recipe, range(LABELS, LABELS + 5))
    )


def rescore(catalog, database, concept):
    """From the end of the training job, by the database's clock on this machine, to the first page."""
    times, whole = [], []
    for row in range(5):
        catalog.answer(concept, 0, [row])
        asked = time.time()
        version = catalog.post(f"concepts/{concept}/deploy/")
        catalog.wait_until_live(version)
        assert catalog.get(f"concepts/{concept}/scores/", limit=50)["version"] == version["number"]
        read = time.time()
        jobs = catalog.get(f"projects/{catalog.project}/jobs/")["results"]
        trained = next(job["ended_at"] for job in jobs if job["kind"] == "train_classifiers")
        times.append(read - datetime.fromisoformat(trained).timestamp())
        whole.append(read - asked)

    weights = HalfVector(catalog.vectors[0])
    database.execute(
        "CREATE TABLE baseline_scores (version int, clip bigint, score real, PRIMARY KEY (version, clip))"
    )
    database.execute("CREATE INDEX ON baseline_scores (version, score DESC)")

    def insert(version):
        rows = "SELECT %s, clip, -(vector <#> %s) FROM baseline_vectors"
        database.execute(f"INSERT INTO baseline_scores {rows}", [version, weights])
        database.execute(
            "SELECT * FROM baseline_scores WHERE version = %s ORDER BY score DESC LIMIT 50", [version]
        )

    baseline = median_time(insert, range(3))
    database.execute("DROP TABLE baseline_scores")
    yield Figure("rescore.seconds", statistics.median(times), baseline)
    yield Figure(
        "deploy.seconds",
        statistics.median(whole),
        None,
        "Deploy pressed to the first page, training included",
    )


def search(catalog, database, texts, embed):
    found, exact = {}, {}

    def scan(text):
        query = "SELECT clip FROM baseline_vectors ORDER BY vector <#> %s LIMIT 50"
        exact[text] = {clip for (clip,) in database.execute(query, [HalfVector(embed(text))])}

    catalog.search("warming up")
    scan("warming up")
    ours = median_time(lambda text: found.update({text: catalog.search(text)}), texts)
    yield Figure("search.seconds", ours, median_time(scan, texts))
    yield Figure(
        "search.recall", statistics.mean(len(exact[text] & set(found[text])) / 50 for text in texts), 1.0
    )


def clients(catalog, concept):
    unlabelled = itertools.count(100)
    save = median_time(lambda _: catalog.answer(concept, 0, [next(unlabelled)]), range(ROUNDS))
    yield Figure("label.seconds", save, None)

    def page_time(path, **query):
        first = catalog.get(path, limit=50, pictures=True, **query)
        page = dict(first)
        return median_time(lambda _: page.update(catalog.get(page["next"] or first["next"])), range(ROUNDS))

    single = page_time(f"concepts/{concept}/scores/")
    yield Figure("page.seconds", single, None)

    concepts = [catalog.labelled(n % len(catalog.phrases), 100, f"Concept {n}")[0] for n in range(CONCEPTS)]
    began = time.perf_counter()
    for version in catalog.post(f"projects/{catalog.project}/deploy/", concepts=concepts):
        catalog.wait_until_live(version)
    yield Figure("deploy_56.seconds", time.perf_counter() - began, None, "100 labels each, training included")
    query = f"projects/{catalog.project}/query/"
    yield Figure(
        "query.seconds",
        page_time(query, any=concepts[:2], none=concepts[2]),
        single,
        "three concepts; beside one",
    )
    yield Figure(
        "query_text.seconds",
        page_time(query, all=concept, none=concepts[2], text="at night"),
        single,
        "later pages",
    )
    texts = (f"scene number {n} of {catalog.name}" for n in range(ROUNDS))
    first = median_time(
        lambda text: catalog.get(query, all=concept, text=text, limit=50, pictures=True), texts
    )
    yield Figure("query_new_text.seconds", first, single, "the first page for a text")


def beside_an_ingest(catalog, concept, folder):
    """The loop again, while the workers embed video for another project."""
    catalog.stack.va("upload", "--project", "Busy", folder, token=catalog.token).check_returncode()
    busy = catalog.get("projects/", name="Busy")["results"][0]["id"]
    rows, times = itertools.count(1000), []
    while catalog.get(f"projects/{busy}/")["pending_jobs"] and len(times) < ROUNDS:
        times.append(
            timed(
                lambda: (catalog.answer(concept, 0, [next(rows)]), catalog.post(f"concepts/{concept}/feed/"))
            )
        )
        time.sleep(0.3)
    return Figure("loop_during_ingest.seconds", statistics.median(times), None)


def peak_memory(stack):
    """The largest resident size that a worker reached, in GB. It counts the memory-mapped vectors."""
    workers = [
        p for p in psutil.Process(stack.process.pid).children(recursive=True) if "celery" in p.cmdline()
    ]
    peaks = (
        Path(f"/proc/{worker.pid}/status").read_text().split("VmHWM:")[1].split()[0] for worker in workers
    )
    return max(map(int, peaks)) / 1e6


def float32_text_encoder():
    import torch
    from transformers import AutoTokenizer, SiglipTextModel, logging

    logging.set_verbosity_error()
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), SiglipTextModel.from_pretrained(ENCODER)

    @torch.inference_mode()
    def embed(text):
        tokens = tokenizer(
            [text.lower()], padding="max_length", max_length=64, truncation=True, return_tensors="pt"
        )
        return unit(model(tokens.input_ids).pooler_output[0].numpy())

    return embed


def copy_for_baselines(database, catalog):
    """The same vectors in a table of their own, with no row-level security and nothing else in it."""
    database.execute("DROP TABLE IF EXISTS baseline_vectors")
    database.execute(
        f"CREATE TABLE baseline_vectors (clip bigint, vector halfvec({catalog.vectors.shape[1]}))"
    )
    database.execute(
        "INSERT INTO baseline_vectors SELECT clip_id, vector FROM catalog_embedding "
        "WHERE space_id = (SELECT space_id FROM catalog_project WHERE id = %s)",
        [catalog.project],
    )
    database.execute("VACUUM ANALYZE")
    database.execute("CHECKPOINT")


def run(data):
    source, embed = dict(np.load(data / "learning" / "msrvtt.npz")), float32_text_encoder()
    with (data / "search" / "queries.csv").open() as file:
        texts = list(dict.fromkeys(row["query"] for row in csv.DictReader(file)))
    with running_stack() as stack:
        with psycopg.connect(stack.services["DATABASE_MAINTENANCE_URL"], autocommit=True) as database:
            register_vector(database)
            # Each size gets texts that the server has not seen.
            for number, (prefix, size) in enumerate(SIZES):
                catalog = Catalog(stack, source, size)
                figures = [Figure("import.seconds", catalog.load(database), None)]
                copy_for_baselines(database, catalog)
                figures += search(catalog, database, texts[number::3][:40], embed)
                if size >= 50_000:
                    concept, rows = catalog.labelled(0, LABELS, "Concept")
                    figures += [
                        loop(catalog, concept, rows),
                        *rescore(catalog, database, concept),
                        *clients(catalog, concept),
                    ]
                    largest = catalog, concept
                yield from (
                    Figure(prefix + each.figure, each.ours, each.baseline, each.note) for each in figures
                )
            yield beside_an_ingest(*largest, data / "search" / "videos")
        yield Figure("peak_memory.gb", peak_memory(stack), None, "the largest worker")
