"""Excel's workbooks → sheets of cells, each as Excel shows it."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from printkit.errors import InputError
from printkit.tables.cells import as_error
from printkit.tables.formats import BUILT_IN, formatted, serial_of
from printkit.tables.grid import Line, column_letters
from printkit.tables.package import Event, Package, Worksheet


def read_sheets(package: Package) -> list[Worksheet]:
    return _Workbook(package).sheets


class _Workbook:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._strings: list[str] = []
        self._formats: list[str] = []
        self._from_1904 = self._is_stale = False
        # The sheet being read: each result that its formulas have, and where it first stands.
        self._results: dict[str, tuple[int, int]] = {}
        self.sheets: list[Worksheet] = []
        parts = {}
        for tag, values in list(package.events("xl/_rels/workbook.xml.rels")):
            if tag == "Relationship" and values:
                part = posixpath.normpath(posixpath.join("/xl", values["Target"])).lstrip("/")
                kind = values["Type"].rpartition("/")[2]
                if kind == "worksheet":
                    parts[values["Id"]] = part
                elif kind == "sharedStrings" and part in package:
                    events = package.events(part)
                    self._strings = [_text(events, "si") for tag, _ in events if tag == "si"]
                elif kind == "styles" and part in package:
                    self._formats = _number_formats(package.events(part))
        for tag, values in package.events("xl/workbook.xml"):
            if tag == "workbookPr" and values:
                self._from_1904 = values.get("date1904") in ("1", "true")
            elif tag == "calcPr" and values:
                self._is_stale = values.get("fullCalcOnLoad") in ("1", "true")
            elif tag == "sheet" and values:
                link = next((value for name, value in values.items() if name.endswith(":id")), "")
                if link in parts:
                    hidden = values.get("state", "visible") != "visible"
                    self.sheets.append(
                        Worksheet(values["name"], hidden, cache(partial(self._lines, parts[link])))
                    )

    def _lines(self, part: str) -> list[Line]:
        lines: list[Line] = []
        cells: list[Any] = []
        row, column = 0, -1
        self._results = {}
        events = self._package.events(part)
        for tag, values in events:
            if tag == "c":
                column = _column_index(values["r"].rstrip("0123456789")) if "r" in values else column + 1
                self._package.put(cells, row, column, self._value(values, events, row, column))
            elif tag == "row" and values is not None:
                row, column, cells = int(values.get("r", row + 1)), -1, []
            elif tag == "row" and cells:
                self._package.spend(1, 0, 0)
                lines.append((row, cells))
            elif tag == "mergeCell" and values:
                self._clear_covered(lines, values["ref"])
        # Libraries that cannot calculate save 0 for every formula, and ask for a calculation on opening.
        if self._is_stale and self._results.keys() == {"0"}:
            raise self._uncalculated(*self._results["0"])
        return [line for line in lines if line[1].count("") < len(line[1])]

    def _clear_covered(self, lines: list[Line], area: str) -> None:
        """Merging may keep the values of the cells that it hides."""
        if not (found := re.fullmatch(r"([A-Z]+)(\d+):([A-Z]+)(\d+)", area)):
            return
        top, left, right = int(found[2]), _column_index(found[1]), _column_index(found[3]) + 1
        first, last = (bisect_left(lines, row, key=lambda line: line[0]) for row in (top, int(found[4]) + 1))
        for row, cells in lines[first:last]:
            covered = slice(left + (row == top), right)
            self._package.spend(0, max(1, count := len(cells[covered])), 0)
            cells[covered] = [""] * count

    def _uncalculated(self, row: int, column: int) -> InputError:
        return self._package.source.fault(
            f"the formula in column {column_letters(column)} has no saved result. "
            "Open the workbook in a spreadsheet program, recalculate it and save it.",
            row,
        )

    def _value(self, cell: dict[str, str], events: Iterator[Event], row: int, column: int) -> Any:
        text, has_formula, kind = "", False, cell.get("t", "n")
        for tag, values in events:
            if tag == "c":
                break
            if tag in ("v", "is") and values is not None:
                text = _text(events, tag)
            has_formula |= tag == "f"
        if has_formula:
            if not text and kind != "str":
                raise self._uncalculated(row, column)
            self._results.setdefault(text, (row, column))
        if kind == "s" and text:
            return self._strings[int(text)]
        if kind == "b":
            return "TRUE" if text in ("1", "true") else "FALSE"
        if kind not in ("n", "d") or not text:
            return as_error(text) if kind == "e" else text
        style = int(cell.get("s", 0))
        code = self._formats[style] if style < len(self._formats) else ""
        if kind == "n":
            return formatted(float(text), code, self._from_1904)
        shown = formatted(serial_of(text, self._from_1904), code, self._from_1904)
        return shown if isinstance(shown, str) else text.removesuffix("T00:00:00")


def _text(events: Iterator[Event], closing: str) -> str:
    """The text up to an element's end, with its runs joined and without its pronunciation guides."""
    parts, is_text, is_guide = [], closing == "v", False
    for tag, values in events:
        if tag == closing:
            break
        if tag == "t":
            is_text = values is not None
        elif tag == "rPh":
            is_guide = values is not None
        elif not tag and is_text and not is_guide:
            parts.append(values)
    text = "".join(parts)
    if "_x" in text:
        text = re.sub("_x(00[0-9A-Fa-f]{2})_", lambda found: chr(int(found[1], 16)), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _number_formats(events: Iterator[Event]) -> list[str]:
    """By the number of the cell's style."""
    codes, formats, section = dict(BUILT_IN), [], ""
    for tag, values in events:
        if tag in ("numFmts", "cellXfs"):
            section = "" if values is None else tag
        elif (section, tag) == ("numFmts", "numFmt") and values:
            codes[int(values["numFmtId"])] = values["formatCode"][:255]
        elif (section, tag) == ("cellXfs", "xf") and values is not None:
            formats.append(codes.get(int(values.get("numFmtId", 0)), ""))
    return formats


@cache
def _column_index(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1
