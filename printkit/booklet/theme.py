"""A booklet's type, spacing and colours: the shared style, the language's type and the design's colour."""

from functools import cache
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from printkit.core import resources
from printkit.core.colors import BLACK, WHITE, Color, parse_color
from printkit.core.errors import InputError, Place, faults_at
from printkit.core.files import read_toml
from printkit.core.units import POINT
from printkit.faces.drawing import RenderContext

_STYLE = "booklet/style.toml"
# White type needs a contrast of 4.5 to 1 against the accent.
_LIGHTEST_ACCENT = 0.18
# A colour whose channels differ by no more than this is a grey.
_GREY_SPREAD = 30


class Type(Struct, frozen=True, forbid_unknown_fields=True):
    """The body type. `size` is in points."""

    size: Annotated[float, Meta(ge=6, le=16)]
    line_height: Annotated[float, Meta(ge=1, le=2.5)]
    align: Literal["start", "justify"]
    hyphenate: bool
    font: str | None = None


class Margins(Struct, frozen=True, forbid_unknown_fields=True):
    """In millimetres. `cover` lies outside the covers' frame."""

    top: float
    bottom: float
    side: float
    cover: float


# For small pages. These still allow for backs that print 4 mm astray.
NARROW_MARGINS = Margins(top=7, bottom=13, side=7.5, cover=5)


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
        """A pale ground in that colour, or none in low ink."""
        return None if self.low_ink else WHITE.mixed(color, strength)


def load_theme(context: RenderContext) -> Theme:
    """The theme of a design in one language and one ink."""
    style = _shared_style()
    colors = {name: parse_color(code, {}) for name, code in style.colors.items()}
    try:
        own = context.language.phrases.get("booklet", {}).get("type", {})
        body_type = msgspec.convert({**msgspec.structs.asdict(style.type), **own}, Type)
    except (msgspec.ValidationError, TypeError) as error:
        where = Place(f"languages/{context.language.code}.toml").at("booklet", "type")
        raise InputError(where, f"{error}. Correct that value.") from None
    accent = _design_color(context) or colors["accent"]
    while accent.luminance > _LIGHTEST_ACCENT:
        accent = accent.mixed(BLACK, 0.05)
    return Theme(body_type, style.margins, colors | {"accent": accent}, low_ink=context.ink == "low")


@cache
def _shared_style() -> _Style:
    return msgspec.convert(read_toml(resources.TEMPLATES / _STYLE, _STYLE), _Style)


def _design_color(context: RenderContext) -> Color | None:
    """`game.color`, or else the palette's darkest colour that is not a grey."""
    design = context.design
    if design.game.color:
        with faults_at(Place(design.file).at("game", "color")):
            return context.color(design.game.color)
    hues = [color for color in design.palette.values() if max(color) - min(color) > _GREY_SPREAD]
    return min(hues, key=lambda color: color.luminance, default=None)
