"""The filters, tests and functions that templates may use, and the warnings that they give."""

import functools
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple

import jinja2
from jinja2.filters import make_attrgetter
from jinja2.runtime import Context

from printkit.core.colors import WHITE, Color, parse_color
from printkit.core.errors import shorten
from printkit.core.fields import Truth, Word, contained_in_template, equal_in_template, plain
from printkit.core.templating import budget

# Warnings about values that a template could use, but that are probably mistakes.


class TemplateWarning(NamedTuple):
    code: str
    message: str


_found: ContextVar[list[TemplateWarning]] = ContextVar("found")


class collected:
    """`with collected() as found` lists the warnings of every template that runs inside."""

    def __enter__(self) -> list[TemplateWarning]:
        found: list[TemplateWarning] = []
        self._token = _found.set(found)
        return found

    def __exit__(self, *_: object) -> None:
        _found.reset(self._token)


def not_a_number(cell: Word, outcome: str) -> None:
    warning = TemplateWarning(
        "text-as-number",
        f'"{cell.column}" is "{shorten(cell, 30)}", which is not a number, so {outcome}. '
        f"Write it in digits, or test for it: {{% if {cell.column} is number %}}.",
    )
    if (found := _found.get(None)) is not None and warning not in found:
        found.append(warning)


def unworked(operator: str, left: Any, right: Any) -> str | None:
    """Sums with a word that stands for a number, left as they are: `X * 2` gives X×2, and never XX."""
    if not isinstance(left, Word) and not isinstance(right, Word):
        return None
    words = [side for side in (left, right) if isinstance(side, Word)]
    if operator == "+" and len(words) == 2:
        written = f"{left}+{right}"
    elif operator == "*" and len(words) == 1 and any(hasattr(side, "__index__") for side in (left, right)):
        written = f"{plain(left) or 0}×{plain(right) or 0}"
    else:
        return None
    not_a_number(words[0], f'the sum is left as "{shorten(written, 40)}"')
    return written


# The filters, tests and functions that templates may use.


Filter = Callable[..., Any]

# Jinja's own filters whose work is bounded by the size of their input.
_BOUNDED = (
    "abs capitalize count d default dictsort first groupby items last length list lower map "
    "max min reject rejectattr reverse select selectattr sort title trim truncate unique upper wordcount"
).split()
_CONSTANT_TIME = ("count", "length", "first", "last", "default", "d")
_PARSING_WORK = 100
_UPSIDE_DOWN = str.maketrans("01689", "01986")


def safe_filters(builtin: Mapping[str, Filter]) -> dict[str, Filter]:
    """The filters that templates may use: Jinja's `builtin` ones on a budget, and printkit's own."""
    filters = {}
    for name in _BOUNDED:
        if name in _CONSTANT_TIME:
            filters[name] = builtin[name]
        else:
            filters[name] = _metered(name, builtin[name])
    for name in "int", "float":
        filters[name] = _converter(_metered(name, builtin[name]))
    return filters | {
        "sum": _sum,
        "join": _join,
        "replace": _replace,
        "format": _format,
        "round": _round,
        "string": lambda value: plain(budget.sized(value)),
        "contrast": _contrast,
        "mix": _mix,
    }


def _metered(name: str, original: Filter) -> Filter:
    # Jinja hands some filters its context or environment before the value.
    at = int(hasattr(original, "jinja_pass_arg"))

    @functools.wraps(original)
    def metered(*args: Any, **kwargs: Any) -> Any:
        value = list(args[at]) if isinstance(args[at], Iterator) else args[at]
        # Each argument may be searched, or handed back, once for each element.
        each = 1 + budget.weight([args[at + 1 :], list(kwargs.values())]) // 20
        budget.spend_reading(len(value) * each if hasattr(value, "__len__") else 0)
        if name == "unique":
            # Numbers this wide can all share one hash, and then each is compared with every other.
            wide = [n for n in value if isinstance(n, int) and abs(n) >= sys.hash_info.modulus]
            budget.spend_work(len(wide) ** 2)
        result = original(*args[:at], value, *args[at + 1 :], **kwargs)
        if name == "map":
            return map(budget.sized, result)
        return budget.sized(result) if isinstance(result, int) else result

    return metered


def _converter(convert: Filter) -> Filter:
    """Jinja makes 0 of any word. That is meant only if the template names the default."""

    def converted(value: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(value, Truth):
            return convert(bool(value))
        if isinstance(value, Word) and not args and not kwargs and convert(value, None) is None:
            not_a_number(value, "it counts as 0")
        return convert(value, *args, **kwargs)

    return converted


@jinja2.pass_environment
def _sum(
    environment: jinja2.Environment, values: Iterable[Any], attribute: str | None = None, start: float = 0
) -> Any:
    numbers = list(map(make_attrgetter(environment, attribute), values))
    budget.spend_characters(len(numbers))
    return sum(numbers, start + 0)


@jinja2.pass_environment
def _join(
    environment: jinja2.Environment, values: Iterable[Any], d: str = "", attribute: str | None = None
) -> str:
    parts = list(map(make_attrgetter(environment, attribute), values))
    return budget.joined(plain(d), [plain(part) for part in budget.sized(parts)])


def _replace(text: Any, old: Any, new: Any, count: int = -1) -> str:
    text, old, new = plain(budget.searched(text)), plain(old), plain(new)
    budget.spend_characters(len(text) + text.count(old) * len(new))
    return str(text.replace(old, new, count))


def _format(pattern: Any, *values: Any) -> str:
    budget.check_format(str(pattern), values)
    return budget.sized(str(pattern) % budget.sized(values))


def _round(value: float, precision: int = 0, method: str = "common") -> float:
    """Halves go up, as people round; Jinja's own filter would make 2.5 into 2."""
    scale = 10.0 ** max(-15, min(precision, 15))
    if method == "ceil":
        return math.ceil(value * scale) / scale
    if method == "floor":
        return math.floor(value * scale) / scale
    return math.copysign(math.floor(abs(value) * scale + 0.5), value) / scale + 0.0


def _color(context: Context, value: Any) -> Color:
    named = context.get("palette")
    palette = {}
    if isinstance(named, dict):
        palette = {name: parse_color(code, {}) for name, code in named.items()}
    budget.spend_work(_PARSING_WORK * len(palette))
    return parse_color(value, palette)


@jinja2.pass_context
def _contrast(context: Context, value: Any) -> str:
    return _color(context, value).contrasting().hex


@jinja2.pass_context
def _mix(context: Context, value: Any, other: Any = WHITE.hex, share: float = 0.5) -> str:
    return _color(context, value).mixed(_color(context, other), max(0, min(share, 1))).hex


def _misread_when_turned(value: Any, digits: str = "0123456789") -> bool:
    """Does this number read as another one upside down, as 6 and 18 do, or Persian ۷ and ۸?"""
    text = plain(value)
    if digits[0] == "0":
        readable, turn = "01689", _UPSIDE_DOWN
    else:
        readable, turn = "0178", str.maketrans("78", "87")
    turned = text[::-1].translate(turn)
    return set(text) <= set(readable) and turned != text and not turned.startswith("0")


@jinja2.pass_context
def _turnable(context: Context, value: Any) -> bool:
    return _misread_when_turned(value, context.get("digits", "0123456789"))


TESTS: dict[str, Filter] = {
    "turnable": _turnable,
    "in": contained_in_template,
    **dict.fromkeys(("==", "eq", "equalto"), equal_in_template),
    **dict.fromkeys(("!=", "ne"), lambda left, right: not equal_in_template(left, right)),
}
FUNCTIONS: dict[str, Filter] = {
    "min": min,
    "max": max,
    "abs": abs,
    "len": len,
    "sin": lambda degrees: math.sin(math.radians(degrees)),
    "cos": lambda degrees: math.cos(math.radians(degrees)),
    "sqrt": math.sqrt,
}
