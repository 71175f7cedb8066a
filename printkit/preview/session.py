"""What the page shows: the last good reading of the design, and whatever is wrong with it now."""

import os
import secrets
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from printkit.core.errors import Finding
from printkit.graphics.formats.svg import svg_page
from printkit.preview.background import Downloads, Review, Reviewer
from printkit.preview.shelf import Shelf
from printkit.preview.snapshot import Snapshot
from printkit.preview.subject import Offer, Subject, errors_of, findings_of, offered, with_choices

# A change to these leaves the fonts and art as they were, so those need not be read again.
_WORDS = (".toml", ".md", ".csv", ".tsv", ".txt", ".xlsx", ".ods")


class Session:
    """`version` counts good readings. `revision` counts everything that the page must hear of.

    Only the page can read the `token`, so a request that bears it is the page's.
    """

    def __init__(self, subject: Subject) -> None:
        self.errors: list[Finding] = []
        self.closed = False
        self.token = secrets.token_urlsafe(24)
        self.shelf = None if subject.source is not None else Shelf(subject)
        self.downloads = Downloads()
        self._subject = subject
        self._offered: dict[str, Offer] = {}
        self._chosen: dict[str, str] = {}
        self._snapshot: Snapshot | None = None
        self._art_is_stale = False
        self._version = self._revision = 0
        self._review: Review | None = None
        self._reviewed = False
        self._reviewer = Reviewer(self._take_review)
        self._news = threading.Condition()
        # Editions and fonts keep state as they draw.
        self._drawing = threading.RLock()

    def reload(self, changed: Collection[Path] = ()) -> None:
        with self._drawing:
            self._art_is_stale |= not changed or any(map(_may_be_art_or_font, changed))
            self._read()

    def _read(self) -> None:
        self._reviewer.stop()
        subject = with_choices(self._subject, self._chosen)
        try:
            snapshot = Snapshot(subject, None if self._art_is_stale else self._snapshot)
            choices = offered(snapshot.design, self._subject.settings(snapshot.design))
        except Exception as error:
            with self._news:
                self.errors = findings_of(error)
                self._announce()
            return
        with self._news:
            self._snapshot, self._offered, self.errors = snapshot, choices, []
            self._reviewed = self._art_is_stale = False
            self._version += 1
            self._announce()
        self._reviewer.start(subject)

    def open_game(self, name: str) -> bool:
        """False unless it is on the shelf."""
        if self.shelf is None or name not in self.shelf.designs:
            return False
        with self._drawing:
            self._reviewer.stop()
            self._subject = self.shelf.subject(self._subject, name)
            # The printer and the tools are the same for the next game.
            self._chosen.pop("players", None)
            self._review = None
            self.reload()
        return True

    def choose(self, key: str, value: str) -> bool:
        """False unless it is on offer. The usual value gives each component its own setting back."""
        with self._drawing:
            if key not in self._offered or value not in self._offered[key].options:
                return False
            self._chosen[key] = value
            if key != "players" and value == self._offered[key].usual:
                del self._chosen[key]
            self._read()
        return True

    def make(self, lang: str, only: Sequence[tuple[str, str]], file: str | None) -> dict[str, Any]:
        """A download of the pack or one file; with `only`, of just those components' pieces."""
        with self._drawing:
            snapshot, version, errors = self._snapshot, self._version, self.errors
        if errors or snapshot is None:
            return {"errors": [error._asdict() for error in errors]}
        flags = {"only": [f"{name}:{piece}" for name, piece in only], "changed": False} if only else {}
        subject = replace(snapshot.subject, lang=snapshot.known(lang), flags=snapshot.subject.flags | flags)
        return self.downloads.prepare(subject, version, snapshot.design.name + "-reprint" * bool(only), file)

    def close(self) -> None:
        self.downloads.close()
        with self._drawing:
            self._reviewer.stop(wait=True)
        with self._news:
            self.closed = True
            self._announce()

    def _take_review(self, review: Review) -> None:
        with self._news:
            self._review, self._reviewed = review, True
            self._announce()

    def _announce(self) -> None:
        self._revision += 1
        self._news.notify_all()

    def wait(self, seen: int, timeout: float) -> int:
        """The revision, as soon as it is not the one `seen`."""
        with self._news:
            self._news.wait_for(lambda: self._revision != seen, timeout)
            return self._revision

    def state(self) -> dict[str, Any]:
        with self._news:
            snapshot = self._snapshot
            titles = snapshot.titles if snapshot else {}
            return {
                "version": self._version,
                "title": next(iter(titles.values()), self._subject.source or "printkit"),
                "titles": titles,
                "languages": list(snapshot.names.items()) if snapshot else [],
                "errors": [error._asdict() for error in self.errors],
                "reviewed": self._reviewed,
                "token": self.token,
                "shelf": self.shelf is not None,
                "game": snapshot.subject.source if snapshot else self._subject.source,
                "choices": [
                    {"key": key, "value": self._chosen.get(key, usual), "options": options}
                    for key, (usual, options) in self._offered.items()
                ],
            }

    def review(self) -> Review:
        """The latest findings and statistics, which lag a little behind the pictures."""
        with self._drawing:
            if self._snapshot is None or self._review is None:
                return {"findings": [], "statistics": {}}
            return {**self._review, "findings": self._snapshot.with_targets(self._review["findings"])}

    def ask(self, question: Callable[[Snapshot], Mapping[str, Any]], unread: Mapping[str, Any]) -> object:
        """The answer with its `errors`, or those alone. It is `unread` until the design can be read."""
        with self._drawing:
            if self._snapshot is None:
                return {**unread, "errors": []}
            try:
                answer = question(self._snapshot)
            except Exception as error:
                answer = {"errors": errors_of(error)}
            return {**answer, "errors": self._snapshot.with_targets(answer.get("errors", ()))}

    def picture(self, name: str) -> str | None:
        with self._drawing:
            page = self._snapshot.pictures.get(name) if self._snapshot else None
            return svg_page(page) if page else None


def _may_be_art_or_font(path: Path) -> bool:
    """A spreadsheet program saves through a temporary file of any name, which is gone by now."""
    suffix = path.suffix.lower()
    return suffix not in _WORDS and (bool(suffix) or path.name in ("art", "fonts") or os.path.lexists(path))
