"""Jinja for designs that may come from strangers: no way out, and bounded time and memory."""

from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from contextlib import nullcontext
from contextvars import ContextVar
from functools import partial
from itertools import islice
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from printkit import limits
from printkit.errors import suggest
from printkit.templating import budget, filters
from printkit.templating.faults import TemplateFault, explained
from printkit.templating.guard import Guard
from printkit.templating.templates import Scope, Show, Template, undefined
from printkit.values.fields import plain

_FILENAME = "<design template>"
_METHODS = frozenset(
    "capitalize count endswith get index isalpha isdigit items keys lower lstrip rstrip split "
    "splitlines startswith strip title upper values".split()
)
_LOADING = (nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)
_show: ContextVar[Show] = ContextVar("show", default=plain)


class _Undefined(jinja2.StrictUndefined):
    __slots__ = ()

    @property
    def _undefined_message(self) -> str:
        holder, name = self._undefined_obj, str(self._undefined_name)
        if isinstance(holder, Mapping) and not self._undefined_hint:
            return str(undefined(name, map(str, holder)))
        return super()._undefined_message


class _Namespace(Namespace):
    def __repr__(self) -> str:
        """Jinja's would print all that it holds, which is not weighed."""
        return "namespace"


class _Literal(str):
    """The template's own text, which `show` must leave alone."""


@jinja2.pass_context
def _finalize(_: Context, value: Any) -> str:
    text = value if type(value) is _Literal else _show.get()(_settled(value))
    budget.spend_characters(len(text))
    return text


def _settled(value: Any) -> Any:
    """A result with nothing lazy left in it, which could fail or run on after the template has ended."""
    if isinstance(value, str | int | float):
        return budget.sized(value)
    if isinstance(value, jinja2.Undefined):
        return str(value)
    if callable(value):
        raise ValueError("this prints a function, not a value. Call it with (), or use another name.")
    if isinstance(value, Iterator | range | KeysView | ValuesView | ItemsView):
        value = list(value)
    if type(value) in (list, tuple):
        budget.spend_work(len(value))
        return type(value)(map(_settled, budget.in_time(value)))
    if type(value) is dict:
        return dict(_settled(value.items()))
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
            "_timed": budget.in_time,
        }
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
        budget.spend_steps(1)
        given = budget.weight([args, [value for name, value in kwargs.items() if name[0] != "_"]])
        budget.spend_characters(given)
        if isinstance(function, BuiltinMethodType) and function.__name__.endswith("strip"):
            budget.spend_work(budget.weight(function.__self__) * given // 20)
        is_ours = isinstance(function, FunctionType | MethodType | partial) and not isinstance(
            getattr(function, "__self__", None), LoopContext
        )
        with budget.untimed() if is_ours else nullcontext():
            result = super().call(context, function, *args, **kwargs)
        return budget.sized(result)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if not isinstance(left, int | float):
            budget.in_time(None)
        budget.check_operation(operator, left, right)
        return budget.sized(super().call_binop(context, operator, left, right))


_SANDBOX = _Sandbox()


class SandboxedTemplate(Template):
    """Also takes whole documents: its faults are `TemplateFault`s, which know their line."""

    def __init__(self, source: str) -> None:
        with explained({}):
            most = limits.TEMPLATE_WORDS
            if len(source) > most and any(islice(_SANDBOX.lex(source), most, None)):
                raise ValueError(f"the template is past the limit of {most:,} words and signs. Shorten it.")
            tree = _SANDBOX.parse(source)
            parts = list(tree.find_all(nodes.Node))
            _refuse_unknown(parts)
            self._is_expression = _sole_expression(tree) is not None
            # The template's own variables are among them, which is harmless and spares a compilation.
            self.names = frozenset(part.name for part in parts if isinstance(part, nodes.Name))
            self._tree = Guard().visit(tree)
        self._as_text: jinja2.Template | None = None
        self._as_value: jinja2.Template | None = None

    def value(self, scope: Scope) -> Any:
        if not self._is_expression:
            return self.text(scope)
        with explained(scope):
            if self._as_value is None:
                output = self._tree.body[0]
                assignment = nodes.Assign(nodes.Name("result", "store"), output.nodes[0], lineno=1)
                self._as_value = _compile(nodes.Template([assignment], lineno=1))
            context = self._context(self._as_value, scope)
            for _ in self._as_value.root_render_func(context):
                pass
            return _settled(context.vars["result"])

    def text(self, scope: Scope, show: Show = plain) -> str:
        token = _show.set(show)
        try:
            with explained(scope):
                if self._as_text is None:
                    self._as_text = _compile(self._tree)
                return "".join(self._as_text.root_render_func(self._context(self._as_text, scope)))
        finally:
            _show.reset(token)

    def _context(self, compiled: jinja2.Template, scope: Scope) -> Context:
        return compiled.new_context({**_SANDBOX.globals, **scope}, shared=True)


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


def _sole_expression(tree: nodes.Template) -> nodes.Expr | None:
    match tree.body:
        case [nodes.Output(nodes=[only])] if not isinstance(only, nodes.TemplateData):
            return only
    return None


def _compile(tree: nodes.Template) -> jinja2.Template:
    tree.set_environment(_SANDBOX)
    return jinja2.Template.from_code(_SANDBOX, _SANDBOX.compile(tree, filename=_FILENAME), _SANDBOX.globals)
