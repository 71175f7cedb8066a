"""Work on every core, and results kept between runs. Outside `pool`, all work is done in place.

Threads suit Pillow and deflate, which release the interpreter. Python code and pdfium need a process.
"""

import contextlib
import contextvars
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from printkit.workers.cache import Cache, open_cache
from printkit.workers.processes import Processes

T = TypeVar("T")
# One process draws the faces, and cannot keep more than these busy.
_MOST = 16


class _Pool(NamedTuple):
    threads: ThreadPoolExecutor
    processes: Processes
    cache: Cache


_current: contextvars.ContextVar[_Pool | None] = contextvars.ContextVar("pool", default=None)


@contextlib.contextmanager
def pool(*, cache: bool = True) -> Iterator[None]:
    """For the calling thread. Workers start when first needed, and none outlives this."""
    with open_cache(cache) as kept:
        new = _Pool(ThreadPoolExecutor(cores()), Processes(), kept)
        token = _current.set(new)
        try:
            yield
        finally:
            _current.reset(token)
            new.threads.shutdown(wait=False, cancel_futures=True)
            new.processes.stop()
            new.threads.shutdown()


def cores(most: int = _MOST) -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, most)


def count() -> int:
    """How many pieces of work can run at once."""
    return cores() if _current.get() else 1


def start(work: Callable[..., T], *arguments: Any) -> Future[T]:
    """On a thread."""
    if current := _current.get():
        return current.threads.submit(contextvars.copy_context().run, work, *arguments)
    done: Future[T] = Future()
    done.set_result(work(*arguments))
    return done


def apart(work: Callable[..., T], *arguments: Any, seconds: float | None = None) -> T:
    """In another process, waiting for it. Raises `WorkerLost` if that dies or outlasts `seconds`."""
    if current := _current.get():
        return current.processes.call(work, arguments, seconds)
    processes = Processes()
    try:
        return processes.call(work, arguments, seconds)
    finally:
        processes.stop()


def each_apart(work: Callable[..., T], jobs: Iterable[tuple[Any, ...]]) -> Iterator[T]:
    """In order, taking only a few jobs ahead. A lone job is not worth the start of a process."""
    waiting = iter(jobs)
    first = list(islice(waiting, 2))
    if len(first) < 2 or count() < 2:
        yield from (work(*job) for job in chain(first, waiting))
        return
    started: deque[Future[T]] = deque()
    for job in chain(first, waiting):
        started.append(start(apart, work, *job))
        if len(started) > count():
            yield started.popleft().result()
    while started:
        yield started.popleft().result()


def remembered(key: tuple[object, ...], make: Callable[[], T]) -> T:
    """What `make` gave in an earlier run, if it is cached. `key` holds all that the result depends on."""
    current = _current.get()
    return current.cache.get(key, make) if current else make()
