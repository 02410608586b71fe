import contextvars
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import connections

T = TypeVar("T")


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Make each item in another thread while the one before it is in use."""
    context = contextvars.copy_context()

    def following() -> T | None:
        return context.run(lambda: next(items, None))

    with ThreadPoolExecutor(1) as thread:
        try:
            coming = thread.submit(following)
            while (item := coming.result()) is not None:
                coming = thread.submit(following)
                yield item
        finally:
            thread.submit(connections.close_all)


def in_batches(items: Iterable[tuple[T, int]], size: int) -> Iterator[list[T]]:
    """Group items, each given with its weight, until a group weighs at least `size`."""
    batch, held = [], 0
    for item, weight in items:
        batch.append(item)
        held += weight
        if held >= size:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch
