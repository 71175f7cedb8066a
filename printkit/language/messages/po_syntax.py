"""Reads and writes gettext's PO format."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from babel.messages import Catalog, pofile
from babel.messages import Message as BabelEntry

from printkit import limits
from printkit.errors import InputError, shorten
from printkit.files.reading import find_file, read_decoded
from printkit.language.messages.entries import PLACEHOLDER, Entry, Message
from printkit.language.messages.plural_forms import PluralForms
from printkit.language.messages.po_file import HOW_TO, PoFile, po_name

# Babel takes the first and the last character of a line for its quotes, whatever they are.
_LINE = re.compile(r'(?:(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?)\s*)?("(?:[^"\\]|\\.)*+")')
# What may come before each keyword.
_AFTER = {
    "msgctxt": "(msgstr.*)?",
    "msgid": "(msgstr.*|msgctxt)?",
    "msgid_p": "msgid",
    "msgstr": "msgid",
    "msgstr[": r"msgid_plural|msgstr\[.*",
}
_PREVIOUS = re.compile(r'\bmsgid((?:\s*"(?:[^"\\]|\\.)*+")+)')
_PLACE = re.compile(r"(.+?), (?:(?:row|line) (\d+)|[^ ]+$)")


class _Catalog(Catalog):
    """Keeps the header as it was written. Babel's own drops fields, and refuses some dates."""

    written: dict[str, str]

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        *fields, (name, value) = self.written.items()
        return [*fields, (name, value + "\n")]

    @mime_headers.setter
    def mime_headers(self, value: Iterable[tuple[str, str]]) -> None:
        self.written = {name: str(text) for name, text in value}

    def __setitem__(self, id: Any, message: BabelEntry) -> None:
        """Babel would drop the second translation."""
        if id and (first := self.get(id, message.context)):
            cause = f'"{shorten(id, 40)}" is there twice: also on line {first.lineno}. Delete one.'
            raise InputError(f"{self.domain}, line {message.lineno}", cause)
        super().__setitem__(id, message)

    @property
    def num_plurals(self) -> int:
        return self.forms

    # While reading, room for as many forms as any language has.
    forms = 10


def read_po(folder: Path, code: str, usual: PluralForms) -> PoFile:
    """`usual` serves a file whose header gives no plural forms."""
    where, catalog = po_name(code), _Catalog(domain=po_name(code), header_comment=HOW_TO)
    catalog.written = {}
    try:
        # It may hold every text of a table.
        lines = read_decoded(find_file(folder, where), where, most=limits.TABLE_BYTES).text.split("\n")
        pofile.PoFileParser(catalog, abort_invalid=True).parse(_checked(lines, where))
        stated = catalog.written.get("Plural-Forms", "INTEGER")
        plurals = usual if "INTEGER" in stated else PluralForms.parse(stated)
    except pofile.PoFileError as error:
        message = "this entry is not whole. Give it a msgid and then a msgstr."
        raise InputError(f"{where}, line {error.lineno + 1}", message) from None
    except ValueError as error:
        raise InputError(where, str(error)) from None
    headers, catalog.written = catalog.written, {"": ""}
    entries = [_entry(each, plurals) for each in catalog if each.id]
    retired = [_entry(each, plurals) for each in catalog.obsolete.values()]
    return PoFile(plurals, entries, retired, headers, catalog.header_comment or HOW_TO)


def _checked(lines: list[str], where: str) -> Iterable[str]:
    last = ""
    for number, line in enumerate(map(str.strip, lines), 1):
        retired = "#~ " if line.startswith("#~") else ""
        text = line.removeprefix("#~").lstrip()
        if not text or text[0] == "#" or (retired and text[0] == "|"):
            last = "" if text else last
            yield "" if retired else text
            continue
        found = _LINE.fullmatch(text)
        if not found or (found[1] and not re.fullmatch(_AFTER[found[1][:7]], last)) or not (last or found[1]):
            raise InputError(
                f"{where}, line {number}",
                f"{shorten(line, 40)} cannot be read. Write each text after its msgid or msgstr, "
                'between straight quotes, with \\" for a quote inside it.',
            )
        last = found[1] or last
        yield retired + f"{found[1] or ''} {found[2]}".lstrip()


def _entry(read: Any, plurals: PluralForms) -> Entry:
    text, plural = read.id[:2] if read.pluralizable else (read.id, "")
    forms = tuple(read.string) if plural else (read.string,)
    # Forms past the header's number are kept, so that they are named and not lost.
    while len(forms) > plurals.forms and not forms[-1]:
        forms = forms[:-1]
    earlier = _PREVIOUS.search(" ".join(line[1:] for line in read.user_comments if line[:1] == "|"))
    previous = "".join(pofile.unescape(part[2]) for part in _LINE.finditer(earlier[1])) if earlier else ""
    comments = tuple(line for line in read.user_comments if line[:1] != "|")
    message = Message(text, plural, read.context or "")
    return Entry(message, forms, read.fuzzy, previous, tuple(read.auto_comments), comments, read.lineno)


def format_po(po: PoFile, code: str, title: str) -> str:
    catalog = _Catalog(header_comment=po.comment, fuzzy=False)
    catalog.forms = po.plurals.forms
    catalog.written = {
        "Project-Id-Version": " ".join(title.split()),
        "PO-Revision-Date": "",
        "Last-Translator": "",
        "Language-Team": "",
        "Language": code.replace("-", "_"),
        "MIME-Version": "1.0",
        **po.headers,
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": str(po.plurals),
    }
    for number, entry in enumerate(po.entries):
        written = _written(entry, catalog.forms)
        # Babel wraps an earlier text into lines that gettext cannot read, so a number stands in for it.
        written.previous_id = [str(number)] if entry.fuzzy and entry.previous else []
        catalog[written.id] = written
    catalog.obsolete = {str(at): _written(entry, catalog.forms) for at, entry in enumerate(po.retired)}
    return re.sub(
        r'(?m)^#\| msgid "(\d+)"$',
        lambda found: "#| msgid " + pofile.escape(po.entries[int(found[1])].previous),
        "".join(pofile.generate_po(catalog, include_previous=True)),
    )


def _written(entry: Entry, most: int) -> BabelEntry:
    text, plural, context = entry.message
    places = [found for note in entry.notes if note[0] != "{" and (found := _PLACE.match(note))]
    written = BabelEntry(
        (text, plural) if plural else text,
        entry.forms if plural else entry.forms[0],
        [(found[1], int(found[2] or 0)) for found in places],
        auto_comments=entry.notes,
        user_comments=(*entry.comments, *filter(None, entry.forms[most:])),
        context=context or None,
    )
    # Babel's own guess takes "100% of" for a format, which no translation could then satisfy.
    names, rest = PLACEHOLDER.findall(plural or text), PLACEHOLDER.sub("", text + plural)
    is_format = names and all(name.isascii() and name.isidentifier() for name in names)
    is_format = is_format and not re.search("[{}]", rest) and "]{" not in text
    written.flags = {"python-brace-format"} if is_format else set()
    written.flags |= {"fuzzy"} if entry.fuzzy else set()
    return written
