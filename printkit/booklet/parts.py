"""The functions that insert whole blocks: breaks, contents, index, and the parts made from the design."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from printkit.booklet.anatomy import labelled_piece
from printkit.booklet.blocks import (
    Block,
    Cell,
    Divider,
    Figures,
    LineWarning,
    Listing,
    Lookup,
    Paragraph,
    Table,
)
from printkit.booklet.column import Column
from printkit.booklet.gallery import Gallery
from printkit.booklet.inserts import Part, ReadWords
from printkit.booklet.phrases import PageWords
from printkit.booklet.pictures import Pictures, text_layer_reader
from printkit.booklet.survey import Survey
from printkit.booklet.theme import load_theme
from printkit.core import units
from printkit.core.errors import did_you_mean, shorten
from printkit.core.fields import plain
from printkit.faces.drawing import RenderContext
from printkit.faces.layers.text_markup import read_markup

# In millimetres: an icon in a legend, and the longer side of a labelled piece.
_LEGEND_ICON = 5.5
_LABELLED_PIECE = 58.0
# A small piece is enlarged by no more than this, so that it still looks small.
_MOST_ENLARGED = 1.6


class Parts:
    """Each function gives a `Part`, whose blocks are made once the parser has reached its line."""

    def __init__(self, context: RenderContext, pictures: Pictures, where: str) -> None:
        self._context = context
        self._pictures = pictures
        self._where = where
        self._warnings: list[LineWarning] = []
        self._first_legend: int | None = None
        # The icons that any legend names.
        self._explained: set[str] = set()
        functions = (self.page_break, self.back_cover, self.contents, self.index)
        made_from_design = (self.legend, self.reference, self.anatomy)
        self.functions = {function.__name__: function for function in (*functions, *made_from_design)}

    def page_break(self) -> Part:
        return Part("a page break", lambda line, _: [Divider(line, "page")])

    def back_cover(self) -> Part:
        return Part("a page break", lambda line, _: [Divider(line, "back")])

    def contents(self, levels: Any = 2) -> Part:
        """The headings of the first `levels` levels, with their pages."""
        depth = units.whole(levels, least=1)
        return Part("contents()", lambda line, _: [Lookup(line, "contents", depth)])

    def index(self) -> Part:
        """The defined terms, with the pages that use them."""
        return Part("index()", lambda line, _: [Lookup(line, "index")])

    def legend(self, table: Any = None, /, **named: Any) -> Part:
        """Icons with their meanings. A `table` of them serves for names that no argument can have."""
        if table is not None and not isinstance(table, Mapping):
            raise ValueError('give each icon by its name, as in legend(coin="One gold").')
        meanings = {**(table or {}), **named}

        def make(line: int, read: ReadWords) -> list[Block]:
            if self._first_legend is None:
                self._first_legend = line
            rows: list[tuple[Cell, ...]] = []
            for key, meaning in meanings.items():
                name = self._icon_name(plain(key))
                self._explained.add(name.lower())
                if meaning is not None:
                    words = read(self._context.language.show(meaning))
                    rows.append((self._legend_icon(name, line), words))
            return [Table(line, None, tuple(rows), ("center", "start"), is_key=True)]

        return Part("legend()", make)

    def reference(
        self,
        component: str,
        ids: Iterable[Any] | None = None,
        *,
        name: Any = None,
        text: Any = None,
        height: Any = None,
    ) -> Part:
        """Every different item, or those with these ids, with its picture, name, copies and text."""
        found = self._pictures.component(component)
        if isinstance(ids, str | int):
            ids = [ids]
        items = found.items if ids is None else tuple(self._pictures.item(found, id) for id in ids)
        gallery = Gallery(self._context, self._pictures, self._where, found, name, text)
        return Part("reference()", lambda line, _: gallery.blocks(items, height, line))

    def anatomy(self, component: str, id: Any = None, /, **meanings: Any) -> Part:
        """One piece with a lettered line to each layer of a given `name`, and the key to the letters."""
        # A layer may have any name, so these choose the piece only where they cannot be meant as labels.
        choice = {}
        if id is None:
            id = meanings.pop("id", None)
        if meanings.get("side") in ("front", "back"):
            choice["side"] = meanings.pop("side")
        if "face" in meanings and meanings["face"] in self._pictures.component(component).shape.faces:
            choice["face"] = meanings.pop("face")
        height = meanings.pop("height") if isinstance(meanings.get("height"), int | float) else None
        meanings = {name: meaning for name, meaning in meanings.items() if meaning is not None}
        shown = self._pictures.piece(component, id, **choice)
        if not meanings:
            raise ValueError('say what to label, as in anatomy("cards", 7, cost="What you pay").')

        def make(line: int, read: ReadWords) -> list[Block]:
            boxes = Survey(self._context).named_layers(shown.pieces[0])
            names = {name.replace("-", "_").replace(" ", "_"): name for name in boxes}
            for name in meanings:
                if name not in names:
                    self._warn_of_layer(name, names, line)
            labelled = [name for name in meanings if name in names]
            letters = self._letters(len(labelled))
            piece = self._pictures.picture(shown, height=height)
            scale = piece.scale or min(_LABELLED_PIECE / max(piece.width, piece.height), _MOST_ENLARGED)
            column = Column(self._context, load_theme(self._context), 0, piece.width, piece.height)
            parts = [(letter, boxes[names[name]]) for letter, name in zip(letters, labelled, strict=True)]
            shape = self._pictures.component(component).shape
            if shown.pieces[0].side == "back":
                shape = shape.turned_over()
            picture = labelled_piece(column, piece, shape.shown_outline, scale, parts)
            key = tuple((read(self._context.language.show(meanings[name])),) for name in labelled)
            figure = Figures(line, (picture,), (Paragraph(line, ()),), side="start", is_exact=True)
            return [figure, Listing(line, 1, key, letters)]

        return Part("anatomy()", make)

    def warnings(self) -> Iterator[LineWarning]:
        """Once the whole text has been read, since it may share the icons among several legends."""
        yield from self._warnings
        if self._first_legend is None:
            return
        for icon, component in Survey(self._context).printed_icons().items():
            if icon not in self._explained:
                key = icon.replace("-", "_")
                message = (
                    f'"{component}" prints the icon :{icon}:, which no legend explains. '
                    f'Add {key}="…" to legend(), or {key}=none to leave it out.'
                )
                yield LineWarning(self._first_legend, message, "booklet-legend")

    def _icon_name(self, key: str) -> str:
        """An argument cannot have the hyphen of a file such as `big-coin.svg`."""
        for path in self._context.design.folder.glob("art/*-*"):
            if path.stem.lower().replace("-", "_") == key.lower():
                return path.stem
        return key

    def _legend_icon(self, name: str, line: int) -> Figures:
        """In the colour that the design's `[markup]` gives it on the pieces, if any."""
        icon = self._pictures.icon(name)
        for span in read_markup(text_layer_reader(self._context, self._where), f":{name}:", 1):
            if span.icon and span.style.color and span.style.color.luminance < 0.7:
                icon = self._pictures.icon(name, span.style.color)
        return Figures(line, (replace(icon, scale=_LEGEND_ICON),), (Paragraph(line, ()),))

    def _letters(self, count: int) -> tuple[str, ...]:
        """Numbers serve where the alphabet is too short."""
        alphabet = PageWords(self._context).alphabet()
        if count <= len(alphabet):
            return tuple(alphabet[:count])
        return tuple(self._context.language.show(number + 1) for number in range(count))

    def _warn_of_layer(self, name: str, known: Iterable[str], line: int) -> None:
        remedy = f'Add name = "{shorten(name)}" to the layer, or show a piece on which it is drawn.'
        hint = did_you_mean(name, known, otherwise=remedy)
        message = f'this piece draws no layer named "{shorten(name)}", so its label is left out. {hint}'
        self._warnings.append(LineWarning(line, message, "booklet-reference"))
