"""The values of an item's fields, which compare and print as a person filling in a table expects."""

import functools
from collections.abc import Callable
from typing import Any, Self


class Numeral(str):
    """Text that prints as typed, and is a whole number beside one: `03` is 3, and a dash is 0."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float):
            return other == int(self)
        return str.__eq__(self, other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        return self.isdecimal()

    def __int__(self) -> int:
        return int(str(self)) if self else 0

    __index__ = __pos__ = __abs__ = __int__

    def __float__(self) -> float:
        return float(int(self))

    def __neg__(self) -> int:
        return -int(self)


class Blank(Numeral):
    """An empty cell: prints as nothing, and counts as 0 beside a number."""

    __slots__ = ()


def _act_as_number(name: str) -> None:
    """Give `Numeral` the operator `name`, such as `__add__`."""

    def operate(self: Numeral, other: Any) -> Any:
        if isinstance(other, Numeral):
            if name == "__add__" and self == other == "":
                return self
            return getattr(int(self), name)(int(other))
        if isinstance(other, float):
            return getattr(float(self), name)(other)
        if isinstance(other, int):
            return getattr(int(self), name)(other)
        if name in ("__mul__", "__rmul__"):
            return other * int(self)
        if hasattr(str, name):
            return getattr(str, name)(str(self), other)
        return NotImplemented

    setattr(Numeral, name, operate)


for _name in ("lt", "le", "gt", "ge"):
    _act_as_number(f"__{_name}__")
for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    _act_as_number(f"__{_name}__")
    _act_as_number(f"__r{_name}__")

BLANK = Blank()


class Phrase(str):
    """Text made by a template. It compares with plain digits, and prints with the language's."""

    shown: str

    @classmethod
    def of(cls, plain: str, shown: str) -> str:
        if plain == shown:
            return plain
        phrase = cls(plain)
        phrase.shown = shown
        return phrase


class Word(str):
    """Text in a `column` that also holds numbers, such as a cost of X."""

    column: str

    @classmethod
    def of(cls, text: str, column: str, **more: Any) -> Self:
        cell = cls(text)
        vars(cell).update(more, column=column)
        return cell


class Truth(Word):
    """A cell that says yes or no: prints as typed, and tests as it says."""

    __hash__ = str.__hash__
    holds: bool

    def __bool__(self) -> bool:
        return self.holds

    def __eq__(self, other: object) -> bool:
        if isinstance(other, bool):
            return bool(self) is other
        return str.__eq__(self, other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other


class Typed:
    """A number that prints as it was typed, such as +1, 2.50, 50% or 1,000.

    `text` has ASCII digits, a decimal point, and commas or spaces between thousands.
    """

    text: str

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return self.text == other
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()


class _TypedInt(Typed, int):
    pass


class _TypedFloat(Typed, float):
    pass


def as_typed(value: float, text: str) -> int | float:
    """`value`, printing as `text`. It is an ordinary number if that prints the same."""
    number = int(value) if value == int(value) else float(value)
    if plain(number) == text:
        return number
    typed = _TypedInt(number) if isinstance(number, int) else _TypedFloat(number)
    typed.text = text
    return typed


def plain(value: object) -> str:
    """A value as text, with ASCII digits and no needless `.0`."""
    if type(value) is str or type(value) is int:
        return str(value)
    if value is None:
        return ""
    if type(value) is float:
        return f"{value:.12g}"
    if isinstance(value, list | tuple):
        return " ".join(plain(element) for element in value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value)


def split_edges(value: object) -> tuple[str, ...]:
    """Colours listed with spaces or commas, or already as a list."""
    if isinstance(value, (list, tuple)):
        return tuple(map(plain, value))
    return tuple(plain(value).replace(",", " ").replace(";", " ").replace("،", " ").split())


# Text that prints in one language and still counts as its original in a design's logic.


class Translated(str):
    """Text that prints as `shown`, but equals and hashes as its `original`, so a design's logic still holds.

    As a plain string it is the translation; with `as_data`, for text that also names a file or a
    colour, it is the original.
    """

    original: str
    shown: str
    as_data: bool

    def __new__(cls, original: str, shown: str, as_data: bool = False) -> Self:
        text = super().__new__(cls, original if as_data else shown)
        text.original, text.shown, text.as_data = original, shown, as_data
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return Translated, (self.original, self.shown, self.as_data)

    def __repr__(self) -> str:
        return f"Translated({self.original!r}, {self.shown!r})"

    def __hash__(self) -> int:
        return hash(self.original)

    def __bool__(self) -> bool:
        return bool(self.original)

    def __eq__(self, other: object) -> bool:
        return bool(self.original == _side(other, "original"))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __contains__(self, part: Any) -> bool:
        return _side(part, "original") in self.original or _side(part, "shown") in self.shown

    def startswith(self, *args: Any) -> bool:
        return self.original.startswith(*args) or self.shown.startswith(*args)

    def endswith(self, *args: Any) -> bool:
        return self.original.endswith(*args) or self.shown.endswith(*args)


def equal_in_template(left: Any, right: Any) -> bool:
    """`==` in a template, which may compare a translated cell with a word of either language."""
    if left == right:
        return True
    if isinstance(left, Translated) == isinstance(right, Translated):
        return False
    return bool(_side(left, "shown") == _side(right, "shown"))


def contained_in_template(value: Any, container: Any) -> bool:
    """`in` in a template, with the same allowance as `equal_in_template`."""
    if value in container:
        return True
    if not isinstance(value, str) or isinstance(container, str):
        return False
    if isinstance(value, Translated):
        return value.shown in container
    if isinstance(container, list | tuple):
        return any(isinstance(element, Translated) and element.shown == value for element in container)
    return False


def original_text(value: object) -> str:
    return plain(_side(value, "original"))


def bilingual(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, which makes text of text, applied to originals and to translations alike."""

    @functools.wraps(function)
    def on_both(*args: Any, **kwargs: Any) -> Any:
        found = _translations(args)
        if not found:
            return function(*args, **kwargs)
        shown = function(*_side(args, "shown"), **kwargs)
        try:
            original = function(*_side(args, "original"), **kwargs)
        except IndexError:
            return shown
        return _paired(original, shown, any(each.as_data for each in found))

    return on_both


def _paired(original: Any, shown: Any, as_data: bool) -> Any:
    if isinstance(original, str) and isinstance(shown, str):
        return Translated(original, shown, as_data)
    if isinstance(shown, list) and len(shown) == len(original):
        return [_paired(*pair, as_data) for pair in zip(original, shown, strict=True)]
    return original if as_data else shown


def _translations(value: Any) -> list[Translated]:
    if isinstance(value, list | tuple):
        return [found for element in value for found in _translations(element)]
    return [value] if isinstance(value, Translated) else []


def _side(value: Any, side: str) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_side(element, side) for element in value)
    return getattr(value, side) if isinstance(value, Translated) else value


for (
    _method
) in "capitalize lower upper title strip lstrip rstrip split splitlines __getitem__ __add__".split():
    setattr(Translated, _method, bilingual(getattr(str, _method)))
setattr(Translated, "__radd__", bilingual(lambda text, before: before + text))  # noqa: B010
