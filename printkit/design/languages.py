"""A design's languages: those that it lists, and those that a PO file adds."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from printkit import limits
from printkit.design import schema
from printkit.design.texts import DesignTexts, marks_of, markup_in
from printkit.design.usage import read_usage
from printkit.errors import Finding, InputError
from printkit.files.encodings import composed
from printkit.files.reading import find_file, read_text
from printkit.language.catalogues import CODE, Language, load_language
from printkit.language.messages.book import MessageBook
from printkit.language.messages.catalogue import translated_language, usual_plurals
from printkit.language.messages.po_file import PoFile, po_codes
from printkit.language.messages.usage import Usage

# For each language whose messages are recorded, its PO file if it has one.
PoFiles = Mapping[str, PoFile | None]


class DesignLanguages:
    """`po_files` stand in for those in the folder. One that cannot be read stops only its own language."""

    def __init__(self, document: schema.DesignFile, folder: Path, file: str, po_files: PoFiles) -> None:
        self._document, self._folder, self._file = document, folder, file
        self.declared = tuple(dict.fromkeys(document.game.languages))
        if not self.declared or not all(CODE.fullmatch(code) for code in self.declared):
            raise InputError(f"{file}, game.languages", 'list language codes, such as ["en", "bg", "fa"].')
        with_books = dict.fromkeys([*po_codes(folder), *po_files])
        self.codes = tuple(dict.fromkeys([*self.declared, *with_books]))
        if len(self.codes) > limits.LANGUAGES:
            raise InputError(
                f"{file}, game.languages",
                f"{len(self.codes):,} entries are past the limit of {limits.LANGUAGES:,}. Use fewer.",
            )
        self.notices: dict[str, list[Finding]] = {}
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
        document = self._document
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
        return read_usage(self._document, booklet, self._file)

    @cached_property
    def names(self) -> frozenset[str]:
        """What the design calls its colours, its pictures and the keys of its values."""
        pictures = (composed(path.stem) for path in self._folder.glob("art/**/*"))
        return frozenset([*self._document.palette, *_keys(self._document.values), *pictures])

    def _read(self, code: str) -> PoFile:
        from printkit.language.messages.po_syntax import read_po  # Babel's messages are slow to load.

        plurals = usual_plurals(code, self._folder)
        try:
            return read_po(self._folder, code, plurals)
        except InputError as error:
            self.notices[code] = [Finding("error", error.where, error.message, "translation-unreadable")]
            return PoFile(plurals)


def _keys(table: Any) -> list[str]:
    return [name for key in table for name in (key, *_keys(table[key]))] if isinstance(table, dict) else []
