"""Send joblib's work to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from joblib import parallel_config

from fracturebook.errors import InputError


@contextmanager
def cluster(address: str, workers: bool = True) -> Iterator[None]:
    """Within the block, folds and models run on the scheduler at `address`.

    With no address they run on this machine: in worker processes or, without `workers`, in this one.
    """
    if not address:
        with nullcontext() if workers else parallel_config("sequential"):
            yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask. Install it with `pip install ".[dask]"` in the project.') from None
    try:
        client = Client(address, timeout=5)
        client.wait_for_workers(1, timeout=30)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler with a worker answers at {address}. Start one, or omit --scheduler."
        ) from None
    with client, parallel_config("dask"):
        yield
