"""Print shops' products: the image that each wants, and which pieces it can be."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from printkit.core import units
from printkit.core.errors import Finding, InputError
from printkit.design.components import Component
from printkit.design.shapes.base import PieceShape
from printkit.graphics import geometry
from printkit.graphics.geometry import Matrix

DPI = 300
# 63 × 88 mm and 2.5 × 3.5 in are both sold as poker cards, and differ in proportion by 0.2%.
_PROPORTION = 0.01
_RESIZING = 0.1
_FORMS = {"rect": ("box", "rounded"), "hex": ("hex",), "die": ("box", "rounded", "cube")}


class Preset(NamedTuple):
    """`trim` is in millimetres, in the middle of an image of `pixels`. A `die` is one sticker."""

    name: str
    kind: str
    trim: tuple[float, float]
    pixels: tuple[int, int]

    @property
    def size(self) -> tuple[float, float]:
        return self.pixels[0] * 25.4 / DPI, self.pixels[1] * 25.4 / DPI

    def place(self, shape: PieceShape, *, back: bool = False) -> Matrix | None:
        """What centres a face on the image, scaled evenly to cover the trim. None for another shape."""
        if shape.tabletop not in _FORMS[self.kind]:
            return None
        turned = shape.width > shape.height and self.trim[0] < self.trim[1]
        width, height = (shape.height, shape.width) if turned else (shape.width, shape.height)
        least, most = sorted((self.trim[0] / width, self.trim[1] / height))
        # A sticker shows the whole face of a die of any size.
        if most / least > 1 + _PROPORTION or (abs(most - 1) > _RESIZING and not shape.sticker):
            return None
        return geometry.chain(
            geometry.translation(-shape.width / 2, -shape.height / 2),
            geometry.scaling(most),
            # Seen from behind, the same turn goes the other way.
            geometry.rotation((-90 if back else 90) if turned else 0),
            geometry.translation(self.size[0] / 2, self.size[1] / 2),
        )


PRESETS = {
    preset.name: preset
    for preset in (
        Preset("tgc-poker", "rect", (63.5, 88.9), (825, 1125)),
        Preset("tgc-small-hex", "hex", (50.8, 25.4 * math.sqrt(3)), (675, 600)),
        Preset("tgc-domino", "rect", (25.4, 50.8), (375, 675)),
        Preset("tgc-dice-sticker", "die", (12.7, 12.7), (188, 188)),
        Preset("mpc-poker", "rect", (63.5, 88.9), (822, 1122)),
    )
}


def parse_preset(value: object) -> Preset:
    return PRESETS[units.choice(value, PRESETS)]


def left_out(preset: Preset, components: Iterable[Component]) -> list[Finding]:
    """A warning for each component that is not this product. Raises `InputError` if none of them is."""
    shapes = {component.name: component.shape for component in components if component.items}
    findings = []
    for name, shape in shapes.items():
        if preset.place(shape):
            continue
        others = [other.name for other in PRESETS.values() if other.place(shape)]
        remedy = f"Use --preset {others[0]} for it" if others else "Export it without --preset"
        cause = (
            f"{preset.name} is {_described(preset.kind, *preset.trim)}, but {name} is "
            f"{_described(shape.kind, shape.width, shape.height)}"
        )
        if not any(map(preset.place, shapes.values())):
            raise InputError("--preset", f"{cause}, and would have to be stretched. {remedy}.")
        message = f"{cause}, and is left out. {remedy}."
        findings.append(Finding("warning", "--preset", message, "preset-left-out"))
    return findings


def _described(kind: str, width: float, height: float) -> str:
    return f"a hex {height:.3g} mm across" if kind == "hex" else f"a {kind} of {width:.4g} × {height:.4g} mm"
