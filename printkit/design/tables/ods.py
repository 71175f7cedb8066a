"""Reads a LibreOffice workbook as sheets of cells, each as it is shown."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product, repeat
from typing import Any

from printkit.core import limits
from printkit.core.fields import as_typed
from printkit.design.tables.archive import Event, Package, Worksheet
from printkit.design.tables.cells import as_error, folded, read_number, words
from printkit.design.tables.grid import CellGrid, Line, Merge
from printkit.design.tables.number_formats import formatted

_CELLS = ("table-cell", "covered-table-cell")
_AMOUNT = re.compile(r"(\D*?)([-+−]?\d(?:[\d.,٫٬' \xa0\u202f]*\d)?(?:\s?[%٪])?)(.*)")


class _Styles:
    """Which of the workbook's styles hide a sheet, and which strike text through."""

    def __init__(self) -> None:
        self.hiding: set[str] = set()
        self.striking: set[str] = set()
        self._name = ""

    def note(self, tag: str, values: dict[str, str]) -> None:
        if tag == "style":
            self._name = values.get("style:name", "")
            if values.get("style:parent-style-name") in self.striking:
                self.striking.add(self._name)
        elif tag == "table-properties" and values.get("table:display") == "false":
            self.hiding.add(self._name)
        elif tag.endswith("-style"):
            self._name = ""  # A number's format or a list's, whose text properties are not a cell's.
        elif tag == "text-properties" and (line := values.get("style:text-line-through-style")):
            if line == "none":
                self.striking.discard(self._name)
            else:
                self.striking.add(self._name)


def read_sheets(package: Package) -> list[Worksheet]:
    """The sheets of an ODS file."""
    sheets, styles = [], _Styles()
    if "styles.xml" in package:
        for tag, values in package.events("styles.xml"):
            if tag and values is not None:
                styles.note(tag, values)
    events = package.events("content.xml")
    for tag, values in events:
        if tag == "table" and values is not None:
            hidden = values.get("table:style-name") in styles.hiding
            grid = _grid(events, package, styles)
            sheets.append(Worksheet(values.get("table:name", ""), hidden, repeat(grid).__next__))
        elif tag and values is not None:
            styles.note(tag, values)
    return sheets


def _grid(events: Iterator[Event], package: Package, styles: _Styles) -> CellGrid:
    lines: list[Line] = []
    merges, hidden_rows, is_hidden = [], set[int](), False
    cells: list[Any] = []
    struck_cells: set[tuple[int, int]] = set()
    struck_columns: list[int] = []
    row_style = None
    row, column, rows = 1, 0, 1
    for tag, values in events:
        if tag == "table":
            break
        if tag in _CELLS and values is not None:
            repeats = max(1, int(values.get("table:number-columns-repeated", 1)))
            shown, span_styles = _text(events, package)
            value = _value(values, shown)
            package.put(cells, row, column, value if tag == "table-cell" else "", repeats)
            used_styles = {values.get("table:style-name", row_style), *span_styles}
            if tag == "table-cell" and value != "" and not styles.striking.isdisjoint(used_styles):
                struck_columns += range(column, column + repeats)
            if (
                tag == "table-cell"
                and value != ""
                and (span := int(values.get("table:number-rows-spanned", 1))) > 1
            ):
                merges += [Merge(column + copy, row, row + span - 1) for copy in range(repeats)]
            column += repeats
        elif tag == "table-row" and values is not None:
            column, cells, rows = 0, [], max(1, int(values.get("table:number-rows-repeated", 1)))
            is_hidden = values.get("table:visibility", "visible") != "visible"
            struck_columns, row_style = [], values.get("table:default-cell-style-name")
        elif tag == "table-row":
            if cells:
                package.spend(
                    rows, (rows - 1) * len(cells), (rows - 1) * sum(len(str(cell)) for cell in cells)
                )
                lines += [(row + copy, cells) for copy in range(rows)]
                hidden_rows.update(range(row, row + rows) if is_hidden else ())
                struck_cells.update(product(range(row, row + rows), struck_columns))
            row += rows
    return CellGrid(lines, "", merges, hidden_rows, struck_cells)


def _text(events: Iterator[Event], package: Package) -> tuple[str, set[str]]:
    """A cell's paragraphs, without the comments and drawings anchored in it, and the styles of its words."""
    span_styles: set[str] = set()
    parts: list[str] = []
    inside: list[str] = []
    for tag, values in events:
        if not tag:
            if inside[:1] == ["p"]:
                parts.append(values)
        elif values is None:
            if not inside:
                break
            inside.pop()
        else:
            inside.append(tag)
            if inside[0] == "p" and "text:style-name" in values:
                span_styles.add(values["text:style-name"])
            if inside[0] == "p" and tag == "s":
                spaces = min(int(values.get("text:c", 1)), limits.TEXT_CHARACTERS)
                package.spend(0, 0, max(0, spaces))
                parts.append(" " * spaces)
            elif inside[0] == "p":
                parts.append({"p": "\n", "line-break": "\n", "tab": "\t"}.get(tag, ""))
    return "".join(parts).strip(), span_styles


def _value(cell: dict[str, str], shown: str) -> Any:
    kind = cell.get("office:value-type")
    if cell.get("calcext:value-type") == "error":
        return as_error(shown)
    if kind == "boolean":
        return cell.get("office:boolean-value", shown).upper()
    # A truth that came from an XLSX file is stored as a number.
    if kind == "float" and folded(shown) in words("true", "false"):
        return "FALSE" if cell.get("office:value") == "0" else "TRUE"
    if kind not in ("float", "percentage", "currency") or "office:value" not in cell:
        return shown or cell.get("office:string-value") or cell.get("office:date-value", "")
    value = formatted(float(cell["office:value"]), "")
    # Spreadsheet programs save what the format shows. Libraries save nothing, or 3.0 for 3.
    is_formatted = "calcext:value-type" in cell
    if isinstance(value, str) or re.search(r"\d[eE][-+]?\d", shown):
        return value
    if not shown and not is_formatted:
        return formatted(value, "0.##%") if kind == "percentage" else value
    shown = "".join(str(unicodedata.decimal(letter, letter)) for letter in re.sub(" +", " ", shown[:100]))
    # The text has the decimal mark of whoever saved it, and the stored value tells which that is.
    found = _AMOUNT.fullmatch(shown)
    readings = [number for mark in ".," if found and (number := read_number(found[2], mark)) is not None]
    if not found or not readings:
        return shown if re.fullmatch(r"0\d+", shown) else as_typed(value, shown)
    nearest = str(min(readings, key=lambda number: abs(abs(number) - abs(value))))
    return as_typed(value, found[1] + (nearest if is_formatted else nearest.removesuffix(".0")) + found[3])
