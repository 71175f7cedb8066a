"""What a template went on with, but a person should look at."""

from contextvars import ContextVar
from typing import Any, NamedTuple

from printkit.errors import shorten
from printkit.values.fields import Word, plain


class Doubt(NamedTuple):
    code: str
    message: str


_found: ContextVar[list[Doubt]] = ContextVar("found")


class collected:
    """`with collected() as found` lists the doubts of every template that runs inside."""

    def __enter__(self) -> list[Doubt]:
        found: list[Doubt] = []
        self._token = _found.set(found)
        return found

    def __exit__(self, *_: object) -> None:
        _found.reset(self._token)


def not_a_number(cell: Word, outcome: str) -> None:
    doubt = Doubt(
        "text-as-number",
        f'"{cell.column}" is "{shorten(cell, 30)}", which is not a number, so {outcome}. '
        f"Write it in digits, or test for it: {{% if {cell.column} is number %}}.",
    )
    if (found := _found.get(None)) is not None and doubt not in found:
        found.append(doubt)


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
