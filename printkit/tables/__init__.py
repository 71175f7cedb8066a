"""Table files → rows of named, typed cells."""

from bisect import bisect_left
from itertools import repeat, zip_longest
from pathlib import Path

from printkit import limits
from printkit.files.reading import read_bytes
from printkit.tables.cells import typed_columns
from printkit.tables.delimited import read_delimited
from printkit.tables.grid import CellGrid, Line, Row, Source
from printkit.tables.headers import column_names, find_header
from printkit.tables.quoting import check_quoting
from printkit.tables.stray_rows import pieces_among, without_repeated_headers

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_table(path: Path, source: Source) -> list[Row]:
    """The rows that are pieces. Whatever is left out or in doubt is added to the source's findings."""
    grid = _read_grid(path, source)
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
    everything = list(zip_longest(header[1], *(cells[:width] for _, cells in body), fillvalue=""))
    texts = {name: everything[index][1:] for index, name in names.items()}
    values = zip(*typed_columns(texts, numbers, grid.delimiter, source), strict=True)
    rows = pieces_among(list(map(Row, numbers, map(dict, map(zip, repeat(list(texts)), values)))), source)
    for row in rows:
        if row.number in grid.hidden_rows and not source.keeps(row.number):
            source.warn(
                "hidden-row",
                "this row is hidden or struck through, but it prints. To leave it out, give it a count of 0 "
                f"or set {source.key}.where. To keep it, show it or list it in {source.key}.keep_rows.",
                row.number,
            )
    return rows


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


def _read_grid(path: Path, source: Source) -> CellGrid:
    data = read_bytes(path, source.name, limits.TABLE_BYTES)
    if data.startswith(_OLD_OFFICE):
        raise source.fault("this is an old .xls workbook, or has a password. Save it as XLSX, with none.")
    is_workbook = data.startswith(_ZIP)
    for option in ("encoding", "delimiter") if is_workbook else ("sheet",):
        if getattr(source.options, option) is not None:
            kind = "a workbook" if is_workbook else "a text file"
            source.warn("no-effect", f"this is {kind}, so {source.key}.{option} has no effect. Remove it.")
    if not is_workbook:
        return read_delimited(data, source)
    from printkit.tables.workbook import read_workbook  # Its readers are slow to load.

    return read_workbook(data, source)
