"""Rewrites a template's tree so that its work is counted."""

from collections.abc import Iterable

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

_BODIES = ("body", "else_")
# Python does these itself. Any other part calls into Jinja or the sandbox, and takes many times as long.
_LIGHT = (nodes.Stmt, nodes.Name, nodes.Const, nodes.Div, nodes.FloorDiv, nodes.And, nodes.Or, nodes.Not)
_HEAVY_WORK = 50


class Guard(NodeTransformer):
    """Routes whatever can grow or repeat through the budget."""

    def _block(self, node: nodes.Node) -> nodes.Node:
        """A body pays for its own parts each time that it runs."""
        costs = {name: _work(body) for name in _BODIES if (body := getattr(node, name, None))}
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
        is_field = (node.name, node.ctx) == ("self", "load")
        return _through("_field", nodes.Const(node.name, lineno=node.lineno)) if is_field else node

    def visit_TemplateData(self, node: nodes.TemplateData) -> nodes.Node:
        return _through("_literal", nodes.Const(node.data, lineno=node.lineno))

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return _through("_concat", nodes.List(node.nodes, lineno=node.lineno))

    def _sized(self, node: nodes.Expr) -> nodes.Node:
        self.generic_visit(node)
        return node if getattr(node, "ctx", "load") != "load" else _through("_sized", node)

    visit_List = visit_Tuple = visit_Dict = _sized

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        return self._sized(node) if isinstance(node.arg, nodes.Slice) else self.generic_visit(node)

    def visit_Operand(self, node: nodes.Operand) -> nodes.Node:
        self.generic_visit(node)
        node.expr = _through("_searched", node.expr)
        return node

    def visit_Test(self, node: nodes.Test) -> nodes.Node:
        self.generic_visit(node)
        node.node, *node.args = (_through("_searched", part) for part in (node.node, *node.args))
        return node


def is_literal(node: nodes.Node) -> bool:
    """Is this part of a guarded tree the template's own text?"""
    return isinstance(node, nodes.Filter) and node.name == "_literal"


def _work(parts: Iterable[nodes.Node]) -> int:
    return sum(
        (1 if isinstance(part, _LIGHT) else _HEAVY_WORK) + _work(part.iter_child_nodes(exclude=_BODIES))
        for part in parts
    )


def _through(name: str, node: nodes.Expr, *arguments: nodes.Expr) -> nodes.Expr:
    return nodes.Filter(node, name, list(arguments), [], None, None, lineno=node.lineno)
