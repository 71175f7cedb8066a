"""Playing a run's games in other processes, which never outlive it."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from itertools import islice
from typing import Any

from printkit.design.model import Design
from printkit.errors import PrintkitError
from printkit.games.registry import engine_of
from printkit.simulation.match import Match, Tally

# Batches are short, so that progress moves and a caller's executor is soon free after an interrupt.
_BATCH_SECONDS = 0.1
_LEAST_BATCHES = 64
_WAITING = 256
_WAKE_SECONDS = 0.2

# The last run that this thread played for: making its bots again would lose what they have worked out.
_recent = threading.local()


def play_in(
    executor: Executor,
    design: Design,
    variant: str,
    bots: Sequence[str],
    seed: int,
    numbers: range,
    pace: float,
) -> Generator[Tally, None, None]:
    """A tally for each batch as it is done; closing cancels the rest. `pace` is a game's seconds."""
    run = pickle.dumps((design, variant, bots, seed))
    size = max(1, min(int(_BATCH_SECONDS / max(pace, 1e-4)), len(numbers) // _LEAST_BATCHES))
    batches = (numbers[start : start + size] for start in range(0, len(numbers), size))
    waiting: set[Future[Tally]] = set()
    try:
        while True:
            for batch in islice(batches, _WAITING - len(waiting)):
                with _interrupts_held():
                    waiting.add(executor.submit(_play_batch, run, batch))
            if not waiting:
                return
            # On Windows, Ctrl-C cannot break a wait with no time limit.
            done, waiting = wait(waiting, _WAKE_SECONDS, FIRST_COMPLETED)
            yield from (future.result() for future in done)
    except BrokenExecutor:
        raise PrintkitError(
            "a worker process stopped unexpectedly. Try fewer jobs; in a script, call simulate under "
            '`if __name__ == "__main__":`.'
        ) from None
    finally:
        if not isinstance(executor, _Pool):
            for future in waiting:
                future.cancel()


def _play_batch(run: bytes, numbers: range) -> Tally:
    if getattr(_recent, "run", None) != run:
        design, variant, bots, seed = pickle.loads(run)
        _recent.match = Match(engine_of(design).variants[variant](design), bots, seed)
        _recent.run = run
    tally = Tally()
    for number in numbers:
        tally.add(_recent.match.play(number))
    return tally


class _Pool(ProcessPoolExecutor):
    """Ours. Its futures are failed when its workers go, and one that was cancelled first would raise."""


@contextlib.contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    """Workers watch a pipe from this process, and stop when it closes: on an error, Ctrl-C or a kill."""
    # A forked worker would inherit the progress bar's thread, and hold the pipe open itself.
    context = multiprocessing.get_context("spawn")
    watched, held = context.Pipe(duplex=False)
    with watched, held, _Pool(jobs, context, _start_worker, (watched,)) as pool:
        try:
            yield pool
        except BaseException:
            held.close()
            raise


def _start_worker(watched: Any) -> None:
    def stop_with_parent() -> None:
        with contextlib.suppress(EOFError, OSError):
            watched.recv_bytes()
        os._exit(1)

    # Ctrl-C reaches every process of the terminal, and only the parent should speak of it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=stop_with_parent, daemon=True).start()


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started in here inherits the mask, and so is deaf to Ctrl-C while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
