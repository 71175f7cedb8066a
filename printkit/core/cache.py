"""Results kept as files, named by a digest of what they were made from. Any of them may be lost."""

import contextlib
import functools
import hashlib
import io
import os
import pickle
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import deflate
import platformdirs

from printkit.core import limits, resources

T = TypeVar("T")
_SUFFIX = ".prepared"
# Reading an entry makes only these modules' records, so a cache that others can write to runs no code.
_RECORDS = (
    "printkit.building.printouts",
    "printkit.building.steps",
    "printkit.core.colors",
    "printkit.core.errors",
    "printkit.core.errors",
    "printkit.design.shapes.basic",
    "printkit.design.shapes.outline",
    "printkit.faces.proofing.idle_layers",
    "printkit.graphics.art.model",
    "printkit.graphics.scene",
    "printkit.sheets.options",
)


class Cache:
    """A folder of entries. One that does not last is removed when its build ends."""

    def __init__(self, folder: Path, is_lasting: bool) -> None:
        self.is_lasting = is_lasting
        self._folder = folder
        self._written = 0

    def get(self, key: tuple[object, ...], make: Callable[[], T]) -> T:
        """The entry for `key`, which is made and stored if there is none."""
        try:
            return cast(T, self.load(key))
        except KeyError:
            made = make()
        self.store(key, made)
        return made

    def load(self, key: tuple[object, ...]) -> Any:
        """Raises `KeyError` if the entry is missing or damaged."""
        path = self._path(key)
        with contextlib.suppress(Exception), path.open("rb") as file:
            checksum, data = file.read(4), file.read()
            if checksum == _checksum(path.stem, data):
                with contextlib.suppress(OSError):
                    os.utime(path)
                return unpickled(data)
        raise KeyError(path.stem)

    def store(self, key: tuple[object, ...], value: object) -> None:
        """A cache that cannot be written stops nothing."""
        path, data = self._path(key), pickle.dumps(value)
        draft = path.with_stem(f"{path.stem}-{os.getpid()}-{threading.get_ident()}")
        with contextlib.suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            with draft.open("xb") as file:
                file.writelines([_checksum(path.stem, data), data])
            draft.replace(path)
        self._written += len(data)
        if self._written > limits.CACHE_BYTES // 20:
            self.trim()

    def _path(self, key: tuple[object, ...]) -> Path:
        parts = [hashlib.sha256(part).digest() if isinstance(part, bytes) else part for part in key]
        name = hashlib.sha256(repr((_version(), parts)).encode()).hexdigest()
        return self._folder / (name + _SUFFIX)

    def trim(self) -> None:
        """Remove the entries that have gone unused longest, and never any other file."""
        if not self._written:
            return
        self._written, entries, size = 0, [], 0
        for path in self._folder.glob(f"*{_SUFFIX}"):
            with contextlib.suppress(OSError):
                status = path.stat()
                entries.append((status.st_mtime_ns, status.st_size, path))
        for _, length, path in sorted(entries, reverse=True):
            size += length
            if size > limits.CACHE_BYTES:
                with contextlib.suppress(OSError):
                    path.unlink()


@contextlib.contextmanager
def open_cache(lasting: bool) -> Iterator[Cache]:
    """Even one that does not last spares a build from preparing again what it could not hold in memory."""
    if not lasting:
        with tempfile.TemporaryDirectory(prefix="printkit-", ignore_cleanup_errors=True) as folder:
            yield Cache(Path(folder), is_lasting=False)
        return
    folder = os.environ.get("PRINTKIT_CACHE") or platformdirs.user_cache_dir("printkit", False)
    cache = Cache(Path(folder), is_lasting=True)
    try:
        yield cache
    finally:
        with contextlib.suppress(OSError):
            cache.trim()


def unpickled(data: bytes) -> Any:
    return _RecordReader(io.BytesIO(data)).load()


class _RecordReader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        found = super().find_class(module, name) if module in _RECORDS and name.isidentifier() else None
        if not isinstance(found, type) or found.__module__ != module:
            raise pickle.UnpicklingError(f"{module}.{name} is no record")
        return found


def _checksum(name: str, data: bytes) -> bytes:
    return int(deflate.crc32(data, deflate.crc32(name.encode()))).to_bytes(4)


@functools.cache
def _version() -> str:
    """Changes with printkit's code and templates, and whenever a library is installed or removed."""
    code = Path(__file__).parent.parent
    files = [*code.rglob("*.py"), *resources.TEMPLATES.rglob("*.*")]
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, sorted(files))]
    # Their names hold their versions.
    libraries = [found.name for folder in sys.path if folder for found in Path(folder).glob("*.dist-info")]
    return hashlib.sha256(repr((sys.version, stamps, sorted(set(libraries)))).encode()).hexdigest()
