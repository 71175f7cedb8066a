"""Runs work on every core, in threads and worker processes, and caches results between runs.

Threads suit Pillow and deflate, which release the interpreter. Python code and pdfium need a process.
`ProcessPool` is the only way in which printkit starts one. A build opens a `pool`, which the functions
at the end of this file then use; outside one, they do their work in place.
"""

import contextlib
import contextvars
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar, cast

from printkit.core.cache import Cache, open_cache
from printkit.core.errors import PrintkitError

T = TypeVar("T")
# A build cannot keep more than these busy.
_MOST_CORES = 16


class WorkerLost(PrintkitError):
    def __str__(self) -> str:
        return "a worker process stopped unexpectedly, perhaps out of memory. Close other programs."


class Worker:
    """One process that answers calls over its standard streams, and ends when its parent does.

    multiprocessing would run the caller's main script again. It and loky also import from the current
    folder, which may be a stranger's design, and cannot stop one call without losing the others.
    """

    def __init__(self) -> None:
        # It inherits the collector's settings, as it would from a fork.
        program = f"import gc; gc.set_threshold{gc.get_threshold()}; from {__name__} import serve; serve()"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C reaches every process of the terminal, and only the parent should speak of it.
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )

    def call(self, work: Callable[..., T], *arguments: Any, seconds: float | None = None) -> T:
        """Raises what `work` raises, or `WorkerLost` if the process dies or outlasts `seconds`."""
        process = self._process
        assert process.stdin and process.stdout
        request = pickle.dumps((work, arguments))
        timer = threading.Timer(seconds or threading.TIMEOUT_MAX, process.kill)
        timer.daemon = True
        try:
            timer.start()
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise WorkerLost from None
        finally:
            timer.cancel()
        result, error = pickle.loads(answer)
        if error:
            raise error
        return cast(T, result)

    def stop(self) -> None:
        # Leaving the block closes its pipes and waits for it.
        with contextlib.suppress(OSError), self._process:
            self._process.kill()


def serve() -> None:
    """The worker's side of `Worker.call`."""
    answers = os.fdopen(os.dup(1), "wb")
    # What a library prints must not be taken for an answer.
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_requests, args=(requests,), daemon=True).start()
    while True:
        try:
            work, arguments = pickle.loads(requests.get())
            answer = pickle.dumps((work(*arguments), None))
        except Exception as error:
            answer = pickle.dumps((None, error))
        pickle.dump(answer, answers)
        answers.flush()


def _read_requests(requests: "queue.SimpleQueue[bytes]") -> None:
    """The input closes when the parent ends, however it does. Then so must any work in hand."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


class ProcessPool(Executor):
    """Up to `jobs` calls at once, each in a worker process. Workers start when they are first needed.

    `shutdown` kills them, so take the results that you want before it.
    """

    def __init__(self, jobs: int) -> None:
        self._callers = ThreadPoolExecutor(jobs)
        self._lock = threading.Lock()
        self._all: list[Worker] = []
        self._idle: list[Worker] = []
        self._is_shut_down = False

    def submit(self, work: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        return self._callers.submit(self.call, partial(work, **keywords), *arguments)

    def call(self, work: Callable[..., T], *arguments: Any, seconds: float | None = None) -> T:
        """Wait for one call. Raises `WorkerLost` if its process dies or outlasts `seconds`."""
        with self.worker() as worker:
            return worker.call(work, *arguments, seconds=seconds)

    @contextlib.contextmanager
    def worker(self) -> Iterator[Worker]:
        """One worker for several calls in a row, which may build on what the earlier ones loaded."""
        with self._lock:
            if self._is_shut_down:
                raise WorkerLost
            if not self._idle:
                self._all.append(Worker())
                self._idle.append(self._all[-1])
            worker = self._idle.pop()
        try:
            yield worker
        except WorkerLost:
            raise
        except Exception:
            # The work failed, but its process is sound.
            self._idle.append(worker)
            raise
        self._idle.append(worker)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        with self._lock:
            self._is_shut_down = True
        self._callers.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.stop()
        self._callers.shutdown(wait)


class Pool(NamedTuple):
    """What one build works with. `cores` is how many pieces of work may run at once."""

    threads: ThreadPoolExecutor
    processes: ProcessPool
    cache: Cache
    cores: int


_current: contextvars.ContextVar[Pool | None] = contextvars.ContextVar("pool", default=None)


@contextlib.contextmanager
def pool(*, cache: bool | Cache = True, most_cores: int = _MOST_CORES) -> Iterator[Pool]:
    """Open a pool for the calling thread. No worker outlives it.

    Within another pool it shares that one's workers, so that several builds start them only once.
    """
    with contextlib.ExitStack() as stack:
        opened = cache if isinstance(cache, Cache) else stack.enter_context(open_cache(cache))
        if outer := _current.get():
            new = outer._replace(cache=opened)
        else:
            count = cores(most_cores)
            new = Pool(ThreadPoolExecutor(count), ProcessPool(count), opened, count)
            # In reverse: no new work starts, the processes die, and the threads that waited for them end.
            stack.callback(new.threads.shutdown)
            stack.callback(new.processes.shutdown)
            stack.callback(new.threads.shutdown, wait=False, cancel_futures=True)
        stack.callback(_current.reset, _current.set(new))
        yield new


def cores(most: int = _MOST_CORES) -> int:
    """How many this process may use, up to `most`."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, most)


def count() -> int:
    """How many pieces of work can run at once."""
    current = _current.get()
    return current.cores if current else 1


def start(work: Callable[..., T], *arguments: Any) -> Future[T]:
    """Run `work` on a thread."""
    if current := _current.get():
        return current.threads.submit(contextvars.copy_context().run, work, *arguments)
    done: Future[T] = Future()
    done.set_result(work(*arguments))
    return done


def in_subprocess(work: Callable[..., T], *arguments: Any, seconds: float | None = None) -> T:
    """Run `work` in another process, and wait. Raises `WorkerLost` if that dies or outlasts `seconds`."""
    if current := _current.get():
        return current.processes.call(work, *arguments, seconds=seconds)
    with ProcessPool(1) as processes:
        return processes.call(work, *arguments, seconds=seconds)


def map_in_subprocesses(work: Callable[..., T], jobs: Iterable[tuple[Any, ...]]) -> Iterator[T]:
    """The results in order, taking only a few jobs ahead. A lone job is not worth the start of a process."""
    waiting = iter(jobs)
    first = list(islice(waiting, 2))
    if len(first) < 2 or count() < 2:
        for job in chain(first, waiting):
            yield work(*job)
        return
    started: deque[Future[T]] = deque()
    for job in chain(first, waiting):
        started.append(start(in_subprocess, work, *job))
        if len(started) > count():
            yield started.popleft().result()
    while started:
        yield started.popleft().result()


def cached(key: tuple[object, ...], make: Callable[[], T]) -> T:
    """What `make` gave in an earlier run, if it is cached. `key` holds all that the result depends on."""
    current = _current.get()
    return current.cache.get(key, make) if current else make()
