"""Jinja for designs that may come from strangers: no way out, and bounded time and memory."""

from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from itertools import islice
from types import BuiltinMethodType
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from printkit import limits
from printkit.errors import suggest
from printkit.templating import budget, doubts, filters
from printkit.templating.faults import TemplateFault, undefined
from printkit.templating.guard import Guard
from printkit.values.fields import plain
from printkit.values.translated import bilingual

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
    text: str = value if type(value) is _Literal else context.parent[_SHOW](settled(value))
    budget.spend_characters(len(text))
    return text


def settled(value: Any) -> Any:
    """A result with nothing lazy left in it, which could fail or run on after the template has ended."""
    if isinstance(value, (str, int, float)):
        return budget.sized(value)
    if type(value) in (list, tuple):
        budget.spend_reading(len(value))
        return type(value)(map(settled, value))
    if isinstance(value, jinja2.Undefined):
        return str(value)
    if callable(value):
        raise ValueError("this prints a function, not a value. Call it with (), or use another name.")
    if isinstance(value, Iterator | range | KeysView | ValuesView | ItemsView):
        return settled(list(value))
    if type(value) is dict:
        return dict(settled(value.items()))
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
        unworked = doubts.unworked(operator, left, right)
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
    tree.set_environment(_SANDBOX)
    return jinja2.Template.from_code(_SANDBOX, _SANDBOX.compile(tree, filename=_FILENAME), _SANDBOX.globals)


def context(template: jinja2.Template, scope: Mapping[str, Any], show: Show) -> Context:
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
