"""Processes to play in, which never outlive the run."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import Any


@contextlib.contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    """Workers watch a pipe from this process, and stop when it closes: at the end, or on a kill."""
    # A forked worker would inherit the progress bar's thread, and hold the pipe open itself.
    context = multiprocessing.get_context("spawn")
    watched, held = context.Pipe(duplex=False)
    with watched, held, ProcessPoolExecutor(jobs, context, _start_worker, (watched,)) as pool:
        try:
            yield pool
        finally:
            held.close()


def _start_worker(watched: Any) -> None:
    def stop_with_parent() -> None:
        with contextlib.suppress(EOFError, OSError):
            watched.recv_bytes()
        os._exit(1)

    # Ctrl-C reaches every process of the terminal, and only the parent should speak of it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=stop_with_parent, daemon=True).start()


@contextlib.contextmanager
def interrupts_held() -> Iterator[None]:
    """A worker started in here inherits the mask, and so is deaf to Ctrl-C while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
