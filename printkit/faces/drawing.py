"""Draws the faces of a design's pieces, in one language and one ink."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.errors import Finding, InputError, Place
from printkit.core.fields import split_edges
from printkit.core.templating.templates import Scope
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.design.shapes.outline import Outline
from printkit.faces.layers.context import LayerContext
from printkit.faces.layers.frames import Frame
from printkit.faces.layers.painter import ComponentContext, LayerPainter
from printkit.faces.layers.reader import ItemError
from printkit.faces.layers.results import Drawing, LayerResult
from printkit.faces.low_ink import lightened
from printkit.graphics.scene import Group, Node

if TYPE_CHECKING:
    from printkit.faces.proofing.proofreader import Proofreader

# Nodes, bottom first, from the top left of the trim's bounding box. They are not yet clipped.
Face = tuple[Node, ...]
# An item, and which of its copies.
Copy = tuple[Item, int]


class RenderContext(LayerContext):
    """A design in one language and one ink, ready to draw its pieces."""

    def __init__(
        self, design: Design, lang: str, ink: str = "full", *, beside: LayerContext | None = None
    ) -> None:
        super().__init__(design, lang, ink, beside=beside)
        # If there is one, it inspects each face the first time that it is drawn.
        self.proofreader: Proofreader | None = None
        # Pieces as they lie on a table, kept so that a file stores each once.
        self.cut_out: dict[object, tuple[Node, Outline]] = {}
        self._faces: dict[tuple[str, int], Faces] = {}
        # The faces that `piece` layers are drawing just now, each within the one before.
        self._showing: list[tuple[str, str, str, Any]] = []

    def faces(self, component: str) -> "Faces":
        """What draws a component's pieces."""
        # A piece may show another of its own component, whose painters are then in the middle of their work.
        depth = len(self._showing)
        if (component, depth) not in self._faces:
            self._faces[component, depth] = Faces(self, self.design.component(component), is_shown=depth > 0)
        self.components_drawn.add((component, self.lang))
        return self._faces[component, depth]

    def shown_face(self, component: str, item: Item, side: str, die_value: Any) -> LayerResult[Node]:
        """A face cut to its outline, for a `piece` layer to show within another."""
        shown = (component, item.id, side, die_value)
        if shown in self._showing:
            circle = [*self._showing[self._showing.index(shown) :], shown]
            names = " → ".join(f"{name} {item_id}" for name, item_id, _, _ in circle)
            raise ValueError(f'a piece cannot show itself ({names}). Show another, or add a "when".')
        if len(self._showing) >= limits.PIECE_DEPTH:
            raise ValueError(f"pieces show pieces past the limit of {limits.PIECE_DEPTH} deep. Show fewer.")
        self._showing.append(shown)
        try:
            return self.faces(component).cut_to_outline(item, side, die_value)
        finally:
            self._showing.pop()


class Faces:
    """Draws one component's layers for any of its items. What they find goes to the context."""

    def __init__(self, context: RenderContext, component: Component, *, is_shown: bool = False) -> None:
        """Faces that are `is_shown` within another piece are not proofread, and count as that one's work."""
        self.component = component
        self._context = context
        self._is_shown = is_shown
        self._sides = component.shape.sides(bool(component.back))
        self._frames = {"front": Frame.of(component.shape), "back": Frame.of(component.shape.turned_over())}
        self.outline = component.shape.outline
        self.back_outline = self._frames["back"].shape.outline
        # By an item's position: how many pieces come before its first copy.
        self._pieces_before = [0, *accumulate(item.copies for item in component.items)]
        self._proofread: dict[object, set[object]] = defaultdict(set)
        self._cut_faces: dict[Any, LayerResult[Any]] = {}

        fields = component.items[0].fields_in(context.lang) if component.items else {}
        varying = {"id", "position", "row", "copy", "serial", "face", *fields}
        self._shared = ComponentContext(context, component)
        self._painters: dict[str, list[LayerPainter]] = {"front": [], "back": []}
        names_read: set[str] = set()
        for side, tables in (("front", component.front), ("back", component.back)):
            key = component.front_key if side == "front" else side
            for layer in self._shared.book.read_all(tables, component.place.at(key)):
                painter = LayerPainter(self._shared, layer, varying)
                self._painters[side].append(painter)
                names_read |= painter.names
        self.differ_by_copy = any(name in names_read and name not in fields for name in ("copy", "serial"))

        # A design that never asks about ink gets a general treatment.
        if context.ink == "low" and "ink" not in names_read:
            self._shared.readable_groups = WeakSet()
            self._frames = {side: replace(frame, paled=True) for side, frame in self._frames.items()}

    def distinct_copies(self, item: Item) -> range:
        """The copies that may look different: all of them, or just the first."""
        return range(1, item.copies + 1 if self.differ_by_copy else 2)

    def draw(self, item: Item, side: str = "front", copy: int = 1, die_value: Any = None) -> Face:
        """One face of one piece."""
        return self._draw_side(side, [(item, copy)], die_value)[0]

    def draw_all(self, item: Item, copy: int = 1) -> Sequence[Face]:
        """The sides of a die; or the front, and the back if there is one."""
        return self.draw_each([(item, copy)])[0]

    def draw_each(self, copies: Sequence[Copy]) -> list[Sequence[Face]]:
        """As `draw_all` for each of some pieces, but quicker."""
        sides = [self._draw_side(side.layers, copies, side.die_value) for side in self._sides]
        return list(zip(*sides, strict=True))

    def cut_to_outline(self, item: Item, side: str, die_value: Any) -> LayerResult[Node]:
        """A face without its bleed, as one node that a file stores once however often it is shown."""
        counter = self._context.counter
        key = (item, side, die_value)
        if key in self._cut_faces:
            counter.add(self._cut_faces[key].count)
            return self._cut_faces[key]
        count_before = counter.count
        (layers,) = self._draw_layers(side, [(item, 1)], die_value)
        clip = self._frames[side].shape.shown_outline.path
        node: Node = Group((Group(self._finish(item, layers), clip=clip),), shared=True)
        weight = sum(layer.weight for layer in layers)
        result = LayerResult(node, count=counter.count - count_before, weight=weight)
        self._shared.cache.keep(self._cut_faces, key, result)
        return result

    def _draw_side(self, side: str, copies: Sequence[Copy], die_value: Any) -> list[Face]:
        proofreader = self._context.proofreader
        outline = self._frames[side].shape.outline
        proofread = self._proofread[side, die_value]
        faces = []
        for (item, copy), layers in zip(copies, self._draw_layers(side, copies, die_value), strict=True):
            faces.append(self._finish(item, layers))
            key = (item.position, copy) if self.differ_by_copy else item.position
            if proofreader and key not in proofread:
                proofread.add(key)
                self._note(item, proofreader.proof(self.component, layers, outline))
        return faces

    def _draw_layers(self, side: str, copies: Sequence[Copy], die_value: Any) -> list[list[Drawing]]:
        """For each piece, what each of its outermost layers drew."""
        counter = self._context.counter
        pieces: list[tuple[Item, Scope, Frame, list[Drawing]]] = []
        for item, copy in copies:
            scope = self._scope(item, copy, die_value)
            pieces.append((item, scope, self._frame(side, scope), []))
        # The same work on piece after piece is quicker than each piece in turn.
        for painter in self._painters[side]:
            for item, scope, frame, layers in pieces:
                if not self._is_shown:
                    counter.place = painter.place
                    counter.count = 0
                try:
                    layers.append(painter.paint(scope, frame))
                except ItemError as error:
                    raise InputError(self._place_for(item, error.place), error.message) from None
        faces = [layers for _, _, _, layers in pieces]
        readable_groups = self._shared.readable_groups
        if readable_groups is None:
            return faces
        outline = self._frames[side].shape.outline
        return [[lightened(layers, readable_groups, outline)] for layers in faces]

    def _scope(self, item: Item, copy: int, die_value: Any) -> Scope:
        scope = {
            **self._context.scope,
            "copy": copy,
            "serial": self._pieces_before[item.position - 1] + copy,
            **self.component.item_scope(item, self._context.lang),
        }
        if die_value is not None:
            scope["face"] = die_value
        return scope

    def _frame(self, side: str, scope: Scope) -> Frame:
        frame = self._frames[side]
        if frame.shape.counts_edges and scope.get("edges"):
            return replace(frame, edges=len(split_edges(scope["edges"])) or frame.edges)
        return frame

    def _finish(self, item: Item, layers: Sequence[Drawing]) -> Face:
        """The face that the layers make. What they found is noted for this item."""
        nodes: list[Node] = []
        for layer in layers:
            nodes += layer.value
            if layer.findings:
                self._note(item, layer.findings)
        return tuple(nodes)

    def _note(self, item: Item, findings: Sequence[Finding]) -> None:
        for finding in findings:
            self._context.note(finding.replace(place=self._place_for(item, finding.place)))

    def _place_for(self, item: Item, layer: Place) -> Place:
        # A component with no source of items is its own only item.
        if item.place == self.component.place:
            return layer
        return layer.for_piece(item.place)
