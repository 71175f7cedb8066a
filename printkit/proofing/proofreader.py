"""Proofs each face as it is drawn, as a print shop's preflight would."""

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.errors import Finding
from printkit.proofing.areas import Area
from printkit.proofing.bleed import Rim
from printkit.proofing.coats import Coat, Setting
from printkit.proofing.flattening import flatten, halo_of
from printkit.proofing.idle_layers import LayerUse
from printkit.proofing.legibility import text_flaws
from printkit.scene import Group, Node, Shape, Text
from printkit.shapes.outline import Outline

_REMEMBERED = 4096
_PLAIN = Setting()


class Proofreader:
    """`bleeding` names the components that are printed with a bleed."""

    def __init__(self, design: Design, bleeding: set[str], *, for_shop: bool = False) -> None:
        self.findings: list[Finding] = []
        self.layers = LayerUse()
        self._design, self._bleeding, self._for_shop = design, bleeding, for_shop
        # Until a face is proofed: the layers that drew each of its new nodes.
        self._painters: dict[Node, tuple[str, ...]] = {}
        self._shapes: dict[Node, list[Coat]] = {}
        self._groups: WeakKeyDictionary[Node, list[Coat]] = WeakKeyDictionary()

    def witness(self, where: str, nodes: Sequence[Node]) -> None:
        self.layers.drew(where)
        for node in nodes:
            self._painters[node] = (where, *self._painters.get(node, ()))

    def proof(self, component: Component, item: Item, face: Sequence[Node], outline: Outline) -> None:
        coats, (cut, rim) = self._coats(face), _cut(outline)
        flaws = list(text_flaws(coats, cut))
        if component.name in self._bleeding and (flaw := rim.flaw(coats, for_shop=self._for_shop)):
            flaws.append(flaw)
        if self.layers.unseen:
            self.layers.look(coats, cut)
        # A node of a layer that has not shown yet may come again, within another.
        waiting = set(self.layers.unseen) if len(self._painters) < _REMEMBERED else set()
        self._painters = (
            {node: by for node, by in self._painters.items() if waiting.intersection(by)} if waiting else {}
        )
        row = (
            "" if item.where == component.where else f"{item.where.removeprefix(f'{self._design.file}, ')}: "
        )
        once = {(code, layer): message for code, layer, message in reversed(flaws)}
        self.findings += [
            Finding("warning", row + layer, once[code, layer], code) for code, layer in reversed(once)
        ]

    def _coats(self, face: Sequence[Node]) -> list[Coat]:
        """Most nodes recur from face to face, and so do their coats, with all that they have worked out."""
        coats: list[Coat] = []
        waiting: tuple[Node, ...] = ()
        for node, following in zip(face, (*face[1:], None), strict=False):
            if waiting or not isinstance(node, Shape | Group):
                coats += flatten((*waiting, node), _PLAIN, self._painters)
                waiting = ()
            elif isinstance(following, Text) and halo_of(node, following):
                waiting = (node,)
            else:
                known = self._groups if isinstance(node, Group) else self._shapes
                if (own := known.get(node)) is None:
                    if len(known) > _REMEMBERED:
                        known.clear()
                    own = known[node] = list(flatten((node,), _PLAIN, self._painters))
                coats += own
        return coats


@lru_cache(maxsize=64)
def _cut(outline: Outline) -> tuple[Area, Rim]:
    area = Area(outline.loops, even_odd=True)
    return area, Rim(area)
