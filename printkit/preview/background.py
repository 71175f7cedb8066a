"""Builds what the page asks for in a temporary folder, and keeps the latest builds to be fetched."""

import json
import secrets
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from printkit.errors import Finding
from printkit.preview.programs import launch
from printkit.preview.subject import Subject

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
