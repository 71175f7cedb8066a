"""Rewrites a template's tree so that its work is counted."""

from jinja2 import nodes
from jinja2.visitor import NodeTransformer


class Guard(NodeTransformer):
    """Routes whatever can grow or repeat through the allowance."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        assert isinstance(node.iter, nodes.Expr)
        node.iter = self._through("_loop", node.iter)
        return node

    def visit_TemplateData(self, node: nodes.TemplateData) -> nodes.Node:
        return self._through("_literal", nodes.Const(node.data, lineno=node.lineno))

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return self._through("_concat", nodes.List(node.nodes, lineno=node.lineno))

    def _sized(self, node: nodes.Expr) -> nodes.Node:
        self.generic_visit(node)
        return node if getattr(node, "ctx", "load") != "load" else self._through("_sized", node)

    visit_List = visit_Tuple = visit_Dict = _sized

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        return self._sized(node) if isinstance(node.arg, nodes.Slice) else self.generic_visit(node)

    def _timed(self, node: nodes.Expr) -> nodes.Node:
        self.generic_visit(node)
        return self._through("_timed", node)

    visit_Compare = visit_Test = _timed

    @staticmethod
    def _through(name: str, node: nodes.Expr) -> nodes.Expr:
        return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)
