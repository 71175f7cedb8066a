"""The files of one drop on the page, and the worker process that imports them.

A stranger's PDF is opened only in that process, so it can neither crash nor stall the server.
"""

import contextlib
import re
import shutil
import tempfile
import threading
from collections.abc import AsyncIterator, Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from printkit.building.from_table import TABLE_SUFFIXES, new_from_table
from printkit.core import limits
from printkit.core.workers import ProcessPool, WorkerLost
from printkit.design.picture_names import natural_key
from printkit.importing import finding
from printkit.importing.messages import ImportFinding
from printkit.importing.places import Options, Plan
from printkit.importing.sources import Sources, open_sources
from printkit.importing.writing import write_import

T = TypeVar("T")

# What cannot be in a file's name on some system, and the dots that would hide it or lead upwards.
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]+|[. ]+$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.I)
_DEEPEST_FOLDER = 8


class UploadRefused(Exception):
    """Its one argument is the key of a phrase in `importing.toml`."""


class Upload:
    """A temporary folder, which holds the dropped files in `files/`."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="printkit-preview-"))
        (self.folder / "files").mkdir()
        self._bytes = 0
        self._files = 0
        self._pool = ProcessPool(1)
        self._writing = threading.Lock()

    async def receive(self, name: str, chunks: AsyncIterator[bytes]) -> None:
        """Store one file. `name` is its path within what was dropped. Raises `UploadRefused` or `OSError`."""
        self._files += 1
        parts = [safe_name(part) for part in name.split("/")[-_DEEPEST_FOLDER:]]
        path = self.folder.joinpath("files", *parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            async for chunk in chunks:
                self._bytes += len(chunk)
                check_size(self._files, self._bytes)
                file.write(chunk)

    def table(self) -> Path | None:
        """The spreadsheet among the files, if there is one. The pictures beside it are then its art."""
        files = [path for path in (self.folder / "files").rglob("*") if path.is_file()]
        tables = [path for path in files if path.suffix.lower() in TABLE_SUFFIXES]
        if len(files) > 1:
            # Beside other files, such a one is a note to the reader.
            tables = [path for path in tables if path.suffix.lower() != ".txt"]
        if len(tables) > 1:
            raise UploadRefused("several-tables")
        return tables[0] if tables else None

    def run(self, work: Callable[..., T], *arguments: Any) -> T:
        """Call one of the functions below in the worker, and wait for it."""
        try:
            future = self._pool.submit(work, self.folder, *arguments)
        except RuntimeError:
            raise WorkerLost from None
        return future.result()

    def write(self, work: Callable[..., T], *arguments: Any) -> T:
        """As `run`, for work in the person's own folder, which must be left to clean up after itself."""
        with self._writing:
            return self.run(work, *arguments)

    def progress(self) -> list[int]:
        """The work done and the total, or nothing if that is not known."""
        try:
            return [int(number) for number in (self.folder / "progress").read_text().split()]
        except OSError:
            return []

    def close(self) -> None:
        with contextlib.suppress(OSError):
            (self.folder / "stop").touch()
        with self._writing:
            self._pool.shutdown()
        shutil.rmtree(self.folder, ignore_errors=True)


def check_size(files: int, size: int) -> None:
    """Raises `UploadRefused` if a drop of so many files and bytes is past the limits."""
    if size > limits.UPLOAD_BYTES:
        raise UploadRefused("too-large")
    if files > limits.UPLOAD_FILES:
        raise UploadRefused("too-many-files")


def safe_name(name: str) -> str:
    """A name for a file or a folder that means nothing else on any system."""
    name = _UNSAFE.sub("-", name.strip()) or "-"
    return f"-{name}" if _WINDOWS_DEVICE.fullmatch(name) else name


# What the worker does. Each function takes the upload's folder first.


def find_places(upload: Path, options: Options) -> tuple[Plan, list[ImportFinding]]:
    found = finding.find_places(_sources(upload), options, partial(_note_progress, upload))
    return found.plan, found.findings


def pair_backs(upload: Path, plan: Plan, mode: str) -> Plan:
    return finding.with_backs(_sources(upload), plan, mode, partial(_note_progress, upload))


def page_png(upload: Path, page: int, pixels: int) -> bytes:
    return _sources(upload).page_png(page, pixels)


def write_cut_design(upload: Path, plan: Plan, folder: Path) -> list[ImportFinding]:
    return write_import(_sources(upload), plan, folder, partial(_note_progress, upload)).findings


def write_table_design(upload: Path, table: Path, folder: Path) -> None:
    """A relative `folder` is within the upload's, for a trial."""
    new_from_table(upload / folder, table)


@cache
def _sources(upload: Path) -> Sources:
    """Kept from call to call, with all that it has learnt of the pictures."""
    paths = sorted((upload / "files").iterdir(), key=lambda path: natural_key(path.name))
    return open_sources(paths, progress=partial(_note_progress, upload))


def _note_progress(upload: Path, done: int, total: int) -> None:
    """A call to a worker has only one answer, so progress and the wish to stop go through files."""
    if (upload / "stop").exists():
        raise UploadRefused("expired")
    (upload / "progress").write_text(f"{done} {total}" if done < total else "")
