"""Counts the work and memory that one run of a template uses, and stops it at the limit."""

import re
import time
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Sequence, ValuesView
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from printkit.core import limits
from printkit.core.errors import shorten
from printkit.core.fields import Numeral

T = TypeVar("T")


# How much work and memory one run of a template may use.


_CONTAINERS = (list, tuple, dict, set, range, KeysView, ValuesView, ItemsView)
_LARGEST = 10**limits.NUMBER_DIGITS
# Searching this many characters takes about as long as one operation.
_CHARACTERS_AT_ONCE = 4


class Spending:
    """The budget of one run of a template. Enter it for the run; it holds what is left to spend."""

    __slots__ = ("_token", "characters", "deadline", "steps", "work")

    def __enter__(self) -> None:
        self.steps = limits.TEMPLATE_STEPS
        self.work = limits.TEMPLATE_WORK
        # Working values may add up to more than any one result.
        self.characters = 4 * limits.TEMPLATE_CHARACTERS
        self.deadline = 0.0
        self._token = _left.set(self)

    def __exit__(self, failure: object, *_: object) -> None:
        _left.reset(self._token)
        if self.steps < limits.TEMPLATE_STEPS and not failure and (pool := _pool.get(None)):
            pool[0] -= limits.TEMPLATE_STEPS - self.steps
            if pool[0] < 0:
                raise ValueError(
                    f"together, the design's fields loop past the limit of {limits.DESIGN_STEPS:,} steps. "
                    "Loop less."
                )


_left: ContextVar[Spending] = ContextVar("left")
_pool: ContextVar[list[int]] = ContextVar("pool")


@contextmanager
def pooled() -> Iterator[None]:
    """Also limit all the runs inside together, since a field is worked out once for each item."""
    token = _pool.set([limits.DESIGN_STEPS])
    try:
        yield
    finally:
        _pool.reset(token)


def spend_step() -> None:
    """Charge for one turn of a loop, or one call."""
    left = _left.get()
    left.steps -= 1
    if left.steps < 0:
        raise _too_long()


def spend_work(operations: int) -> None:
    """Charge for so many simple operations."""
    left = _left.get()
    left.work -= operations
    if left.work < 0:
        raise ValueError(
            f"the template works past the limit of {limits.TEMPLATE_WORK:,} operations. Simplify it."
        )
    # A backstop for whatever the counts miss, far beyond the time that they allow.
    now = time.thread_time()
    left.deadline = left.deadline or now + limits.TEMPLATE_SECONDS
    if now > left.deadline:
        raise ValueError(f"the template works past the limit of {limits.TEMPLATE_SECONDS:g} s. Simplify it.")


def searched(value: T) -> T:
    """Charge for a value that is compared, or looked through."""
    if isinstance(value, str):
        # A short text is paid for with the part of the template that reads it.
        if len(value) > 100:
            spend_work(len(value) // _CHARACTERS_AT_ONCE)
    elif isinstance(value, list | tuple | ValuesView):
        spend_work(len(value))
    return value


def spend_characters(characters: int) -> None:
    """Charge for text or a list that is made."""
    check_length(characters)
    spend_reading(characters)


def spend_reading(characters: int) -> None:
    """Charge for characters that are read, not made."""
    left = _left.get()
    left.characters -= characters
    if left.characters < 0:
        raise _too_large()


def check_length(characters: int) -> None:
    """Refuse a text that is too long, without charging for it."""
    if characters > limits.TEMPLATE_CHARACTERS:
        raise _too_large()


def _too_long() -> ValueError:
    return ValueError(f"the template loops past the limit of {limits.TEMPLATE_STEPS:,} steps. Loop less.")


def _too_large() -> ValueError:
    return ValueError(
        f"the template builds text or lists past the limit of {limits.TEMPLATE_CHARACTERS:,} characters. "
        "Make them shorter."
    )


def _too_many_digits() -> ValueError:
    return ValueError(
        f"the template makes a number past the limit of {limits.NUMBER_DIGITS} digits. Use less."
    )


def loop(elements: Iterable[T], work: int) -> Iterator[T]:
    """The elements of a `for` loop, each charged for as it is taken."""
    for element in elements:
        spend_step()
        spend_work(work)
        yield element


def bounded_range(*bounds: int) -> range:
    """`range`, refused if a loop could not finish it."""
    numbers = range(*bounds)
    if numbers[limits.TEMPLATE_STEPS :]:
        raise _too_long()
    return numbers


def sized(value: T) -> T:
    """Charge for a value. A list that holds another twice costs twice, as it would when printed."""
    if isinstance(value, str):
        spend_characters(len(value))
    elif isinstance(value, (int, float)):
        if isinstance(value, int) and abs(value) > _LARGEST:
            raise _too_many_digits()
    else:
        spend_characters(weight(value))
    return value


def weight(value: Any) -> int:
    """About its length when printed. Counting stops past the limit."""
    if isinstance(value, str):
        return len(value)
    total = 0
    waiting = [value]
    while waiting and total <= limits.TEMPLATE_CHARACTERS:
        part = waiting.pop()
        if isinstance(part, str):
            total += len(part)
        elif isinstance(part, int):
            total += part.bit_length() // 16
        elif isinstance(part, _CONTAINERS):
            total += len(part)
            if isinstance(part, dict):
                waiting += part.values()
            if not isinstance(part, range):
                waiting += part
    return total


def joined(separator: str, parts: Sequence[str]) -> str:
    """`separator.join(parts)`, charged for before it is made."""
    spend_characters(sum(map(len, parts)) + len(separator) * len(parts))
    return separator.join(parts)


def check_format(pattern: str, values: Any) -> None:
    """Widths can ask for any amount of memory, and a named value can be used any number of times."""
    if re.search(r"[%)][-+ #0]*+(\*|\d{4}|\d*+\.(\*|\d{4}))", pattern):
        raise _too_large()
    longest = 100
    if isinstance(values, dict):
        longest += weight(values)
    spend_characters(pattern.count("%") * longest)


def check_operation(operator: str, left: Any, right: Any) -> None:
    """Refuse before the result is made, since making it is what would hurt."""
    if isinstance(left, Numeral):
        left = int(left)
    if isinstance(right, Numeral):
        right = int(right)
    if operator == "**" and isinstance(left, int) and isinstance(right, int):
        if (abs(left).bit_length() - 1) * right > _LARGEST.bit_length():
            raise _too_many_digits()
    elif operator == "%" and isinstance(left, str):
        check_format(left, right)
    elif operator == "*":
        for repeated, times in ((left, right), (right, left)):
            if isinstance(repeated, str | list | tuple) and isinstance(times, int):
                if isinstance(repeated, str) and re.fullmatch(r"[-+(]?\d[-\d.,+/E)]*", repeated):
                    raise ValueError(
                        f'"{shorten(repeated)}" is text, not a number, so it cannot be multiplied. '
                        "Correct it, or convert it with |int."
                    )
                spend_characters(len(repeated) * max(times, 0))


# Rewrites a template's tree so that its work is counted.


_BODIES = ("body", "else_")
# Python does these itself. Any other part calls into Jinja or the sandbox, and takes many times as long.
_LIGHT = (nodes.Stmt, nodes.Name, nodes.Const, nodes.Div, nodes.FloorDiv, nodes.And, nodes.Or, nodes.Not)
_HEAVY_WORK = 50


class Guard(NodeTransformer):
    """Routes whatever can grow or repeat through the budget."""

    def _block(self, node: nodes.Node) -> nodes.Node:
        """A body pays for its own parts each time that it runs."""
        costs = {}
        for name in _BODIES:
            if getattr(node, name, None):
                costs[name] = _work(getattr(node, name))
        self.generic_visit(node)
        for name, work in costs.items():
            charge = _through("_worked", nodes.Const(work, lineno=node.lineno))
            getattr(node, name).insert(0, nodes.ExprStmt(charge, lineno=node.lineno))
        return node

    visit_If = visit_Macro = visit_CallBlock = visit_With = visit_FilterBlock = visit_AssignBlock = _block

    def visit_For(self, node: nodes.For) -> nodes.Node:
        work = _work([node.test] if node.test else [])
        self._block(node)
        assert isinstance(node.iter, nodes.Expr)
        node.iter = _through("_loop", node.iter, nodes.Const(work))
        return node

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        # Jinja keeps `self` for the template, but here it may be a column.
        if node.name == "self" and node.ctx == "load":
            return _through("_field", nodes.Const(node.name, lineno=node.lineno))
        return node

    def visit_TemplateData(self, node: nodes.TemplateData) -> nodes.Node:
        return _through("_literal", nodes.Const(node.data, lineno=node.lineno))

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return _through("_concat", nodes.List(node.nodes, lineno=node.lineno))

    def _sized(self, node: nodes.Expr) -> nodes.Node:
        self.generic_visit(node)
        if getattr(node, "ctx", "load") != "load":
            return node
        return _through("_sized", node)

    visit_List = visit_Tuple = visit_Dict = _sized

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        if isinstance(node.arg, nodes.Slice):
            return self._sized(node)
        return self.generic_visit(node)

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        """Jinja has no hook for operators that compare, but the sandbox can replace the equivalent tests."""
        self.generic_visit(node)
        operand, *more = node.ops
        if more or operand.op not in ("eq", "ne", "in", "notin"):
            return node
        name = "eq" if operand.op in ("eq", "ne") else "in"
        test = nodes.Test(node.expr, name, [operand.expr], [], None, None, lineno=node.lineno)
        return test if operand.op == name else nodes.Not(test, lineno=node.lineno)

    def visit_Operand(self, node: nodes.Operand) -> nodes.Node:
        self.generic_visit(node)
        node.expr = _through("_searched", node.expr)
        return node

    def visit_Test(self, node: nodes.Test) -> nodes.Node:
        self.generic_visit(node)
        node.node = _through("_searched", node.node)
        node.args = [_through("_searched", argument) for argument in node.args]
        return node


def is_literal(node: nodes.Node) -> bool:
    """Is this part of a guarded tree the template's own text?"""
    return isinstance(node, nodes.Filter) and node.name == "_literal"


def _work(parts: Iterable[nodes.Node]) -> int:
    """The cost of running these parts once, without the bodies of their blocks."""
    total = 0
    for part in parts:
        total += 1 if isinstance(part, _LIGHT) else _HEAVY_WORK
        total += _work(part.iter_child_nodes(exclude=_BODIES))
    return total


def _through(name: str, node: nodes.Expr, *arguments: nodes.Expr) -> nodes.Expr:
    """`node|name(arguments)`."""
    return nodes.Filter(node, name, list(arguments), [], None, None, lineno=node.lineno)
