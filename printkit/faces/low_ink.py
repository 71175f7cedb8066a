"""`--ink low` for a component whose layers do not use `ink`: pale art under dark text."""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.colors import BLACK, WHITE
from printkit.core.errors import Finding
from printkit.design.shapes.outline import Outline
from printkit.faces.layers.frames import darkened
from printkit.faces.layers.results import Drawing, LayerResult
from printkit.graphics.scene import Group, Node, Shape, Text

_VEIL_OPACITY = 0.72


def lightened(layers: Sequence[Drawing], readable_groups: Container[Node], outline: Outline) -> Drawing:
    """A face's layers as one, under a white veil. What is in `readable_groups` goes on top, darkened."""
    nodes: list[Node] = []
    findings: list[Finding] = []
    for layer in layers:
        nodes += layer.value
        findings += layer.findings
    art, text = _art_and_text(nodes, readable_groups)
    if art:
        art.append(Shape(outline.grown(limits.BLEED_MM), WHITE, fill_opacity=_VEIL_OPACITY))
    return LayerResult(art + text, findings, parts=layers, weight=sum(layer.weight for layer in layers))


def _art_and_text(nodes: Sequence[Node], readable_groups: Container[Node]) -> tuple[list[Node], list[Node]]:
    art: list[Node] = []
    text: list[Node] = []
    for node in nodes:
        if not isinstance(node, Group) or node.shared:
            art.append(node)
        elif node in readable_groups:
            text += map(_darkened, node.children)
        else:
            inner_art, inner_text = _art_and_text(node.children, readable_groups)
            if not inner_text:
                art.append(node)
                continue
            if inner_art:
                art.append(replace(node, children=tuple(inner_art)))
            text.append(replace(node, children=tuple(inner_text)))
    return art, text


def _darkened(node: Node) -> Node:
    if isinstance(node, Text):
        return replace(node, runs=tuple(replace(run, color=darkened(run.color)) for run in node.runs))
    if isinstance(node, Group) and not node.shared:
        return replace(node, children=tuple(map(_darkened, node.children)))
    if isinstance(node, Shape) and node.stroke:
        # This is the halo round the letters.
        return replace(node, stroke=replace(node.stroke, paint=WHITE))
    if isinstance(node, Shape):
        # This is an underline.
        return replace(node, fill=BLACK)
    return node
