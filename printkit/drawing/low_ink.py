"""`--ink low` for a component whose layers do not use `ink`: pale art under dark text."""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from printkit import limits
from printkit.layers.frames import darkened
from printkit.scene import Group, Node, Shape, Text
from printkit.shapes.outline import Outline
from printkit.values.colors import BLACK, WHITE

_VEIL = 0.72


def lightened(nodes: Sequence[Node], lettering: Container[Node], outline: Outline) -> tuple[Node, ...]:
    """Each text layer's nodes lie in a group that is in `lettering`."""
    art, text = _parted(nodes, lettering)
    veil = [Shape(outline.grown(limits.BLEED_MM), WHITE, fill_opacity=_VEIL)] if art else []
    return (*art, *veil, *text)


def _parted(nodes: Sequence[Node], lettering: Container[Node]) -> tuple[list[Node], list[Node]]:
    art: list[Node] = []
    text: list[Node] = []
    for node in nodes:
        if not isinstance(node, Group) or node.shared:
            art.append(node)
        elif node in lettering:
            text += map(_darkened, node.children)
        else:
            inner_art, inner_text = _parted(node.children, lettering)
            if inner_text:
                art += [replace(node, children=tuple(inner_art))] if inner_art else []
                text.append(replace(node, children=tuple(inner_text)))
            else:
                art.append(node)
    return art, text


def _darkened(node: Node) -> Node:
    if isinstance(node, Text):
        return replace(node, runs=tuple(replace(run, color=darkened(run.color)) for run in node.runs))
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
