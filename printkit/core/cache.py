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
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

import deflate
import platformdirs

from printkit.core import limits

T = TypeVar("T")
_SUFFIX = ".prepared"
# A change to any of these may change a result.
_PACKAGES = ("core", "graphics")
_LIBRARIES = ("PIL", "coloraide", "cssselect2", "deflate", "fontTools", "resvg_py", "svgelements", "tinycss2")
# Reading an entry makes only these modules' records, so a cache that others can write to runs no code.
_RECORDS = ("printkit.graphics.art.model", "printkit.graphics.scene", "printkit.core.colors")


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._written = 0

    def get(self, key: tuple[object, ...], make: Callable[[], T]) -> T:
        parts = [hashlib.sha256(part).digest() if isinstance(part, bytes) else part for part in key]
        name = hashlib.sha256(repr((_version(), parts)).encode()).hexdigest()
        path = self._folder / (name + _SUFFIX)
        with contextlib.suppress(Exception), path.open("rb") as file:
            checksum, data = file.read(4), file.read()
            if checksum == _checksum(name, data):
                with contextlib.suppress(OSError):
                    os.utime(path)
                return cast(T, unpickled(data))
        made = make()
        data = pickle.dumps(made)
        draft = path.with_name(f"{name}-{os.getpid()}-{threading.get_ident()}{_SUFFIX}")
        with contextlib.suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            with draft.open("xb") as file:
                file.writelines([_checksum(name, data), data])
            draft.replace(path)
        self._written += len(data)
        if self._written > limits.CACHE_BYTES // 20:
            self.trim()
        return made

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
            yield Cache(Path(folder))
        return
    cache = Cache(Path(os.environ.get("PRINTKIT_CACHE") or platformdirs.user_cache_dir("printkit", False)))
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
    root = Path(__file__).parents[1]
    patterns = "*.py", *(f"{package}/**/*.py" for package in _PACKAGES)
    files = sorted(str(file) for pattern in patterns for file in root.glob(pattern))
    files += [spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, files)]
    return hashlib.sha256(repr((sys.version, stamps)).encode()).hexdigest()
