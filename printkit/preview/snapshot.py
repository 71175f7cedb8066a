"""One reading of a design, and the pictures drawn from it."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property
from typing import Any

from printkit.design.items import Item
from printkit.drawing.edition import Edition
from printkit.drawing.fingerprints import Fingerprints
from printkit.job.selection import parse_only
from printkit.preview.galleries import TABS, Gallery, shown_pieces
from printkit.preview.planning import PlannedCopy
from printkit.preview.search import PieceFinder
from printkit.preview.subject import Subject, errors_of
from printkit.preview.targets import Targets, is_faulty
from printkit.preview.thumbnails import Thumbnails
from printkit.preview.words import page_language, page_phrases
from printkit.proofing.places import split_place
from printkit.scene import Page

_PICTURES_KEPT = 2_000


class Snapshot:
    """Raises if the design cannot be read, or a component cannot be drawn at all.

    `lang` is the game's language and `words` the page's.
    """

    def __init__(self, subject: Subject, earlier: "Snapshot | None") -> None:
        """The fonts and art of the `earlier` one are still good, and are not read again."""
        self.subject = subject
        self.design = subject.load()
        self.languages = self.design.pick_languages(subject.lang)
        self.pictures: dict[str, Page] = {}
        self._settings = subject.settings(self.design)
        # Read here, so that a wrong flag is refused at the start.
        if self._settings.only:
            parse_only(self.design, self._settings.only)
        self._baseline = subject.baseline(self.design)
        beside = earlier._first if earlier else None
        self._first: Edition = Edition(self.design, self.languages[0], self._settings.ink, beside=beside)
        self._thumbnails: Thumbnails = Thumbnails(earlier._thumbnails if earlier else None)
        self._copies: dict[str, PlannedCopy] = {}
        self._finder = cache(PieceFinder)
        self._galleries: dict[tuple[str, str, str], list[Gallery]] = {}
        self._looks = Fingerprints()
        self.titles = {code: self.design.title(code) for code in self.languages}
        self.names = {code: self.design.language(code).name or code for code in self.languages}
        for gallery in self.galleries("pieces", self.languages[0]):
            _try_drawing(gallery)

    def known(self, lang: str) -> str:
        """An edit may take away the language that the page is showing."""
        return lang if lang in self.languages else self.languages[0]

    def _copy(self, lang: str) -> PlannedCopy:
        if (lang := self.known(lang)) not in self._copies:
            first = self._first
            edition = first if lang == first.lang else Edition(self.design, lang, first.ink, beside=first)
            self._copies[lang] = PlannedCopy(edition, self._settings, self._baseline)
        return self._copies[lang]

    def galleries(self, tab: str, lang: str, words: str = "") -> list[Gallery]:
        key = tab, self.known(lang), page_language(words).code
        if key not in self._galleries:
            self._galleries[key] = TABS[tab](self._copy(lang), page_phrases(words))
        return self._galleries[key]

    def overview(self, tab: str, lang: str, words: str, query: str) -> dict[str, Any]:
        """With a `query`, `found` holds the places of the pieces that match it."""
        keys = ("name", "title", "note", "length", "across", "size", "rtl")
        galleries = [{key: getattr(each, key) for key in keys} for each in self.galleries(tab, lang, words)]
        overview: dict[str, Any] = {"galleries": galleries, "errors": []}
        copy = self._copy(lang)
        if tab == "make":
            overview |= {"shopping": copy.shopping(page_language(words)), "companions": copy.companions()}
        elif tab == "pieces" and query.strip():
            overview["found"] = self._finder(copy.edition).find(query)
        return overview

    def tiles(
        self, tab: str, lang: str, words: str, name: str, places: Iterable[int], lines: Collection[str]
    ) -> dict[str, Any]:
        """The tiles that can be drawn, those that `failed`, and the errors met so far in this language."""
        tiles: dict[int, dict[str, Any]] = {}
        failed, errors = {}, []
        gallery = next((each for each in self.galleries(tab, lang, words) if each.name == name), None)
        for place in places:
            if gallery and 0 <= place < gallery.length:
                tile = {"caption": gallery.caption(place), "id": gallery.ids[place] if gallery.ids else None}
                try:
                    sides, pages = gallery.draw(place, lines)
                    tiles[place] = {**tile, "pictures": list(map(self._picture, sides, pages))}
                except Exception as error:
                    failed[place] = tile
                    errors += errors_of(error)
        errors += [found._asdict() for found in self._copy(lang).edition.findings if found.level == "error"]
        return {"tiles": tiles, "failed": failed, "errors": errors}

    def language_of_fault(self, lang: str, name: str, place: int) -> str:
        """`lang`, unless the piece is sound in it and faulty in another."""
        codes = (self.known(lang), *self.languages)
        return next((code for code in codes if is_faulty(self._copy(code).edition, name, place)), codes[0])

    def with_targets(self, findings: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """With the pieces that each concerns, and its `layer`: where it is, less the row."""
        return [
            {**each, "targets": self._targets.of(each), "layer": split_place(self.design, each["where"])[1]}
            for each in findings
        ]

    def rows(self) -> dict[str, Any]:
        """By which the page follows a piece to its new place after an edit."""
        components = {}
        for name in self.design.components:
            shown = shown_pieces(self._first.faces(name))
            keys = [_key(item, copy) for item, copy in shown]
            components[name] = {"ids": [item.id for item, _ in shown], "keys": keys}
        return {"components": components}

    @cached_property
    def _targets(self) -> Targets:
        return Targets(self._first)

    def _picture(self, side: str, page: Page) -> dict[str, Any]:
        """Named by its look, so that the browser fetches only what an edit has changed."""
        page = self._thumbnails.page(page)
        name = f"{self._looks.of([page.nodes])}-{page.width:.2f}x{page.height:.2f}.svg"
        self.pictures.pop(name, None)
        self.pictures[name] = page
        if len(self.pictures) > _PICTURES_KEPT:
            del self.pictures[next(iter(self.pictures))]
        return {"side": side, "src": f"/pictures/{name}", "width": page.width, "height": page.height}


def _key(item: Item, copy: int) -> str:
    """What stays the same when a piece moves: an id of its own, or else what it holds."""
    if "id" in item.fields:
        return f"#{item.id} {copy}"
    held = repr((item.fields, copy)).encode()
    return hashlib.blake2s(held, digest_size=8).hexdigest()


def _try_drawing(gallery: Gallery) -> None:
    """A fault that both ends of a component show is its layers', and not just one row's."""
    if gallery.length:
        try:
            gallery.draw(0, ())
        except Exception as first:
            try:
                gallery.draw(gallery.length - 1, ())
            except Exception:
                raise first from None
