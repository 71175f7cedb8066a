"""Builds what the page asks for in a temporary folder, and keeps the latest builds to be fetched."""

import secrets
import shutil
import tempfile
import threading
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from printkit.building import history
from printkit.building.build import build, rules
from printkit.core.errors import Finding
from printkit.core.files import write_file
from printkit.core.workers import ProcessPool, WorkerLost
from printkit.preview.subject import Subject, errors_of, failure

_BUILDS_KEPT = 3


class Download(NamedTuple):
    """A file that is ready, and the name to save it under."""

    path: Path
    name: str


class Built(NamedTuple):
    """A build in a temporary `folder`: its `files` by their names, or else its `errors`.

    The zip's files are there under their names in the zip. `whole` names the file that holds everything.
    """

    folder: Path
    files: dict[str, Path]
    errors: list[Finding]
    whole: str = ""


class Downloads:
    """Each file that is ready has a key that cannot be guessed, so no request ever names a path."""

    def __init__(self) -> None:
        self._ready: dict[str, Download] = {}
        self._builds: dict[str, Built] = {}
        self._pool = ProcessPool(1)
        self._building = threading.Lock()

    def get(self, key: str) -> Download | None:
        download = self._ready.get(key)
        return download if download and download.path.is_file() else None

    def prepare(self, subject: Subject, snapshot_id: str, label: str, file: str | None) -> dict[str, Any]:
        """The `url` of one `file` of the build, or else of the pack. Its `name` will start with `label`."""
        work = build_web_rules if file and file.endswith(".html") else build_pack
        with self._building:
            built = self._build(work, subject, snapshot_id)
        if built.errors:
            return {"errors": [error.as_json() for error in built.errors]}
        file = file or built.whole
        if file not in built.files or not file.endswith((".pdf", ".png", ".dxf", ".html", ".zip")):
            missing = failure("this build has no such file. See the findings, or choose again.")
            return {"errors": [missing.as_json()]}
        path = built.files[file]
        name = f"{label}.zip" if path.suffix == ".zip" else f"{label}-{path.name}"
        name = name.encode(errors="replace").decode()
        key = secrets.token_urlsafe(16)
        self._ready[key] = Download(path, name)
        return {"url": f"/downloads/{key}/{quote(name)}", "name": name, "errors": []}

    def _build(self, work: Callable[[Subject, Path], Built], subject: Subject, snapshot_id: str) -> Built:
        key = f"{work.__name__} {snapshot_id} {subject!r}"
        if key in self._builds:
            return self._builds[key]
        folder = Path(tempfile.mkdtemp(prefix="printkit-preview-"))
        try:
            built = self._pool.call(work, subject, folder)
        except WorkerLost:
            lost = failure("the build stopped before its end. Run `printkit build` to see why.")
            built = Built(folder, {}, [lost])
        if built.errors:
            shutil.rmtree(folder, ignore_errors=True)
        else:
            self._builds[key] = built
            self._keep_latest(_BUILDS_KEPT)
        return built

    def _keep_latest(self, count: int) -> None:
        while len(self._builds) > count:
            oldest = next(iter(self._builds))
            shutil.rmtree(self._builds.pop(oldest).folder, ignore_errors=True)

    def close(self) -> None:
        self._pool.shutdown()
        with self._building:
            self._keep_latest(0)


def build_web_rules(subject: Subject, folder: Path) -> Built:
    """Runs in the worker. The rules as a web page are no part of the pack, and need none of its work."""
    try:
        result = rules(subject.load(), folder, lang=subject.lang, format="html")
    except Exception as error:
        return Built(folder, {}, errors_of(error))
    return Built(folder, {name: result.folder / name for name in result.files}, [])


def build_pack(subject: Subject, folder: Path) -> Built:
    """Runs in the worker."""
    try:
        design = subject.load()
        baseline = subject.baseline(design)
        if baseline:
            write_file(folder / design.name / history.NAME, baseline.history.encoded())
        result = build(design, folder, lang=subject.lang, **{**subject.pdf_options, "pack": True})
    except Exception as error:
        return Built(folder, {}, errors_of(error))
    files = {name: result.folder / name for name in result.files}
    whole = next((name for name in files if name.endswith(".zip")), "")
    if whole:
        with zipfile.ZipFile(files[whole]) as archive:
            names = archive.namelist()
            for name in names:
                files[name] = Path(archive.extract(name, result.folder / "unzipped"))
        # A reprint on one kind of paper needs no zip round it.
        if len(names) == 1:
            whole = names[0]
    return Built(folder, files, [], whole)
