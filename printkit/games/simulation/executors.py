"""Where games are played: in this process, in a pool, in a caller's executor or on a cluster."""

import contextlib
import math
import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from itertools import islice
from typing import Any, Self

from printkit.core import limits, workers
from printkit.core.errors import InputError, PrintkitError, shorten
from printkit.games.simulation.match import GameTally, Lineup

# Processes to play in, which never outlive the run.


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


# A Dask cluster as a place to play. Its scheduler gives a lost worker's games to another.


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


# Where games are played: here, in a pool of processes, in a caller's executor or on a cluster.
#
# Games are tallied in the order of their numbers, so figures and faults are the same in all four.


# Told the games done, and the games in all.
Progress = Callable[[int, int], None]
# A lineup, and the numbers of the games that it is to play.
Work = tuple[Lineup, range]

# With `jobs=0`, workers start only once a run has proved long enough to repay them.
_TRY_SECONDS = 0.3
_LONG_SECONDS = 2.0
# Batches are short, so that progress moves and a caller's executor is soon free after an interrupt.
_BATCH_SECONDS = 0.1
# Each batch is a round trip to the scheduler.
_CLUSTER_BATCH_SECONDS = 1.0
_LEAST_BATCHES = 64
_TALLIED_AT_ONCE = 64
_WAITING = 256
_POLL_SECONDS = 0.005

# The last lineup that this thread played for: making its bots again would lose what they have worked out.
_recent = threading.local()


def check_count(option: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        cause = "too few" if value < least else "past the limit"
        raise InputError(option, f"{value:,} is {cause}. Give {least} to {most:,}.")


class Crew:
    """`expected` is the number of games in all, as far as it is known. Leaving it stops its workers."""

    def __init__(
        self, jobs: int, executor: Executor | None, scheduler: str | None, progress: Progress | None
    ) -> None:
        check_count("--jobs", jobs, 0, limits.JOBS)
        if executor is not None and scheduler is not None:
            raise InputError("--scheduler", "games run in an executor or on a cluster. Give only one.")
        self.done = self.expected = 0
        self._jobs, self._given, self._scheduler, self._progress = jobs, executor, scheduler, progress
        self._here = executor is None and scheduler is None and jobs <= 1
        self._may_leave = jobs == 0 and workers.cores() > 1
        self._started = time.monotonic()
        self._executor = executor
        self._opened = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._opened.__exit__(*error)

    def count(self, games: int) -> None:
        self.done += games
        if self._progress:
            self._progress(self.done, self.expected)

    def play(self, work: Sequence[Work], until: float = math.inf) -> list[GameTally]:
        """A tally for each. Past `until`, by `time.monotonic`, it stops with the games that it has."""
        results = self._results(work, until, past_faults=False)
        return [result for result in results if isinstance(result, GameTally)]

    def attempt(self, work: Sequence[Work]) -> list[GameTally | PrintkitError]:
        """For each, a tally or the fault that stopped it."""
        return self._results(work, math.inf, past_faults=True)

    def _results(
        self, work: Sequence[Work], until: float, past_faults: bool
    ) -> list[GameTally | PrintkitError]:
        tallies, faults = [GameTally() for _ in work], dict[int, PrintkitError]()

        def fail(index: int, error: PrintkitError) -> None:
            if not past_faults:
                raise error
            faults.setdefault(index, error)

        for index, (lineup, numbers) in enumerate(work):
            try:
                if self._here:
                    self._play_here(lineup, numbers, tallies[index], until)
            except PrintkitError as error:
                fail(index, error)
        if not self._here:
            rest = [
                (lineup, numbers[tally.games :])
                for (lineup, numbers), tally in zip(work, tallies, strict=True)
            ]
            with contextlib.closing(self._play_away(rest, faults)) as batches:
                for index, batch in batches:
                    if isinstance(batch, PrintkitError):
                        fail(index, batch)
                    elif batch:
                        tallies[index].merge(batch)
                        self.count(batch.games)
                    if tallies[0].games and time.monotonic() > until:
                        break
        return [faults.get(index, tally) for index, tally in enumerate(tallies)]

    def _play_here(self, lineup: Lineup, numbers: range, tally: GameTally, until: float) -> None:
        play, outcomes = lineup.match().play, []
        for number in numbers:
            outcomes.append(play(number))
            if len(outcomes) == _TALLIED_AT_ONCE:
                tally.add(outcomes)
                outcomes.clear()
            self.count(1)
            if (now := time.monotonic()) > until:
                break
            if self._may_leave and (spent := now - self._started) > _TRY_SECONDS:
                left = min(spent / self.done * (self.expected - self.done), until - now)
                if left > _LONG_SECONDS:
                    self._here = False
                    break
        tally.add(outcomes)

    def _play_away(
        self, work: Sequence[Work], failed: dict[int, PrintkitError]
    ) -> Generator[tuple[int, GameTally | PrintkitError | None], None, None]:
        """Each batch in turn, with the index of its work. While it waits, it gives None now and then."""
        games, size, room = sum(len(numbers) for _, numbers in work), 1, 16
        seconds = _BATCH_SECONDS if self._scheduler is None else _CLUSTER_BATCH_SECONDS

        def batches() -> Iterator[tuple[int, bytes, range]]:
            for index, (lineup, numbers) in enumerate(work):
                packed = pickle.dumps(lineup)
                while numbers and index not in failed:
                    batch, numbers = numbers[:size], numbers[size:]
                    yield index, packed, batch

        unsent, waiting = batches(), deque[tuple[int, Future[tuple[GameTally | PrintkitError, float]]]]()
        try:
            while True:
                for index, packed, numbers in islice(unsent, max(0, room - len(waiting))):
                    executor = self._open(games)
                    with interrupts_held():
                        waiting.append((index, executor.submit(_play_batch, packed, numbers)))
                if not waiting:
                    return
                index, future = waiting[0]
                # Dask's futures and Python's share no way to wait for a while.
                if not future.done():
                    time.sleep(_POLL_SECONDS)
                    yield index, None
                    continue
                result, pace = future.result()
                waiting.popleft()
                size = max(1, min(int(seconds / max(pace, 1e-6)), games // _LEAST_BATCHES))
                room = min(room + 2, _WAITING)
                yield index, result
        except BrokenExecutor:
            raise PrintkitError(
                "a worker process stopped unexpectedly. Try fewer jobs; in a script, call printkit under "
                '`if __name__ == "__main__":`.'
            ) from None
        except GeneratorExit:
            # What is still waiting would hold up the next work.
            self._opened.close()
            self._executor = self._given
            raise
        finally:
            # The futures of our own pool are failed when its workers go, and a cancelled one would raise.
            for _, future in waiting if self._given else ():
                future.cancel()

    def _open(self, games: int) -> Executor:
        if self._executor is None:
            jobs = min(self._jobs or workers.cores(limits.JOBS), max(games, self.expected - self.done))
            place = process_pool(jobs) if self._scheduler is None else cluster(self._scheduler)
            self._executor = self._opened.enter_context(place)
        return self._executor


def _play_batch(packed: bytes, numbers: range) -> tuple[GameTally | PrintkitError, float]:
    """Their tally or the first fault, and the seconds that a game took."""
    tally = GameTally()
    try:
        if getattr(_recent, "packed", None) != packed:
            _recent.match, _recent.packed = pickle.loads(packed).match(), packed
        started = time.perf_counter()
        for first in range(0, len(numbers), _TALLIED_AT_ONCE):
            tally.add(list(map(_recent.match.play, numbers[first : first + _TALLIED_AT_ONCE])))
    except PrintkitError as error:
        return error, _BATCH_SECONDS
    return tally, (time.perf_counter() - started) / len(numbers)
