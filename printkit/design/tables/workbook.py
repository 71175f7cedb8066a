"""Reads the sheet that a design asks for from an XLSX or ODS file, as a grid."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from printkit.core.errors import shorten, suggest
from printkit.core.files import composed
from printkit.design.tables.archive import Package, Worksheet
from printkit.design.tables.grid import CellGrid, Source
from printkit.design.tables.ods import read_sheets as read_ods

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    ValueError,
    OverflowError,
    # openpyxl's, for XML that it cannot parse or did not expect.
    SyntaxError,
    TypeError,
    AttributeError,
)


def read_workbook(data: bytes, source: Source) -> CellGrid:
    """The grid of the sheet that the source names, or else of the only one that holds a table."""
    with _opened(data, source) as sheets:
        sheet = _pick(sheets, source)
        return sheet.grid()._replace(sheet=composed(sheet.name))


def table_sheets(data: bytes, source: Source) -> list[str]:
    """The names of the visible sheets that hold a table."""
    with _opened(data, source) as sheets:
        return [composed(sheet.name) for sheet in _with_tables(sheets)]


@contextmanager
def _opened(data: bytes, source: Source) -> Iterator[list[Worksheet]]:
    """Sheets are parsed on demand, so damage may show at any time while they are in use."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            yield _read_sheets(data, Package(archive, source), source)
    except _DAMAGE:
        raise source.fault("the workbook is damaged, or has a password. Open it and save it again.") from None


def _read_sheets(data: bytes, package: Package, source: Source) -> list[Worksheet]:
    if "content.xml" in package:
        return read_ods(package)
    if "[Content_Types].xml" in package and b"spreadsheetml" in package.unpack("[Content_Types].xml"):
        from printkit.design.tables.xlsx import read_sheets as read_xlsx  # openpyxl is slow to load.

        return read_xlsx(data, package)
    raise source.fault("this is not an XLSX or ODS workbook. Export it as XLSX, ODS or CSV.")


def _pick(sheets: list[Worksheet], source: Source) -> Worksheet:
    asked = source.options.sheet
    by_name = {composed(sheet.name).strip().casefold(): sheet for sheet in sheets}
    if not sheets:
        raise source.fault("this file has no sheets. Give a spreadsheet.")
    if isinstance(asked, int) and 1 <= asked <= len(sheets):
        return sheets[asked - 1]
    if asked is not None:
        if found := by_name.get(str(asked).strip().casefold()):
            return found
        remedy = suggest(asked, [sheet.name for sheet in sheets], listed=30)
        raise source.wrong_option("sheet", f'there is no sheet "{shorten(asked)}". {remedy}')
    for name in (source.key.rpartition(".")[2], source.extends):
        if found := by_name.get(name.casefold()):
            return found
    tables = _with_tables(sheets)
    if len(tables) > 1:
        names = shorten(", ".join(f'"{sheet.name}"' for sheet in tables), 200)
        raise source.fault(f"the workbook has several tables: {names}. Set {source.key}.sheet to one.")
    return tables[0]


def _with_tables(sheets: list[Worksheet]) -> list[Worksheet]:
    shown = [sheet for sheet in sheets if not sheet.hidden] or sheets
    filled = [sheet for sheet in shown if sheet.grid().lines]
    # A sheet of notes has one column.
    return [sheet for sheet in filled if _is_table(sheet)] or filled or shown[:1]


def _is_table(sheet: Worksheet) -> bool:
    return sum(len(cells) - cells.count("") > 1 for _, cells in sheet.grid().lines) > 1
