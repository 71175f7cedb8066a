"""One reading of a design, and the pictures drawn from it."""

from collections.abc import Collection, Iterable
from typing import Any

from printkit.drawing.edition import Edition
from printkit.drawing.fingerprints import Fingerprints
from printkit.errors import Finding
from printkit.job.settings import Settings
from printkit.preview.galleries import TABS, Gallery
from printkit.preview.subject import Subject, findings_of
from printkit.preview.thumbnails import Thumbnails
from printkit.scene import Page

_PICTURES_KEPT = 2_000


class Snapshot:
    """Raises if the design cannot be read, or the first piece of a component cannot be drawn."""

    def __init__(self, subject: Subject, earlier: "Snapshot | None") -> None:
        """The fonts and art of the `earlier` one are still good, and are not read again."""
        self.design = subject.load()
        self.languages = self.design.pick_languages(subject.lang)
        self.pictures: dict[str, Page] = {}
        self._settings = Settings(self.design, {"paper": subject.paper})
        beside = earlier._first if earlier else None
        self._first: Edition = Edition(self.design, self.languages[0], self._settings.ink, beside=beside)
        self._thumbnails: Thumbnails = Thumbnails(earlier._thumbnails if earlier else None)
        self._editions = {self.languages[0]: self._first}
        self._galleries: dict[tuple[str, str], list[Gallery]] = {}
        self._looks = Fingerprints()
        self.title = self.design.title(self.languages[0])
        self.names = {code: self.design.language(code).name or code for code in self.languages}
        for gallery in self.galleries("pieces", self.languages[0]):
            if gallery.length:
                gallery.draw(0, ())

    def galleries(self, tab: str, lang: str) -> list[Gallery]:
        if (tab, lang) not in self._galleries:
            if lang not in self._editions:
                self._editions[lang] = Edition(self.design, lang, self._settings.ink, beside=self._first)
            self._galleries[tab, lang] = TABS[tab](self._editions[lang], self._settings)
        return self._galleries[tab, lang]

    def tiles(
        self, tab: str, lang: str, name: str, places: Iterable[int], lines: Collection[str]
    ) -> dict[str, Any]:
        """The tiles that can be drawn, and the errors met so far in drawing this language."""
        tiles, errors = {}, list[Finding]()
        gallery = next((each for each in self.galleries(tab, lang) if each.name == name), None)
        for place in places:
            if gallery and 0 <= place < gallery.length:
                try:
                    caption, sides, pages = gallery.draw(place, lines)
                except Exception as error:
                    errors += findings_of(error)
                    continue
                pictures = [self._picture(side, page) for side, page in zip(sides, pages, strict=True)]
                tiles[place] = {"caption": caption, "pictures": pictures}
        errors += [found for found in self._editions[lang].findings if found.level == "error"]
        return {"tiles": tiles, "errors": [error._asdict() for error in errors]}

    def _picture(self, side: str, page: Page) -> dict[str, Any]:
        """Named by its look, so that the browser fetches only what an edit has changed."""
        page = self._thumbnails.page(page)
        name = f"{self._looks.of([page.nodes])}-{page.width:.2f}x{page.height:.2f}.svg"
        self.pictures.pop(name, None)
        self.pictures[name] = page
        if len(self.pictures) > _PICTURES_KEPT:
            del self.pictures[next(iter(self.pictures))]
        return {"side": side, "src": f"/pictures/{name}", "width": page.width}
