"""The one rule for writing: we replace or delete only what we wrote and nobody has changed since.

A hidden ledger in the folder holds a digest of each file that we wrote there. New files wait in a hidden
folder until every one is whole, and then either all of them move into place or none does.
"""

import contextlib
import errno
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from filelock import BaseFileLock, FileLock

from printkit.core.errors import InputError
from printkit.core.files import file_digest, write_fault, write_file

_STAGING = ".printkit-staging"
_BUFFER = 2**18
_BUILD_LEDGER = ".printkit-files.json"
# Reports and pictures have their own, so that a build into the same folder never removes them.
_SINGLE_FILES_LEDGER = ".printkit-reports.json"
_MOST_NAMED = 5

# For each file's name, the digests that it may have.
Ledger = dict[str, list[str]]


class OutputFolder:
    """Collects new files, and moves them into `path` on `publish`."""

    def __init__(self, path: Path, ledger: str = _BUILD_LEDGER) -> None:
        self.path = path
        self._ledger = path / ledger
        self._staging = path / _STAGING
        self._names: dict[str, str] = {}

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    @property
    def scratch(self) -> Path:
        """A place for work in hand, from which `add` can move a file without copying it."""
        return self._staging / "scratch"

    @contextlib.contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """`name` is relative to the folder, with forward slashes."""
        self._claim(name)
        try:
            self.staged(name).parent.mkdir(parents=True, exist_ok=True)
            with self.staged(name).open("wb", _BUFFER) as file:
                yield file
        except OSError as error:
            raise write_fault(self.path / name, error) from None

    def add(self, name: str, made: Path) -> None:
        """Take a file that has been made already."""
        self._claim(name)
        _move(made, self.staged(name), named=self.path / name)

    def _claim(self, name: str) -> None:
        if not _stays_inside(self.path, name):
            message = "this would be outside the output folder. Remove the link."
            raise InputError(str(self.path / name), message)
        # Windows and macOS would take these two for one file.
        if name.casefold() in self._names:
            message = "two files would have this name. Rename a component or an id."
            raise InputError(str(self.path / name), message)
        self._names[name.casefold()] = name

    def staged(self, name: str) -> Path:
        """Where a file that was written waits until `publish`."""
        return self._staging / "new" / name

    def write(self, name: str, data: bytes | str) -> None:
        with self.open(name) as file:
            file.write(data.encode() if isinstance(data, str) else data)

    def earlier_names(self) -> list[str]:
        """The files that we wrote here before, that are still there, and that are not written anew."""
        names = self._read_ledger().keys() - self.names
        inside = [name for name in names if _stays_inside(self.path, name)]
        return sorted(name for name in inside if (self.path / name).exists())

    def is_ours(self, name: str) -> bool:
        """Did we write the file that is there now, and has nobody changed it?"""
        return self._has_digest(name, self._read_ledger().get(name, ()))

    def publish(
        self,
        is_outdated: Callable[[str], bool] = lambda name: False,
        records: Mapping[Path, bytes] | None = None,
    ) -> list[str]:
        """Move the new files into place, remove our outdated ones, and give the names of those removed.

        `records` are hidden files of our own that must change together with these.
        Raises `InputError`, and changes nothing, if a file that is not ours stands in the way.
        """
        before = self._read_ledger()
        new = {name: [file_digest(self.staged(name))] for name in self.names}
        outdated = [name for name in sorted(before) if name not in new and is_outdated(name)]
        removed = [name for name in outdated if self._has_digest(name, before[name])]
        for name in (*new, *removed):
            _check_writable(self.path / name)
        expected = {name: before.get(name, []) + digests for name, digests in new.items()}
        _refuse_if_in_the_way([self.path / name for name in new if self._is_foreign(name, expected[name])])

        moves: dict[Path, Path | None] = {self.path / name: None for name in removed}
        # The manifest goes last: once it is there, so is all that it describes.
        for name in sorted(new, key=lambda name: name.endswith("manifest.json")):
            moves[self.path / name] = self.staged(name)
        for target, data in (records or {}).items():
            moves[target] = self._staging / target.name
            write_file(self._staging / target.name, data)

        # Noted first, so that a build that is killed halfway leaves no file unaccounted for.
        self._write_ledger(before | expected)
        try:
            self._move_all_or_none(moves)
        except BaseException:
            self._write_ledger(before)
            raise
        remaining = {name: digests for name, digests in before.items() if name not in outdated}
        self._write_ledger(remaining | new)
        for name in removed:
            _remove_if_empty([self.path / parent for parent in PurePosixPath(name).parents[:-1]])
        return removed

    def _move_all_or_none(self, moves: Mapping[Path, Path | None]) -> None:
        """Put each staged file at its target. A target with no staged file is removed.

        Each old file is first moved aside, and so can be put back. Windows also allows that for some
        open files that it would not let us replace.
        """
        done: list[tuple[Path, Path]] = []
        try:
            for number, (target, staged) in enumerate(moves.items()):
                steps = []
                if os.path.lexists(target):
                    steps.append((target, self._staging / "old" / str(number) / target.name))
                if staged:
                    steps.append((staged, target))
                for source, destination in steps:
                    # Listed before it is done, since Ctrl-C may come between the two.
                    done.append((source, destination))
                    _move(source, destination, named=target)
        except BaseException:
            for source, destination in reversed(done):
                if not os.path.lexists(source):
                    _move(destination, source, named=source)
            raise

    def _is_foreign(self, name: str, digests: Sequence[str]) -> bool:
        return os.path.lexists(self.path / name) and not self._has_digest(name, digests)

    def _has_digest(self, name: str, digests: Sequence[str]) -> bool:
        path = self.path / name
        try:
            if not _stays_inside(self.path, name) or path.is_symlink() or not path.is_file():
                return False
            return file_digest(path) in digests
        except OSError as error:
            raise write_fault(path, error) from None

    def _read_ledger(self) -> Ledger:
        """A damaged ledger vouches for nothing."""
        try:
            files = json.loads(self._ledger.read_bytes())["files"]
            return {name: digests for name, digests in files.items() if isinstance(digests, list)}
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return {}

    def _write_ledger(self, files: Ledger) -> None:
        if files:
            write_file(self._ledger, json.dumps({"format": 1, "files": files}, indent=1, sort_keys=True))
        else:
            self._ledger.unlink(missing_ok=True)


@contextlib.contextmanager
def output_folder(path: Path, ledger: str = _BUILD_LEDGER) -> Iterator[OutputFolder]:
    """Waits for any other command that writes into `path`. Nothing changes there until `publish`."""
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
        yield OutputFolder(path, ledger)


def remove_outdated(path: Path, is_outdated: Callable[[str], bool]) -> list[str]:
    """Remove those of our files from a folder, and the folder too if nothing else is in it."""
    if path.is_symlink() or not (path / _BUILD_LEDGER).is_file():
        return []
    with output_folder(path) as folder:
        removed = folder.publish(is_outdated)
    _remove_if_empty([path])
    return removed


def built_files(path: Path) -> set[Path]:
    """The files that builds have written into this folder."""
    return {path / name for name in OutputFolder(path)._read_ledger()}


def write_output(path: str | os.PathLike[str], data: bytes | str) -> None:
    """Write one file that the user asked for, such as a report."""
    target = Path(path)
    with output_folder(target.parent, _SINGLE_FILES_LEDGER) as folder:
        folder.write(target.name, data)
        folder.publish()


def check_output(path: str | os.PathLike[str]) -> None:
    """Refuse now, before a long run, a place that `write_output` would refuse after it."""
    target = Path(path)
    _check_writable(target)
    if os.path.lexists(target) and not OutputFolder(target.parent, _SINGLE_FILES_LEDGER).is_ours(target.name):
        _refuse_if_in_the_way([target])


def _refuse_if_in_the_way(paths: Sequence[Path]) -> None:
    if not paths:
        return
    named = ", ".join(map(str, paths[:_MOST_NAMED]))
    if len(paths) > _MOST_NAMED:
        named += f" and {len(paths) - _MOST_NAMED:,} more"
    if len(paths) == 1:
        cause = "printkit did not write this file, or it has changed since"
        remedy = "Move, rename or delete it"
    else:
        cause = "printkit did not write these files, or they have changed since"
        remedy = "Move, rename or delete them"
    raise InputError(named, f"{cause}, so nothing was replaced. {remedy}, or write somewhere else.")


def _move(source: Path, destination: Path, named: Path) -> None:
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        source.replace(destination)
    except OSError as error:
        raise write_fault(named, error) from None


def _remove_if_empty(folders: list[Path]) -> None:
    with contextlib.suppress(OSError):
        for folder in folders:
            folder.rmdir()


def _lock(path: Path) -> BaseFileLock:
    """It lives elsewhere, so that a failed build leaves nothing. A killed one blocks nobody."""
    name = hashlib.sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir(), f"printkit-{name}.lock"), mode=0o666)


def _check_writable(path: Path) -> None:
    """Finds a folder where a file should go, a file where a folder should, and a read-only folder."""
    try:
        nearest = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if path.is_dir() or not nearest.is_dir():
            raise OSError(errno.EEXIST, os.strerror(errno.EEXIST))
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
