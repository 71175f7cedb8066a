"""Draws the faces of a design's pieces, in one language and one ink."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from itertools import accumulate
from typing import Any
from weakref import WeakSet

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.colors import BLACK, WHITE
from printkit.core.errors import Place
from printkit.core.fields import split_edges
from printkit.core.templating.templates import Scope
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.design.shapes.outline import Outline
from printkit.faces.layers.assets import Assets
from printkit.faces.layers.frames import Frame, darkened
from printkit.faces.layers.painter import Easel, LayerPainter
from printkit.graphics.scene import Group, Node, Shape, Text

# `--ink low` for a component whose layers do not use `ink`: pale art under dark text.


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


# A component's layers → the face of each of its pieces.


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
                for layer in easel.book.read_all(layers, component.place.at(side))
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

    def _spot(self, item: Item, copy: int, frame: Frame, face: Any) -> tuple[Scope, Place | None, Frame]:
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
        return scope, None if item.place == self.component.place else item.place, frame


# A design in one language and one ink, ready to draw.


Proof = Callable[[Component, Sequence[tuple[Item, Face]], Outline], None]


class RenderContext(Assets):
    def __init__(
        self, design: Design, lang: str, ink: str = "full", *, beside: "RenderContext | None" = None
    ) -> None:
        super().__init__(design, lang, ink, beside=beside)
        # Each component and language whose faces were asked for, here or beside. The build's cache needs it.
        self.components_drawn: set[tuple[str, str]] = beside.components_drawn if beside else set()
        # Pieces as they lie on a table, kept so that a file stores each once.
        self.cut_out: dict[object, tuple[Node, Outline]] = {}
        # Is shown each face, with its cut, the first time that it is drawn.
        self.proof: Proof | None = None
        self._faces: dict[str, Faces] = {}

    def faces(self, component: str) -> Faces:
        if component not in self._faces:
            found = self.design.component(component)
            self._faces[component] = (
                _ProofedFaces(self, found, self.proof) if self.proof else Faces(self, found)
            )
        self.components_drawn.add((component, self.lang))
        return self._faces[component]


class _ProofedFaces(Faces):
    def __init__(self, assets: Assets, component: Component, proof: Proof) -> None:
        super().__init__(assets, component)
        self._proof = proof
        self._proofed: dict[object, set[object]] = defaultdict(set)

    def draw_side(self, side: str, copies: Sequence[Copy], face: Any) -> list[Face]:
        drawn, proofed = super().draw_side(side, copies, face), self._proofed[side, face]
        new = []
        for (item, copy), nodes in zip(copies, drawn, strict=True):
            key = (item.position, copy) if self.differ_by_copy else item.position
            if key not in proofed:
                proofed.add(key)
                new.append((item, nodes))
        # Also with none, so that the proofreader lets go of what it has seen drawn again.
        self._proof(self.component, new, self.back_outline if side == "back" else self.outline)
        return drawn
