"""An output folder that is changed all at once, by one build at a time.

New files wait in a hidden folder until every one is whole. A ledger lists the files that builds wrote,
so that only those are ever removed.
"""

import contextlib
import errno
import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from filelock import BaseFileLock, FileLock

from printkit.errors import InputError
from printkit.files.writing import write_fault

_STAGING = ".printkit-staging"
_BUFFER = 2**18
_LEDGER = ".printkit-files.json"


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._staging = path / _STAGING
        self._names: dict[str, str] = {}

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    @contextlib.contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """`name` is relative to the folder, with forward slashes."""
        if not _stays_inside(self.path, name):
            raise InputError(
                str(self.path / name), "this would be outside the output folder. Remove the link."
            )
        # Windows and macOS would take these two for one file.
        if name.casefold() in self._names:
            raise InputError(
                str(self.path / name), "two files would have this name. Rename a component or an id."
            )
        self._names[name.casefold()] = name
        try:
            (self._staging / name).parent.mkdir(parents=True, exist_ok=True)
            with (self._staging / name).open("wb", _BUFFER) as file:
                yield file
        except OSError as error:
            raise write_fault(self.path / name, error) from None

    def staged(self, name: str) -> Path:
        """Where a file that was written waits until `publish`."""
        return self._staging / name

    def write(self, name: str, data: bytes | str) -> None:
        with self.open(name) as file:
            file.write(data.encode() if isinstance(data, str) else data)

    def publish(self, *, prune: bool) -> None:
        """Move the new files into place. `prune` removes what only earlier builds wrote."""
        old = self._read_ledger()
        new = {name: [_digest(self._staging / name)] for name in self.names}
        outdated = sorted(old.keys() - new.keys()) if prune else []
        for name in (*new, *(name for name in outdated if self._is_ours(name, old[name]))):
            _check_replaceable(self.path / name)
        # Noted first, so that a build that is killed halfway leaves no file unaccounted for.
        self._write_ledger(old | {name: old.get(name, []) + digests for name, digests in new.items()})
        for name in outdated:
            self._remove(name, old.pop(name))
        # The manifest goes last: once it is there, so is all that it describes.
        for name in sorted(new, key=lambda name: name.endswith("manifest.json")):
            try:
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                (self._staging / name).replace(self.path / name)
            except OSError as error:
                raise write_fault(self.path / name, error) from None
        self._write_ledger(old | new)

    def _is_ours(self, name: str, digests: list[str]) -> bool:
        """A file that someone has changed since is theirs now."""
        path = self.path / name
        try:
            return _stays_inside(self.path, name) and path.is_file() and _digest(path) in digests
        except OSError as error:
            raise write_fault(path, error) from None

    def _remove(self, name: str, digests: list[str]) -> None:
        path = self.path / name
        try:
            if self._is_ours(name, digests):
                path.unlink()
        except OSError as error:
            raise write_fault(path, error) from None
        with contextlib.suppress(OSError):
            for parent in PurePosixPath(name).parents[:-1] if _stays_inside(self.path, name) else ():
                (self.path / parent).rmdir()

    def _read_ledger(self) -> dict[str, list[str]]:
        try:
            files = json.loads((self.path / _LEDGER).read_bytes())["files"]
            return {name: digests for name, digests in files.items() if isinstance(digests, list)}
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return {}

    def _write_ledger(self, files: dict[str, list[str]]) -> None:
        draft = self._staging / _LEDGER
        try:
            draft.write_text(json.dumps({"format": 1, "files": files}, indent=1, sort_keys=True), "ascii")
            draft.replace(self.path / _LEDGER)
        except OSError as error:
            raise write_fault(self.path / _LEDGER, error) from None


class Wastebasket(OutputFolder):
    """Takes a rehearsal's files, and keeps none."""

    def __init__(self) -> None:
        super().__init__(Path())

    @contextlib.contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        with tempfile.TemporaryFile() as file:
            yield file


@contextlib.contextmanager
def output_folder(path: Path) -> Iterator[OutputFolder]:
    """Waits for any other build into `path`. Nothing changes there unless `publish` is called."""
    created = [folder for folder in (path, *path.parents) if not os.path.lexists(folder)]
    staging = path / _STAGING
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(_lock(path))
            path.mkdir(parents=True, exist_ok=True)
            stack.callback(_remove_if_empty, created)
            stack.callback(shutil.rmtree, staging, ignore_errors=True)
            if staging.is_symlink() or staging.is_file():
                staging.unlink()
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
        except OSError as error:
            raise write_fault(path, error) from None
        yield OutputFolder(path)


def clear_folder(path: Path) -> None:
    """Remove all that builds wrote there, and the folder too if nothing else is in it."""
    if (path / _LEDGER).is_file() and not path.is_symlink():
        with output_folder(path) as folder:
            folder.publish(prune=True)
            (path / _LEDGER).unlink()
        _remove_if_empty([path])


def _remove_if_empty(folders: list[Path]) -> None:
    with contextlib.suppress(OSError):
        for folder in folders:
            folder.rmdir()


def _lock(path: Path) -> BaseFileLock:
    """It lives elsewhere, so that a failed build leaves nothing. A killed one blocks nobody."""
    name = hashlib.sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir(), f"printkit-{name}.lock"), mode=0o666)


def _check_replaceable(path: Path) -> None:
    """Finds what would stop the move, such as a file that a viewer holds open, before any is replaced."""
    try:
        if path.is_dir():
            path.open("ab").close()
        elif sys.platform == "win32" and path.exists():
            # Renaming needs the same access as replacing.
            path.replace(path)
        nearest = next(parent for parent in path.parents if os.path.lexists(parent))
        if not nearest.is_dir():
            nearest.mkdir()
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    except OSError as error:
        raise write_fault(path, error) from None


def _stays_inside(folder: Path, name: str) -> bool:
    try:
        target = folder / name
        return target.name != ".." and target.parent.resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError, RuntimeError):
        return False


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
