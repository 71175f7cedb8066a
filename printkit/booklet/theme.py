"""Type, spacing and colours: the shared style, the language's type and the design's colour."""

from functools import cache
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from printkit import resources
from printkit.drawing.edition import Edition
from printkit.errors import InputError, faults_at
from printkit.files.reading import read_toml
from printkit.values.colors import BLACK, WHITE, Color, parse_color
from printkit.values.units import POINT

_STYLE = "booklet/style.toml"
# White type needs a contrast of 4.5 to 1 against the accent.
_LIGHTEST_ACCENT = 0.18


class Type(Struct, frozen=True, forbid_unknown_fields=True):
    size: Annotated[float, Meta(ge=6, le=16)]
    line_height: Annotated[float, Meta(ge=1, le=2.5)]
    align: Literal["start", "justify"]
    hyphenate: bool
    font: str | None = None


class Margins(Struct, frozen=True, forbid_unknown_fields=True):
    top: float
    bottom: float
    side: float
    cover: float


class _Style(Struct, frozen=True, forbid_unknown_fields=True):
    type: Type
    margins: Margins
    colors: dict[str, str]


class Theme(Struct, frozen=True):
    """`zoom` scales type, spacing and pictures together. With `low_ink` no large area is filled."""

    type: Type
    margins: Margins
    colors: dict[str, Color]
    low_ink: bool
    zoom: float = 1.0

    @property
    def accent(self) -> Color:
        return self.colors["accent"]

    @property
    def em(self) -> float:
        """The body type's size in millimetres."""
        return self.type.size * self.zoom * POINT

    def zoomed(self, zoom: float) -> "Theme":
        return msgspec.structs.replace(self, zoom=zoom)

    def tint(self, color: Color, strength: float = 0.08) -> Color | None:
        return None if self.low_ink else WHITE.mixed(color, strength)


@cache
def _shared_style() -> _Style:
    return msgspec.convert(read_toml(resources.TEMPLATES / _STYLE, _STYLE), _Style)


def load_theme(edition: Edition) -> Theme:
    style, design = _shared_style(), edition.design
    colors = {name: parse_color(code, {}) for name, code in style.colors.items()}
    try:
        own = edition.language.phrases.get("booklet", {}).get("type", {})
        type_ = msgspec.convert({**msgspec.structs.asdict(style.type), **own}, Type)
    except (msgspec.ValidationError, TypeError) as error:
        where = f"languages/{edition.language.code}.toml, booklet.type"
        raise InputError(where, f"{error}. Correct that value.") from None
    with faults_at(f"{design.file}, game.color"):
        accent = (
            edition.color(design.game.color) if design.game.color else _darkest_hue(edition, colors["accent"])
        )
    while accent.luminance > _LIGHTEST_ACCENT:
        accent = accent.mixed(BLACK, 0.05)
    return Theme(type_, style.margins, colors | {"accent": accent}, edition.ink == "low")


def _darkest_hue(edition: Edition, otherwise: Color) -> Color:
    hues = [color for color in edition.design.palette.values() if max(color) - min(color) > 30]
    return min(hues, key=lambda color: color.luminance, default=otherwise)
