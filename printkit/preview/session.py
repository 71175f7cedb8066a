"""One open design: its last good snapshot, the choices in force, and whatever is wrong with it now."""

import os
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from printkit.core.errors import Finding
from printkit.design.loading import locate
from printkit.graphics.formats.svg import svg_page
from printkit.preview.choices import (
    Offer,
    choices_in_force,
    copy_name,
    is_unmeasured,
    offers_for,
    with_choices,
)
from printkit.preview.downloads import Downloads
from printkit.preview.preferences import Preferences
from printkit.preview.review import Review, Reviewer
from printkit.preview.snapshot import DRAWING, Snapshot
from printkit.preview.subject import Subject, errors_of, findings_of
from printkit.preview.watching import changes

# A change to these leaves the fonts and art as they were, so those need not be read again.
_TEXT_SUFFIXES = (".toml", ".md", ".csv", ".tsv", ".txt", ".xlsx", ".ods")


class Session:
    """Reads a design again after every edit and every choice, and then calls `announce`."""

    def __init__(
        self, subject: Subject, preferences: Preferences, downloads: Downloads, announce: Callable[[], None]
    ) -> None:
        """Raises `InputError` if there is no such design."""
        assert subject.source is not None
        self.errors: list[Finding] = []
        self._subject = subject
        self._file = locate(subject.source)[0].resolve()
        self._preferences = preferences
        self._downloads = downloads
        self._announce = announce
        # What the person wants, what this design offers, and so what is in force.
        self._wanted: dict[str, str] = {}
        self._offers: dict[str, Offer] = {}
        self._chosen: dict[str, str] = {}
        self._unmeasured = False
        self._is_outdated = False
        self._snapshot: Snapshot | None = None
        self._version = 0
        self._art_is_stale = False
        self._review: Review | None = None
        self._reviewed = False
        self._reviewer = Reviewer(self._take_review)
        self._closing = threading.Event()
        self._watcher: threading.Thread | None = None

    @property
    def snapshot(self) -> Snapshot | None:
        """The last good one. Hold `DRAWING` while you draw from it."""
        return self._snapshot

    def watch(self, report: Callable[[Sequence[Finding]], None]) -> None:
        """Read the design now, and after every edit. `report` is given each new set of errors."""
        edits = changes(locate(str(self._subject.source))[0].parent, self._closing)
        self._reload(next(edits))

        def follow_edits() -> None:
            for changed in edits:
                earlier_errors = self.errors
                self._reload(changed)
                if self.errors != earlier_errors:
                    report(self.errors)

        self._watcher = threading.Thread(target=follow_edits, daemon=True)
        self._watcher.start()

    def close(self) -> None:
        self._closing.set()
        if self._watcher:
            self._watcher.join()
        with DRAWING:
            self._reviewer.close()

    def _reload(self, changed: Collection[Path]) -> None:
        """With nothing named as `changed`, anything may have."""
        with DRAWING:
            if not changed or any(_may_be_art_or_font(path) for path in changed):
                self._art_is_stale = True
            self._read()

    def _read(self) -> None:
        self._reviewer.stop()
        self._is_outdated = False
        self._wanted = self._preferences.choices(str(self._file))
        try:
            design = self._subject.load()
            # These stand even if the rest fails, since a remembered choice may be what is wrong.
            self._offers = offers_for(design, self._subject.settings(design))
            self._chosen = choices_in_force(self._offers, self._wanted)
            subject = with_choices(self._subject, self._chosen)
            self._unmeasured = "printer" in self._chosen and is_unmeasured(subject, design)
            if self._unmeasured:
                subject = replace(
                    subject, flags={**subject.flags, "printer": self._subject.flags.get("printer")}
                )
            if subject.players != self._subject.players:
                design = subject.load()
            snapshot = Snapshot(subject, design, earlier=None if self._art_is_stale else self._snapshot)
        except Exception as error:
            self.errors = findings_of(error)
        else:
            self.errors = []
            self._snapshot = snapshot
            self._version += 1
            self._art_is_stale = False
            self._reviewed = False
            self._reviewer.start(subject)
        self._announce()

    def mark_outdated(self) -> None:
        """Have the design read again when it is next asked for."""
        self._is_outdated = True

    def follow_choices(self) -> None:
        """Catch up with choices that were made for another game."""
        with DRAWING:
            wanted = self._preferences.choices(str(self._file))
            matters = bool(self.errors) or choices_in_force(self._offers, wanted) != self._chosen
            if self._is_outdated or (wanted != self._wanted and matters):
                self._read()
            self._wanted = wanted

    def choose(self, key: str, value: str) -> bool:
        """Remember a choice, and put it in force. False if it is not on offer."""
        with DRAWING:
            options: Collection[str] = ()
            if key in self._offers:
                options = self._offers[key].options
            elif key == "lang" and self._snapshot:
                options = self._snapshot.languages
            if value not in options:
                return False
            self._preferences.choose(key, value, str(self._file))
            self.follow_choices()
        self._announce()
        return True

    def make(self, lang: str, only: Sequence[tuple[str, str]], file: str | None) -> dict[str, Any]:
        """Prepare a download of the pack or one file; with `only`, of just those pieces."""
        with DRAWING:
            snapshot = self._snapshot
            if self.errors or snapshot is None:
                return {"errors": [error.as_json() for error in self.errors]}
            lang = snapshot.known_language(lang)
            label = copy_name(snapshot.design, snapshot.settings, lang)
        subject = replace(snapshot.subject, lang=lang)
        if only:
            pieces = tuple(f"{name}:{piece}" for name, piece in only)
            subject = replace(subject, flags={**subject.flags, "only": pieces, "changed": False})
            label += "-reprint"
        return self._downloads.prepare(subject, snapshot.id, label, file)

    def _take_review(self, review: Review) -> None:
        self._review = review
        self._reviewed = True
        self._announce()

    def state(self) -> dict[str, Any]:
        """What the page follows. `version` counts the good snapshots."""
        with DRAWING:
            titles = self._snapshot.titles if self._snapshot else {}
            names = self._snapshot.language_names if self._snapshot else {}
            choices = []
            for key, (usual, options) in self._offers.items():
                value = self._chosen.get(key, usual)
                choices.append({"key": key, "value": value, "usual": usual, "options": options})
            return {
                "version": self._version,
                "title": next(iter(titles.values()), self._subject.source),
                "titles": titles,
                "languages": list(names.items()),
                "lang": self._wanted.get("lang"),
                "errors": [error.as_json() for error in self.errors],
                "playable": bool(self._snapshot and self._snapshot.design.rules.get("engine")),
                "reviewed": self._reviewed,
                "choices": choices,
                "unmeasured": self._unmeasured,
            }

    def review(self) -> Review:
        """The latest findings and statistics, which lag a little behind the pictures."""
        with DRAWING:
            review = self._review
            if self._snapshot is None or review is None:
                return {"findings": [], "statistics": {}}
            return {**review, "findings": self._snapshot.with_targets(review["findings"])}

    def ask(self, question: Callable[[Snapshot], Mapping[str, Any]], default: Mapping[str, Any]) -> object:
        """The snapshot's answer with its `errors`, or those alone. Until there is a snapshot, `default`."""
        with DRAWING:
            if self._snapshot is None:
                return {**default, "errors": []}
            try:
                answer = question(self._snapshot)
            except Exception as error:
                answer = {"errors": errors_of(error)}
            return {**answer, "errors": self._snapshot.with_targets(answer.get("errors", ()))}

    def picture(self, name: str) -> str | None:
        """The SVG of a picture that a tile has named."""
        with DRAWING:
            if self._snapshot is None or name not in self._snapshot.pictures:
                return None
            return svg_page(self._snapshot.pictures[name])


def _may_be_art_or_font(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix:
        return suffix not in _TEXT_SUFFIXES
    # A spreadsheet program saves through a temporary file with no suffix, which is gone by now.
    return path.name in ("art", "fonts") or os.path.lexists(path)
