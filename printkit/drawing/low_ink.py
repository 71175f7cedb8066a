"""`--ink low` for a component whose layers do not use `ink`: pale art under dark text."""

from collections.abc import Sequence

from msgspec.structs import replace

from printkit import limits
from printkit.scene import Group, Node, Shape, Text
from printkit.shapes.outline import Outline
from printkit.values.colors import BLACK, WHITE

_VEIL = 0.72
_LIGHTEST_TEXT = 0.3


def lightened(layers: Sequence[tuple[bool, list[Node]]], outline: Outline) -> tuple[Node, ...]:
    """`layers` pairs each layer's nodes with whether it is text."""
    art = [node for is_text, nodes in layers if not is_text for node in nodes]
    text = [_darkened(node) for is_text, nodes in layers if is_text for node in nodes]
    veil = [Shape(outline.grown(limits.BLEED_MM), WHITE, fill_opacity=_VEIL)] if art else []
    return (*art, *veil, *text)


def _darkened(node: Node) -> Node:
    if isinstance(node, Text):
        return replace(
            node,
            runs=tuple(
                replace(run, color=BLACK) if run.color.luminance > _LIGHTEST_TEXT else run
                for run in node.runs
            ),
        )
    if isinstance(node, Group) and not node.shared:
        return replace(node, children=tuple(map(_darkened, node.children)))
    if isinstance(node, Shape):
        # Text's outline turns white, and its underline dark.
        return (
            replace(node, stroke=replace(node.stroke, paint=WHITE))
            if node.stroke
            else replace(node, fill=BLACK)
        )
    return node
