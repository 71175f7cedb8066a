"""Runs the review after each reading of the design. The next edit ends it."""

import json
import subprocess
import threading
from collections.abc import Callable
from typing import Any

import msgspec

from printkit.errors import Finding
from printkit.preview.programs import launch
from printkit.preview.subject import Subject

Review = dict[str, Any]
# The pictures of an edit get the processor first.
_HEAD_START = 0.25


class Reviewer:
    def __init__(self, deliver: Callable[[Review], None]) -> None:
        self._deliver = deliver
        self._timer: threading.Timer | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def start(self, subject: Subject) -> None:
        self.stop()
        with self._lock:
            self._timer = threading.Timer(_HEAD_START, self._run, [subject])
            self._timer.daemon = True
            self._timer.start()

    def stop(self, *, wait: bool = False) -> None:
        """Nothing is delivered once this returns."""
        with self._lock:
            timer, process, self._timer, self._process = self._timer, self._process, None, None
        if process:
            process.kill()
        if timer:
            timer.cancel()
            if wait:
                timer.join()

    def _run(self, subject: Subject) -> None:
        try:
            with self._lock:
                if self._timer is not threading.current_thread():
                    return
                self._process = process = launch("review")
            review = json.loads(process.communicate(json.dumps(msgspec.to_builtins(subject)).encode())[0])
        except (OSError, ValueError):
            message = "the check stopped before its end. Run `printkit check` to see why."
            review = {
                "findings": [Finding("error", "", message, "preview-failed")._asdict()],
                "statistics": {},
            }
        with self._lock:
            if self._timer is threading.current_thread():
                self._deliver(review)
