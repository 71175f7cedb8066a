"""Proofs each face as it is drawn, as a print shop's preflight would."""

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

from printkit.core.errors import Finding, Place
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.design.shapes.outline import Outline
from printkit.faces.layers.results import Drawing, layers_by_node
from printkit.faces.proofing.areas import Area
from printkit.faces.proofing.bleed import BleedCheck
from printkit.faces.proofing.coats import Coat, Placement, TextCoat, flatten, halo_of
from printkit.faces.proofing.findings import table_at
from printkit.faces.proofing.hidden_art import hidden_art, sliced_icons
from printkit.faces.proofing.idle_layers import LayerUse
from printkit.faces.proofing.legibility import text_findings
from printkit.faces.proofing.neighbours import Neighbours
from printkit.graphics.scene import Group, Node, Shape, Text

_CACHED_NODES = 4096


class Proofreader:
    """Inspects faces. `bleeding` names the components that are printed with a bleed."""

    def __init__(self, design: Design, bleeding: set[str], *, for_shop: bool = False) -> None:
        # Which layers have shown on any face so far.
        self.layers = LayerUse()
        self._bare_layers: dict[Place, Finding] = {}
        self._design = design
        self._bleeding = bleeding
        self._for_shop = for_shop
        self._types: dict[Place, str] = {}
        # Most nodes recur from face to face, and so do their coats, with all that those have worked out.
        self._shapes: dict[Node, list[Coat]] = {}
        # A group may hold a picture, which must not be kept alive.
        self._groups: WeakKeyDictionary[Node, list[Coat]] = WeakKeyDictionary()

    def proof(self, component: Component, face: Sequence[Drawing], outline: Outline) -> list[Finding]:
        """What would print wrongly on one face: at most one finding of each kind for each layer."""
        cut, bleed_check = _cut(outline)
        coats: list[Coat] = []
        has_inner_layers = False
        for drawing in face:
            if not self.layers.shown.issuperset(drawing.layers):
                self.layers.add(drawing.layers)
            coats += self._coats(drawing)
            if drawing.parts and len(drawing.layers) != 1:
                has_inner_layers = True
        neighbours = Neighbours(coats, cut.bounds)

        findings = text_findings(coats, neighbours, cut)
        findings += hidden_art(coats, neighbours, cut, self._type_of)
        if component.name in self._bleeding:
            findings += bleed_check.findings(coats, for_shop=self._for_shop, known=self._bare_layers)
        if has_inner_layers:
            findings += sliced_icons(coats, cut)
        if self.layers.unseen:
            self.layers.inspect(coats, neighbours, cut)

        firsts: dict[tuple[str, Place], Finding] = {}
        for finding in findings:
            firsts.setdefault((finding.code, finding.place), finding)
        return list(firsts.values())

    def _type_of(self, layer: Place) -> str:
        if layer not in self._types:
            self._types[layer] = str(table_at(self._design, layer).get("type", ""))
        return self._types[layer]

    def _coats(self, drawing: Drawing) -> list[Coat]:
        """As `flatten` gives them, but from the cache for a node that has been seen before."""
        nodes = drawing.value
        if drawing.place and not drawing.parts and len(nodes) == 1 and type(nodes[0]) is Text:
            # Most layers that change from piece to piece are plain texts.
            return [TextCoat(nodes[0], Placement(layers=drawing.layers))] if nodes[0].runs else []
        coats: list[Coat] = []
        layers = None
        halo = None
        for index, node in enumerate(nodes):
            known = self._shapes.get(node)
            if known is None and isinstance(node, Group):
                known = self._groups.get(node)
            if known is not None:
                coats += known
                continue
            layers = layers or layers_by_node(drawing)
            if isinstance(node, Text):
                if node.runs:
                    coats.append(TextCoat(node, Placement(layers=layers.get(node, ())), halo))
                halo = None
                continue
            halo = halo_of(nodes, index)
            if not halo:
                own = list(flatten((node,), Placement(), layers))
                self._keep(node, own)
                coats += own
        return coats

    def _keep(self, node: Node, coats: list[Coat]) -> None:
        if isinstance(node, Group | Shape):
            cache = self._groups if isinstance(node, Group) else self._shapes
            if len(cache) > _CACHED_NODES:
                cache.clear()
            cache[node] = coats


@lru_cache(maxsize=64)
def _cut(outline: Outline) -> tuple[Area, BleedCheck]:
    area = Area(outline.loops, even_odd=True)
    return area, BleedCheck(area)
