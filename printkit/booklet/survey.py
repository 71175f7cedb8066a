"""Draws pieces apart from the build, to learn which icons they print and where their named layers lie."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from printkit.core.errors import PrintkitError
from printkit.design.tableau import Placed
from printkit.faces.drawing import RenderContext
from printkit.faces.layers.frames import NamedLayer
from printkit.graphics.art.model import Art
from printkit.graphics.extents import box_around
from printkit.graphics.geometry import IDENTITY, Box, Matrix, Point, bounds, box_corners, chain, moved_box
from printkit.graphics.scene import Group, Node, Packed, Text

# In millimetres: a picture from `art/` that is no larger counts as an icon.
_LARGEST_ICON = 10.0
# The height of capitals, and the depth of tails, in type sizes.
_ABOVE_BASELINE = 0.75
_BELOW_BASELINE = 0.15


class Survey(RenderContext):
    """A context of its own, so that what is wrong with a piece is not reported from here."""

    marks_named_layers = True

    def __init__(self, beside: RenderContext) -> None:
        super().__init__(beside.design, beside.lang, beside=beside)
        self._icons_drawn: dict[str, str] = {}
        self._component = ""

    def printed_icons(self) -> dict[str, str]:
        """The name of each icon on any piece, with that of the first component that prints it."""
        for name, component in self.design.components.items():
            self._component = name
            # A component that cannot be drawn does not print.
            with suppress(PrintkitError):
                faces = self.faces(name)
                for item in component.items:
                    for copy in faces.distinct_copies(item) if item.copies else ():
                        faces.draw_all(item, copy)
        return self._icons_drawn

    def named_layers(self, piece: Placed) -> dict[str, list[Box]]:
        """By name, the box of each time that a layer is drawn on one side of the piece."""
        faces = self.faces(piece.component)
        (item,) = (item for item in faces.component.items if item.id == piece.item)
        die_value = faces.component.shape.sides(False)[0].die_value if piece.face is None else piece.face
        boxes: dict[str, list[Box]] = {}
        for name, box in _named_boxes(faces.draw(item, piece.side, die_value=die_value), IDENTITY):
            boxes.setdefault(name, []).append(box)
        return boxes

    def icon_file(self, name: str) -> str:
        file = super().icon_file(name)
        self._icons_drawn.setdefault(name.lower(), self._component)
        return file

    def fitted_art(self, file: str, box: Box, *, scale: float = 1.0, **placing: Any) -> Art:
        art = super().fitted_art(file, box, scale=scale, **placing)
        path = PurePosixPath(file)
        if path.parent.name == "art" and len(path.parts) == 2 and max(box[2:]) * scale <= _LARGEST_ICON:
            self._icons_drawn.setdefault(path.stem.lower(), self._component)
        return art


def _named_boxes(nodes: Sequence[Node], matrix: Matrix) -> Iterator[tuple[str, Box]]:
    for node in nodes:
        if isinstance(node, NamedLayer):
            box = _box_of(node.children)
            if box:
                yield node.name, moved_box(box, matrix)
        if isinstance(node, Group) and not node.shared and not isinstance(node.children, Packed):
            yield from _named_boxes(node.children, chain(node.matrix or IDENTITY, matrix))


def _box_of(nodes: Sequence[Node]) -> Box | None:
    """As `box_around`, but close round letters, so that a line can end at them."""
    corners: list[Point] = []
    for node in nodes:
        if isinstance(node, Text):
            for run in node.runs:
                corners.append((run.x, run.y - _ABOVE_BASELINE * run.size))
                corners.append((run.x + run.width, run.y + _BELOW_BASELINE * run.size))
        elif isinstance(node, Group) and not node.clip:
            box = _box_of(node.children)
            corners += box_corners(moved_box(box, node.matrix or IDENTITY)) if box else []
        else:
            box = box_around([node])
            corners += box_corners(box) if box else []
    return bounds(corners) if corners else None
