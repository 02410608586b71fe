from typing import Any

import numpy as np
from django.conf import settings

from labeling.catalog.models import Space
from labeling.errors import Refusal
from workers.tasks import memory
from workers.tasks.runner import call
from workers.video import UnreadablePicture, read_picture


@call
def search(
    space_id: int,
    candidates: int,
    text: str | None = None,
    picture: bytes | None = None,
    vector: bytes | None = None,
) -> dict[str, Any]:
    """The query's vector, and the ordinals of that many clips near it."""
    space = Space.objects.select_related("project").get(pk=space_id)
    if vector is not None:
        query = np.frombuffer(vector, np.float32)
    elif text is not None:
        query = memory.text_vectors(space, [text])[0]
    else:
        try:
            pixels = read_picture(picture or b"", max_pixels=settings.VA_MAX_PICTURE_PIXELS)
        except UnreadablePicture as error:
            raise Refusal("bad_picture", str(error)) from error
        query = memory.encoder_of(space).embed_clips([pixels[None]])[0]
    near: Any = (
        memory.matrix_of(space).nearest(query, space.project.alive(space.embedded), candidates)
        if candidates
        else []
    )
    return {"vector": query.tobytes(), "candidates": [int(ordinal) for ordinal in near]}


@call
def similarities(space_id: int, count: int, text: str) -> bytes:
    """A text's similarity to each of the first `count` clips, as float32."""
    space = Space.objects.select_related("project").get(pk=space_id)
    known = min(count, space.embedded)
    found = np.full(count, -1, np.float32)
    found[:known] = memory.matrix_of(space).product(memory.text_vectors(space, [text]).T, 0, known)[0]
    return found.tobytes()
