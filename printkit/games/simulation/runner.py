"""Where games are played: in this process, in a pool, in a caller's executor or on a cluster.

Games are tallied in the order of their numbers, so figures and faults are the same in all four.
"""

import contextlib
import math
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from itertools import islice
from typing import Any, Self, TypeVar

from printkit.core import limits, workers
from printkit.core.errors import InputError, PrintkitError, shorten
from printkit.games.simulation.lineup import Lineup
from printkit.games.simulation.tally import GameTally

T = TypeVar("T")

# Is told the games done, and the games in all.
Progress = Callable[[int, int], None]
# A lineup, and the numbers of the games that it is to play.
Work = tuple[Lineup, range]
# What came of some games: their tally, or the fault that stopped them.
Result = GameTally | PrintkitError

# With `jobs=0`, workers start only once a run has proved long enough to repay them.
_TRY_SECONDS = 0.3
_LONG_SECONDS = 2.0
# Batches are short, so that progress moves and a caller's executor is soon free after an interrupt.
_BATCH_SECONDS = 0.1
# Each batch is a round trip to the scheduler.
_CLUSTER_BATCH_SECONDS = 1.0
_LEAST_BATCHES = 64
_TALLIED_AT_ONCE = 64
_MOST_WAITING = 256
_POLL_SECONDS = 0.005
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30

# The last lineup that this thread played for: making its bots again would lose what they have worked out.
_recent = threading.local()


def check_count(option: str, value: int, least: int, most: int) -> None:
    """Refuse an option's number if it is out of range."""
    if not least <= value <= most:
        cause = "too few" if value < least else "past the limit"
        raise InputError(option, f"{value:,} is {cause}. Give {least} to {most:,}.")


class GameRunner:
    """Plays games and reports progress. Leaving it as a context manager stops its workers.

    Callers keep `expected` at the number of games in all, as far as they know it.
    """

    def __init__(
        self, jobs: int, executor: Executor | None, scheduler: str | None, progress: Progress | None
    ) -> None:
        check_count("--jobs", jobs, 0, limits.JOBS)
        if executor is not None and scheduler is not None:
            raise InputError("--scheduler", "games run in an executor or on a cluster. Give only one.")
        self.done = 0
        self.expected = 0
        self._jobs = jobs
        self._given_executor = executor
        self._scheduler = scheduler
        self._progress = progress
        self._plays_here = executor is None and scheduler is None and jobs <= 1
        self._may_start_workers = jobs == 0 and workers.cores() > 1
        self._started = time.monotonic()
        self._executor = executor
        self._opened = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._opened.__exit__(*error)

    def count(self, games: int) -> None:
        """Note that so many more games are done."""
        self.done += games
        if self._progress:
            self._progress(self.done, max(self.done, self.expected))

    def play(self, work: Sequence[Work], until: float = math.inf) -> list[GameTally]:
        """A tally for each. Past `until`, by `time.monotonic`, it stops with the games that it has."""
        results = self._results(work, until, past_faults=False)
        return [result for result in results if isinstance(result, GameTally)]

    def attempt(self, work: Sequence[Work]) -> list[Result]:
        """For each, a tally or the fault that stopped it."""
        return self._results(work, math.inf, past_faults=True)

    def map(self, play: Callable[[Lineup, range], T], work: Sequence[Work]) -> Iterator[T]:
        """What `play` makes of each batch of games, in order. Each batch goes to one worker, whole."""
        waiting = deque(work)
        while waiting and self._plays_here:
            lineup, numbers = waiting.popleft()
            yield play(lineup, numbers)
            self.count(len(numbers))
            self._plays_here = not self._is_long(time.monotonic(), math.inf)
        futures: list[Future[T | PrintkitError]] = []
        try:
            for lineup, numbers in waiting:
                futures.append(self._open(len(work)).submit(_call, play, pickle.dumps(lineup), numbers))
            for future, (_, numbers) in zip(futures, waiting, strict=True):
                result = future.result()
                if isinstance(result, PrintkitError):
                    raise result
                yield result
                self.count(len(numbers))
        except BrokenExecutor:
            raise workers.WorkerLost from None
        finally:
            for future in futures:
                future.cancel()

    def _results(self, work: Sequence[Work], until: float, past_faults: bool) -> list[Result]:
        tallies = [GameTally() for _ in work]
        faults: dict[int, PrintkitError] = {}

        def fail(index: int, error: PrintkitError) -> None:
            if not past_faults:
                raise error
            faults.setdefault(index, error)

        rest: list[Work] = []
        for index, (lineup, numbers) in enumerate(work):
            try:
                if self._plays_here:
                    self._play_here(lineup, numbers, tallies[index], until)
            except PrintkitError as error:
                fail(index, error)
            rest.append((lineup, numbers[tallies[index].games :]))
        if not self._plays_here:
            with contextlib.closing(self._play_in_workers(rest, faults)) as batches:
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
        match = lineup.match()
        outcomes = []
        for number in numbers:
            outcomes.append(match.play(number))
            if len(outcomes) == _TALLIED_AT_ONCE:
                tally.add(outcomes)
                outcomes.clear()
            self.count(1)
            now = time.monotonic()
            if now > until:
                break
            if self._is_long(now, until):
                self._plays_here = False
                break
        tally.add(outcomes)

    def _is_long(self, now: float, until: float) -> bool:
        """Is enough of the run left to repay the start of workers?"""
        spent = now - self._started
        if not self._may_start_workers or spent <= _TRY_SECONDS:
            return False
        seconds_left = spent / self.done * (self.expected - self.done)
        return min(seconds_left, until - now) > _LONG_SECONDS

    def _play_in_workers(
        self, work: Sequence[Work], failed: dict[int, PrintkitError]
    ) -> Generator[tuple[int, Result | None], None, None]:
        """Each batch in turn, with the index of its work. While it waits, it gives None now and then."""
        games = sum(len(numbers) for _, numbers in work)
        batch_size = 1
        most_waiting = 16
        seconds = _BATCH_SECONDS if self._scheduler is None else _CLUSTER_BATCH_SECONDS

        def batches() -> Iterator[tuple[int, bytes, range]]:
            for index, (lineup, numbers) in enumerate(work):
                packed = pickle.dumps(lineup)
                while numbers and index not in failed:
                    batch = numbers[:batch_size]
                    numbers = numbers[batch_size:]
                    yield index, packed, batch

        unsent = batches()
        waiting: deque[tuple[int, Future[tuple[Result, float]]]] = deque()
        try:
            while True:
                for index, packed, numbers in islice(unsent, max(0, most_waiting - len(waiting))):
                    waiting.append((index, self._open(games).submit(_play_batch, packed, numbers)))
                if not waiting:
                    return
                index, future = waiting[0]
                # Dask's futures and Python's share no way to wait for a while.
                if not future.done():
                    time.sleep(_POLL_SECONDS)
                    yield index, None
                    continue
                result, seconds_a_game = future.result()
                waiting.popleft()
                games_in_time = int(seconds / max(seconds_a_game, 1e-6))
                batch_size = max(1, min(games_in_time, games // _LEAST_BATCHES))
                most_waiting = min(most_waiting + 2, _MOST_WAITING)
                yield index, result
        except BrokenExecutor:
            raise workers.WorkerLost from None
        except GeneratorExit:
            # What is still being played would hold up the next work.
            self._opened.close()
            self._executor = self._given_executor
            raise
        finally:
            if self._given_executor:
                for _, future in waiting:
                    future.cancel()

    def _open(self, games: int) -> Executor:
        if self._executor is None:
            if self._scheduler is None:
                jobs = self._jobs or workers.cores(limits.JOBS)
                games_left = max(games, self.expected - self.done)
                self._executor = self._opened.enter_context(workers.ProcessPool(min(jobs, games_left)))
            else:
                self._executor = self._opened.enter_context(cluster(self._scheduler))
        return self._executor


def _play_batch(packed: bytes, numbers: range) -> tuple[Result, float]:
    """In a worker: the games' tally or the first fault, and the seconds that a game took."""
    tally = GameTally()
    try:
        if getattr(_recent, "packed", None) != packed:
            _recent.match = pickle.loads(packed).match()
            _recent.packed = packed
        started = time.perf_counter()
        for first in range(0, len(numbers), _TALLIED_AT_ONCE):
            tally.add(list(map(_recent.match.play, numbers[first : first + _TALLIED_AT_ONCE])))
    except PrintkitError as error:
        return error, _BATCH_SECONDS
    return tally, (time.perf_counter() - started) / len(numbers)


def _call(play: Callable[[Lineup, range], T], packed: bytes, numbers: range) -> T | PrintkitError:
    """In a worker. A fault of the rules is returned, so that a cluster does not log it as its own."""
    try:
        return play(pickle.loads(packed), numbers)
    except PrintkitError as error:
        return error


@contextlib.contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """A Dask cluster as an executor. Its scheduler gives a lost worker's games to another."""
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
