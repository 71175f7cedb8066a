"""A Dask cluster as a place to play. Its scheduler gives a lost worker's games to another."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor

from printkit.errors import InputError, PrintkitError, shorten

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30


@contextlib.contextmanager
def cluster(address: str) -> Iterator[Executor]:
    where = f"--scheduler {shorten(address)}"
    try:
        from distributed import Client
    except ImportError:
        raise InputError(where, 'this needs Dask. Install it with: pip install "printkit[cluster]"') from None
    if ":" not in address.rpartition("://")[2]:
        raise InputError(where, "give the address that the scheduler printed, as tcp://HOST:PORT.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise InputError(
            where, f"no Dask scheduler answers ({shorten(error, 120)}). Check the address, and that it runs."
        ) from None
    with contextlib.closing(client):
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(where, f"it has no workers. Start some with: dask worker {address}") from None
        try:
            # A client submits as an executor does. Its own executor never learns that the scheduler has gone.
            yield client
        except PrintkitError:
            raise
        except Exception as error:
            raise InputError(
                where,
                f"the cluster did not play the games ({type(error).__name__}: {shorten(error, 160)}). Check "
                "that it still runs, and that its scheduler and workers have this version of printkit.",
            ) from error
