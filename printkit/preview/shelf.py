"""The games that the page can open, and a session for each that it has opened."""

import hashlib
import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from printkit.building.starter import DESIGN_FILE
from printkit.core import resources
from printkit.core.errors import Finding, InputError, PrintkitError
from printkit.design.model import Design
from printkit.faces.drawing import RenderContext
from printkit.graphics.formats.svg import svg_page
from printkit.graphics.scene import Page
from printkit.preview.downloads import Downloads
from printkit.preview.galleries import face_page
from printkit.preview.preferences import Preferences
from printkit.preview.session import Session
from printkit.preview.snapshot import DRAWING, Thumbnails
from printkit.preview.subject import Subject
from printkit.preview.words import page_language, page_phrases

_COVER_SIZE = (120.0, 90.0)
_NO_GAME: dict[str, Any] = {"game": None, "version": 0, "languages": [], "errors": [], "choices": []}


class Shelf:
    """The bundled games and the imported ones. If the command names a design, there is only that."""

    def __init__(
        self,
        subject: Subject,
        preferences: Preferences,
        announce: Callable[[], None],
        report: Callable[[Sequence[Finding]], None],
    ) -> None:
        self.downloads = Downloads()
        self.preferences = preferences
        self._subject = subject
        self._announce = announce
        self._report = report
        self._bundled: dict[str, Design] = {}
        self._sessions: dict[str, Session] = {}
        self._opening = threading.Lock()
        self._is_closed = False

    def open(self) -> None:
        """Read the named design, or the bundled games. Raises `InputError` if the flags suit none."""
        if self._subject.source is not None:
            errors = self._start(self._subject.source, self._subject).errors
            # A broken design can be mended while the preview waits; a wrong flag cannot.
            for error in errors:
                if error.where.startswith("--"):
                    raise InputError(error.where, error.message)
            self._report(errors)
            return
        refusals = []
        for name in resources.bundled_names():
            try:
                design = self._subject_in(resources.DESIGNS / name).load()
                design.pick_languages(self._subject.lang)
                self._subject.settings(design)
            except InputError as refusal:
                refusals.append(refusal)
            else:
                self._bundled[name] = design
        if not self._bundled:
            raise refusals[0]

    def close(self) -> None:
        self.downloads.close()
        with self._opening:
            self._is_closed = True
            for session in self._sessions.values():
                session.close()

    def session(self, game: str) -> Session | None:
        """The session of a game on the shelf, which is started when it is first asked for."""
        game = self._subject.source or game
        with self._opening:
            if self._is_closed:
                return None
            if game not in self._sessions:
                folder = self._folders().get(game)
                if folder is None:
                    return None
                self._start(game, self._subject_in(folder))
            session = self._sessions[game]
        session.follow_choices()
        return session

    def loader(self, game: str) -> Callable[[], Design] | None:
        """What reads a game on the shelf for the table, which has its own number of players."""
        source = self._subject.source or self._folders().get(game)
        return Subject(str(source), overrides=self._subject.overrides).load if source else None

    def _start(self, game: str, subject: Subject) -> Session:
        session = Session(subject, self.preferences, self.downloads, self._announce)
        self._sessions[game] = session
        session.watch(self._report)
        return session

    def _subject_in(self, folder: Path) -> Subject:
        """By its path, since a folder of the same name would win over a bundled name."""
        return replace(self._subject, source=str(folder))

    def _folders(self) -> dict[str, Path]:
        """By the name that the page uses. A design on a drive that is unplugged is left out for now."""
        if self._subject.source is not None:
            return {}
        folders = {name: resources.DESIGNS / name for name in self._bundled}
        for folder in self.preferences.designs:
            if os.path.isfile(Path(folder, DESIGN_FILE)):  # noqa: PTH113 (it never raises)
                folders[_name_of(folder)] = Path(folder)
        return folders

    def add(self, folder: Path) -> str:
        """Put a design on the shelf for good. Returns the name that the page uses for it."""
        self.preferences.add_design(str(folder))
        self._announce()
        return _name_of(str(folder))

    def forget(self, game: str) -> None:
        """Take an imported design off the shelf. Its folder stays as it is."""
        for folder in self.preferences.designs:
            if _name_of(folder) == game:
                self.preferences.remove_design(folder)
                with self._opening:
                    if game in self._sessions:
                        self._sessions.pop(game).close()
        self._announce()

    def use_printer(self, name: str) -> None:
        """Choose a printer whose profile has just been saved, or saved anew."""
        self.preferences.choose("printer", name)
        for session in list(self._sessions.values()):
            session.mark_outdated()
        self._announce()

    def state(self, game: str) -> dict[str, Any]:
        """What a window that shows this game, or none, must know."""
        state: dict[str, Any] = {"shelf": self._subject.source is None, "games": list(self._folders())}
        session = self.session(game)
        if session is None:
            return state | _NO_GAME
        return state | session.state() | {"game": self._subject.source or game}

    def picture(self, name: str) -> str | None:
        """Pictures are named by their content, so any session that has this one will do."""
        for session in list(self._sessions.values()):
            svg = session.picture(name)
            if svg is not None:
                return svg
        return None

    def games(self, words: str) -> list[dict[str, Any]]:
        """What the shelf says of each game, in the page's language."""
        games = []
        for name, folder in self._folders().items():
            game: dict[str, Any] = {
                "name": name,
                "title": folder.name,
                "tagline": "",
                "facts": [],
                "cover": None,
            }
            if name not in self._bundled:
                game["folder"] = str(folder)
            design = self._design(name, folder)
            if design:
                game |= _describe(design, words, is_bundled=name in self._bundled)
                game["cover"] = f"/covers/{name}.svg"
            games.append(game)
        return games

    def cover(self, game: str) -> str | None:
        """An SVG of a game's cover, or else of its first piece."""
        folder = self._folders().get(game)
        design = folder and self._design(game, folder)
        if not design:
            return None
        try:
            with DRAWING:
                return svg_page(Thumbnails().page(_cover_page(design)))
        except PrintkitError:
            return None

    def _design(self, game: str, folder: Path) -> Design | None:
        """None for a design that cannot be read. Opening it shows why."""
        if game in self._bundled:
            return self._bundled[game]
        try:
            with DRAWING:
                return self._subject_in(folder).load()
        except PrintkitError:
            return None


def _name_of(folder: str) -> str:
    return hashlib.blake2s(os.fsencode(folder), digest_size=6).hexdigest()


def _describe(design: Design, words: str, *, is_bundled: bool) -> dict[str, Any]:
    say = page_phrases(words)
    lang = page_language(words).code
    if lang not in design.languages:
        lang = design.languages[0]
    if is_bundled:
        least, most = design.player_range
        facts = [say("player_range", least=least, n=most)]
    else:
        facts = [say("piece_count", n=sum(component.pieces for component in design.components.values()))]
    if design.game.age:
        facts.append(say("age", n=design.game.age))
    if design.game.minutes:
        facts.append(say("minutes", n=design.game.minutes))
    tagline = design.text(design.game.tagline or "", lang, "game.tagline")
    return {"title": design.title(lang), "tagline": tagline, "facts": facts}


def _cover_page(design: Design) -> Page:
    lang = design.languages[0]
    context = RenderContext(design, lang)
    file = design.text(design.game.cover or "", lang, "game.cover")
    if file:
        return Page(*_COVER_SIZE, (context.picture(file, (0, 0, *_COVER_SIZE), "cover"),))
    for component in design.components.values():
        if component.items:
            faces = context.faces(component.name)
            front = faces.draw_all(component.items[0], 1)[0]
            return face_page(front, faces.outline, bleed=0, lines=())
    return Page(*_COVER_SIZE, ())
