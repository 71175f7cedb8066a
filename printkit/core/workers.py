"""Runs work on every core, in a pool of threads and worker processes."""

import contextlib
import contextvars
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar, cast

from printkit.core.cache import Cache, open_cache
from printkit.core.errors import PrintkitError

T = TypeVar("T")


# Worker processes that answer calls over their standard streams.
#
# multiprocessing would run the caller's main script again in each, or fork a process that has threads.


class WorkerLost(PrintkitError):
    def __str__(self) -> str:
        return "a worker process stopped unexpectedly, perhaps out of memory. Close other programs."


class Processes:
    """As many as there are calls at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._all: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def call(self, work: Callable[..., T], arguments: tuple[Any, ...], seconds: float | None) -> T:
        process = self._take()
        assert process.stdin and process.stdout
        backstop = threading.Timer(seconds or threading.TIMEOUT_MAX, process.kill)
        backstop.daemon = True
        try:
            backstop.start()
            pickle.dump((work, arguments), process.stdin)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise WorkerLost from None
        finally:
            backstop.cancel()
        self._idle.append(process)
        if error:
            raise error
        return cast(T, result)

    def _take(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._stopped:
                raise WorkerLost
            if self._idle:
                return self._idle.pop()
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # Ctrl-C reaches every process of the terminal, and only the parent should speak of it.
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            )
            self._all.append(process)
            return process

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
        for process in self._all:
            # Leaving the block closes its pipes and waits for it.
            with contextlib.suppress(OSError), process:
                process.kill()


def serve() -> None:
    """Ends when its input does, so also when the parent is killed."""
    answers = os.fdopen(os.dup(1), "wb")
    # What a library prints must not be taken for an answer.
    os.dup2(2, 1)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        work, arguments = pickle.load(sys.stdin.buffer)
        try:
            pickle.dump((work(*arguments), None), answers)
        except Exception as error:
            pickle.dump((None, error), answers)
        answers.flush()


# Work on every core, and results kept between runs. Outside `pool`, all work is done in place.
#
# Threads suit Pillow and deflate, which release the interpreter. Python code and pdfium need a process.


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
