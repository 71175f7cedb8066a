"""Templates and expressions in a design's values."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import jinja2
from jinja2 import nodes

from printkit.templating import budget, sandbox
from printkit.templating.faults import explained
from printkit.templating.guard import is_literal
from printkit.values.fields import Numeral, Truth, plain

Scope = Mapping[str, Any]


def is_template(value: object) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


class Template:
    """A value or a whole document. Faults are `TemplateFault`s, with a cause, a remedy and a line."""

    def __init__(self, source: str) -> None:
        try:
            self._tree, self.names = sandbox.parse(source)
        except Exception as error:
            raise explained(error, ()) from None

    def value(self, scope: Scope) -> Any:
        """Text, or the expression's own value if the template is one expression."""
        try:
            if self._as_value is None:
                return self.text(scope)
            with budget.Spending():
                context = sandbox.context(self._as_value, scope, plain)
                for _ in self._as_value.root_render_func(context):
                    pass
                return sandbox.settled(context.vars["result"])
        except Exception as error:  # A template can make Python raise nearly anything.
            raise explained(error, scope) from None

    def text(self, scope: Scope, show: sandbox.Show = plain) -> str:
        """Text, with each inserted value written by `show`."""
        try:
            with budget.Spending():
                return "".join(self._as_text.root_render_func(sandbox.context(self._as_text, scope, show)))
        except Exception as error:
            raise explained(error, scope) from None

    @cached_property
    def _as_text(self) -> jinja2.Template:
        return sandbox.compiled(self._tree)

    @cached_property
    def _as_value(self) -> jinja2.Template | None:
        match self._tree.body:
            case [nodes.Output(nodes=[only])] if not is_literal(only):
                assignment = nodes.Assign(nodes.Name("result", "store"), only, lineno=1)
                return sandbox.compiled(nodes.Template([assignment], lineno=1))
        return None


template = lru_cache(maxsize=4096)(Template)


@lru_cache(maxsize=4096)
def expression(source: str) -> Template:
    """An expression, which may be written bare or in `{{ }}`."""
    return template(source if is_template(source) else "{{ " + source + " }}")


def text_of(raw: Any, scope: Scope, show: sandbox.Show) -> str:
    """What a raw value prints as, whether or not it is a template."""
    return template(raw).text(scope, show) if is_template(raw) else show(raw)


def holds(condition: Template, scope: Scope) -> bool:
    result = condition.value(scope)
    if isinstance(result, str) and not isinstance(result, Truth | Numeral):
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
