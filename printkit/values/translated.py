"""Text that prints in one language and still counts as its original in a design's logic."""

import functools
from collections.abc import Callable
from typing import Any, Self

from printkit.values.fields import plain


class Translated(str):
    """Equal to its `original` and to what is `shown`, and a look-up finds it under the original.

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
        if isinstance(other, Translated):
            return self.original == other.original
        return other in (self.original, self.shown)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __contains__(self, part: Any) -> bool:
        return _side(part, "original") in self.original or _side(part, "shown") in self.shown

    def startswith(self, *args: Any) -> bool:
        return self.original.startswith(*args) or self.shown.startswith(*args)

    def endswith(self, *args: Any) -> bool:
        return self.original.endswith(*args) or self.shown.endswith(*args)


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


for _name in "capitalize lower upper title strip lstrip rstrip split splitlines __getitem__ __add__".split():
    setattr(Translated, _name, bilingual(getattr(str, _name)))
setattr(Translated, "__radd__", bilingual(lambda text, before: before + text))  # noqa: B010
