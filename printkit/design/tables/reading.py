"""Reads a table file as rows of named, typed cells."""

from bisect import bisect_left
from collections.abc import Collection
from itertools import zip_longest
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.errors import shorten
from printkit.core.fields import BLANK
from printkit.core.files import read_bytes
from printkit.design.tables.cells import typed_columns
from printkit.design.tables.delimited import check_quoting, read_delimited
from printkit.design.tables.grid import CellGrid, Line, Row, Source
from printkit.design.tables.header import check_sheets_agree, column_names, find_header, with_lettered_header
from printkit.design.tables.rows import pieces_among, without_repeated_headers

_ZIP = b"PK\x03\x04"
_OPTIONS_WITH_NO_EFFECT = {"a workbook": ("encoding", "delimiter"), "a text file": ("sheet",)}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_table(path: Path, source: Source) -> list[Row]:
    """The rows that are pieces. Any that is left out or looks wrong is named in the source's findings."""
    data = read_bytes(path, source.name, limits.TABLE_BYTES)
    if isinstance(source.options.sheet, list):
        return _joined_sheets(data, source.options.sheet, source)
    return _rows(_read_grid(data, source), source)


def sheet_names(path: Path, source: Source) -> list[str]:
    """The sheets of a workbook that hold a table. A text file has none."""
    data = read_bytes(path, source.name, limits.TABLE_BYTES)
    if not data.startswith(_ZIP):
        return []
    from printkit.design.tables.workbook import table_sheets  # Its readers are slow to load.

    return table_sheets(data, source)


def _joined_sheets(data: bytes, sheets: list[str | int], source: Source) -> list[Row]:
    """Each sheet has its own header. A column that only some of them have is empty in the others."""
    if not sheets or not data.startswith((_ZIP, _OLD_OFFICE)):
        cause = "a text file has no sheets" if sheets else "the list is empty"
        raise source.wrong_option("sheet", f"{cause}. List the sheets of a workbook, or remove the key.")
    tables: dict[str, list[Row]] = {}
    for sheet in sheets:
        label = f'"{shorten(sheet)}"' if isinstance(sheet, str) else sheet
        part = source._replace(
            name=f"{source.name}, sheet {label}", options=replace(source.options, sheet=sheet)
        )
        grid = _read_grid(data, part)
        if grid.sheet in tables:
            raise source.wrong_option("sheet", f'"{shorten(grid.sheet)}" is listed twice. Remove one.')
        tables[grid.sheet] = _rows(grid, part)
        source.check_size(rows=sum(map(len, tables.values())))
    columns = {sheet: list(rows[0].cells) for sheet, rows in tables.items() if rows}
    check_sheets_agree(columns, source)
    blanks: dict[str, Any] = {}
    titles: dict[str, str] = {}
    for sheet, names in columns.items():
        blanks |= dict.fromkeys(names, BLANK)
        titles.update(tables[sheet][0].titles)
    source.check_size(cells=len(blanks) * sum(map(len, tables.values())))
    joined = []
    for sheet, rows in tables.items():
        for row in rows:
            cells = blanks | row.cells
            cells.setdefault("sheet", sheet)
            joined.append(row._replace(cells=cells, titles=titles))
    return joined


def _rows(grid: CellGrid, source: Source) -> list[Row]:
    """Turn a grid of text into rows. Types are settled a column at a time, so it is transposed and back."""
    if source.options.header_row == 0:
        grid = with_lettered_header(grid, source)
    header, *body = _from_header(grid, source)
    names = column_names(header, source)
    body = without_repeated_headers(header, body, source)
    if not body:
        raise source.fault("there are no rows below the header. Add a row for each piece.")
    width = len(header[1])
    source.check_size(len(body), len(body) * width)
    if grid.delimiter:
        check_quoting(header, body, grid.delimiter, source)
    numbers = [number for number, _ in body]
    # The header comes along so that a column that is empty in every row is still there.
    columns = list(zip_longest(header[1], *(cells[:width] for _, cells in body), fillvalue=""))
    texts = {name: columns[index][1:] for index, name in names.items()}
    titles = {name: str(header[1][index]) for index, name in names.items()}
    typed = typed_columns(texts, numbers, grid.delimiter, source)
    typed_rows = zip(*typed, strict=True)
    rows = []
    for number, values in zip(numbers, typed_rows, strict=True):
        cells_by_name = dict(zip(texts, values, strict=True))
        rows.append(Row(number, cells_by_name, source.place(number), titles))
    rows = pieces_among(rows, source)
    _warn_of_hidden_rows(rows, grid, names, source)
    for number, column in sorted(grid.foreign_dates):
        if names.get(column) in source.wanted:
            source.warn(
                "date-format",
                f'"{names[column]}" prints as a Gregorian date in English, unlike in the sheet. '
                "Type it as text, or save the workbook as ODS or CSV UTF-8.",
                number,
            )
    return rows


def _warn_of_hidden_rows(rows: list[Row], grid: CellGrid, columns: Collection[int], source: Source) -> None:
    struck_rows = {row for row, column in grid.struck_cells if column in columns}
    for row in rows:
        if source.keeps(row.number):
            continue
        if row.number in grid.hidden_rows:
            cause = "this row is hidden"
        elif row.number in struck_rows:
            cause = "text in this row is struck through"
        else:
            continue
        source.warn(
            "hidden-row",
            f"{cause}, but it prints. To leave the row out, give it a count of 0 or set "
            f"{source.key}.where. To print it as it is, list it in {source.key}.keep_rows.",
            row.number,
        )


def _from_header(grid: CellGrid, source: Source) -> list[Line]:
    """The header and the lines below it, with each merged cell's value in all of its rows."""
    at = find_header(grid, source)
    lines = grid.lines
    ids = [index for index, title in enumerate(lines[at][1]) if str(title).strip().lower() == "id"]
    numbers = [number for number, _ in lines]
    for column, top, bottom in grid.merges:
        first, last = bisect_left(numbers, top), bisect_left(numbers, bottom + 1)
        if first < last and numbers[first] == top and column < len(lines[first][1]) and column not in ids:
            source.check_size(cells=(last - first) * column)
            # A header may reach down to the row that is named as the header, but not into the pieces.
            for _, cells in lines[first + 1 : last if first > at else min(last, at + 1)]:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = lines[first][1][column]
    return lines[at:]


def _read_grid(data: bytes, source: Source) -> CellGrid:
    if data.startswith(_OLD_OFFICE):
        raise source.fault("this is an old .xls workbook, or has a password. Save it as XLSX, with none.")
    is_workbook = data.startswith(_ZIP)
    kind = "a workbook" if is_workbook else "a text file"
    for option in _OPTIONS_WITH_NO_EFFECT[kind]:
        if getattr(source.options, option) is not None:
            source.warn("no-effect", f"this is {kind}, so {source.key}.{option} has no effect. Remove it.")
    if not is_workbook:
        return read_delimited(data, source)
    from printkit.design.tables.workbook import read_workbook  # Its readers are slow to load.

    return read_workbook(data, source)
