"""The labelled box that stands for a missing picture."""

from contextlib import suppress

from printkit import geometry
from printkit.geometry import Box
from printkit.layers.assets import Assets
from printkit.scene import Node, Shape, Stroke, Text
from printkit.text.typesetter import TextStyle
from printkit.values.colors import Color
from printkit.values.units import POINT

_PAPER, _LINE, _INK = Color(238, 238, 238), Color(150, 150, 150), Color(70, 70, 70)


def placeholder(assets: Assets, file: str, box: Box) -> list[Node]:
    x, y, width, height = box
    nodes: list[Node] = [Shape(geometry.rect_path(box), _PAPER, Stroke(_LINE, 0.4, dash=(1.5, 1)))]
    style = TextStyle(size=8 * POINT, color=_INK, align="center")
    # The name may have letters that no font has.
    with suppress(ValueError):
        for label in (file, file.rpartition("/")[2]):
            if block := assets.typesetter.fit(label, style, 0.9 * width, height, 4 * POINT):
                return [*nodes, Text(block.runs(x + 0.05 * width, y + (height - block.height) / 2))]
    return nodes
