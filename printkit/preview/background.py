"""Runs the preview's slow work in subprocesses: the check after each edit, and builds to download."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from printkit.core.errors import Finding
from printkit.preview.subject import Subject

# Slow work runs as a program of its own, where it never delays a picture and can be ended at once.


def launch(module: str) -> "subprocess.Popen[bytes]":
    """It reads JSON from its input, and writes JSON."""
    # -P: the current folder may be a stranger's design, and nothing is to be imported from it.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"printkit.preview.{module}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


# Runs the review after each reading of the design. The next edit ends it.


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


# Builds what the page asks for in a temporary folder, and keeps the latest builds to be fetched.


_BUILDS_KEPT = 3


class Download(NamedTuple):
    path: Path
    name: str


class _Made(NamedTuple):
    folder: str
    files: dict[str, str]


class Downloads:
    """`ready` holds each file under an address that cannot be guessed."""

    def __init__(self) -> None:
        self.ready: dict[str, Download] = {}
        self._made: dict[str, _Made] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._making = threading.Lock()

    def prepare(self, subject: Subject, reading: int, label: str, file: str | None) -> dict[str, Any]:
        """One `file` of the build, or else the whole pack. Its name will start with `label`."""
        key = json.dumps([msgspec.to_builtins(subject), reading])
        with self._making:
            if key not in self._made and (errors := self._make(key, subject)):
                return {"errors": errors}
            files = self._made[key].files
        packed = [name for name in files if name.startswith("pack/")]
        if file is None and packed:
            # A reprint on one kind of paper needs no zip round it.
            lone = len(packed) == 2 and not any(name.startswith(("guide-", "cut/")) for name in files)
            file = next(name for name in packed if name.endswith(".pdf" if lone else ".zip"))
        if file not in files or not file.endswith((".pdf", ".zip")):
            return _refusal(file or "", "this build has no such file. See the findings, or choose again.")
        path = Path(files[file])
        download = Download(path, f"{label}.zip" if path.suffix == ".zip" else f"{label}-{path.name}")
        address = f"/downloads/{secrets.token_urlsafe(16)}/{quote(download.name, errors='replace')}"
        self.ready[address] = download
        return {"url": address, "name": download.name, "errors": []}

    def _make(self, key: str, subject: Subject) -> list[dict[str, Any]]:
        folder = tempfile.mkdtemp(prefix="printkit-preview-")
        try:
            self._process = process = launch("making")
            if self._closed:
                process.kill()
            request = json.dumps([msgspec.to_builtins(subject), folder]).encode()
            answer = json.loads(process.communicate(request)[0])
        except (OSError, ValueError):
            answer = _refusal("", "the build stopped before its end. Run `printkit build` to see why.")
        if answer["errors"]:
            shutil.rmtree(folder, ignore_errors=True)
        else:
            self._made[key] = _Made(folder, answer["files"])
            self._keep(_BUILDS_KEPT)
        return list(answer["errors"])

    def _keep(self, count: int) -> None:
        while len(self._made) > count:
            folder = self._made.pop(next(iter(self._made))).folder
            self.ready = {at: each for at, each in self.ready.items() if not each.path.is_relative_to(folder)}
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        self._closed = True
        if self._process:
            self._process.kill()
        with self._making:
            self._keep(0)


def _refusal(where: str, message: str) -> dict[str, Any]:
    return {"errors": [Finding("error", where, message, "preview-failed")._asdict()]}
