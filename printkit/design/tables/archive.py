"""What XLSX and ODS share: a zip of XML parts, read as a stream and within limits."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from printkit.core import limits
from printkit.core.files import composed
from printkit.design.tables.grid import CellGrid, Source

# An element's name without its prefix, then its attributes as it opens, or None as it closes.
# Text has no name.
Event = tuple[str, Any]

_CHUNK = 1 << 16
# No spreadsheet program comes near these, so a part that passes them is taken as damaged.
_LONGEST_TAG = 1 << 20
_DEEPEST = 1000


class Worksheet(NamedTuple):
    """One sheet of a workbook. Calling `grid` reads its cells."""

    name: str
    hidden: bool
    grid: Callable[[], CellGrid]


class Package:
    """A workbook's zip file, whose parts and cells are counted against the limits as they are read."""

    def __init__(self, archive: ZipFile, source: Source) -> None:
        self.source = source
        self._archive = archive
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in archive.infolist()}
        self._bytes = self._rows = self._cells = self._characters = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def events(self, name: str) -> Iterator[Event]:
        """Raises `ValueError` if the part is damaged."""
        data = self.unpack(name)
        waiting: list[Event] = []
        depth = 0
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = lambda tag, values: waiting.append((tag.rpartition(":")[2], values))
        parser.EndElementHandler = lambda tag: waiting.append((tag.rpartition(":")[2], None))
        parser.CharacterDataHandler = lambda text: waiting.append(("", text))
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        for start in range(0, len(data) + 1, _CHUNK):
            try:
                parser.Parse(data[start : start + _CHUNK], start + _CHUNK > len(data))
            except expat.ExpatError as error:
                raise ValueError(name) from error
            depth += sum(-1 if values is None else 1 for tag, values in waiting if tag)
            if start - parser.CurrentByteIndex > _LONGEST_TAG or depth > _DEEPEST:
                raise ValueError(name)
            yield from waiting
            waiting.clear()

    def put(self, cells: list[Any], row: int, column: int, value: Any, repeats: int = 1) -> None:
        """Store a cell in its row, unless it is empty."""
        if isinstance(value, str):
            if not value.strip():
                return
            value = composed(value)
        self.source.check_width(column + repeats, row)
        self.spend(
            0, max(1, column + repeats - len(cells)), len(value) * repeats if type(value) is str else 0
        )
        cells += [""] * (column - len(cells))
        cells[column : column + repeats] = [value] * repeats

    def spend(self, rows: int, cells: int, characters: int) -> None:
        self._rows += rows
        self._cells += cells
        self._characters += characters
        if rows or self._cells > limits.TABLE_CELLS or self._characters > limits.TABLE_BYTES:
            self.source.check_size(self._rows, self._cells, self._characters)

    def unpack(self, name: str) -> bytes:
        part = self._parts[name.lower()]
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ValueError(name)
        self._bytes += part.file_size
        if self._bytes > limits.WORKBOOK_BYTES:
            raise self.source.fault(
                f"unpacked, the workbook is past the limit of {limits.WORKBOOK_BYTES / 1e6:g} MB. "
                "Delete unused rows and sheets, or save the sheet as CSV."
            )
        # Asking for the stated size keeps a part that lies about it from being unpacked whole.
        with self._archive.open(part) as file:
            data = file.read(part.file_size + 1)
        if b"<!DOCTYPE" in data:
            self._refuse_doctype()
        # Counting tags takes no time, where reading that many would.
        self.source.check_size(data.count(b"</row>") + data.count(b"-row>"), data.count(b"<") // 2)
        return data

    def _refuse_doctype(self, *_: object) -> None:
        raise self.source.fault("the workbook declares entities, as no spreadsheet does. Save it again.")
