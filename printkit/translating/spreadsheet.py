"""A PO file's entries as a spreadsheet, and what was typed there back again."""

import hashlib
import io
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill

from printkit import limits
from printkit.errors import InputError
from printkit.files.reading import read_bytes
from printkit.language.catalogues import Language
from printkit.language.messages.book import MessageBook
from printkit.language.messages.entries import Message
from printkit.language.messages.po_file import PoFile
from printkit.tables.grid import Source
from printkit.tables.options import TableOptions
from printkit.tables.workbook import read_workbook
from printkit.translating.report import state_of
from printkit.values.fields import plain

_WIDTHS = {"Source": 60, "Translation": 60, "Status": 12, "Where": 50, "Key": 28}
# The language, the message and its form; its translation and status as written; + for a plural.
_KEY = re.compile(r"([\w-]+)\.(\w{12})\.(\d)\.(\w{6})\.(\w+)\+?")
_TO_DO = PatternFill("solid", fgColor="FFF3C4")


def format_sheet(po: PoFile, book: MessageBook, language: Language) -> bytes:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = language.code, "A2"
    for number, row in enumerate([list(_WIDTHS), *_rows(po, book, language.code)], 1):
        for column, (name, text) in enumerate(zip(_WIDTHS, row, strict=True), 1):
            cell = sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub("", text) or None)
            # Neither this text nor one that is typed over it may become a formula, a number or a date.
            cell.data_type, cell.number_format = "s", "@"
            is_target = name == "Translation" and number > 1
            order = 2 if is_target and language.rtl else 0
            cell.alignment = Alignment(wrap_text=True, vertical="top", readingOrder=order)
            if number == 1:
                cell.font = Font(bold=True)
                sheet.column_dimensions[cell.column_letter].width = _WIDTHS[name]
            elif is_target and row[2] != "translated":
                cell.fill = _TO_DO
    sheet.auto_filter.ref = sheet.dimensions
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def _rows(po: PoFile, book: MessageBook, code: str) -> Iterator[list[str]]:
    for entry in po.entries:
        message, state = entry.message, state_of(entry, book)
        notes = [*entry.notes, *entry.comments]
        notes += [f"Was: {entry.previous}"] if entry.fuzzy and entry.previous else []
        notes += [f"This {fault.cause}." for fault in book.faults(entry)] if entry.is_begun else []
        for form, translation in enumerate(entry.forms):
            source, numbers = message.text, []
            if message.plural:
                source = message.text if po.plurals.examples(form)[:1] == (1,) else message.plural
                numbers = [f"The form for {po.plurals.describe(form)}"]
            plus = "+" if message.plural else ""
            key = f"{code}.{_message_key(message)}.{form}.{_digest(translation)[:6]}.{state}{plus}"
            yield [source, translation, state, "\n".join([*numbers, *notes]), key]


def take_in(path: Path, book: MessageBook, code: str) -> None:
    """Only what has changed since the sheet was written counts, so later work in the PO file stays."""
    if path.suffix.lower() != ".xlsx":
        raise InputError("--sheet", f'"{path}" is not the name of a workbook. End it in .xlsx.')
    known = {_message_key(message): message for message in (*book.entries, *book.places)}
    for found, row in _read_rows(path, code) if path.exists() else ():
        text, form = row.pop("translation", ""), int(found[3])
        source, status = row.pop("source", ""), row.pop("status", "").strip().lower()
        is_edited = _digest(text)[:6] != found[4]
        if found[2] not in known and not (text and is_edited):
            continue
        # A text that has left the PO file since is put back, to be handed on like any other.
        message = known.setdefault(found[2], Message(source or found[2], source * found[0].endswith("+")))
        entry = book.entry(message)
        forms = [*entry.forms, *[""] * (form + 1 - len(entry.forms))]
        comments = [*entry.comments, *(cell for name, cell in row.items() if cell and name != "where")]
        is_stale = entry.fuzzy or (found[5] == "stale" and not forms[form])
        if is_edited or not forms[form]:
            # Both were changed: the sheet wins, and the other stays in sight.
            if forms[form] not in ("", text) and _digest(forms[form])[:6] != found[4]:
                comments.append(forms[form])
            forms[form] = text
        is_stale = is_stale and not (is_edited or (found[5] == "stale" and status != "stale"))
        book.entries[message] = replace(
            entry, forms=tuple(forms), fuzzy=is_stale, comments=tuple(dict.fromkeys(comments))
        )


def _read_rows(path: Path, code: str) -> Iterator[tuple[re.Match[str], dict[str, str]]]:
    source = Source(str(path), TableOptions(), code, [])
    lines = read_workbook(read_bytes(path, source.name, limits.TABLE_BYTES), source).lines
    titles = [[plain(cell).strip().lower() for cell in cells] for _, cells in lines[:20]]
    header = next((at for at, names in enumerate(titles) if {"key", "translation"} <= set(names)), None)
    if header is None:
        raise source.fault(
            'it has no "Translation" and "Key" columns, so it was not written by translate. Give a new name.'
        )
    for number, cells in lines[header + 1 :]:
        names = [*titles[header], *[""] * len(cells)]
        row = {
            name or str(at): plain(cell) for at, (name, cell) in enumerate(zip(names, cells, strict=False))
        }
        found = _KEY.fullmatch(row.pop("key", "").strip())
        if found and found[1] != code:
            raise source.fault(
                f'this sheet is for "{found[1]}". Give that language, or another name.', number
            )
        if found:
            yield found, row
        elif row.get("translation") and row["translation"].lower() != "translation":
            raise source.fault("this row's Key was changed. Put it back, or delete the row.", number)


def _message_key(message: Message) -> str:
    return _digest("\0".join(message))


def _digest(text: str) -> str:
    """The same for a text that a spreadsheet has saved again."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]
