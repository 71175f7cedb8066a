"""Parses the lengths, numbers, choices and lists that people type.

Each function raises `ValueError` with a cause and a remedy.
"""

import contextlib
import math
import re
from collections.abc import Callable, Collection, Iterable

from printkit.core import limits
from printkit.core.errors import shorten, suggest
from printkit.core.fields import Truth

POINT = 25.4 / 72
_MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4, '"': 25.4, "pt": POINT}
_NUMBER = r"\s*([-+]?(?:\d+(?:[.,٫]\d*)?|\.\d+)(?:e[-+]?\d+)?)\s*"
_LENGTH = re.compile(_NUMBER + r'(mm|cm|in|pt|")?\s*', re.I)
_SHARE = re.compile(_NUMBER + r"[%٪]\s*")


def length(value: object, unit: str = "mm") -> float:
    """Millimetres. A bare number is in `unit`."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        result = number(value) * _MILLIMETRES[unit]
    elif isinstance(value, str) and (found := _LENGTH.fullmatch(value.replace("−", "-"))):
        result = _decimal(found[1]) * _MILLIMETRES[(found[2] or unit).lower()]
    else:
        raise ValueError(f'"{shorten(value)}" is not a length. Write a number with mm, cm, in or pt.')
    if not abs(result) <= limits.LENGTH_MM:
        raise ValueError(f"{shorten(value)} is past the limit of {limits.LENGTH_MM} mm. Make it smaller.")
    return result


def share_of(value: object, whole: float, start: float = 0.0) -> object:
    """A share such as "40%" as a length, counted from `start`. Any other value is left as it is."""
    share = _share(value)
    if share is None:
        return value
    return f"{start + share * whole}mm"


def _share(value: object) -> float | None:
    """0.4 for "40%", and None for what is no percentage."""
    if type(value) in (int, float):
        return None
    found = _SHARE.fullmatch(str(value).replace("−", "-"))
    if not found:
        return None
    return _decimal(found[1]) / 100


def _decimal(digits: str) -> float:
    """With a point, a comma or the Persian sign before the fraction."""
    return float(re.sub("[,٫]", ".", digits))


def positive_length(value: object, unit: str = "mm") -> float:
    """Millimetres, above zero. A bare number is in `unit`."""
    result = length(value, unit)
    if result < 0.01:
        raise ValueError(f"{shorten(value)} is too small. Give a length above zero.")
    return result


def distance(value: object) -> float:
    """A length that may be zero, but not negative."""
    result = length(value)
    if result < 0:
        raise ValueError(f"{shorten(value)} is negative. Give zero or more.")
    return result


def lengths(
    value: object, names: str, read: Callable[[object, int], object] = lambda part, _: part
) -> tuple[float, ...]:
    """A list of lengths, one for each of the comma-separated `names`. `read` is given each with its index."""
    parts = value.strip("[]() ").split(",") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != names.count(",") + 1:
        raise ValueError(f'"{shorten(value)}" is not [{names}]. Give one length for each.')
    return tuple(length(read(part, index)) for index, part in enumerate(parts))


def dimensions(text: str) -> tuple[float, float] | None:
    """`200x280mm` or `8.5in x 11in` as a width and a height; None if it has another form."""
    parts = re.split("[x×]", text.lower())
    if len(parts) != 2:
        return None
    width, height = map(_LENGTH.fullmatch, parts)
    if not width or not height:
        return None
    # A unit at the end counts for both.
    return positive_length(parts[0], height[2] or "mm"), positive_length(parts[1])


def number(value: object) -> float:
    """A finite number, which may be given as text."""
    result = math.nan
    if isinstance(value, int | float | str):
        with contextlib.suppress(ValueError, OverflowError):
            result = float(value)
    if not math.isfinite(result):
        raise ValueError(f'"{shorten(value)}" is not a number. Write one in digits.')
    return result


def fraction(value: object) -> float:
    """From 0 to 1, or a share."""
    result = ratio(value)
    if not 0 <= result <= 1:
        raise ValueError(
            f"{shorten(value)} is out of range. Give a number from 0 to 1, or a share such as 40%."
        )
    return result


def opacity(value: object) -> float:
    """From 0 for clear to 1 for solid, or a share."""
    result = ratio(value)
    if not 0 <= result <= 1:
        raise ValueError(f"{result:g} is not an opacity. Give one from 0 (clear) to 1 (solid).")
    return result


def ratio(value: object) -> float:
    """A number, or a share: 40% is 0.4."""
    share = _share(value) if isinstance(value, str) else None
    return number(value) if share is None else share


def whole(value: object, least: int = 0) -> int:
    """A whole number of `least` or more."""
    try:
        result = number(value)
    except ValueError:
        result = 0.5
    # Python would read 1_0 and 1e1 as ten.
    is_code = isinstance(value, bool) or (isinstance(value, str) and re.search("[_eE]", value))
    if is_code or not result.is_integer() or result < least:
        raise ValueError(f'"{shorten(value)}" cannot be counted. Write a whole number, {least} or more.')
    return int(result)


def flag(value: object) -> bool:
    """True or false, which may be written as a word or a digit."""
    if not isinstance(value, str) or isinstance(value, Truth):
        return bool(value)
    word = value.strip().lower()
    if word not in ("true", "yes", "1", "false", "no", "0", ""):
        raise ValueError(f'"{shorten(value)}" is neither true nor false. Write one of them.')
    return word in ("true", "yes", "1")


def choice(value: object, choices: Collection[str]) -> str:
    """One of `choices`, typed in any case."""
    word = str(value).strip().lower()
    if word not in choices:
        raise ValueError(f'"{shorten(value)}" is unknown. {suggest(word, choices, listed=20)}')
    return word


# A list as people type it in an option.
Words = str | int | Iterable[str | int]


def split_words(given: Words, *, spaces: bool = True) -> list[str]:
    """`"a, b"` and `["a", "b"]` alike. With `spaces`, a space parts words too."""
    text = str(given) if isinstance(given, str | int) else ",".join(map(str, given))
    separators = "[,;،]"
    if spaces:
        # A range stays one word.
        text = re.sub(r"\s*[-–]\s*", "-", text)
        separators = r"[,;،\s]"
    return [word.strip() for word in re.split(separators, text) if word.strip()]
