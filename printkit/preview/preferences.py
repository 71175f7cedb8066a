"""What the page remembers across games and restarts, in `preview.json` in the user's settings folder."""

import contextlib
import threading
from collections.abc import Callable, Sequence

import msgspec
from filelock import FileLock

from printkit.core.errors import Finding, InputError, shorten
from printkit.core.files import read_text, write_fault, write_file
from printkit.core.resources import config_folder
from printkit.preview.choices import keys_set_by_flags
from printkit.preview.subject import Subject

FORMAT = 1


class Stored(msgspec.Struct):
    """The file's contents. `players` is by a design's path, and `designs` are the folders on the shelf."""

    format: int = FORMAT
    choices: dict[str, str] = {}
    players: dict[str, str] = {}
    designs: list[str] = []


class Preferences:
    """A flag on the command line wins over a remembered choice, until the person chooses again."""

    def __init__(self, subject: Subject, report: Callable[[Sequence[Finding]], None]) -> None:
        """`report` is told if the file cannot be read or written. The preview works without it."""
        self._path = config_folder() / "preview.json"
        self._report = report
        self._lock = threading.Lock()
        self._stored = self._read()
        for key in keys_set_by_flags(subject):
            self._stored.choices.pop(key, None)
        if subject.players is not None:
            self._stored.players.clear()

    @property
    def designs(self) -> list[str]:
        """The folders of imported designs, the newest first."""
        return list(self._stored.designs)

    def choices(self, design_path: str) -> dict[str, str]:
        with self._lock:
            choices = dict(self._stored.choices)
            if design_path in self._stored.players:
                choices["players"] = self._stored.players[design_path]
            return choices

    def choose(self, key: str, value: str, design_path: str = "") -> None:
        """The number of players belongs to one game. The printer and the tools are the same for all."""
        if key == "players":
            self._update(lambda stored: stored.players.update({design_path: value}))
        else:
            self._update(lambda stored: stored.choices.update({key: value}))

    def add_design(self, folder: str) -> None:
        self.remove_design(folder)
        self._update(lambda stored: stored.designs.insert(0, folder))

    def remove_design(self, folder: str) -> None:
        def remove(stored: Stored) -> None:
            stored.designs = [other for other in stored.designs if other != folder]

        self._update(remove)

    def _update(self, change: Callable[[Stored], None]) -> None:
        with self._lock:
            change(self._stored)
            try:
                # Another preview may have written the file since, so the change is made to it afresh.
                with FileLock(self._path.with_suffix(".lock")):
                    on_disk = self._read()
                    change(on_disk)
                    write_file(self._path, msgspec.json.format(msgspec.json.encode(on_disk)))
            except OSError as error:
                self._warn(write_fault(self._path, error).message)
            except InputError as error:
                self._warn(error.message)

    def _read(self) -> Stored:
        try:
            if not self._path.exists():
                return Stored()
            stored = msgspec.json.decode(read_text(self._path, str(self._path)), type=Stored)
            if stored.format > FORMAT:
                raise ValueError("a newer printkit wrote it")
            return stored
        except (InputError, OSError, ValueError, RecursionError) as error:
            backup = self._path.with_suffix(".bak")
            with contextlib.suppress(OSError):
                self._path.replace(backup)
            self._warn(f"this cannot be read ({shorten(error, 120)}). It is set aside as {backup.name}.")
            return Stored()

    def _warn(self, message: str) -> None:
        self._report([Finding("warning", str(self._path), message)])
