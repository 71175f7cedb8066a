"""Table files → rows of named, typed cells."""

from collections.abc import Collection
from itertools import repeat, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from printkit import limits
from printkit.files.reading import read_bytes
from printkit.tables.cells import typed_columns
from printkit.tables.delimited import read_delimited
from printkit.tables.grid import CellGrid, Source
from printkit.tables.headers import column_names, find_header
from printkit.tables.options import TableOptions
from printkit.tables.totals import ends_in_totals
from printkit.tables.workbook import read_workbook

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    """`number` is the one a spreadsheet shows. Every row has every column; an empty cell is `BLANK`."""

    number: int
    cells: dict[str, Any]


def read_table(
    path: Path, name: str, options: TableOptions, key: str, languages: Collection[str] = ()
) -> list[Row]:
    """`name` is the file as the design wrote it; `key` is the component's, such as `components.cards`."""
    source = Source(name, options, key)
    grid = _read_grid(path, source, languages)
    at = find_header(grid, source)
    names = column_names(grid.lines[at], source)
    if at + 1 == len(grid.lines):
        raise source.fault("there are no rows below the header. Add a row for each piece.")
    numbers, records = zip(*grid.lines[at + 1 :], strict=True)
    width = len(grid.lines[at][1])
    source.check_size(len(records), len(records) * width)
    if max(map(len, records)) > width:
        for number, record in grid.lines[at + 1 :]:
            if grid.delimiter and "".join(record[width:]).strip():
                raise source.fault(
                    f"this row has more cells than the header in row {grid.lines[at][0]}. Put quotes round "
                    f'text that holds "{grid.delimiter}", or set {key}.delimiter or {key}.header_row.',
                    number,
                )
        records = tuple(record[:width] for record in records)
    # The header comes along so that a column that is empty in every row is still there.
    everything = list(zip_longest(grid.lines[at][1], *records, fillvalue=""))
    texts = {name: everything[index][1:] for index, name in names.items()}
    columns = typed_columns(texts, numbers, grid.delimiter, source)
    if ends_in_totals(columns, numbers[-1], source):
        numbers = numbers[:-1]
    values = zip(*columns, strict=True)
    rows = list(map(Row, numbers, map(dict, map(zip, repeat(list(texts)), values))))
    # A row that holds only a note in a column without a header is no piece.
    return rows if len(names) == width and grid.delimiter else [row for row in rows if _is_filled(row)]


def _is_filled(row: Row) -> bool:
    return any(cell != "" for cell in row.cells.values())


def _read_grid(path: Path, source: Source, languages: Collection[str]) -> CellGrid:
    data = read_bytes(path, source.name, limits.TABLE_BYTES)
    if data.startswith(_OLD_OFFICE):
        raise source.fault("this is an old .xls workbook, or has a password. Save it as XLSX, with none.")
    if data.startswith(_ZIP):
        return read_workbook(data, source)
    return read_delimited(data, source, languages)
