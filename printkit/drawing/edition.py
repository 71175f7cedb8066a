"""A design in one language and one ink, ready to draw."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.drawing.faces import Copy, Face, Faces
from printkit.layers.assets import Assets
from printkit.scene import Node
from printkit.shapes.outline import Outline

Proof = Callable[[Component, Sequence[tuple[Item, Face]], Outline], None]


class Edition(Assets):
    def __init__(self, design: Design, lang: str, ink: str = "full", *, beside: Assets | None = None) -> None:
        super().__init__(design, lang, ink, beside=beside)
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
