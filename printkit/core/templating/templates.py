"""Runs a design's templates and expressions in a Jinja sandbox, and explains their errors."""

import re
from collections.abc import Callable, ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from functools import cached_property, lru_cache
from itertools import islice
from types import BuiltinMethodType
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from printkit.core import limits
from printkit.core.errors import PrintkitError, nearest, shorten, suggest
from printkit.core.fields import Numeral, Truth, bilingual, plain
from printkit.core.templating import budget, filters
from printkit.core.templating.budget import Guard, is_literal

# Explaining whatever goes wrong in a template, with a cause, a remedy and a line.


class TemplateFault(ValueError):
    """A fault in a template, with its line if that is known."""

    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(message)
        self.line = line


def undefined(name: str, known: Iterable[str]) -> str:
    """The message for a name that is not among the `known`."""
    return f'"{name}" is not defined. {suggest(name, known)}'


def explained(error: Exception, known: Iterable[str]) -> Exception:
    """What to raise in place of `error`. `known` are the names that the template could read."""
    if isinstance(error, TemplateFault | PrintkitError):
        return error
    if not isinstance(error, jinja2.TemplateSyntaxError):
        return TemplateFault(_explain(error, known), _line_of(error))
    cause = str(error.message).rstrip(".")
    remedy = "Check its brackets and quotes."
    if found := re.fullmatch(r"expected token 'end of print statement', got '(=|\w+)'", cause):
        cause = f'"{found[1]}" is not expected there'
        remedy = "Compare with ==." if found[1] == "=" else "A column Card Name is written card_name."
    return TemplateFault(f"the template cannot be read: {cause}. {remedy}", error.lineno)


def _explain(error: Exception, known: Iterable[str]) -> str:
    text = str(error)
    if found := re.fullmatch("'(.*)' is undefined", text):
        known = list(known)
        message = undefined(found[1], known)
        if nearest(found[1], known):
            return message
        return f"{message} If it is a word, quote it: '{found[1]}'."
    if isinstance(error, SecurityError):
        return (
            f"templates may not do this ({shorten(text, 90).rstrip('.')}). Use fields, operators and filters."
        )
    if isinstance(error, RecursionError):
        return "the template nests or calls itself too deeply. Simplify it."
    if isinstance(error, ZeroDivisionError):
        return "the template divides by zero. Guard the division with `if`."
    if isinstance(error, ValueError | jinja2.UndefinedError) and text.endswith((".", "?")):
        return text
    return f"the template failed: {shorten(text, 120)}. Check that each value is of the kind it expects."


def _line_of(error: Exception) -> int | None:
    line, trace = None, error.__traceback__
    while trace:
        if compiled := trace.tb_frame.f_globals.get("__jinja_template__"):
            find: Callable[[int], int] = compiled.get_corresponding_lineno
            line = find(trace.tb_lineno)
        trace = trace.tb_next
    return line


# Jinja for designs that may come from strangers: no way out, and bounded time and memory.


Show = Callable[[Any], str]

_FILENAME = "<design template>"
_METHODS = frozenset(
    "capitalize count endswith get index isalpha isdigit items keys lower lstrip rstrip split "
    "splitlines startswith strip title upper values".split()
)
_LOADING = (nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)
# How a run writes the values that it inserts is among its names, under one that no template can spell.
_SHOW = "(show)"


class _Undefined(jinja2.StrictUndefined):
    __slots__ = ()

    @property
    def _undefined_message(self) -> str:
        holder, name = self._undefined_obj, str(self._undefined_name)
        if isinstance(holder, Mapping) and not self._undefined_hint:
            return undefined(name, map(str, holder))
        return super()._undefined_message


class _Namespace(Namespace):
    def __repr__(self) -> str:
        """Jinja's would print all that it holds, which is not weighed."""
        return "namespace"


class _Literal(str):
    """The template's own text, which `show` must leave alone."""


@jinja2.pass_context
def _finalize(context: Context, value: Any) -> str:
    text: str = value if type(value) is _Literal else context.parent[_SHOW](eager(value))
    budget.spend_characters(len(text))
    return text


def eager(value: Any) -> Any:
    """A result with nothing lazy left in it, which could fail or run on after the template has ended."""
    if isinstance(value, (str, int, float)):
        return budget.sized(value)
    if type(value) in (list, tuple):
        budget.spend_reading(len(value))
        return type(value)(map(eager, value))
    if isinstance(value, jinja2.Undefined):
        return str(value)
    if callable(value):
        raise ValueError("this prints a function, not a value. Call it with (), or use another name.")
    if isinstance(value, Iterator | range | KeysView | ValuesView | ItemsView):
        return eager(list(value))
    if type(value) is dict:
        return dict(eager(value.items()))
    return value


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["+", "-", "*", "**", "%"])

    def __init__(self) -> None:
        super().__init__(
            undefined=_Undefined,
            finalize=_finalize,
            optimized=False,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self.filters = {
            **filters.safe_filters(self.filters),
            "_loop": budget.loop,
            "_literal": _Literal,
            "_concat": lambda parts: budget.joined("", [plain(part) for part in parts]),
            "_sized": budget.sized,
            "_searched": budget.searched,
            "_worked": budget.spend_work,
            "_field": jinja2.pass_context(lambda context, name: context.resolve(name)),
        }
        for name in ("title", "truncate", "replace", "join", "format", "string", "first", "last", "_concat"):
            self.filters[name] = bilingual(self.filters[name])
        self.tests.update(filters.TESTS)
        self.globals = {"range": budget.bounded_range, "namespace": _Namespace, **filters.FUNCTIONS}

    def getattr(self, obj: Any, attribute: str) -> Any:
        # A key named `items` or `values` is the user's data, not the dict's method.
        if isinstance(obj, Mapping) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        found = super().getitem(obj, argument)
        # What these hold was not weighed with them.
        return budget.sized(found) if isinstance(obj, LoopContext | Namespace) else found

    def wrap_str_format(self, value: Any) -> None:
        """Jinja would let `str.format` through, whose widths can ask for any amount of memory."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if callable(value) and attr not in _METHODS and not isinstance(obj, LoopContext | Namespace):
            return False
        return super().is_safe_attribute(obj, attr, value)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        budget.spend_step()
        given = budget.weight([args, [value for name, value in kwargs.items() if name[0] != "_"]])
        budget.spend_characters(given)
        if isinstance(function, BuiltinMethodType):
            budget.searched(function.__self__)
            if function.__name__.endswith("strip"):
                budget.spend_reading(budget.weight(function.__self__) * given // 20)
        return budget.sized(super().call(context, function, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        budget.check_operation(operator, left, right)
        unworked = filters.unworked(operator, left, right)
        return budget.sized(unworked or super().call_binop(context, operator, left, right))


_SANDBOX = _Sandbox()


def parse(source: str) -> tuple[nodes.Template, frozenset[str]]:
    """The guarded tree, and the names in it. The template's own variables are among them."""
    most = limits.TEMPLATE_WORDS
    if len(source) > most and any(islice(_SANDBOX.lex(source), most, None)):
        raise ValueError(f"the template is past the limit of {most:,} words and signs. Shorten it.")
    tree = _SANDBOX.parse(source)
    parts = list(tree.find_all(nodes.Node))
    _refuse_unknown(parts)
    return Guard().visit(tree), frozenset(part.name for part in parts if isinstance(part, nodes.Name))


def compiled(tree: nodes.Template) -> jinja2.Template:
    """A guarded tree as a template that runs in the sandbox."""
    tree.set_environment(_SANDBOX)
    return jinja2.Template.from_code(_SANDBOX, _SANDBOX.compile(tree, filename=_FILENAME), _SANDBOX.globals)


def make_context(template: jinja2.Template, scope: Mapping[str, Any], show: Show) -> Context:
    """The names for one run of a template. `show` writes the values that it inserts."""
    return Context(_SANDBOX, {**_SANDBOX.globals, **scope, _SHOW: show}, None, template.blocks)


def _refuse_unknown(parts: list[nodes.Node]) -> None:
    for part in parts:
        if isinstance(part, _LOADING):
            raise TemplateFault("a template cannot load another file. Paste its text here.", part.lineno)
        if isinstance(part, nodes.EvalContextModifier):
            raise TemplateFault(
                "autoescape does nothing here, as text always stays text. Remove it.", part.lineno
            )
        if isinstance(part, nodes.Filter) and (part.name not in _SANDBOX.filters or part.name[0] == "_"):
            known = [name for name in _SANDBOX.filters if not name.startswith("_")]
            raise TemplateFault(f'unknown filter "{part.name}". {suggest(part.name, known)}', part.lineno)


# Templates and expressions in a design's values.


Scope = Mapping[str, Any]


def is_template(value: object) -> bool:
    """Is this value text with Jinja in it?"""
    return isinstance(value, str) and ("{{" in value or "{%" in value)


class Template:
    """A value or a whole document. Faults are `TemplateFault`s, with a cause, a remedy and a line."""

    def __init__(self, source: str) -> None:
        try:
            self._tree, self.names = parse(source)
        except Exception as error:
            raise explained(error, ()) from None

    def value(self, scope: Scope) -> Any:
        """Text, or the expression's own value if the template is one expression."""
        try:
            if self._as_value is None:
                return self.text(scope)
            with budget.Spending():
                context = make_context(self._as_value, scope, plain)
                for _ in self._as_value.root_render_func(context):
                    pass
                return eager(context.vars["result"])
        except Exception as error:  # A template can make Python raise nearly anything.
            raise explained(error, scope) from None

    def text(self, scope: Scope, show: Show = plain) -> str:
        """Text, with each inserted value written by `show`."""
        try:
            with budget.Spending():
                return "".join(self._as_text.root_render_func(make_context(self._as_text, scope, show)))
        except Exception as error:
            raise explained(error, scope) from None

    @cached_property
    def _as_text(self) -> jinja2.Template:
        return compiled(self._tree)

    @cached_property
    def _as_value(self) -> jinja2.Template | None:
        match self._tree.body:
            case [nodes.Output(nodes=[only])] if not is_literal(only):
                assignment = nodes.Assign(nodes.Name("result", "store"), only, lineno=1)
                return compiled(nodes.Template([assignment], lineno=1))
        return None


template = lru_cache(maxsize=4096)(Template)


@lru_cache(maxsize=4096)
def expression(source: str) -> Template:
    """An expression, which may be written bare or in `{{ }}`."""
    return template(source if is_template(source) else "{{ " + source + " }}")


def text_of(raw: Any, scope: Scope, show: Show) -> str:
    """What a raw value prints as, whether or not it is a template."""
    if is_template(raw):
        return template(raw).text(scope, show)
    return show(raw)


def holds(condition: Template, scope: Scope) -> bool:
    """Is a condition true? Text counts as false if it is empty, "false" or "no"."""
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
    if is_template(raw):
        return template(raw).names
    return frozenset()


def evaluate(raw: Any, scope: Scope) -> Any:
    """A raw value with every template in it worked out. Lists become tuples."""
    if isinstance(raw, str):
        if not is_template(raw):
            return raw
        return _frozen(template(raw).value(scope))
    if isinstance(raw, list | tuple):
        return tuple(evaluate(element, scope) for element in raw)
    if isinstance(raw, dict):
        return {key: evaluate(element, scope) for key, element in raw.items()}
    return raw


def _frozen(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    return value
