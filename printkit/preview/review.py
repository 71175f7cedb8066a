"""Checks the design after each edit, in another process, where it never delays a picture."""

import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from printkit.core.workers import ProcessPool, WorkerLost
from printkit.preview.subject import Subject, failure, findings_of

# The `findings` of `check`, and the `statistics` for each language.
Review = dict[str, Any]
# The pictures of an edit get the processor first.
_DELAY_SECONDS = 0.25
_NICENESS = 5


class Reviewer:
    """Runs one review at a time, and calls `deliver` with it. The next edit ends it."""

    def __init__(self, deliver: Callable[[Review], None]) -> None:
        self._deliver = deliver
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        self._pool = ProcessPool(1)
        self._is_running = False

    def start(self, subject: Subject) -> None:
        self.stop()
        with self._lock:
            self._timer = threading.Timer(_DELAY_SECONDS, self._run, [subject])
            self._timer.daemon = True
            self._timer.start()

    def stop(self) -> None:
        """Nothing is delivered once this returns. An idle worker is kept, to save starting another."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
                self._timer = None
            if self._is_running:
                self._pool.shutdown()
                self._pool = ProcessPool(1)
                self._is_running = False

    def close(self) -> None:
        self.stop()
        self._pool.shutdown()

    def _run(self, subject: Subject) -> None:
        with self._lock:
            if self._timer is not threading.current_thread():
                return
            pool = self._pool
            self._is_running = True
        try:
            review = pool.call(review_design, subject)
        except WorkerLost:
            lost = failure("the check stopped before its end. Run `printkit check` to see why.")
            review = {"findings": [lost], "statistics": {}}
        with self._lock:
            if self._timer is threading.current_thread():
                self._is_running = False
                self._deliver(review)


def review_design(subject: Subject) -> Review:
    """Runs in the worker."""
    # Imported here, since the server's own process needs none of them.
    from printkit.building.check import find_faults
    from printkit.games.analysis.stats import stats
    from printkit.games.reports.stats import stats_sections

    if sys.platform != "win32":
        os.nice(max(0, _NICENESS - os.nice(0)))
    statistics = {}
    try:
        design = subject.load()
        for lang in design.pick_languages(subject.lang):
            statistics[lang] = [section._asdict() for section in stats_sections(stats(design, lang=lang))]
        findings, _ = find_faults(design, subject.lang, subject.pdf_options)
    except Exception as error:
        findings = findings_of(error)
    return {"findings": findings, "statistics": statistics}
