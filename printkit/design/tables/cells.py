"""Turns the text of a table's cells into values: numbers, yes and no, or words."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from printkit.core import resources
from printkit.core.errors import InputError, shorten
from printkit.core.fields import BLANK, Numeral, Truth, Typed, Word, as_typed
from printkit.design.tables.grid import Source

# Words that mean something in a table, from each language's `cells.toml`.


# Arabic keyboards type the first two for the Persian letters. The last only asks for an emoji's colours.
_ALIKE = str.maketrans("يك", "یک", "\ufe0f")


def folded(text: str) -> str:
    """A cell's text in lower case and in usual letters, as the lists of words spell it."""
    text = text.strip().lower()
    return text if text.isascii() else text.translate(_ALIKE)


@cache
def words(*kinds: str) -> frozenset[str]:
    """The words of these kinds, such as `yes` or `total`, in all the languages."""
    found: set[str] = set()
    for lists in _languages():
        for kind in kinds:
            found.update(lists.get(kind, ()))
    return frozenset(found)


@cache
def _languages() -> list[dict[str, list[str]]]:
    files = [*resources.TEMPLATES.glob("languages/*/cells.toml"), resources.TEMPLATES / "cell_words.toml"]
    return [tomllib.loads(file.read_text("utf-8"))["cells"] for file in files]


# Numbers as people type them, in any digits and with either decimal mark.


# Direction marks come along when a number is copied out of right-to-left text.
_UNSEEN = dict.fromkeys(map(ord, "\u200e\u200f\u061c\u202a\u202b\u202c"))
_FULL_WIDTH = str.maketrans("．，－＋％", ".,-+%")
_MOST_DIGITS = 15
_PRICE = re.compile(r"((?:[$€£¥]\s?)?)([^$€£¥]+?)((?:\s?[$€£¥])?)")
_FORMS = {
    mark: (
        r"(?P<sign>[-+−]?)(?P<whole>0|[1-9][0-9]*|(?=\.)"
        rf"|[1-9][0-9]{{0,2}}(?P<group>[{other}٬' \xa0\u202f])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*)"
        rf"(?:[{mark}٫](?P<fraction>[0-9]+))?(?P<percent>[ \xa0\u202f]?[%٪])?"
    )
    for mark, other in (".,", ",.")
}


def read_number(text: str, decimal: str) -> int | float | None:
    """None unless `text` is a number with this decimal mark. `007` and very long numbers are not."""
    if not text.isascii():
        text = text.translate(_FULL_WIDTH).translate(_UNSEEN)
        text = "".join(str(unicodedata.decimal(letter, letter)) for letter in text)
    # Excel's scientific format, as a CSV file keeps it.
    power = re.fullmatch(r"(-?[\d.,]+)(E[-+][01]\d)", text)
    if power:
        base = read_number(power[1], decimal)
        if base is None:
            return None
        return as_typed(float(f"{float(base):.14f}{power[2]}"), f"{base}{power[2]}")
    if re.match("[-−][$€£¥]", text):
        debt = read_number(text[1:], decimal)
        return None if debt is None else as_typed(-debt, f"{text[0]}{debt}")
    price = _PRICE.fullmatch(text)
    if price and (price[1] or price[3]):
        amount = read_number(price[2], decimal)
        return None if amount is None else as_typed(amount, f"{price[1]}{amount}{price[3]}")
    return _read_plain_number(text, decimal)


def _read_plain_number(text: str, decimal: str) -> int | float | None:
    found = re.fullmatch(_FORMS[decimal], text)
    if not found:
        return None
    sign, whole, group, fraction, percent = found.groups("")
    digits = whole.replace(group, "")
    if not 0 < len(digits + fraction) <= _MOST_DIGITS:
        return None
    exponent = -2 if percent else 0
    value = float(f"{digits}.{fraction}e{exponent}")
    if sign not in ("", "+"):
        value = -value
    typed = sign + whole.replace(".", ",").replace("٬", ",")
    if fraction:
        typed += f".{fraction}"
    typed += percent.replace("٪", "%")
    return as_typed(value, typed.replace("\u202f", "\xa0"))


# Turning columns of text into values. A column is judged whole, since one cell may settle what another means.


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


class UnknownDecimalMark(InputError):
    """A number such as 1,250 can be read in two ways, and no other cell settles which."""


def as_error(shown: str) -> str:
    """The text for a cell that a workbook marks as an error, whose name may be new or in another language."""
    found = _SPECIAL.fullmatch(shown)
    return shown if found and found["error"] else "#ERROR!"


def typed_cell(text: str, column: str) -> Any:
    """The value of one cell that is given alone, with no column to judge it by."""
    text = text.strip()
    if not text:
        return BLANK
    if folded(text) in words("true", "false"):
        return Truth.of(text, column, holds=folded(text) in words("true"))
    number = read_number(text, ".")
    return text if number is None else number


def typed_columns(
    texts: Mapping[str, Sequence[Any]], rows: Sequence[int], delimiter: str, source: Source
) -> list[list[Any]]:
    """The values of each column, from its cells' texts. `rows` are their numbers, for messages."""
    asked = source.options.decimal
    if asked not in (None, ".", ","):
        raise source.wrong_option("decimal", f'"{shorten(asked)}" is not a decimal mark. Write "." or ",".')
    columns = [_Column(name, cells, rows, source) for name, cells in texts.items()]
    everywhere = set().union(*(column.marks for column in columns))
    return [column.values(column.marks or everywhere, delimiter) for column in columns]


class _Column:
    def __init__(self, name: str, cells: Sequence[Any], rows: Sequence[int], source: Source) -> None:
        self._name = name
        self._rows = rows
        self._source = source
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
        # The decimal marks of the cells that can be read in only one way.
        self.marks: set[str] = set()
        for point, comma in self._readings.values():
            if point is not None and comma is None:
                self.marks.add(".")
            elif comma is not None and point is None:
                self.marks.add(",")

    def _sort(self, text: str, is_error: bool) -> None:
        if is_error:
            raise self._fault(text, f"the formula gives {text}. Mend it in the spreadsheet, and save again.")
        if text[0] == "=":
            # How programs keep Excel from dropping the zeros of 007.
            self._known[text] = text[2:-1] or BLANK
        elif self._name not in ("id", "edges") or text.isdecimal() or re.fullmatch(r"\d+\.0", text):
            self._readings[text] = read_number(text, "."), read_number(text, ",")

    def values(self, marks: set[str], delimiter: str) -> list[Any]:
        """`marks` are the decimal marks that the file's clearer cells point to."""
        asked = self._source.options.decimal
        if not asked and delimiter != ";":
            self._refuse_pairs()
        numbers = {}
        for text, (point, comma) in self._readings.items():
            number = self._choose(text, point, comma, marks, delimiter)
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

    def _choose(self, text: str, point: _Number, comma: _Number, marks: set[str], delimiter: str) -> _Number:
        """Which reading of a cell is meant: that with a decimal point, or that with a comma."""
        by_mark = {".": point, ",": comma}
        if self._source.options.decimal:
            return by_mark[self._source.options.decimal]
        if point is None:
            return comma
        if comma is None or str(point) == str(comma):
            return point
        if "." in text and delimiter != ";" and marks != {","}:
            return point
        if len(marks) == 1:
            return by_mark[next(iter(marks))]
        raise self._ambiguous(text, f"{point + 0:.15g} or {comma + 0:.15g}")

    def _refuse_pairs(self) -> None:
        """`1,2` and `3,4` may be lists, unless the column also has such as `0,2`, `2,5` or `4,3`."""
        texts = [text for text, both in self._readings.items() if both[0] is None and both[1] is not None]
        pairs = [_PAIR.fullmatch(text) for text in texts]
        if texts and all(pair and _ascends(pair[1], pair[2]) for pair in pairs):
            raise self._ambiguous(texts[0], "a list or a number with a decimal comma")

    def _ambiguous(self, text: str, readings: str) -> InputError:
        fault = self._fault(
            text,
            f'"{text}" could be {readings}. Set {self._source.key}.decimal to the table\'s mark, "." or ",".',
        )
        return UnknownDecimalMark(fault.place, fault.message)

    def _fault(self, text: str, message: str) -> InputError:
        row = self._rows[self._cells.index(text)]
        return InputError(self._source.place(row).in_column(self._name), message)


def _without_point(number: Any) -> int | float:
    return as_typed(number, str(number).removesuffix(".0"))


def _ascends(first: str, second: str) -> bool:
    return len(first) == len(second) and first < second and not second.endswith("5")


# What a column's text stands for: yes and no, or a number that is written oddly.


_LONGEST_ANSWER = 12
_PADDED_NUMBER = re.compile(r"0\d{1,14}")


def meanings(column: str, cells: Sequence[Any]) -> dict[str, Any]:
    """What to put in place of some of a column's texts. Each still prints as it was typed."""
    texts = [cell for cell in cells if type(cell) is str and cell]
    short = {text: folded(text) for text in set(texts) if len(text) <= _LONGEST_ANSWER}
    has_numbers = any(issubclass(kind, int | float) and kind is not bool for kind in set(map(type, cells)))
    if has_numbers or any(map(_PADDED_NUMBER.fullmatch, texts)):
        return _meanings_among_numbers(column, set(texts), short)

    noes = words("no", "false", "dash")
    if not words("tick").isdisjoint(short.values()):
        noes |= words("cross")
    known = noes | words("yes", "true", "tick", "cross")
    # Among other words, N may be north or normal, unless a Y goes with it.
    if not known.issuperset(map(short.get, texts)) and words("yes").isdisjoint(short.values()):
        known -= _letters()
    answers = {text: word for text, word in short.items() if word in known}
    if not answers:
        return {}
    truths = sum(isinstance(cell, Truth) for cell in cells)
    if 2 * (sum(text in answers for text in texts) + truths) < len(texts) + truths:
        return {}
    return {text: Truth.of(text, column, holds=word not in noes) for text, word in answers.items()}


def _meanings_among_numbers(column: str, texts: set[str], short: Mapping[str, str]) -> dict[str, Any]:
    """`short` are the texts that could be an answer, each with its folded form."""
    letters = _letters()
    found: dict[str, Any] = {}
    for text in texts:
        word = short.get(text, "")
        if _PADDED_NUMBER.fullmatch(text) or word in words("dash"):
            found[text] = Numeral(text)
        elif word in words("no") and word not in letters:
            found[text] = Truth.of(text, column, holds=False)
        elif re.search(r"[\w?*]", text):
            found[text] = Word.of(text, column)
    return found


def _letters() -> set[str]:
    return {word for word in words("yes", "no", "cross") if len(word) == 1 and word.isalpha()}
