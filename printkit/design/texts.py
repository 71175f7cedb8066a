"""Gives the texts that are written in a design the language of a PO file, as if typed by language."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from printkit.design import schema
from printkit.design.usage import WORDED_KEYS
from printkit.language.catalogues import is_by_language
from printkit.language.messages.book import MessageBook
from printkit.language.messages.entries import Marks, Message, Pair
from printkit.language.messages.sentences import as_template, translate_text
from printkit.language.messages.usage import paths_in, texts_in
from printkit.templating.templates import is_template, template

_KEYWORD = re.compile(r"[^\W\d_][\w '’\u200c-]*")


class _Spread(dict[str, Any]):
    """A text that the design gives once, copied to every language until its own PO file has had its turn."""


class DesignTexts:
    """`codes` are all the design's languages, the source first. `book` is that of `code`."""

    def __init__(self, codes: tuple[str, ...], code: str, book: MessageBook, file: str) -> None:
        self._codes, self._code, self._book, self._file = codes, code, book, file

    def translated(self, document: schema.DesignFile, name: str) -> schema.DesignFile:
        """`name` is the game's, if it gives none."""
        game = document.game
        # Many games keep their name in every language, so only a translator is asked for it.
        title = self._value(game.name or name, "game.name", worded=True) if self._book.po else game.name
        game = replace(
            game,
            name=title,
            tagline=self._value(game.tagline, "game.tagline", worded=True),
            credit=self._value(game.credit, "game.credit", worded=True),
            cover=self._value(game.cover, "game.cover"),
        )
        components = {}
        for key, table in document.components.items():
            if not table.name and self._book.po:
                self._book.word(key, f"{self._file}, components.{key}")
            components[key] = replace(
                table,
                name=self._value(table.name, f"components.{key}.name", worded=True),
                front=self._layers(table.front, f"components.{key}.front"),
                back=self._layers(table.back, f"components.{key}.back"),
            )
        styles, groups = (
            {name: self._layer(table, f"{key}.{name}") for name, table in getattr(document, key).items()}
            for key in ("styles", "groups")
        )
        return replace(document, game=game, components=components, styles=styles, groups=groups)

    def with_markup(self, document: schema.DesignFile) -> schema.DesignFile:
        """Comes last: a keyword is offered only if some text has it. `|` parts its forms."""
        texts = "\n".join(message.text for message in self._book.places)
        made: dict[str, str] = {}
        for key, value in markup_in(document, self._codes, self._codes[0]).items():
            place, is_keyword = f"{self._file}, markup", _KEYWORD.fullmatch(key)
            if key not in texts and is_keyword:
                continue
            itself = re.compile(rf"(?<![\w{{:]){re.escape(key)}(?![\w}}:])")
            is_styled = is_keyword and not self._book.marks.has_words(itself.sub("", value))
            made[key] = value if is_styled else translate_text(value, self._book, place)
            hint = "Marked wherever a text has it. Give each form that you use, with | between them."
            found = self._book.forms(Message(key, context="keyword"), place, [hint]) if is_keyword else None
            for form in filter(None, map(str.strip, found[0].split("|"))) if found else ():
                made[form] = as_template(form).join(itself.split(value)) if is_styled else made[key]
        own = markup_in(document, self._codes, self._code, general=False)
        return replace(document, markup={**document.markup, self._code: made | own}) if made else document

    def _layers(self, layers: Any, key: str) -> Any:
        if not isinstance(layers, list):
            return layers
        return [self._layer(layer, f"{key}[{index}]") for index, layer in enumerate(layers)]

    def _layer(self, layer: schema.LayerTable, where: str) -> schema.LayerTable:
        return {
            key: self._layers(raw, f"{where}.layers")
            if key == "layers"
            else self._value(raw, f"{where}.{key}", worded=key in WORDED_KEYS)
            for key, raw in layer.items()
        }

    def _value(self, raw: Any, key: str, *, worded: bool = False) -> Any:
        book, place = self._book, f"{self._file}, {key}"
        given = raw if is_by_language(raw, self._codes) else _Spread.fromkeys(self._codes, raw)
        source, is_spread = given.get(self._codes[0], next(iter(given.values()))), isinstance(given, _Spread)
        if (self._code in given and not is_spread) or (not book.po and _asks_language(source)):
            book.given += sum(map(book.marks.has_words, texts_in(source))) if worded else 0
            if worded and isinstance(source, str) and isinstance(own := given.get(self._code), str):
                book.pairs += [] if is_spread or own == source else [Pair(place, source, own)]
            return raw
        translation = self._words(source, place) if worded else source
        if not book.po or (is_spread and translation == source):
            return raw
        if key.endswith((".file", ".cover")):
            book.pictures.append(place)
        return type(given)({**given, self._code: translation})

    def _words(self, raw: Any, place: str) -> Any:
        if isinstance(raw, list):
            return [self._words(element, place) for element in raw]
        if not isinstance(raw, str):
            return raw
        # These take their words from a list that is the same in every language.
        picked = [name for name in ("face", "value") if (name,) in paths_in(raw)]
        setting = "".join(f"{{% set {name} = _translated({name} | default('')) +%}}" for name in picked)
        return setting + translate_text(raw, self._book, place)


def _asks_language(raw: Any) -> bool:
    try:
        return any("lang" in template(text).names for text in texts_in(raw) if is_template(text))
    except ValueError:
        return False


def markup_in(
    document: schema.DesignFile, codes: tuple[str, ...], code: str, *, general: bool = True
) -> dict[str, str]:
    """The replacements that hold in one language. `general` are those that name no language."""
    found: dict[str, str] = {}
    for key, value in document.markup.items():
        if isinstance(value, str):
            found |= {key: value} if general else {}
        elif key not in codes and code in value:
            found[key] = value[code]
    own = document.markup.get(code)
    return found | (own if isinstance(own, dict) else {})


def marks_of(markup: Mapping[str, str]) -> Marks:
    signs = [key for key in markup if key and not _KEYWORD.fullmatch(key)]
    return Marks(signs, [key for key in signs if not markup[key].strip()])
