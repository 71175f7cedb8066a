"""The grid of cells that every table file is first read into, and the options for reading it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from printkit.core import limits
from printkit.core.errors import Finding, InputError, Place
from printkit.core.keys import Keys, about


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


# The row's number as a spreadsheet shows it, and its cells: text, or a workbook's numbers.
Line = tuple[int, list[Any]]


class Merge(NamedTuple):
    """A cell that reaches down from row `top` to row `bottom`. Columns count from 0."""

    column: int
    top: int
    bottom: int


class CellGrid(NamedTuple):
    """The rows that are not empty. A workbook has no `delimiter`.

    `struck_cells` are the row and the column of each cell with text that is struck through.
    `foreign_dates` are those of each date that the sheet shows in another calendar or language.
    """

    lines: list[Line]
    delimiter: str = ""
    merges: Sequence[Merge] = ()
    hidden_rows: Collection[int] = ()
    struck_cells: Collection[tuple[int, int]] = ()
    foreign_dates: Collection[tuple[int, int]] = ()
    sheet: str = ""


class Source(NamedTuple):
    """The table as the design names it, what the design says of it, and what is found in reading it.

    `key` is the component's, such as `components.cards`. `wanted` are the fields that it reads, and
    `extends` names the component that it takes keys from.
    """

    name: str
    options: TableOptions
    key: str
    findings: list[Finding]
    languages: Collection[str] = ()
    wanted: frozenset[str] = frozenset()
    extends: str = ""

    def place(self, row: int | None) -> Place:
        return Place(self.name, row=row or None)

    def warn(self, code: str, message: str, row: int | None = None) -> None:
        self.findings.append(Finding("warning", self.place(row), message, code, key=self.key))

    def keeps(self, row: int) -> bool:
        kept = self.options.keep_rows
        return row in kept if isinstance(kept, list) else bool(kept)

    def fault(self, message: str, row: int | None = None) -> InputError:
        return InputError(self.place(row), message)

    def wrong_option(self, option: str, message: str) -> InputError:
        return InputError(f"{self.name}, {self.key}.{option}", message)

    def check_size(self, rows: int = 0, cells: int = 0, characters: int = 0) -> None:
        for size, most, unit in (
            (rows, limits.TABLE_ROWS, "rows"),
            (cells, limits.TABLE_CELLS, "cells"),
            (characters, limits.TABLE_BYTES, "characters"),
        ):
            if size > most:
                raise self.fault(f"the table is past the limit of {most:,} {unit}. Split or trim it.")

    def check_width(self, columns: int, row: int) -> None:
        if columns > limits.TABLE_COLUMNS:
            raise self.fault(
                f"column {column_letters(columns - 1)} is past the limit of {limits.TABLE_COLUMNS:,} "
                "columns. Delete the cells that far to the right.",
                row,
            )


class Row(NamedTuple):
    """`number` is the one a spreadsheet shows. Every row has every column; an empty cell is `BLANK`.

    `titles` are the headers as they were typed, by the name of their column.
    """

    number: int
    cells: dict[str, Any]
    place: Place
    titles: Mapping[str, str]


def column_letters(index: int) -> str:
    """A for 0, as a spreadsheet names its columns."""
    last = chr(ord("A") + index % 26)
    return last if index < 26 else column_letters(index // 26 - 1) + last
