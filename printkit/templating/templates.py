"""Templates and expressions in a design's values.

Plain substitutions such as `edge {{ index }}` are done here. Only anything more imports Jinja,
which would otherwise take a tenth of a small build's time.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from printkit import limits
from printkit.errors import suggest
from printkit.templating import budget
from printkit.values.fields import plain

Scope = Mapping[str, Any]
Show = Callable[[Any], str]

_SUBSTITUTION = re.compile(r"\{\{\s*([^\W\d]\w*)\s*\}\}")
_KEYWORDS = frozenset(["true", "false", "none", "True", "False", "None", "not"])


def is_template(value: object) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


def undefined(name: str, known: Iterable[str]) -> ValueError:
    return ValueError(f'"{name}" is not defined. {suggest(name, known)}')


class Template:
    """Faults are raised as `ValueError`, with a cause and a remedy."""

    names: frozenset[str]

    def value(self, scope: Scope) -> Any:
        """Text, or the expression's own value if the template is one expression."""
        raise NotImplementedError

    def text(self, scope: Scope, show: Show = plain) -> str:
        """Text, with each inserted value written by `show`."""
        raise NotImplementedError


class _Substitution(Template):
    def __init__(self, parts: list[str]) -> None:
        self._head = parts[0]
        self._rest = list(zip(parts[1::2], parts[2::2], strict=True))
        self._only = parts[1] if len(parts) == 3 and not parts[0] and not parts[2] else None
        self.names = frozenset(parts[1::2])

    def value(self, scope: Scope) -> Any:
        if self._only and self._only in scope:
            return scope[self._only]
        return self.text(scope)

    def text(self, scope: Scope, show: Show = plain) -> str:
        text = self._head
        for name, tail in self._rest:
            if name not in scope:
                raise undefined(name, scope)
            text += show(scope[name]) + tail
            if len(text) > limits.TEMPLATE_CHARACTERS:
                budget.check_length(len(text))
        return text


@lru_cache(maxsize=4096)
def template(source: str) -> Template:
    parts = _SUBSTITUTION.split(source)
    if not any(is_template(text) or "{#" in text for text in parts[::2]) and _KEYWORDS.isdisjoint(
        parts[1::2]
    ):
        return _Substitution(parts)
    from printkit.templating.sandbox import SandboxedTemplate

    return SandboxedTemplate(source)


def expression(source: str) -> Template:
    """An expression, which may be written bare or in `{{ }}`."""
    return template(source if is_template(source) else "{{ " + source + " }}")


def holds(condition: Template, scope: Scope) -> bool:
    result = condition.value(scope)
    if isinstance(result, str):
        return result.strip().lower() not in ("", "false", "no")
    return bool(result)


def names_in(raw: Any) -> frozenset[str]:
    """The names that the templates anywhere in a raw value refer to."""
    if isinstance(raw, list | tuple):
        return frozenset().union(*map(names_in, raw))
    if isinstance(raw, dict):
        return names_in(list(raw.values()))
    return template(raw).names if is_template(raw) else frozenset()


def evaluate(raw: Any, scope: Scope) -> Any:
    """A raw value with every template in it worked out. Lists become tuples."""
    if isinstance(raw, str):
        if not is_template(raw):
            return raw
        result = template(raw).value(scope)
        return _frozen(result) if isinstance(result, list) else result
    if isinstance(raw, list | tuple):
        return tuple(evaluate(element, scope) for element in raw)
    if isinstance(raw, dict):
        return {key: evaluate(element, scope) for key, element in raw.items()}
    return raw


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
