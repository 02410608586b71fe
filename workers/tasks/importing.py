"""Importing embeddings that were computed elsewhere."""

import shutil
import tempfile
from itertools import groupby

import numpy as np
from django.conf import settings

from labeling import storage
from labeling.catalog import ingest, job_kinds
from labeling.catalog.models import Upload
from labeling.jobs import services as jobs
from labeling.jobs.claims import Claim, JobFailed
from labeling.jobs.models import Job
from workers.learning.embedding_files import BadEmbeddings, read_embeddings
from workers.tasks import memory
from workers.tasks.batching import in_batches
from workers.tasks.runner import job

CLIPS_A_TRANSACTION = 5000


@job(job_kinds.IMPORT_EMBEDDINGS)
def import_embeddings(claim: Claim, upload: int) -> None:
    """The whole file is checked before anything is saved."""
    with claim.scope():
        file = Upload.objects.select_related("project__space").get(pk=upload)
        space = file.project.current_space
        dimension = memory.encoder_of(space).dimension
    with tempfile.TemporaryFile() as local:
        shutil.copyfileobj(storage.open_object(file.key, file.size), local, storage.BLOCK_BYTES)
        try:
            table = read_embeddings(local, dimension=dimension, max_rows=settings.VA_MAX_IMPORT_CLIPS)
        except BadEmbeddings as error:
            raise JobFailed(str(error)) from error

    in_order = sorted(range(len(table.videos)), key=lambda row: (table.videos[row], table.starts[row]))
    by_video = ((name, list(rows)) for name, rows in groupby(in_order, table.videos.__getitem__))
    # An earlier attempt's count is kept, since its videos are skipped now.
    imported, seen = (claim.job.result or {}).get("clips", 0), 0
    for batch in in_batches((((name, rows), len(rows)) for name, rows in by_video), CLIPS_A_TRANSACTION):
        rows = np.concatenate([rows for _, rows in batch])
        with claim.saving():
            imported += ingest.add_imported(
                project_id=file.project_id,
                space_id=space.pk,
                names=[table.videos[row] for row in rows],
                spans=list(zip(table.starts[rows].tolist(), table.ends[rows].tolist(), strict=True)),
                clip_vectors=table.vectors[rows],
            )
            Job.objects.filter(pk=claim.job.pk).update(result={"clips": imported})
        seen += len(rows)
        claim.report(seen / len(in_order))
    claim.job.result = {"clips": imported, "skipped": len(in_order) - imported}
    with claim.finishing():
        jobs.enqueue(job_kinds.DELETE_OBJECTS, project_id=None, prefix=file.key)
