"""Reads an Excel workbook as sheets of cells, each as Excel shows it.

openpyxl's read-only reader is taken a step at a time, since `load_workbook` refuses a whole file for
one odd font or fill, and its rows tell nothing of merged cells, hidden rows or formulas.
"""

import io
import re
from bisect import bisect_left
from datetime import date, time, timedelta
from functools import cache, partial
from typing import Any
from xml.etree.ElementTree import Element

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, to_excel
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser
from openpyxl.xml.constants import REL_NS, SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import fromstring, iterparse

from printkit.core.errors import InputError
from printkit.design.tables.archive import Package, Worksheet
from printkit.design.tables.cells import as_error
from printkit.design.tables.grid import CellGrid, Line, Merge, column_letters
from printkit.design.tables.number_formats import formatted, formatted_text, is_foreign_date

_MAIN = f"{{{SHEET_MAIN_NS}}}"
_BUILT_IN = BUILTIN_FORMATS | {
    # These follow the reader's own settings, so here they are ISO's.
    14: "yyyy-mm-dd",
    22: "yyyy-mm-dd h:mm",
    # East Asian and Thai dates and times. Which of the two a number means depends on the reader's country.
    **dict.fromkeys([*range(27, 37), *range(50, 59), *range(71, 82)], "[<1]h:mm;yyyy-mm-dd"),
    **dict.fromkeys((33, 76), "h:mm:ss"),
    # openpyxl's lack their semicolons and their colon.
    44: "$#,##0.00;$(#,##0.00);$-",
    47: "mm:ss.0",
    # General and Text show a number as it is.
    **dict.fromkeys((0, 49), ""),
}
# How Google Sheets and WPS put a picture in a cell. Excel saves an error there, and a `vm` beside it.
_PICTURE = re.compile(r"(_xlfn\.)?(IMAGE|DISPIMG)\(")
# Strict Open XML has the same elements under other names, which openpyxl does not know.
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS.encode(),
}


def read_sheets(data: bytes, package: Package) -> list[Worksheet]:
    """The sheets of an XLSX file. Each is parsed when its grid is first asked for."""
    return _Workbook(data, package).sheets


class _Archive:
    """Stands in for openpyxl's zip file, so that every part passes the package's limits."""

    def __init__(self, package: Package) -> None:
        self._package = package

    def read(self, name: str) -> bytes:
        data = self._package.unpack(name)
        for strict, usual in _STRICT.items():
            data = data.replace(strict, usual)
        return data

    def open(self, name: str) -> io.BytesIO:
        return io.BytesIO(self.read(name))


class _Workbook:
    def __init__(self, data: bytes, package: Package) -> None:
        self._package = package
        reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        self._archive = reader.archive = _Archive(package)
        reader.read_manifest()
        reader.read_workbook()
        self._epoch = reader.wb.epoch
        self._strings: list[str] = []
        self._struck_strings: set[str] = set()
        if shared := reader.package.find(SHARED_STRINGS):
            self._read_strings(shared.PartName[1:])
        # openpyxl takes this to be true wherever it is not stated.
        self._is_stale = re.search(
            rb'fullCalcOnLoad="(1|true)"', self._archive.read(reader.parser.workbook_part_name)
        )
        styles = [link.target for link in reader.parser.rels.values() if link.Type.endswith("/styles")]
        style_sheet = fromstring(self._archive.read(styles[0])) if styles else Element("none")
        self._formats = _number_formats(style_sheet)
        self._struck = _struck_styles(style_sheet)
        self._foreign = {style for style, code in enumerate(self._formats) if is_foreign_date(code)}
        self.sheets = [
            Worksheet(sheet.name, sheet.state != "visible", cache(partial(self._grid, link.target)))
            for sheet, link in reader.parser.find_sheets()
            if link.Type.endswith("/worksheet")
        ]

    def _read_strings(self, part: str) -> None:
        """openpyxl's own reader drops the escape that keeps a typed `_x000D_` as it is."""
        for _, element in iterparse(self._archive.open(part)):
            if element.tag == f"{_MAIN}si":
                if _has_strike(element):
                    self._struck_strings.add(str(len(self._strings)))
                text: Any = Text.from_tree(element)
                self._strings.append(text.content)
                element.clear()

    def _is_struck(self, cell: Element) -> bool:
        if cell.get("t") == "s" and cell.findtext(f"{_MAIN}v") in self._struck_strings:
            return True
        if cell.get("t") == "inlineStr" and _has_strike(cell):
            return True
        return int(cell.get("s") or 0) in self._struck

    def _grid(self, part: str) -> CellGrid:
        lines: list[Line] = []
        merges, hidden_rows, struck_cells, foreign_dates = [], set(), set(), set()
        # Each result that the sheet's formulas have, and where it first stands.
        results: dict[Any, tuple[int, int]] = {}
        parser: Any = WorkSheetParser(io.BytesIO(), self._strings, data_only=True)
        for _, element in iterparse(self._archive.open(part)):
            if element.tag == ROW_TAG:
                row, parsed = parser.parse_row(element)
                cells: list[Any] = []
                for cell, written in zip(parsed, element, strict=True):
                    column = cell["column"] - 1
                    formula = written.findtext(FORMULA_TAG)
                    if (cell["data_type"] == "e" and written.get("vm")) or _PICTURE.match(formula or ""):
                        raise self._picture(row, column)
                    if formula is not None:
                        if cell["value"] is None and written.get("t") != "str":
                            raise self._uncalculated(row, column)
                        results.setdefault(cell["value"], (row, column))
                    self._package.put(cells, row, column, self._value(cell))
                    if cell["value"] is not None and self._is_struck(written):
                        struck_cells.add((row, column))
                    if cell["style_id"] in self._foreign and isinstance(cell["value"], int | float):
                        foreign_dates.add((row, column))
                if cells:
                    self._package.spend(1, 0, 0)
                    lines.append((row, cells))
                if element.get("hidden") in ("1", "true"):
                    hidden_rows.add(row)
                element.clear()
            elif element.tag == f"{_MAIN}mergeCell":
                merges.append(self._merged(lines, element.attrib["ref"]))
        # Libraries that cannot calculate save 0 for every formula, and ask for a calculation on opening.
        if self._is_stale and [repr(result) for result in results] == ["0"]:
            raise self._uncalculated(*results[0])
        lines = [line for line in lines if line[1].count("") < len(line[1])]
        return CellGrid(lines, "", merges, hidden_rows, struck_cells, foreign_dates)

    def _merged(self, lines: list[Line], area: str) -> Merge:
        """Merging may keep the values of the cells that it hides."""
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(area))
        first, last = (bisect_left(lines, row, key=lambda line: line[0]) for row in (top, bottom + 1))
        for row, cells in lines[first:last]:
            covered = slice(left - (row != top), right)
            self._package.spend(0, max(1, count := len(cells[covered])), 0)
            cells[covered] = [""] * count
        return Merge(left - 1, top, bottom)

    def _picture(self, row: int, column: int) -> InputError:
        return self._package.source.fault(
            f"the cell in column {column_letters(column)} holds a picture, which printkit cannot take from "
            "a workbook. Save it in the design's folder, and write its name in the cell: art/fox.png.",
            row,
        )

    def _uncalculated(self, row: int, column: int) -> InputError:
        return self._package.source.fault(
            f"the formula in column {column_letters(column)} has no saved result. "
            "Open the workbook in a spreadsheet program, recalculate it and save it.",
            row,
        )

    def _value(self, cell: dict[str, Any]) -> Any:
        value, style = cell["value"], cell["style_id"] or 0
        if value is None:
            return ""
        if isinstance(value, bool):
            return str(value).upper()
        code = self._formats[style] if style < len(self._formats) else ""
        if isinstance(value, str):
            return as_error(value) if cell["data_type"] == "e" else formatted_text(_unescaped(value), code)
        if not isinstance(value, date | time | timedelta):
            return formatted(float(value), code, self._epoch == MAC_EPOCH)
        # Strict workbooks store dates in ISO's form, where others count days.
        serial = to_excel(value, self._epoch)  # type: ignore[no-untyped-call]
        shown = formatted(serial, code, self._epoch == MAC_EPOCH)
        return shown if isinstance(shown, str) else str(value).removesuffix(" 00:00:00")


def _unescaped(text: str) -> str:
    """Programs escape only control characters, spaces and the underscore, so `_x0041_` was typed."""
    if "_x" in text:
        text = re.sub("_x(00[01][0-9A-Fa-f]|0020|005[Ff])_", lambda found: chr(int(found[1], 16)), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _has_strike(element: Element) -> bool:
    """Of a font, or of a text whose parts have their own fonts."""
    return any(mark.get("val") not in ("0", "false") for mark in element.iter(f"{_MAIN}strike"))


def _struck_styles(styles: Element) -> set[int]:
    fonts = {str(at) for at, font in enumerate(styles.iterfind(f"{_MAIN}fonts/*")) if _has_strike(font)}
    return {
        at for at, style in enumerate(styles.iterfind(f"{_MAIN}cellXfs/*")) if style.get("fontId") in fonts
    }


def _number_formats(styles: Element) -> list[str]:
    """By the number of the cell's style."""
    own = styles.iterfind(f"{_MAIN}numFmts/*")
    codes = _BUILT_IN | {int(code.attrib["numFmtId"]): code.attrib["formatCode"][:255] for code in own}
    return [codes.get(int(style.get("numFmtId", 0)), "") for style in styles.iterfind(f"{_MAIN}cellXfs/*")]
