"""`reference()`: every different item of a component, with its picture, name, copies and text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from printkit.booklet.blocks import Block, Cell, Figures, Paragraph, Picture, Table
from printkit.booklet.pictures import Pictures, text_layer_reader
from printkit.core.errors import shorten, suggest
from printkit.core.templating.templates import Scope, expression, holds, text_of
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.faces.drawing import RenderContext
from printkit.faces.fingerprints import Fingerprints
from printkit.faces.layers.definitions import LayerBook, WrittenLayer
from printkit.faces.layers.text_markup import read_markup, with_line_breaks
from printkit.graphics.text.markup import Span
from printkit.language.catalogues import NO_BREAK, in_language

# In millimetres: the height of a picture beside its text, and of one that has only a caption.
_BESIDE_TEXT = 24.0
_OVER_CAPTION = 30.0
# A lone word or number on a piece, such as its cost, means little away from its place.
_PHRASE = re.compile(r"[^\W\d_].*\s.*\w|\w.*\s.*[^\W\d_]", re.S)


class _Text(NamedTuple):
    words: str
    has_markup: bool


class _Kind(NamedTuple):
    """Items that look and read alike."""

    item: Item
    name: str
    texts: tuple[_Text, ...]


class Gallery:
    """`name` and `text` are fields to print in place of the item's name and of the text on its front."""

    def __init__(
        self,
        context: RenderContext,
        pictures: Pictures,
        where: str,
        component: Component,
        name: Any,
        text: Any,
    ) -> None:
        self._context = context
        self._pictures = pictures
        self._component = component
        self._layer = text_layer_reader(context, where)
        self._name_field = name
        self._text_fields = text if isinstance(text, list | tuple | None) else [text]
        book = LayerBook.of(context.design.written, context.design.file)
        layers = book.walk(book.read_all(component.front, component.place.at("front")))
        self._text_layers = [layer for layer in layers if layer.kind.is_text and "text" in layer.keys]

    def blocks(self, items: Sequence[Item], height: Any, line: int) -> list[Block]:
        """A table if any item has a text, and otherwise rows of pictures."""
        copies = self._copies_by_kind(items)
        if not copies:
            return []
        has_text = any(kind.texts for kind in copies)
        usual = _BESIDE_TEXT if has_text else _OVER_CAPTION
        pictures = tuple(self._picture(kind.item, height, usual) for kind in copies)
        # A number on every item would say nothing where there is one of each.
        shows_copies = max(copies.values()) > 1
        words = tuple(
            self._words(kind, count if shows_copies else None, line) for kind, count in copies.items()
        )
        if not has_text:
            return [Figures(line, pictures, words, is_exact=True, wraps=True)]
        rows: list[tuple[Cell, ...]] = []
        for picture, paragraph in zip(pictures, words, strict=True):
            rows.append((Figures(line, (picture,), (Paragraph(line, ()),)), paragraph))
        return [Table(line, None, tuple(rows), ("center", "start"), is_key=True)]

    def _copies_by_kind(self, items: Sequence[Item]) -> dict[_Kind, int]:
        faces = self._context.faces(self._component.name)
        fingerprints = Fingerprints()
        printed = [item for item in items if item.copies]
        texts = {item: self._texts(item) for item in printed}
        # What every piece says, such as a copyright, tells nothing about one.
        common: set[_Text] = set()
        if len(printed) > 1 and self._text_fields is None:
            common = set(texts[printed[0]]).intersection(*texts.values())
        kinds: dict[object, _Kind] = {}
        copies: dict[_Kind, int] = {}
        for item in printed:
            name = self._name(item)
            own = tuple(text for text in texts[item] if text not in common and text.words != name)
            key = (fingerprints.of(faces.draw_all(item)), name, own)
            kind = kinds.setdefault(key, _Kind(item, name, own))
            copies[kind] = copies.get(kind, 0) + item.copies
        return copies

    def _name(self, item: Item) -> str:
        if self._name_field is None:
            return self._context.language.show(item.name_in(self._context.lang))
        return self._field(item, self._name_field)

    def _field(self, item: Item, name: Any) -> str:
        fields = item.fields_in(self._context.lang)
        if not any(str(name) in other.fields for other in self._component.items):
            raise ValueError(
                f'"{self._component.name}" has no field "{shorten(name)}". {suggest(name, fields)}'
            )
        return self._context.language.show(fields.get(str(name), "")).strip()

    def _texts(self, item: Item) -> list[_Text]:
        if self._text_fields is None:
            return list(dict.fromkeys(self._printed_texts(item)))
        has_markup = any(map(_has_markup, self._text_layers))
        texts = [_Text(self._field(item, name), has_markup) for name in self._text_fields]
        return [text for text in texts if text.words]

    def _printed_texts(self, item: Item) -> Iterator[_Text]:
        context = self._context
        scope = {**context.scope, "copy": 1, **self._component.item_scope(item, context.lang)}
        for layer in self._text_layers:
            # A text that repeats with `each` reads values that are not here, and is left to the picture.
            with suppress(ValueError):
                if _is_drawn(layer, scope):
                    source = in_language(layer.keys["text"].value, context.lang)
                    words = text_of(source, scope, context.language.show).strip()
                    if _PHRASE.search(words):
                        yield _Text(words, _has_markup(layer))

    def _picture(self, item: Item, height: Any, usual: float) -> Picture:
        """The front, or all the faces of a die."""
        name = self._component.name
        sides = [
            self._pictures.piece(name, item.id, face=face) for face in self._component.shape.faces or [None]
        ]
        shown = self._pictures.row(sides, per_row=3)
        if height is not None:
            return self._pictures.picture(shown, height=height)
        return self._pictures.picture(shown, height=usual, width=1.4 * usual, scale=1)

    def _words(self, kind: _Kind, copies: int | None, line: int) -> Paragraph:
        """The name in bold, the number of copies, and each text on a line of its own."""
        spans = [Span(kind.name, bold=True)] if kind.name else []
        if copies is not None:
            space = " " if spans else ""
            spans.append(Span(f"{space}×{NO_BREAK}{self._context.language.show(copies)}"))
        icons: dict[str, Picture] = {}
        for text in kind.texts:
            if spans:
                spans.append(Span("\n"))
            if not text.has_markup:
                spans.append(Span(with_line_breaks(self._layer, text.words)))
                continue
            for span in read_markup(self._layer, text.words, 1):
                # A colour that reads on the piece may not read on white paper.
                color = span.style.color if span.style.color and span.style.color.luminance < 0.7 else None
                span = replace(span, style=replace(span.style, color=color, scale=None, underline=None))
                if span.icon:
                    key = str(len(icons))
                    icons[key] = self._pictures.icon(span.icon, color)
                    span = replace(span, icon=key)
                spans.append(span)
        return Paragraph(line, tuple(spans), icons, (line,) * len(spans))


def _has_markup(layer: WrittenLayer) -> bool:
    return "markup" in layer.keys and layer.keys["markup"].value is not False


def _is_drawn(layer: WrittenLayer | None, scope: Scope) -> bool:
    """Does `when` hold for the layer, and for all that are round it?"""
    while layer:
        condition = layer.keys["when"].value if "when" in layer.keys else True
        if condition is False or (isinstance(condition, str) and not holds(expression(condition), scope)):
            return False
        layer = layer.outer
    return True
