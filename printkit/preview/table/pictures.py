"""What the table shows of a design, whatever the game: its faces, icons, names and rules."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from printkit.building.outputs.booklets import has_booklet, web_page
from printkit.core.fields import plain
from printkit.design.model import Design
from printkit.design.tableau import Tableau
from printkit.faces.drawing import RenderContext
from printkit.faces.tableau import draw_tableau
from printkit.games.picture import placed
from printkit.games.view import Piece
from printkit.games.words import screen_words, translated_words
from printkit.graphics.formats.svg import svg_page
from printkit.graphics.scene import Page
from printkit.language.catalogues import load_language
from printkit.preview.snapshot import DRAWING, Thumbnails
from printkit.preview.words import page_language, spoken_languages

_FACES_KEPT = 2_000
_ICON_BOX = (0.0, 0.0, 10.0, 10.0)


class Pictures:
    """Nothing here depends on a game, or can give a secret away. Methods give None for a wrong name."""

    def __init__(self, design: Design) -> None:
        self.design = design
        # In the pictures' addresses, so that a browser keeps them until the design is read again.
        self.version = str(design.read_at)
        self._contexts: dict[str, RenderContext] = {}
        self._thumbnails = Thumbnails()
        self._rules: dict[str, str] = {}
        self._drawn: Callable[[Piece, str], str] = lru_cache(_FACES_KEPT)(self._draw)

    def _lang(self, wishes: str) -> str:
        """The first of a list such as `de-AT,en` that the design has, or else its own first."""
        for wish in wishes.split(","):
            for code in (wish, wish.partition("-")[0]):
                if code in self.design.languages:
                    return code
        return self.design.languages[0]

    def _context(self, lang: str) -> RenderContext:
        if lang not in self._contexts:
            beside = next(iter(self._contexts.values()), None)
            self._contexts[lang] = RenderContext(self.design, lang, beside=beside)
        return self._contexts[lang]

    def face(self, name: str, item: str | None, value: str | None, wishes: str) -> str | None:
        """An SVG of an item's front, or with no `item` of the component's back."""
        component = self.design.components.get(name)
        if component is None or not component.items:
            return None
        if item is not None and all(item != each.id for each in component.items):
            return None
        values = {plain(each): each for each in component.shape.faces}
        return self._drawn(Piece(name, item, values.get(value or "")), self._lang(wishes))

    def _draw(self, piece: Piece, lang: str) -> str:
        with DRAWING:
            figure = draw_tableau(self._context(lang), Tableau((placed(self.design, piece),)))
            return svg_page(self._thumbnails.page(Page(figure.width, figure.height, (figure.node,))))

    @cached_property
    def _icons(self) -> list[str]:
        """The game's words that have a picture, as `:word:` has in a card's text."""
        stems = {path.stem.lower() for path in self.design.folder.glob("art/*.svg")}
        return [word for word in screen_words(self.design) if word.lower() in stems]

    def icon(self, word: str) -> str | None:
        if word not in self._icons:
            return None
        with DRAWING:
            node = self._context(self.design.languages[0]).icon(
                word, _ICON_BOX, self.design.palette.get(word)
            )
            return svg_page(Page(*_ICON_BOX[2:], (node,)))

    def rules(self, wishes: str) -> str | None:
        """The booklet as a web page."""
        if not has_booklet(self.design):
            return None
        lang = self._lang(wishes)
        with DRAWING:
            if lang not in self._rules:
                self._rules[lang] = web_page(self._context(lang))
            return self._rules[lang]

    def words(self, wishes: str) -> dict[str, Any]:
        """All that the page needs to name and size things, in the languages nearest to those wished for."""
        design, lang, language = self.design, self._lang(wishes), page_language(wishes)
        components = {}
        with DRAWING:
            for name, component in design.components.items():
                outline = component.shape.shown_outline
                components[name] = {
                    "title": design.name_of(name, lang) or name,
                    # A face has half a millimetre round it, for the line of its edge.
                    "size": (outline.width + 1, outline.height + 1),
                    "names": {item.id: plain(item.name_in(lang)) for item in component.items},
                }
            title = design.title(lang)
        offered = {code: load_language(code).name for code in spoken_languages()}
        offered |= {code: design.language(code).name or code for code in design.languages}
        return {
            "code": language.code,
            "lang": lang,
            "direction": language.direction,
            "digits": language.digits,
            "spoken": list(offered.items()),
            "phrases": {**load_language("en").phrases["table"], **language.phrases.get("table", {})},
            "title": title,
            "words": translated_words(design, lang),
            "icons": self._icons,
            "components": components,
            "has_rules": has_booklet(design),
        }
