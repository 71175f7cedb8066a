"""A design in one language and one ink, ready to draw."""

from collections.abc import Callable
from typing import Any

from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.drawing.faces import Face, Faces
from printkit.layers.assets import Assets
from printkit.scene import Node
from printkit.shapes.outline import Outline

Proof = Callable[[Component, Item, Face, Outline], None]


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
        self._proofed: set[tuple[object, ...]] = set()

    def draw(self, item: Item, side: str = "front", copy: int = 1, face: Any = None) -> Face:
        drawn, key = (
            super().draw(item, side, copy, face),
            (item.position, side, copy * self.differ_by_copy, face),
        )
        if key not in self._proofed:
            self._proofed.add(key)
            self._proof(self.component, item, drawn, self.back_outline if side == "back" else self.outline)
        return drawn
