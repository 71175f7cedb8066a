"""A component's layers → the face of each of its pieces."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any
from weakref import WeakSet

from msgspec.structs import replace

from printkit.design.components import Component
from printkit.design.items import Item
from printkit.drawing.low_ink import lightened
from printkit.layers.assets import Assets
from printkit.layers.easel import Easel
from printkit.layers.frames import Frame
from printkit.layers.painter import LayerPainter
from printkit.scene import Node
from printkit.templating.templates import Scope
from printkit.values.fields import split_edges

# Nodes, bottom first, from the top left of the trim's bounding box. They are not yet clipped.
Face = tuple[Node, ...]
# An item, and which of its copies.
Copy = tuple[Item, int]


class Faces:
    def __init__(self, assets: Assets, component: Component) -> None:
        self.component = component
        self.outline = component.shape.outline
        self._assets = assets
        self._shown = component.shape.sides(bool(component.back))
        fields = component.items[0].fields_in(assets.lang) if component.items else {}
        varying = {"id", "position", "row", "copy", "serial", "face", *fields}
        self._easel = easel = Easel(assets, component)
        self._frames = {"front": Frame.of(component.shape), "back": Frame.of(component.shape.turned_over())}
        self.back_outline = self._frames["back"].shape.outline
        self._sides = {
            side: [
                LayerPainter(easel, layer, varying)
                for layer in easel.book.read_all(layers, f"{component.where}.{side}")
            ]
            for side, layers in (("front", component.front), ("back", component.back))
        }
        names = {name for painters in self._sides.values() for painter in painters for name in painter.names}
        self.differ_by_copy = any(name in names and name not in fields for name in ("copy", "serial"))
        self._earlier = [0, *accumulate(item.copies for item in component.items)]
        # A design that never asks about ink gets a general treatment.
        if assets.ink == "low" and "ink" not in names:
            easel.lettering = WeakSet()
            self._frames = {side: replace(frame, paled=True) for side, frame in self._frames.items()}

    def distinct_copies(self, item: Item) -> range:
        """The copies that may look different: all of them, or just the first."""
        return range(1, item.copies + 1 if self.differ_by_copy else 2)

    def draw(self, item: Item, side: str = "front", copy: int = 1, face: Any = None) -> Face:
        """`face` is what this side of a die shows."""
        return self.draw_side(side, [(item, copy)], face)[0]

    def draw_all(self, item: Item, copy: int = 1) -> Sequence[Face]:
        """The sides of a die; or the front, and the back if there is one."""
        return self.draw_each([(item, copy)])[0]

    def draw_each(self, copies: Sequence[Copy]) -> list[Sequence[Face]]:
        sides = [self.draw_side(side.layers, copies, side.face) for side in self._shown]
        return list(zip(*sides, strict=True))

    def draw_side(self, side: str, copies: Sequence[Copy], face: Any) -> list[Face]:
        """Layer by layer, since the same work on piece after piece is quicker than each piece in turn."""
        spots = [self._spot(item, copy, self._frames[side], face) for item, copy in copies]
        self._assets.remarks.clear()
        drawn: list[list[Node]] = [[] for _ in spots]
        for painter in self._sides[side]:
            for nodes, (scope, row, frame) in zip(drawn, spots, strict=True):
                nodes += painter.paint(scope, row, frame)
        if (lettering := self._easel.lettering) is not None:
            return [lightened(nodes, lettering, self._frames[side].shape.outline) for nodes in drawn]
        return list(map(tuple, drawn))

    def _spot(self, item: Item, copy: int, frame: Frame, face: Any) -> tuple[Scope, str, Frame]:
        assets, serial = self._assets, self._earlier[item.position - 1] + copy
        scope = {
            **assets.scope,
            "copy": copy,
            "serial": serial,
            **self.component.item_scope(item, assets.lang),
        }
        if face is not None:
            scope["face"] = face
        if frame.shape.counts_edges and (edges := scope.get("edges")):
            frame = replace(frame, edges=len(split_edges(edges)) or frame.edges)
        return scope, "" if item.where == self.component.where else item.where, frame
