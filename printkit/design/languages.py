"""A design's languages, the texts that it prints, and their translations from a PO file."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.errors import Finding, InputError, Place
from printkit.core.files import composed, find_file, read_text
from printkit.core.templating.templates import expression, holds, is_template, template
from printkit.design import schema
from printkit.language.booklet_ids import with_ids_marked
from printkit.language.catalogues import CODE, Language, is_by_language, load_language
from printkit.language.po_catalogue import translated_language, usual_plurals
from printkit.language.po_file import Marks, Message, MessageBook, Pair, PoFile, po_codes
from printkit.language.printed_values import KeyPath, Usage, flow, paths_in, texts_in
from printkit.language.sentences import as_template, translate_text

# Follows a design's layers, texts and booklet to the fields and values that they print.


# The keys of a layer that hold words.
WORDED_KEYS = ("text", "rows")


def read_usage(document: schema.DesignFile, booklet: str, file: str) -> dict[str, Usage]:
    """By component, and under "" for `values` and `rules`."""
    game, shared, usages = document.game, Usage(), dict[str, Usage]()
    names = [component.name for component in document.components.values()]
    shared.printed = paths_in([booklet, game.name, game.tagline, game.credit, document.markup, names])
    shared.data = paths_in([game.cover, document.palette])
    box_layers = [*document.box.top, *document.box.bottom, *document.box.side]
    box = schema.ComponentTable(shape="rect", size=0, front=box_layers)
    for layer, each in drawn_layers(box, document):
        _read_layer(layer, each, box, shared, f"{file}, box")
    for name, component in document.components.items():
        usages[name] = usage = Usage()
        for layer, each in drawn_layers(component, document):
            _read_layer(layer, each, component, usage, f"{file}, components.{name}")
        shared.include(usage)
    for name, usage in usages.items():
        for path in [path for path in shared.printed if path[0] == "components" and "items" in path]:
            field = path[path.index("items") + 1 :]
            if field and (name in path or usages.keys().isdisjoint(path)):
                usage.printed.add(field)
        component = document.components[name]
        for fields in (component.fields, *(component.items or ())):
            usage.follow(fields)
        shared.include(usage)
    shared.follow(document.values, "values")
    shared.follow(document.rules, "rules")
    return {**usages, "": shared}


def drawn_layers(
    component: schema.ComponentTable, document: schema.DesignFile
) -> Iterator[tuple[schema.LayerTable, Any]]:
    """Every layer, style and group that it draws, with the `each` that gives it a `value`."""
    back = [] if isinstance(component.back, str) else component.back
    return _flattened([*component.front, *back], document, None, set())


def _flattened(
    layers: Any, document: schema.DesignFile, each: Any, seen: set[tuple[int, int]]
) -> Iterator[tuple[schema.LayerTable, Any]]:
    for layer in layers if isinstance(layers, list) else ():
        if isinstance(layer, dict) and (id(layer), id(each)) not in seen:
            seen.add((id(layer), id(each)))
            styles = _named(layer.get("style"), document.styles)
            own_each = next((table["each"] for table in (layer, *styles) if "each" in table), each)
            yield layer, own_each
            inner = [*styles, *_named(layer.get("use"), document.groups)]
            yield from _flattened(inner, document, own_each, seen)
            yield from _flattened(layer.get("layers"), document, own_each, seen)


def _named(names: Any, tables: dict[str, Any]) -> list[Any]:
    """A name that a template gives may be any."""
    asked = list(texts_in(names))
    return [table for name, table in tables.items() if name in asked or any(map(is_template, asked))]


def _read_layer(
    layer: schema.LayerTable, each: Any, component: schema.ComponentTable, usage: Usage, where: str
) -> None:
    if isinstance(each, str) and not is_template(each):
        each = "{{ " + each + " }}"
    printed = paths_in([layer.get(key) for key in WORDED_KEYS])
    data = paths_in(
        [raw for key, raw in layer.items() if key not in (*WORDED_KEYS, "layers", "when", "each")]
    )
    sources = paths_in(each)
    usage.printed |= printed | _through(printed - {("value",)}, sources)
    usage.data |= data | _through(data, sources)
    if ("value",) in printed:
        usage.listed |= sources
        for text in texts_in(each):
            usage.words |= dict.fromkeys(sorted(flow(text).literals) if is_template(text) else [text], where)
    if ("face",) in printed:
        usage.listed |= paths_in(component.faces)
        faces = (face for face in texts_in(component.faces) if not is_template(face))
        usage.words |= {face: f"{where}.faces" for face in faces if _may_show(layer.get("when"), face)}


def _through(paths: Iterable[KeyPath], sources: set[KeyPath]) -> set[KeyPath]:
    return {(*source, *path[1:]) for path in paths if path[0] == "value" for source in sources}


def _may_show(condition: Any, face: str) -> bool:
    with suppress(ValueError):
        return not isinstance(condition, str) or holds(expression(condition), {"face": face})
    return True


# Gives the texts that are written in a design the language of a PO file, as if typed by language.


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
                counted=self._value(table.counted, f"components.{key}.counted", worded=True),
                front=self._layers(table.front, f"components.{key}.front"),
                back=self._layers(table.back, f"components.{key}.back"),
            )
        styles, groups = (
            {name: self._layer(table, f"{key}.{name}") for name, table in getattr(document, key).items()}
            for key in ("styles", "groups")
        )
        panels = {
            key: self._layers(layers, f"box.{key}") for key, layers in document.box.layer_lists().items()
        }
        box = schema.BoxTable(**panels)
        return replace(document, game=game, components=components, styles=styles, groups=groups, box=box)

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


# A design's languages: those that it lists, and those that a PO file adds.


# For each language whose messages are recorded, its PO file if it has one.
PoFiles = Mapping[str, PoFile | None]


class DesignLanguages:
    """`po_files` stand in for those in the folder. One that cannot be read stops only its own language."""

    def __init__(self, document: schema.DesignFile, folder: Path, file: str, po_files: PoFiles) -> None:
        self._document, self._folder, self._file = document, folder, file
        self.declared = tuple(dict.fromkeys(document.game.languages))
        if not self.declared or not all(CODE.fullmatch(code) for code in self.declared):
            raise InputError(
                Place(file).at("game", "languages"), 'list language codes, such as ["en", "bg", "fa"].'
            )
        with_books = dict.fromkeys([*po_codes(folder), *po_files])
        self.codes = tuple(dict.fromkeys([*self.declared, *with_books]))
        if len(self.codes) > limits.LANGUAGES:
            raise InputError(
                Place(file).at("game", "languages"),
                f"{len(self.codes):,} entries are past the limit of {limits.LANGUAGES:,}. Use fewer.",
            )
        self.findings: dict[str, list[Finding]] = {}
        marks = marks_of(markup_in(document, self.codes, self.codes[0]))
        self.books = {
            code: MessageBook(po_files[code] if code in po_files else self._read(code), marks, file)
            for code in with_books
        }
        self.languages: dict[str, Language] = {}
        for code in self.codes:
            source = self.languages.get(self.codes[0])
            book = self.books.get(code)
            self.languages[code] = (
                translated_language(code, folder, source, book) if book else load_language(code, folder)
            )
        self._texts = {
            code: DesignTexts(self.codes, code, book, file)
            for code, book in self.books.items()
            if code != self.codes[0]
        }

    def translated(self, name: str) -> schema.DesignFile:
        document = _with_counted_as_templates(self._document)
        for code, texts in self._texts.items():
            document = texts.translated(document, name)
            for word, place in (pair for usage in self.usage.values() for pair in usage.words.items()):
                self.books[code].word(word, place)
        return document

    def with_markup(self, document: schema.DesignFile) -> schema.DesignFile:
        for code, texts in self._texts.items():
            document = texts.with_markup(document) if self.books[code].po else document
        return document

    @cached_property
    def usage(self) -> Mapping[str, Usage]:
        booklet, where = "", f"rules/{self.codes[0]}.md"
        # A booklet that cannot be read is named when it is set.
        with suppress(ValueError, InputError):
            booklet = read_text(find_file(self._folder, where), where) if self._texts else ""
        return read_usage(self._document, with_ids_marked(booklet), self._file)

    @cached_property
    def names(self) -> frozenset[str]:
        """What the design calls its colours, its pictures and the keys of its values."""
        pictures = (composed(path.stem) for path in self._folder.glob("art/**/*"))
        return frozenset([*self._document.palette, *_keys(self._document.values), *pictures])

    def _read(self, code: str) -> PoFile:
        from printkit.language.po_syntax import read_po  # Babel's messages are slow to load.

        plurals = usual_plurals(code, self._folder)
        try:
            return read_po(self._folder, code, plurals)
        except InputError as error:
            self.findings[code] = [Finding("error", error.place, error.message, "translation-unreadable")]
            return PoFile(plurals)


def _with_counted_as_templates(document: schema.DesignFile) -> schema.DesignFile:
    """Each `counted` as a call of `count`, which a PO file offers as one message with plural forms."""

    def as_count(forms: str | list[str]) -> str:
        words = [forms] if isinstance(forms, str) else forms
        return f"{{{{ count(n, {', '.join(map(repr, words))}) }}}}"

    components = dict(document.components)
    for name, table in document.components.items():
        if isinstance(table.counted, dict):
            by_language = {code: as_count(forms) for code, forms in table.counted.items()}
            components[name] = replace(table, counted=by_language)
        elif table.counted:
            components[name] = replace(table, counted=as_count(table.counted))
    return replace(document, components=components)


def _keys(table: Any) -> list[str]:
    return [name for key in table for name in (key, *_keys(table[key]))] if isinstance(table, dict) else []
