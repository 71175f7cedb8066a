"""A design in one language and one ink, ready to draw."""

from printkit.design.model import Design
from printkit.drawing.faces import Faces
from printkit.layers.assets import Assets
from printkit.scene import Node
from printkit.shapes.outline import Outline


class Edition(Assets):
    def __init__(self, design: Design, lang: str, ink: str = "full", *, beside: Assets | None = None) -> None:
        super().__init__(design, lang, ink, beside=beside)
        # Pieces as they lie on a table, kept so that a file stores each once.
        self.cut_out: dict[object, tuple[Node, Outline]] = {}
        self._faces: dict[str, Faces] = {}

    def faces(self, component: str) -> Faces:
        if component not in self._faces:
            self._faces[component] = Faces(self, self.design.component(component))
        return self._faces[component]
