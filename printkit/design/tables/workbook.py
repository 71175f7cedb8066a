"""An XLSX or ODS file → the grid of the sheet that a design asks for."""

import io
import warnings
import zipfile
import zlib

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
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            package = Package(archive, source)
            if "content.xml" in package:
                sheets = read_ods(package)
            elif "[Content_Types].xml" in package and b"spreadsheetml" in package.unpack(
                "[Content_Types].xml"
            ):
                from printkit.design.tables.xlsx import read_sheets as read_xlsx  # openpyxl is slow to load.

                sheets = read_xlsx(data, package)
            else:
                raise source.fault("this is not an XLSX or ODS workbook. Export it as XLSX, ODS or CSV.")
            sheet = _pick(sheets, source)
            return sheet.grid()._replace(sheet=composed(sheet.name))
    except _DAMAGE:
        raise source.fault("the workbook is damaged, or has a password. Open it and save it again.") from None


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
    shown = [sheet for sheet in sheets if not sheet.hidden] or sheets
    filled = [sheet for sheet in shown if sheet.grid().lines]
    # A sheet of notes has one column.
    tables = [sheet for sheet in filled if _is_table(sheet)] or filled or shown[:1]
    if len(tables) > 1:
        names = shorten(", ".join(f'"{sheet.name}"' for sheet in tables), 200)
        raise source.fault(f"the workbook has several tables: {names}. Set {source.key}.sheet to one.")
    return tables[0]


def _is_table(sheet: Worksheet) -> bool:
    return sum(len(cells) - cells.count("") > 1 for _, cells in sheet.grid().lines) > 1
