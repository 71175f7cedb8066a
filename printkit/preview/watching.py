"""Tells when the files in a design's folder change."""

import threading
from collections.abc import Iterator
from pathlib import Path

import watchfiles

# Milliseconds. A save by rename is several events, and they are gathered until none comes for `_QUIET`.
_QUIET = 25
_LONGEST_BURST = 400
_IDLE = 100
# Idle spells for which a file that was just saved is looked at again.
_RECHECKS = 20
_NOT_INPUT = (".pdf", ".log", ".tmp", ".bak", ".swp", ".swx", ".part", "~", "#")


def changes(folder: Path, stop: threading.Event) -> Iterator[set[Path]]:
    """The changed files, burst by burst. An empty set means that any may have changed.

    The first is empty, and comes once the watch is live, so that no edit can slip in before it.
    """
    polling: bool | None = None
    while not stop.is_set():
        identity = _identity(folder)
        if identity is None:
            stop.wait(_IDLE / 1000)
            continue
        try:
            yield from _watch(folder, identity, polling, stop)
        except (OSError, RuntimeError):
            # The system has run out of watches, or cannot watch this kind of disk.
            polling = True
            stop.wait(_IDLE / 1000)


def _watch(folder: Path, identity: int, polling: bool | None, stop: threading.Event) -> Iterator[set[Path]]:
    """Ends when the folder itself is moved or replaced, which leaves a watch on it deaf."""
    bursts = watchfiles.watch(
        folder,
        watch_filter=lambda _, path: _is_input(folder, Path(path)),
        debounce=_LONGEST_BURST,
        step=_QUIET,
        rust_timeout=_IDLE,
        yield_on_timeout=True,
        stop_event=stop,
        force_polling=polling,
        ignore_permission_denied=True,
    )
    recent = _RecentSaves()
    for count, burst in enumerate(bursts):
        changed = recent.with_missed({Path(path) for _, path in burst})
        replaced = _identity(folder) != identity or (watchfiles.Change.deleted, str(folder)) in burst
        if replaced or not count:
            yield set()
        elif changed:
            yield changed
        if replaced:
            return


class _RecentSaves:
    """Polling, which watchfiles always uses under WSL, misses a second save within the same second."""

    def __init__(self) -> None:
        self._times: dict[Path, int | None] = {}
        self._idle = 0

    def with_missed(self, reported: set[Path]) -> set[Path]:
        changed = set(reported)
        for path, time in self._times.items():
            if _saved_at(path) != time:
                changed.add(path)
        for path in changed:
            self._times[path] = _saved_at(path)
        self._idle = 0 if changed else self._idle + 1
        if self._idle == _RECHECKS:
            self._times.clear()
        return changed


def _saved_at(path: Path) -> int | None:
    """None for a folder, whose time changes with every editor's swap file in it."""
    try:
        return path.stat().st_mtime_ns if path.is_file() else None
    except OSError:
        return None


def _identity(folder: Path) -> int | None:
    try:
        return folder.stat().st_ino
    except OSError:
        return None


def _is_input(folder: Path, path: Path) -> bool:
    """Not a build's output, nor an editor's lock, swap or backup file."""
    if folder not in path.parents:
        return True
    parts = path.relative_to(folder).parts
    is_hidden = any(part.startswith((".", "~$")) for part in parts)
    return not (is_hidden or parts[0] == "output" or path.name.lower().endswith(_NOT_INPUT))
