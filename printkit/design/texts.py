"""Puts a PO file's translations into the texts of `design.toml`, as if they were typed there by language."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from printkit.core.errors import Place
from printkit.core.templating.templates import is_template, template
from printkit.design import schema
from printkit.design.usage import WORDED_KEYS
from printkit.language.catalogues import is_by_language
from printkit.language.lookup import Pair, TranslationLookup
from printkit.language.marks import Marks
from printkit.language.po_file import Message
from printkit.language.printed_values import paths_in, texts_in
from printkit.language.sentences import as_template, translate_text

_KEYWORD = re.compile(r"[^\W\d_][\w '’\u200c-]*")


class _Copied(dict[str, Any]):
    """A text that the design gives once, copied to every language until its own PO file has had its turn."""


class DesignTexts:
    """Translates a design's own texts into the language `code`. `codes` are all of them, the source first."""

    def __init__(self, codes: tuple[str, ...], code: str, lookup: TranslationLookup, file: str) -> None:
        self._codes = codes
        self._code = code
        self._lookup = lookup
        self._file = Place(file)

    def translated(self, document: schema.DesignFile, name: str) -> schema.DesignFile:
        """The document with this language added to each text. `name` is the game's, if it gives none."""
        game = self._game(document.game, name)
        components = {}
        for key, table in document.components.items():
            components[key] = self._component(key, table)
        styles = self._named_layers(document.styles, self._file.at("styles"))
        groups = self._named_layers(document.groups, self._file.at("groups"))
        panels = {}
        for key, layers in document.box.layer_lists().items():
            panels[key] = self._layers(layers, self._file.at("box", key))
        box = schema.BoxTable(**panels)
        return replace(document, game=game, components=components, styles=styles, groups=groups, box=box)

    def with_markup(self, document: schema.DesignFile) -> schema.DesignFile:
        """The document with `[markup]` for this language.

        Call it last, since a keyword is offered to the translator only if some text has it.
        """
        all_texts = "\n".join(message.text for message in self._lookup.places)
        replacements: dict[str, str] = {}
        for key, value in markup_in(document, self._codes, self._codes[0]).items():
            if not _KEYWORD.fullmatch(key):
                replacements[key] = translate_text(value, self._lookup, self._file.at("markup"))
            elif key in all_texts:
                replacements |= self._keyword(key, value)
        if not replacements:
            return document
        replacements |= markup_in(document, self._codes, self._code, general=False)
        return replace(document, markup={**document.markup, self._code: replacements})

    def _keyword(self, keyword: str, value: str) -> dict[str, str]:
        """The replacement for a keyword, and for each of its translated forms."""
        place = self._file.at("markup")
        itself = re.compile(rf"(?<![\w{{:]){re.escape(keyword)}(?![\w}}:])")
        only_styles_it = not self._lookup.marks.has_words(itself.sub("", value))
        if not only_styles_it:
            value = translate_text(value, self._lookup, place)
        replacements = {keyword: value}
        hint = "Marked wherever a text has it. Give each form that you use, with | between them."
        translation = self._lookup.forms(Message(keyword, context="keyword"), place, [hint])
        if translation:
            for form in filter(None, map(str.strip, translation[0].split("|"))):
                replacements[form] = as_template(form).join(itself.split(value)) if only_styles_it else value
        return replacements

    def _game(self, game: schema.GameTable, name: str) -> schema.GameTable:
        place = self._file.at("game")
        title = game.name
        # Many games keep their name in every language, so only a translator is asked for it.
        if self._lookup.po:
            title = self._value(game.name or name, place.at("name"), worded=True)
        return replace(
            game,
            name=title,
            tagline=self._value(game.tagline, place.at("tagline"), worded=True),
            credit=self._value(game.credit, place.at("credit"), worded=True),
            cover=self._value(game.cover, place.at("cover")),
        )

    def _component(self, key: str, table: schema.ComponentTable) -> schema.ComponentTable:
        place = self._file.at("components", key)
        if not table.name and self._lookup.po:
            self._lookup.word(key, place)
        return replace(
            table,
            name=self._value(table.name, place.at("name"), worded=True),
            counted=self._value(table.counted, place.at("counted"), worded=True),
            front=self._layers(table.front, place.at("front")),
            back=self._layers(table.back, place.at("back")),
        )

    def _named_layers(self, tables: Mapping[str, schema.LayerTable], place: Place) -> dict[str, Any]:
        return {name: self._layer(table, place.at(name)) for name, table in tables.items()}

    def _layers(self, layers: Any, place: Place) -> Any:
        if not isinstance(layers, list):
            return layers
        return [self._layer(layer, place.at(index)) for index, layer in enumerate(layers)]

    def _layer(self, layer: schema.LayerTable, place: Place) -> schema.LayerTable:
        translated = {}
        for key, raw in layer.items():
            if key == "layers":
                translated[key] = self._layers(raw, place.at(key))
            else:
                translated[key] = self._value(raw, place.at(key), worded=key in WORDED_KEYS)
        return translated

    def _value(self, raw: Any, place: Place, *, worded: bool = False) -> Any:
        """One key's value, as a table by language if this one differs. Only a `worded` one is translated."""
        by_language = raw
        if not is_by_language(raw, self._codes):
            by_language = _Copied.fromkeys(self._codes, raw)
        is_copied = isinstance(by_language, _Copied)
        source = by_language.get(self._codes[0], next(iter(by_language.values())))
        is_given = self._code in by_language and not is_copied
        if is_given or (not self._lookup.po and _reads_language(source)):
            if worded:
                self._record_given(source, by_language[self._code] if is_given else source, place)
            return raw
        translation = self._words(source, place) if worded else source
        if not self._lookup.po or (is_copied and translation == source):
            return raw
        if place.key[-1] in ("file", "cover"):
            self._lookup.pictures.append(place)
        return type(by_language)({**by_language, self._code: translation})

    def _record_given(self, source: Any, translation: Any, place: Place) -> None:
        pairs = []
        if isinstance(source, str) and isinstance(translation, str) and translation != source:
            pairs.append(Pair(place, source, translation))
        self._lookup.add_given(sum(map(self._lookup.marks.has_words, texts_in(source))), pairs)

    def _words(self, raw: Any, place: Place) -> Any:
        if isinstance(raw, list):
            return [self._words(element, place) for element in raw]
        if not isinstance(raw, str):
            return raw
        # These take their words from a list that is the same in every language.
        preamble = ""
        for name in ("face", "value"):
            if (name,) in paths_in(raw):
                preamble += f"{{% set {name} = _translated({name} | default('')) +%}}"
        return preamble + translate_text(raw, self._lookup, place)


def _reads_language(raw: Any) -> bool:
    try:
        return any("lang" in template(text).names for text in texts_in(raw) if is_template(text))
    except ValueError:
        return False


def markup_in(
    document: schema.DesignFile, codes: tuple[str, ...], code: str, *, general: bool = True
) -> dict[str, str]:
    """The replacements that hold in one language. `general` adds those that name no language."""
    found: dict[str, str] = {}
    for key, value in document.markup.items():
        if isinstance(value, str):
            if general:
                found[key] = value
        elif key not in codes and code in value:
            found[key] = value[code]
    own = document.markup.get(code)
    if isinstance(own, dict):
        found |= own
    return found


def marks_of(markup: Mapping[str, str]) -> Marks:
    """What a translation must keep, with the keys of `[markup]` that are signs and not words."""
    signs = [key for key in markup if key and not _KEYWORD.fullmatch(key)]
    return Marks(signs, [key for key in signs if not markup[key].strip()])
