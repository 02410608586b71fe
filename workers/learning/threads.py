from contextlib import AbstractContextManager

import scipy.linalg  # noqa: F401  Loads SciPy's own BLAS, so that the controller finds it beside NumPy's.
from threadpoolctl import ThreadpoolController

_controller = ThreadpoolController()


def one_blas_thread() -> AbstractContextManager:
    """For many small products: BLAS threads spend longer waiting for a busy core than they save."""
    return _controller.limit(limits=1, user_api="blas")
