"""Columns of text → values. A column is judged whole, since one cell may settle what another means."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from printkit.errors import InputError, shorten
from printkit.tables.grid import Source
from printkit.tables.numerals import read_number
from printkit.tables.vocabulary import folded, words
from printkit.values.fields import BLANK, Truth, Typed, as_typed

# Any cell that may be more than text; the others are never looked at again.
_SPECIAL = re.compile(
    r"[-+−－＋.$€£¥\d\u200e\u200f\u061c\u202a\u202b]"
    r"[-\d.,．，٫٬'%％٪$€£¥ \xa0\u202f\u200e\u200f\u202c]{0,30}(?:E[-+]\d\d)?"
    r'|="[^"]*"'
    r"|(?P<error>#(?:N/A|NAME\?|(?:DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR)!)|Err:5\d\d)"
)
_LIST = re.compile(r"\d+(,\d+){2,}")
_PAIR = re.compile(r"([1-9]\d*),([1-9]\d*)")

_Number = int | float | None


def as_error(shown: str) -> str:
    """For a cell that a workbook marks as an error, whose name may be new or in another language."""
    found = _SPECIAL.fullmatch(shown)
    return shown if found and found["error"] else "#ERROR!"


def typed_columns(
    texts: Mapping[str, Sequence[Any]], rows: Sequence[int], delimiter: str, source: Source
) -> list[list[Any]]:
    if (asked := source.options.decimal) not in (None, ".", ","):
        raise source.wrong_option("decimal", f'"{shorten(asked)}" is not a decimal mark. Write "." or ",".')
    columns = [_Column(name, cells, rows, source) for name, cells in texts.items()]
    everywhere = set().union(*(column.marks for column in columns))
    return [column.values({asked} if asked else column.marks or everywhere, delimiter) for column in columns]


class _Column:
    def __init__(self, name: str, cells: Sequence[Any], rows: Sequence[int], source: Source) -> None:
        self._name, self._rows, self._source = name, rows, source
        self._cells = [cell.strip() if type(cell) is str else cell for cell in cells]
        self._known: dict[str, Any] = {"": BLANK}
        # Each reading is with a decimal point, then with a decimal comma.
        self._readings: dict[str, tuple[_Number, _Number]] = {}
        # Most cells are words, and are passed over for their first letter.
        unusual = [
            cell for cell in self._cells if type(cell) is str and (not cell[:1].isalpha() or len(cell) < 8)
        ]
        for text in dict.fromkeys(unusual):
            if text.isdecimal() and text[0] != "0" and len(text) < 16 and text.isascii():
                self._known[text] = int(text)
            elif folded(text) in words("true", "false"):
                self._known[text] = Truth.of(text, name, holds=folded(text) in words("true"))
            elif found := _SPECIAL.fullmatch(text):
                self._sort(text, found["error"] is not None)
        if not source.options.decimal and any(
            _LIST.fullmatch(text) and point is None for text, (point, _) in self._readings.items()
        ):
            self._readings = {text: both for text, both in self._readings.items() if "," not in text}
        self.marks = {
            "." if comma is None else ","
            for point, comma in self._readings.values()
            if (point is None) != (comma is None)
        }

    def _sort(self, text: str, is_error: bool) -> None:
        if is_error:
            raise self._fault(text, f"the formula gives {text}. Mend it in the spreadsheet, and save again.")
        if text[0] == "=":
            # How programs keep Excel from dropping the zeros of 007.
            self._known[text] = text[2:-1] or BLANK
        elif self._name not in ("id", "edges") or text.isdecimal() or re.fullmatch(r"\d+\.0", text):
            self._readings[text] = read_number(text, "."), read_number(text, ",")

    def values(self, marks: set[str], delimiter: str) -> list[Any]:
        """`marks` are the decimal marks that the design or the file's clearer cells point to."""
        asked = self._source.options.decimal
        if not asked and delimiter != ";":
            self._refuse_pairs()
        numbers = {}
        for text, (point, comma) in self._readings.items():
            if asked:
                number = point if asked == "." else comma
            elif point is None or comma is None or str(point) == str(comma):
                number = comma if point is None else point
            elif "." in text and delimiter != ";" and marks != {","}:
                number = point
            elif len(marks) == 1:
                number = point if "." in marks else comma
            else:
                raise self._ambiguous(text, f"{point + 0:.15g} or {comma + 0:.15g}")
            if number is not None:
                numbers[text] = number
        # Programs write 3.0 for 3, but beside 2.5 a person may mean it to be printed so.
        if not delimiter or all(number == int(number) for number in numbers.values()):
            numbers = {text: _without_point(n) for text, n in numbers.items()}
        if not delimiter and all(type(cell) is str or cell == int(cell) for cell in self._cells):
            self._cells = [_without_point(cell) if isinstance(cell, Typed) else cell for cell in self._cells]
        known = self._known | numbers
        if len(known) == 1 and all(self._cells):
            return self._cells
        return list(map(known.get, self._cells, self._cells))

    def _refuse_pairs(self) -> None:
        """`1,2` and `3,4` may be lists, unless the column also has such as `0,2`, `2,5` or `4,3`."""
        texts = [text for text, both in self._readings.items() if both[0] is None and both[1] is not None]
        pairs = [_PAIR.fullmatch(text) for text in texts]
        if texts and all(pair and _ascends(pair[1], pair[2]) for pair in pairs):
            raise self._ambiguous(texts[0], "a list or a number with a decimal comma")

    def _ambiguous(self, text: str, readings: str) -> InputError:
        return self._fault(
            text,
            f'"{text}" could be {readings}. Set {self._source.key}.decimal to the table\'s mark, "." or ",".',
        )

    def _fault(self, text: str, message: str) -> InputError:
        row = self._rows[self._cells.index(text)]
        return InputError(f'{self._source.name}, row {row}, "{self._name}"', message)


def _without_point(number: Any) -> int | float:
    return as_typed(number, str(number).removesuffix(".0"))


def _ascends(first: str, second: str) -> bool:
    return len(first) == len(second) and first < second and not second.endswith("5")
