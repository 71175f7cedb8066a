"""A PO file's entries as a spreadsheet, and what was typed there back again.

Each row's Key says what the row held when it was written. That tells an edit in the sheet from
one in the PO file.
"""

import hashlib
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from msgspec.structs import replace
from openpyxl import Workbook
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.styles.differential import DifferentialStyle

from printkit.building.translating.merging import typed_notes
from printkit.building.translating.report import state_of
from printkit.building.translating.workbook import TabEditor, storable, tab_parts
from printkit.core import limits
from printkit.core.errors import Finding, InputError, shorten
from printkit.core.fields import plain
from printkit.core.files import read_bytes
from printkit.design.tables.archive import Package
from printkit.design.tables.grid import Source, TableOptions
from printkit.design.tables.workbook import read_workbook
from printkit.language.catalogues import Language
from printkit.language.lookup import TranslationLookup
from printkit.language.po_file import Entry, Message, PoFile, po_name

_WIDTHS = {"source": 60, "translation": 60, "status": 12, "where": 50, "key": 50}
_STATES = ("missing", "stale", "faulty", "translated", "unused")
# `text` and `where` are digests of those cells, and `edits` counts the edits taken in until then.
# A plural has a plus. Sheets of the first release have no `edits` and no `where`.
_KEY = re.compile(
    r"(?P<language>[\w-]+)\.(?P<message>\w{12})\.(?P<form>\d)\.(?P<text>\w{6})\.(?P<state>\w+)(?P<plus>\+?)"
    r"(?:\.(?P<edits>\d{1,9})\.(?P<where>\w{6}))?"
)
# The lines of Where that are neither a place nor a comment.
_EXPLANATION = re.compile(r"The form for [\w, ]+…?$|Was: |Source: |This (loses the|adds the|does not give) ")
# An obsolete entry of the PO file lists the edits that were taken in, so that none counts twice.
_TAKEN = Message("Edits that were taken in", context="spreadsheet")


class _Row(NamedTuple):
    """`cells` are those of our columns, by name. `notes` are those of any other."""

    number: int
    key: re.Match[str] | None
    cells: dict[str, str]
    notes: list[str]

    @property
    def text(self) -> str:
        return self.cells["translation"]


class TranslatorSheet:
    """The workbook at `path`, or a new one. Call `take_in`, and then `updated`."""

    def __init__(self, path: Path, lookup: TranslationLookup, language: Language) -> None:
        if path.suffix.lower() != ".xlsx":
            raise InputError("--sheet", f'"{path}" is not the name of a workbook. End it in .xlsx.')
        self.findings: list[Finding] = []
        self._lookup, self._code = lookup, language.code
        self._source = Source(str(path), TableOptions(), language.code, [])
        self._taken = dict.fromkeys(lookup.entry(_TAKEN).forms[0].split())
        self._edits_before = len(self._taken)
        # The message and the plural form of each row that has one.
        self._subjects: dict[int, tuple[Message, int]] = {}
        is_new = not path.exists()
        self._open(_empty_workbook(language) if is_new else read_bytes(path, str(path), limits.TABLE_BYTES))
        keys = {row.number: row.key for row in self._rows if row.key}
        if not keys and not is_new:
            raise self._not_ours()
        for number, key in keys.items():
            if key["language"] != language.code:
                cause = f'this sheet is for "{key["language"]}". Give that language, or another name.'
                raise self._source.fault(cause, number)
        # New rows look like the first one.
        self._first_row = min(keys, default=2)

    def take_in(self) -> None:
        """Put what was typed into the lookup. Later work in the PO file stays."""
        lookup = self._lookup
        messages = (*lookup.entries, *lookup.places)
        # In sheets of the first release, any run of spaces counted as one.
        known = {_digest(" ".join("\0".join(message).split())): message for message in messages}
        known |= {_message_key(message): message for message in messages}
        sources = {_squeezed(text) for message in known.values() for text in (message.text, message.plural)}
        po_has_work = lookup.po is not None and any(entry.is_begun for entry in lookup.po.entries)
        is_po_lost = not po_has_work and not self._taken
        for row in self._rows:
            key, source = row.key, row.cells.get("source", "")
            if not key:
                if row.text and row.text.lower() != "translation":
                    cause = f'"{shorten(row.text, 40)}" is not taken in, as its Key is missing or changed.'
                    self._warn(row, f"{cause} Move it to the row of its Source.")
                continue
            message = known.get(key["message"])
            if not message:
                if not row.text or _was_written(row.text, key) or _edit_id(key, row.text) in self._taken:
                    self._subjects[row.number] = (Message(""), int(key["form"]))
                    continue
                # A text that has left the PO file since is put back, to be handed on like any other.
                text = source or key["message"]
                message = known[key["message"]] = Message(text, text if key["plus"] else "")
            elif _is_typed_over(row, message) and _squeezed(source) in sources:
                cause = f'this row is not taken in, as its Key belongs to "{shorten(message.text, 40)}".'
                self._warn(row, f"{cause} Sort all the columns together.")
                continue
            elif _is_typed_over(row, message) and message in lookup.places:
                cause = f'"{shorten(source, 40)}" is typed over the Source "{shorten(message.text, 40)}".'
                self._warn(row, f"{cause} It is not printed. Move it to Translation, or edit the design.")
            self._subjects[row.number] = (message, int(key["form"]))
            entry = self._with_translation(lookup.entry(message), row, key, is_po_lost)
            comments = (*entry.comments, *_typed_comments(row, key, entry))
            lookup.entries[message] = replace(entry, comments=tuple(dict.fromkeys(comments)))

    def with_taken_edits(self, po: PoFile) -> PoFile:
        """The PO file with the list of the edits that were taken in."""
        if not self._taken:
            return po
        others = [entry for entry in po.retired if entry.message != _TAKEN]
        taken = replace(self._lookup.entry(_TAKEN), forms=(" ".join(self._taken),))
        return po._replace(retired=[*others, taken])

    def updated(self, po: PoFile) -> bytes:
        """The workbook with each row brought up to date, and a row added for each new text."""
        entries = {entry.message: entry for entry in po.entries}
        for row in self._rows:
            if not row.key or row.number not in self._subjects:
                continue
            message, form = self._subjects[row.number]
            if message in entries and form < len(entries[message].forms):
                cells = self._cells(entries[message], form, row)
            else:
                name = f"{self._code}.{row.key['message']}.{form}"
                key = self._key(name, row.text, f"unused{row.key['plus']}", row.key["where"] or "000000")
                cells = {"status": "unused", "key": key} | self._typed_status(row)
            for name, text in cells.items():
                if name in self._columns and _as_read(text) != _as_read(row.cells[name]):
                    self._editor.write(row.number, self._columns[name], text)

        listed, number = set(self._subjects.values()), self._last_row
        for entry in po.entries:
            for form in range(len(entry.forms)):
                if (entry.message, form) not in listed:
                    cells, number = self._cells(entry, form), number + 1
                    texts = {column: cells[name] for name, column in self._columns.items()}
                    self._editor.add_row(number, texts, styled_like=self._first_row)
        return self._editor.saved()

    def _with_translation(self, entry: Entry, row: _Row, key: re.Match[str], is_po_lost: bool) -> Entry:
        """The entry with the row's text, unless that would undo later work."""
        form = int(key["form"])
        forms = [*entry.forms, *[""] * (form + 1 - len(entry.forms))]
        in_po, edit = forms[form], _edit_id(key, row.text)
        is_edited = not _was_written(row.text, key)
        is_new_edit = is_edited and edit not in self._taken
        if is_edited:
            self._taken[edit] = None
        if _as_read(row.text) == _as_read(in_po):
            return self._with_status(entry, row, key)

        po_file = po_name(self._code)
        typed, kept = shorten(row.text, 40), shorten(in_po, 40)
        is_gap = not in_po and (is_po_lost or entry.line is None)
        if is_new_edit and (_was_written(in_po, key) or is_gap):
            forms[form] = row.text
            return replace(entry, forms=tuple(forms), fuzzy=False)
        if is_new_edit and _edit_id(key, in_po) in self._taken:
            # The translator has gone on working in a copy that was taken in before.
            self._warn(
                row, f'"{typed}" replaces "{kept}" from another copy of this row, which is now a comment.'
            )
            forms[form] = row.text
            return replace(entry, forms=tuple(forms), fuzzy=False, comments=(*entry.comments, *_lines(in_po)))
        if is_po_lost and not in_po:
            forms[form] = row.text
            return self._with_status(
                replace(entry, forms=tuple(forms), fuzzy=key["state"] == "stale"), row, key
            )

        # An untouched cell gives way in silence, unless it may hold the only copy of its text.
        is_po_older = int(key["edits"] or 0) > self._edits_before
        is_only_copy = not in_po or is_po_older or _was_written(in_po, key)
        if not is_edited and not (row.text and is_only_copy and key["state"] != "unused"):
            return entry
        self._warn(
            row,
            f'the sheet has "{typed}" for "{shorten(entry.message.text, 40)}", but {po_file} was changed to '
            f'"{kept}", which stays. The sheet\'s text is now a comment. To use it, type it in again.',
        )
        return replace(entry, comments=(*entry.comments, *_lines(row.text)))

    def _with_status(self, entry: Entry, row: _Row, key: re.Match[str]) -> Entry:
        """A change of Status confirms a stale translation, or marks one as stale."""
        status = row.cells.get("status", key["state"]).strip().lower()
        edit = _edit_id(key, f"status {status}")
        if (status == "stale") == (key["state"] == "stale") or edit in self._taken or not entry.is_begun:
            return entry
        self._taken[edit] = None
        return replace(entry, fuzzy=status == "stale")

    def _typed_status(self, row: _Row) -> dict[str, str]:
        """A row that is no longer used has no entry to keep a comment in its Status."""
        status = row.cells.get("status", "")
        return {"status": status} if status.strip().lower() not in ("", *_STATES) else {}

    def _cells(self, entry: Entry, form: int, row: _Row | None = None) -> dict[str, str]:
        """What our columns should hold. The Source of a `row` that is there already is left alone."""
        message, plurals, state = entry.message, self._lookup.plurals, state_of(entry, self._lookup)
        source, text, notes = message.text, entry.forms[form], []
        if message.plural:
            source = message.text if plurals.examples(form)[:1] == (1,) else message.plural
            may_be_blank = "" if plurals.examples(form) else ", which may stay blank"
            notes.append(f"The form for {plurals.describe(form)}{may_be_blank}")
        if row and _is_typed_over(row, message):
            notes.append(f"Source: {_squeezed(source)}")
        if row and self._editor.has_formula(row.number, self._columns["translation"]):
            text = row.text
        notes += [*entry.notes, *entry.comments]
        if entry.fuzzy and entry.previous:
            notes.append(f"Was: {_squeezed(entry.previous)}")
        if entry.is_begun:
            notes += [f"This {fault.cause}." for fault in self._lookup.faults(entry)]
        where, plus = "\n".join(notes), "+" if message.plural else ""
        key = self._key(
            f"{self._code}.{_message_key(message)}.{form}", text, state + plus, _cell_digest(where)
        )
        cells = {"translation": text, "status": state, "where": where, "key": key}
        if not row or not row.cells.get("source"):
            cells["source"] = source
        return cells

    def _key(self, name: str, text: str, state: str, where_digest: str) -> str:
        return f"{name}.{_cell_digest(text)}.{state}.{len(self._taken)}.{where_digest}"

    def _open(self, data: bytes) -> None:
        """Find the tab with the translations: the one named after the language, or else the first."""
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                package = Package(archive, self._source)
                parts = tab_parts(package)
                # Saving unpacks every part, so each must be whole and within the limits.
                if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
                    raise self._source.fault("the workbook is too large. Move its other tabs elsewhere.")
                if archive.testzip():
                    raise self._not_ours()
                faults = []
                for name in sorted(parts, key=lambda name: name != self._code):
                    try:
                        if self._read_tab(data, name):
                            self._editor = TabEditor(data, package, parts[name])
                            return
                    except InputError as fault:
                        # It may be a tab of the translator's own, which need not be a sound table.
                        if name == self._code:
                            raise
                        faults.append(fault)
        except (zipfile.BadZipFile, zlib.error, ExpatError, LookupError, ValueError, RuntimeError):
            raise self._source.fault(
                "this is no XLSX workbook, or is damaged or has a password, and is left as it is. "
                "Save it as XLSX, or give a new name."
            ) from None
        raise faults[0] if faults else self._not_ours()

    def _read_tab(self, data: bytes, name: str) -> bool:
        """False if the tab lacks our columns."""
        grid = read_workbook(data, self._source._replace(options=TableOptions(sheet=name)))
        lines = [(number, list(map(plain, cells))) for number, cells in grid.lines]
        titles = [[cell.strip().lower() for cell in cells] for _, cells in lines[:20]]
        header = next((at for at, names in enumerate(titles) if {"key", "translation"} <= set(names)), None)
        if header is None:
            return False
        self._columns = {title: titles[header].index(title) for title in _WIDTHS if title in titles[header]}
        self._last_row = max([lines[-1][0], *(merge.bottom for merge in grid.merges)])
        self._rows = []
        for number, texts in lines[header + 1 :]:
            by_column = dict(enumerate(texts))
            cells = {title: by_column.pop(column, "") for title, column in self._columns.items()}
            self._rows.append(
                _Row(number, _KEY.fullmatch(cells["key"].strip()), cells, [*by_column.values()])
            )
        return True

    def _not_ours(self) -> InputError:
        return self._source.fault(
            'it has no "Translation" and "Key" columns of printkit\'s, so it was not written by translate, '
            "and is left as it is. Give a new name."
        )

    def _warn(self, row: _Row, message: str) -> None:
        where = self._source.place(row.number)
        self.findings.append(Finding("warning", where, message, "translation-conflict"))


def _empty_workbook(language: Language) -> bytes:
    """The header, and one empty row that gives the others their style."""
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = language.code, "A2"
    for column, (name, width) in enumerate(_WIDTHS.items(), 1):
        title, cell = sheet.cell(1, column, name.title()), sheet.cell(2, column)
        title.font = Font(bold=True)
        sheet.column_dimensions[title.column_letter].width = width
        # What is typed here may not become a formula, a number or a date.
        cell.number_format = "@"
        order = 2 if name == "translation" and language.rtl else 0
        cell.alignment = Alignment(wrap_text=True, vertical="top", readingOrder=order)
    yellow = DifferentialStyle(fill=PatternFill("solid", bgColor="FFF3C4"))
    is_to_do = 'OR($C2="missing",$C2="stale",$C2="faulty")'
    sheet.conditional_formatting.add("B2:B3", Rule("expression", dxf=yellow, formula=[is_to_do]))
    sheet.auto_filter.ref = sheet.dimensions
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def _typed_comments(row: _Row, key: re.Match[str], entry: Entry) -> Iterator[str]:
    """What was typed beside the translation: in further columns, in Status or in Where."""
    for note in row.notes:
        yield from _lines(note)
    status, where = row.cells.get("status", ""), row.cells.get("where", "")
    if status.strip().lower() not in _STATES:
        yield from _lines(status)
    if _cell_digest(where) != key["where"]:
        lines = [line for line in _lines(where) if not _EXPLANATION.match(line)]
        yield from typed_notes(lines, (*entry.notes, *entry.comments))


def _is_typed_over(row: _Row, message: Message) -> bool:
    source = _squeezed(row.cells.get("source", ""))
    return source not in ("", _squeezed(message.text), _squeezed(message.plural))


def _was_written(text: str, key: re.Match[str]) -> bool:
    """Is this the translation that the row had when it was written?"""
    digest = _cell_digest(text) if key["edits"] else _digest(" ".join(text.split()))[:6]
    return digest == key["text"]


def _edit_id(key: re.Match[str], text: str) -> str:
    """In digits, since letters in a PO file count towards the direction of its language."""
    return str(int(_digest(f"{key[0]} {_as_read(text)}")[:10], 16))


def _message_key(message: Message) -> str:
    return _digest("\0".join(message))


def _as_read(text: str) -> str:
    """A text as it comes back from a cell."""
    text = unicodedata.normalize("NFC", storable(text)).replace("\r\n", "\n").replace("\r", "\n")
    return text if text.strip() else ""


def _squeezed(text: str) -> str:
    return " ".join(_as_read(text).split())


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _cell_digest(text: str) -> str:
    return _digest(_as_read(text))[:6]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
