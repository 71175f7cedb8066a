"""Runs a build's steps. It skips those that are cached, and shares the rest with worker processes."""

import contextlib
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from msgspec.structs import replace

from printkit.building.inputs import Inputs
from printkit.building.plan import BuildPlan
from printkit.building.settings import Settings
from printkit.building.steps import Step, StepFiles, StepResult
from printkit.core import files, workers
from printkit.core.cache import Cache
from printkit.core.errors import InputError, PrintkitError
from printkit.faces.loading import read

# A worker takes as long to start as several small steps take to run.
LEAST_STEPS_FOR_WORKERS = 5
# Larger files are mostly pictures, which are cached already.
_MOST_CACHED_BYTES = 8_000_000


class _Task(NamedTuple):
    step: Step
    folder: Path
    result: Future[StepResult]


class Runner:
    """Runs steps for one plan, with their files in folders under `scratch`.

    This process takes the waiting steps from the front, and each worker takes them from the back once it
    has read the design. So nothing ever waits for a worker to start.
    """

    def __init__(self, build: BuildPlan, scratch: Path, pool: workers.Pool | None) -> None:
        self._build = build
        self._scratch = scratch
        self._pool = pool
        self._inputs = Inputs(build.design, build.settings)
        self._cache = pool.cache if pool and pool.cache.is_lasting else None
        self._steps_run = 0
        self._looked_up: set[Path] = set()
        self._waiting: deque[_Task] = deque()
        self._condition = threading.Condition()
        self._is_closed = False
        self._threads: list[threading.Thread] = []
        self._busy: set[workers.Worker] = set()

    def run(self, steps: Sequence[Step]) -> list[StepResult]:
        """The results, in order. Raises the error of the first step that has one."""
        tasks = []
        for step in steps:
            self._steps_run += 1
            tasks.append(_Task(step, self._scratch / str(self._steps_run), Future()))
        self._build.expect(sum(step.pieces for step in steps))
        uncached = [task for task in tasks if not self._restore(task)]
        with self._condition:
            self._waiting += uncached
            self._condition.notify_all()
        self._start_workers(sum(task.step.is_portable for task in uncached))

        # The progress bar counts this process's steps as they run, and the workers' once they are done.
        not_yet_counted = list(uncached)
        while task := self._take_first():
            not_yet_counted.pop(0)
            task.result.set_result(run_step(self._build, task.step, task.folder))
            while not_yet_counted and not_yet_counted[-1].result.done():
                self._build.advance(not_yet_counted.pop().step.pieces)
        results = [task.result.result() for task in tasks]
        self._build.advance(sum(task.step.pieces for task in not_yet_counted))
        self._store(uncached)
        return results

    def for_plan(self, build: BuildPlan) -> "contextlib.AbstractContextManager[Runner]":
        """A runner for another plan, with the same workers and cache."""
        self._steps_run += 1
        return step_runner(build, self._scratch / str(self._steps_run), self._pool)

    def close(self) -> None:
        """Stop the workers that are still busy, and wait for their threads."""
        with self._condition:
            self._is_closed = True
            self._condition.notify_all()
            busy = list(self._busy)
        for worker in busy:
            worker.stop()
        for thread in self._threads:
            thread.join()

    def _restore(self, task: _Task) -> bool:
        """Take the step's files and result from the cache, if all that it read is as it was."""
        key = self._inputs.key(task.step) if self._cache else None
        if self._cache is None or key is None:
            return False
        try:
            result, digests, contents = self._cache.load(key)
        except KeyError:
            return False
        if digests != [self._inputs.component(*drawn) for drawn in result.drew]:
            return False
        restored = StepFiles(task.folder)
        for name, data in contents.items():
            restored.write(Path(name).name, data)
        task.result.set_result(replace(result, files={name: task.folder / name for name in restored.names}))
        self._build.advance(task.step.pieces)
        return True

    def _store(self, tasks: Sequence[_Task]) -> None:
        """Cache the files and result of each step that succeeded."""
        if not self._cache or not tasks or not self._inputs.can_be_trusted(self._looked_up | files.looked_up):
            return
        for step, _, future in tasks:
            key, result = self._inputs.key(step), future.result()
            has_failed = result.error or any(finding.level == "error" for finding in result.findings)
            size = sum(path.stat().st_size for path in result.files.values())
            if key is None or has_failed or size > _MOST_CACHED_BYTES:
                continue
            digests = [self._inputs.component(*drawn) for drawn in result.drew]
            contents = {name: path.read_bytes() for name, path in result.files.items()}
            self._cache.store(key, (replace(result, files={}), digests, contents))

    def _take_first(self) -> _Task | None:
        with self._condition:
            return self._waiting.popleft() if self._waiting else None

    def _start_workers(self, steps: int) -> None:
        if self._pool is None or self._threads or steps < LEAST_STEPS_FOR_WORKERS:
            return
        for _ in range(min(self._pool.cores - 1, steps // 2)):
            self._threads.append(threading.Thread(target=self._feed, args=(self._pool,), daemon=True))
            self._threads[-1].start()

    def _feed(self, pool: workers.Pool) -> None:
        """Keep one worker busy. If it cannot read the same design, the others do without it."""
        design, settings = self._build.design, self._build.settings
        source = _Source(design.path, design.file, design.players, design.overrides, *settings.given)
        with contextlib.suppress(PrintkitError), pool.processes.worker() as worker:
            theirs = self._call(worker, _prepare, source, pool.cache)
            if theirs != self._inputs.of_design():
                return
            while task := self._take_last():
                try:
                    result, looked_up = self._call(worker, _run_prepared, task.step, task.folder)
                except Exception as error:
                    task.result.set_exception(error)
                    if isinstance(error, workers.WorkerLost):
                        raise
                else:
                    self._looked_up = self._looked_up | looked_up
                    task.result.set_result(result)

    def _take_last(self) -> _Task | None:
        """Wait for a step for a worker. The only one left stays here, where everything is loaded."""

        def has_work() -> bool:
            return len(self._waiting) > 1 and self._waiting[-1].step.is_portable

        with self._condition:
            self._condition.wait_for(lambda: self._is_closed or has_work())
            return None if self._is_closed else self._waiting.pop()

    def _call(self, worker: workers.Worker, work: Any, *arguments: object) -> Any:
        """Run work in a worker, which is marked as busy so that `close` can stop it."""
        with self._condition:
            if self._is_closed:
                raise workers.WorkerLost
            self._busy.add(worker)
        try:
            return worker.call(work, *arguments)
        finally:
            with self._condition:
                self._busy.discard(worker)
                was_stopped = self._is_closed
            if was_stopped:
                raise workers.WorkerLost


@contextlib.contextmanager
def step_runner(build: BuildPlan, scratch: Path, pool: workers.Pool | None) -> Iterator[Runner]:
    """A `Runner` that is closed at the end of the block."""
    runner = Runner(build, scratch, pool)
    try:
        yield runner
    finally:
        runner.close()


def run_step(build: BuildPlan, step: Step, folder: Path) -> StepResult:
    """Run a step's `maker`, with its files in `folder`.

    It gets a render context of its own, so that its findings do not depend on the steps before it.
    """
    written = StepFiles(folder)
    try:
        context = build.fresh_context(step.lang)
        make = resolve_name(f"printkit.building.outputs.{step.maker}")
        result: StepResult = make(step, build, context, written)
    except InputError as error:
        if not step.optional:
            raise
        return StepResult(error=error)
    result.files = {name: folder / name for name in written.names}
    result.drew = sorted(context.components_drawn)
    return result


# The rest runs in a worker.


class _Source(NamedTuple):
    """All that a worker needs to read the design for itself."""

    path: Path
    file: str
    players: int
    overrides: Sequence[tuple[str, Any]]
    flags: dict[str, Any]
    inherited: dict[str, Any]


# The plan that this worker's steps belong to. It keeps its fonts and art from one step to the next.
_prepared: tuple[BuildPlan, Cache] | None = None


def _prepare(source: _Source, cache: Cache) -> str:
    global _prepared
    design = read(source.path, source.file, source.players, source.overrides)
    build = BuildPlan(design, Settings(design, source.flags, source.inherited))
    _prepared = build, cache
    return Inputs(design, build.settings).of_design()


def _run_prepared(step: Step, folder: Path) -> tuple[StepResult, set[Path]]:
    assert _prepared is not None
    build, cache = _prepared
    with workers.pool(cache=cache, most_cores=1):
        return run_step(build, step, folder), files.looked_up
