"""A design's languages: those that it lists, and those that a PO file adds."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.errors import Finding, InputError, Place
from printkit.core.files import composed, find_file, read_text
from printkit.design import schema
from printkit.design.texts import DesignTexts, marks_of, markup_in
from printkit.design.usage import read_usage
from printkit.language.booklet_ids import with_ids_marked
from printkit.language.catalogues import CODE, Language, load_language
from printkit.language.lookup import TranslationLookup
from printkit.language.po_catalogue import translated_language, usual_plurals
from printkit.language.po_file import PoFile, po_codes
from printkit.language.printed_values import Usage

# For each language whose messages are recorded, its PO file if it has one.
PoFiles = Mapping[str, PoFile | None]


class DesignLanguages:
    """The languages of one design, each with its lookup if it has a PO file or is among `po_files`.

    `po_files` stand in for those in the folder. One that cannot be read stops only its own language.
    """

    def __init__(self, document: schema.DesignFile, folder: Path, file: str, po_files: PoFiles) -> None:
        self._document = document
        self._folder = folder
        self._file = file
        self.declared = tuple(dict.fromkeys(document.game.languages))
        if not self.declared or not all(CODE.fullmatch(code) for code in self.declared):
            raise InputError(
                Place(file).at("game", "languages"), 'list language codes, such as ["en", "bg", "fa"].'
            )
        with_lookups = dict.fromkeys([*po_codes(folder), *po_files])
        self.codes = tuple(dict.fromkeys([*self.declared, *with_lookups]))
        if len(self.codes) > limits.LANGUAGES:
            raise InputError(
                Place(file).at("game", "languages"),
                f"{len(self.codes):,} entries are past the limit of {limits.LANGUAGES:,}. Use fewer.",
            )
        self.findings: dict[str, list[Finding]] = {}
        marks = marks_of(markup_in(document, self.codes, self.codes[0]))
        self.lookups: dict[str, TranslationLookup] = {}
        for code in with_lookups:
            po = po_files[code] if code in po_files else self._read(code)
            self.lookups[code] = TranslationLookup(po, marks, file)
        self.languages: dict[str, Language] = {}
        for code in self.codes:
            if code in self.lookups:
                source = self.languages.get(self.codes[0])
                self.languages[code] = translated_language(code, folder, source, self.lookups[code])
            else:
                self.languages[code] = load_language(code, folder)
        self._texts: dict[str, DesignTexts] = {}
        for code, lookup in self.lookups.items():
            if code != self.codes[0]:
                self._texts[code] = DesignTexts(self.codes, code, lookup, file)

    def translated(self, name: str) -> schema.DesignFile:
        """The design's file with the texts of its PO files in it. `name` is the game's, if it gives none."""
        document = _with_counted_as_templates(self._document)
        for code, texts in self._texts.items():
            document = texts.translated(document, name)
            for usage in self.usage.values():
                for word, place in usage.words.items():
                    self.lookups[code].word(word, place)
        return document

    def with_markup(self, document: schema.DesignFile) -> schema.DesignFile:
        """The same with `[markup]` for each PO file's language. Call it once all items are read."""
        for code, texts in self._texts.items():
            if self.lookups[code].po:
                document = texts.with_markup(document)
        return document

    @cached_property
    def usage(self) -> Mapping[str, Usage]:
        """What is done with the fields of each component, and under "" with `values` and `rules`."""
        booklet = ""
        if self._texts:
            where = f"rules/{self.codes[0]}.md"
            # A booklet that cannot be read is named when it is set.
            with suppress(ValueError, InputError):
                booklet = read_text(find_file(self._folder, where), where)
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
    """The keys of a table, and of the tables within it."""
    keys = []
    if isinstance(table, dict):
        for key, inner in table.items():
            keys += [key, *_keys(inner)]
    return keys
