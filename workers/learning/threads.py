from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache

import scipy.linalg  # noqa: F401  Loads SciPy's own BLAS, so that the controller finds it beside NumPy's.
from threadpoolctl import ThreadpoolController

_controller = ThreadpoolController()


def one_blas_thread() -> AbstractContextManager:
    """For many small products: BLAS threads spend longer waiting for a busy core than they save."""
    return _controller.limit(limits=1, user_api="blas")


def on_all_cores(work: Callable[[int], None], pieces: Iterable[int]) -> None:
    """Gives each core whole pieces, which is three times as fast as splitting every small step of each."""
    with one_blas_thread():
        list(_cores().map(work, pieces))


@cache
def _cores() -> ThreadPoolExecutor:
    import torch

    def keep_to_one_core() -> None:
        torch.get_num_threads()  # a thread's first call would otherwise undo the limit
        ThreadpoolController().limit(limits=1, user_api="openmp")

    return ThreadPoolExecutor(torch.get_num_threads(), initializer=keep_to_one_core)
