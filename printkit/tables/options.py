"""The design keys that settle how a table file is read."""

from typing import Annotated

from printkit.values.keys import Keys, about


class TableOptions(Keys, frozen=True, kw_only=True):
    """Keys that settle how a table file is read."""

    sheet: Annotated[
        str | int | list[str | int] | None,
        about("The workbook's sheet, by name or by number from 1, or a list of sheets."),
    ] = None
    encoding: Annotated[str | None, about("A text table's encoding, such as windows-1251.")] = None
    delimiter: Annotated[str | None, about("What parts a text table's cells. Default: detected.")] = None
    decimal: Annotated[str | None, about("The table's decimal mark. Default: detected.", (".", ","))] = None
    header_row: Annotated[int | None, about("The row that names the columns, from 1; 0 if none does.")] = None
    keep_rows: Annotated[
        list[int] | bool | None,
        about("Rows that are pieces although they look like a total or a note: their numbers, or true."),
    ] = None
