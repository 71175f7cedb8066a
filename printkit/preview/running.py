"""Serves a design, watches its folder, and reads it again after every edit."""

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import watchfiles

from printkit.core.errors import Finding, InputError
from printkit.design.loading import locate
from printkit.preview.server import open_server
from printkit.preview.session import Session
from printkit.preview.subject import Subject

# Tells when the files in a design's folder change.


# Milliseconds. A save by rename is several events, and they are gathered until none comes for `_QUIET`.
_QUIET = 25
_LONGEST_BURST = 400
_IDLE = 100
# Idle spells for which a file that was just saved is looked at again.
_SECOND_LOOKS = 20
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
        changed = reported | {path for path, time in self._times.items() if _saved_at(path) != time}
        self._times.update((path, _saved_at(path)) for path in changed)
        self._idle = 0 if changed else self._idle + 1
        if self._idle == _SECOND_LOOKS:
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
    parts = path.relative_to(folder).parts if path.is_relative_to(folder) else ()
    hidden = any(part.startswith((".", "~$")) for part in parts)
    return not parts or not (hidden or parts[0] == "output" or parts[-1].lower().endswith(_NOT_INPUT))


# Serves a design, and reads it again after every edit.


def run_preview(
    subject: Subject,
    port: int | None,
    ready: Callable[[str], None],
    report: Callable[[Sequence[Finding]], None],
    stop: threading.Event | None = None,
) -> None:
    """Until Ctrl-C or `stop`. `ready` is given the page's address; `report`, each new set of errors."""
    folder = None if subject.source is None else locate(subject.source)[0].parent
    session, stop = Session(subject), stop or threading.Event()
    with open_server(session, port) as server:
        serving = threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True)
        serving.start()
        try:
            if folder is None:
                ready(server.url)
                # Windows sees Ctrl-C only between waits.
                while not stop.wait(0.2):
                    pass
                return
            for count, changed in enumerate(changes(folder, stop)):
                earlier = session.errors
                session.reload(changed)
                if not count:
                    _refuse_wrong_flags(session.errors)
                    ready(server.url)
                if session.errors != earlier:
                    report(session.errors)
        finally:
            session.close()
            server.shutdown()


def _refuse_wrong_flags(errors: Sequence[Finding]) -> None:
    """A broken design can be mended while the preview waits; a wrong flag cannot."""
    for error in errors:
        if error.where.startswith("--"):
            raise InputError(error.where, error.message)
