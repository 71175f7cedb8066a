"""Proofs each face as it is drawn, as a print shop's preflight would."""

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

from printkit.core.errors import Finding, Place
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.design.shapes.outline import Outline
from printkit.faces.proofing.areas import Area
from printkit.faces.proofing.bleed import Rim
from printkit.faces.proofing.coats import Coat, Neighbours, Setting, TextCoat, flatten, halo_of
from printkit.faces.proofing.findings import table_at
from printkit.faces.proofing.hidden_art import hidden_art
from printkit.faces.proofing.idle_layers import LayerUse
from printkit.faces.proofing.legibility import Flaw, sliced_icons, text_flaws
from printkit.graphics.geometry import IDENTITY
from printkit.graphics.scene import Group, Node, Shape, Text

_REMEMBERED = 4096


class Proofreader:
    """`bleeding` names the components that are printed with a bleed."""

    def __init__(self, design: Design, bleeding: set[str], *, for_shop: bool = False) -> None:
        self.findings: list[Finding] = []
        self.layers = LayerUse()
        self._design, self._bleeding, self._for_shop = design, bleeding, for_shop
        # Until some faces are proofed: the layers that drew each of their new nodes.
        self._painters: dict[Node, tuple[Place, ...]] = {}
        self._has_panels = False
        self._types: dict[Place, str] = {}
        self._shapes: dict[Node, list[Coat]] = {}
        self._groups: WeakKeyDictionary[Node, list[Coat]] = WeakKeyDictionary()

    def witness(self, where: Place, nodes: Sequence[Node]) -> None:
        self.layers.drew(where)
        self._has_panels = self._has_panels or "layers" in where.key
        for node in nodes:
            self._painters[node] = (where, *self._painters.get(node, ()))

    def proof(
        self, component: Component, faces: Sequence[tuple[Item, Sequence[Node]]], outline: Outline
    ) -> None:
        (cut, rim), bleeds = _cut(outline), component.name in self._bleeding
        for item, face in faces:
            coats = self._coats(face)
            neighbours = Neighbours(coats, cut.bounds)
            flaws = text_flaws(coats, neighbours, cut)
            flaws += hidden_art(coats, neighbours, cut, self._type_of)
            if bleeds and (flaw := rim.flaw(coats, for_shop=self._for_shop)):
                flaws.append(flaw)
            if self._has_panels:
                flaws += sliced_icons(coats, cut)
            if self.layers.unseen:
                self.layers.look(coats, neighbours, cut)
            if flaws:
                self._note(flaws, None if item.place == component.place else item.place)
        # A node of a layer that has not shown yet may come again, within another.
        waiting = self.layers.unseen.keys()
        kept = (
            {node: by for node, by in self._painters.items() if not waiting.isdisjoint(by)} if waiting else {}
        )
        self._painters = kept if len(kept) < _REMEMBERED else {}

    def _type_of(self, layer: Place) -> str:
        if layer not in self._types:
            self._types[layer] = str(table_at(self._design, layer).get("type", ""))
        return self._types[layer]

    def _note(self, flaws: Sequence[Flaw], piece: Place | None) -> None:
        once: dict[tuple[str, Place], Finding] = {}
        for code, layer, message in flaws:
            once.setdefault((code, layer), Finding("warning", layer.for_piece(piece), message, code))
        self.findings += once.values()

    def _coats(self, face: Sequence[Node]) -> list[Coat]:
        """Most nodes recur from face to face, and so do their coats, with all that they have worked out."""
        coats: list[Coat] = []
        halo = None
        for after, node in enumerate(face, 1):
            if (own := self._shapes.get(node)) is not None:
                coats += own
            elif isinstance(node, Text):
                setting = Setting(IDENTITY, 1.0, (), self._painters.get(node, ()))
                coats += [TextCoat(node, setting, halo)] if node.runs else ()
                halo = None
            elif not (halo := halo_of(node, face[after] if after < len(face) else None)):
                coats += self._flattened(node)
        return coats

    def _flattened(self, node: Node) -> list[Coat]:
        # A group may hold a picture, which must not be kept alive.
        known = self._groups if isinstance(node, Group) else self._shapes if isinstance(node, Shape) else {}
        if (coats := known.get(node)) is None:
            if len(known) > _REMEMBERED:
                known.clear()
            coats = known[node] = list(flatten((node,), Setting(), self._painters))
        return coats


@lru_cache(maxsize=64)
def _cut(outline: Outline) -> tuple[Area, Rim]:
    area = Area(outline.loops, even_odd=True)
    return area, Rim(area)
