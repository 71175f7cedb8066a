"""Worker processes that answer calls over their standard streams.

multiprocessing would run the caller's main script again in each, or fork a process that has threads.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from printkit.errors import PrintkitError

T = TypeVar("T")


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
