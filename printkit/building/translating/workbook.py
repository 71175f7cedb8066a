"""Changes cells of an XLSX file, and leaves the rest of it as it is.

openpyxl would load and save the whole workbook, and lose its shapes, its threads of comments and
the results of its formulas. So only the XML of one tab is edited.
"""

import io
import posixpath
import re
import zipfile
from bisect import bisect
from xml.dom.minidom import Document, Element

from defusedxml.minidom import parseString
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

from printkit.design.tables.archive import Package

# The elements that name a range of cells, and the attribute that holds it.
_RANGES = {"dimension": "ref", "autoFilter": "ref", "conditionalFormatting": "sqref"}


def tab_parts(package: Package) -> dict[str, str]:
    """The name of each tab, and of the part of the file that holds it."""
    links = _parse(package, "xl/_rels/workbook.xml.rels").getElementsByTagNameNS("*", "Relationship")
    targets = {link.getAttribute("Id"): link.getAttribute("Target") for link in links}
    parts = {}
    for tab in _parse(package, "xl/workbook.xml").getElementsByTagNameNS("*", "sheet"):
        link = {name.rpartition(":")[2]: value for name, value in tab.attributes.items()}["id"]
        parts[tab.getAttribute("name")] = posixpath.join("/xl", targets[link]).lstrip("/")
    return parts


def storable(text: str) -> str:
    """Without the control characters that no cell can hold."""
    return str(ILLEGAL_CHARACTERS_RE.sub("", text))


class TabEditor:
    """Rows are counted from 1, as a spreadsheet shows them, and columns from 0."""

    def __init__(self, data: bytes, package: Package, part: str) -> None:
        self._data, self._part = data, part
        self._document = _parse(package, part)
        self._table = self._document.getElementsByTagNameNS("*", "sheetData")[0]
        self._rows: dict[int, Element] = {}
        self._is_changed = False
        self._added: list[int] = []
        number = 0
        for row in self._table.getElementsByTagNameNS("*", "row"):
            # A row or a cell without an address follows the one before it.
            number = int(row.getAttribute("r") or number + 1)
            self._rows[number] = row
        self._stored_rows = sorted(self._rows)

    def has_formula(self, row: int, column: int) -> bool:
        cell = self._cells(row).get(column)
        return bool(cell and cell.getElementsByTagNameNS("*", "f"))

    def write(self, row: int, column: int, text: str) -> None:
        """The cell keeps its looks. A formula is never written over."""
        if self.has_formula(row, column):
            return
        cell = self._cell(row, column)
        for child in list(cell.childNodes):
            cell.removeChild(child)
        # The format reads _x0041_ as "A", unless its underscore is escaped in the same way.
        escaped = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", storable(text))
        words = self._element("t")
        words.setAttribute("xml:space", "preserve")
        words.appendChild(self._document.createTextNode(escaped))
        cell.setAttribute("t", "inlineStr" if text else "n")
        if text:
            cell.appendChild(self._element("is")).appendChild(words)
        self._is_changed = True

    def add_row(self, number: int, texts: dict[int, str], styled_like: int) -> None:
        """Fill an empty row, in the styles of the row `styled_like`."""
        if number not in self._rows:
            row = self._element("row")
            row.setAttribute("r", str(number))
            # Rows that are empty but formatted may follow.
            at = bisect(self._stored_rows, number)
            is_last = at == len(self._stored_rows)
            self._table.insertBefore(row, None if is_last else self._rows[self._stored_rows[at]])
            self._rows[number] = row
        models = self._cells(styled_like)
        for column, text in texts.items():
            self.write(number, column, text)
            if column in models and (style := models[column].getAttribute("s")):
                self._cell(number, column).setAttribute("s", style)
        self._added.append(number)

    def saved(self) -> bytes:
        if not self._is_changed:
            return self._data
        if self._added:
            self._widen_ranges(min(self._added), max(self._added))
        file = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self._data)) as old, zipfile.ZipFile(file, "w") as new:
            for part in old.infolist():
                is_edited = part.filename.lower() == self._part.lower()
                new.writestr(part, self._document.toxml("UTF-8") if is_edited else old.read(part))
        return file.getvalue()

    def _widen_ranges(self, first: int, last: int) -> None:
        """Take the added rows into the tab's size, its filter and its conditional formats."""
        for name, attribute in _RANGES.items():
            for element in self._document.getElementsByTagNameNS("*", name):
                found = re.fullmatch(r"([A-Z]+[12]:[A-Z]+)(\d+)", element.getAttribute(attribute))
                # A format of some of the rows stays on those.
                least = first - 1 if name == "conditionalFormatting" else 0
                if found and least <= int(found[2]) < last:
                    element.setAttribute(attribute, f"{found[1]}{last}")

    def _cells(self, row: int) -> dict[int, Element]:
        cells, column = {}, -1
        for cell in self._rows[row].getElementsByTagNameNS("*", "c"):
            address = cell.getAttribute("r")
            column = coordinate_to_tuple(address)[1] - 1 if address else column + 1
            cells[column] = cell
        return cells

    def _cell(self, row: int, column: int) -> Element:
        """An empty cell is often not in the file, and is then put in its place."""
        cells = self._cells(row)
        if column not in cells:
            later = [each for each in cells if each > column]
            cells[column] = self._element("c")
            cells[column].setAttribute("r", f"{get_column_letter(column + 1)}{row}")
            self._rows[row].insertBefore(cells[column], cells[min(later)] if later else None)
        return cells[column]

    def _element(self, name: str) -> Element:
        prefix = self._table.prefix
        return self._document.createElementNS(
            self._table.namespaceURI, f"{prefix}:{name}" if prefix else name
        )


def _parse(package: Package, part: str) -> Document:
    """minidom keeps the prefixes of namespaces, which Excel relies on."""
    document: Document = parseString(package.unpack(part))
    return document
