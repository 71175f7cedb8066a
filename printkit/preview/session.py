"""What the page shows: the last good reading of the design, and whatever is wrong with it now."""

import os
import threading
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from printkit.errors import Finding
from printkit.formats.svg import svg_page
from printkit.preview.reviewer import Review, Reviewer
from printkit.preview.snapshot import Snapshot
from printkit.preview.subject import Subject, findings_of

# A change to these leaves the fonts and art as they were, so those need not be read again.
_WORDS = (".toml", ".md", ".csv", ".tsv", ".txt", ".xlsx", ".ods")


class Session:
    """`version` counts good readings. `revision` counts everything that the page must hear of."""

    def __init__(self, subject: Subject) -> None:
        self.errors: list[Finding] = []
        self.closed = False
        self._subject = subject
        self._snapshot: Snapshot | None = None
        self._art_is_stale = False
        self._version = self._revision = 0
        self._review: Review | None = None
        self._reviewed = False
        self._reviewer = Reviewer(subject, self._take_review)
        self._news = threading.Condition()
        # Studios and fonts keep state as they draw.
        self._drawing = threading.Lock()

    def reload(self, changed: Collection[Path] = ()) -> None:
        self._reviewer.stop()
        if not changed or any(map(_may_be_art_or_font, changed)):
            self._art_is_stale = True
        with self._drawing:
            try:
                snapshot = Snapshot(self._subject, None if self._art_is_stale else self._snapshot)
            except Exception as error:
                with self._news:
                    self.errors = findings_of(error)
                    self._announce()
                return
            with self._news:
                self._snapshot, self.errors = snapshot, []
                self._reviewed = self._art_is_stale = False
                self._version += 1
                self._announce()
        self._reviewer.start()

    def close(self) -> None:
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
            return {
                "version": self._version,
                "title": snapshot.title if snapshot else self._subject.source,
                "languages": list(snapshot.names.items()) if snapshot else [],
                "errors": [error._asdict() for error in self.errors],
                "reviewed": self._reviewed,
            }

    def review(self) -> Review:
        """The latest findings and statistics, which lag a little behind the pictures."""
        return self._review or {"findings": [], "statistics": {}}

    def galleries(self, tab: str, lang: str) -> dict[str, Any]:
        with self._drawing:
            try:
                found = self._snapshot.galleries(tab, self._known(lang)) if self._snapshot else []
            except Exception as error:
                return _failure(error)
        keys = ("name", "note", "length", "across", "size", "rtl")
        return {"galleries": [{key: getattr(each, key) for key in keys} for each in found], "errors": []}

    def tiles(
        self, tab: str, lang: str, name: str, places: Iterable[int], lines: Collection[str]
    ) -> dict[str, Any]:
        with self._drawing:
            if self._snapshot is None:
                return {"errors": []}
            try:
                return self._snapshot.tiles(tab, self._known(lang), name, places, lines)
            except Exception as error:
                return _failure(error)

    def picture(self, name: str) -> str | None:
        with self._drawing:
            page = self._snapshot.pictures.get(name) if self._snapshot else None
            return svg_page(page) if page else None

    def _known(self, lang: str) -> str:
        """An edit may take away the language that the page is showing."""
        assert self._snapshot
        return lang if lang in self._snapshot.languages else self._snapshot.languages[0]


def _may_be_art_or_font(path: Path) -> bool:
    """A spreadsheet program saves through a temporary file of any name, which is gone by now."""
    suffix = path.suffix.lower()
    return suffix not in _WORDS and (bool(suffix) or path.name in ("art", "fonts") or os.path.lexists(path))


def _failure(error: Exception) -> dict[str, Any]:
    return {"errors": [found._asdict() for found in findings_of(error) if found.level == "error"]}
