"""The list of places that an import finds, a person corrects, and the design keeps."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from printkit.core import limits
from printkit.graphics.geometry import Box, Point
from printkit.importing.messages import ImportRefused

FORMAT = 1
_SMALLEST_SIDE = 2.0

Shape = Literal["rect", "circle", "hex"]
Turn = Literal[0, 90, 180, 270]
Progress = Callable[[int, int], None]


class Options(Struct, frozen=True, omit_defaults=True):
    """What the user says in place of what would be found. The command's flags have the same names.

    `pages` are ranges, each as its first and its last page. A last page of None is the end.
    """

    size: Point | None = None
    grid: tuple[int, int] | None = None
    gap: Point | None = None
    origin: Point | None = None
    shape: Shape | None = None
    pages: list[tuple[int, int | None]] | None = None
    backs: str | None = None


class SourcePage(Struct, frozen=True):
    """A page of a PDF, or a picture. `file` is a name, with no folder of the user's machine.

    `number` counts within the file. `digest` tells whether the file has changed.
    """

    file: str
    number: int
    width: float
    height: float
    digest: str = ""


class PiecePlace(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Where one side of one piece lies.

    `box` is the left, top, width and height of its cut. A circle or a hexagon fills the box.
    `turn` brings it upright, in degrees against the clock. It prints at `scale` times the size of the box.
    `bleed` is how far its own art runs past the cut. A front's `back` is the `id` of a back.
    """

    id: int
    page: int
    box: Box
    shape: Shape = "rect"
    turn: Turn = 0
    side: Literal["front", "back"] = "front"
    back: int | None = None
    copies: Annotated[int, Meta(ge=1, le=limits.PIECES)] = 1
    bleed: Annotated[float, Meta(ge=0, le=100)] = 0.0
    scale: Annotated[float, Meta(gt=0, le=100)] = 1.0

    @property
    def size(self) -> Point:
        """Of the finished piece, upright."""
        width = round(self.box[2] * self.scale, 2)
        height = round(self.box[3] * self.scale, 2)
        if self.turn % 180:
            return height, width
        return width, height


class Plan(Struct, frozen=True, kw_only=True):
    """All that a design is made from, beside the files. Places on the `skipped` pages are left out.

    `options` are those that the places were found with. `language` is that of the box and the guide.
    """

    format: int = FORMAT
    title: str
    language: Annotated[str, Meta(pattern=r"^[a-z]{2,3}\Z")] | None = None
    options: Options = Options()
    pages: list[SourcePage]
    skipped: list[int] = []
    places: list[PiecePlace]


class _AnyFormat(Struct):
    format: int = FORMAT


def plan_to_json(plan: Plan) -> bytes:
    return msgspec.json.encode(plan)


def plan_from_json(data: bytes | str, where: str = "") -> Plan:
    """Raises `ImportRefused` for what is no plan. `check_places` says whether it can be cut."""
    try:
        if msgspec.json.decode(data, type=_AnyFormat).format > FORMAT:
            raise ImportRefused(where, "newer-list")
        return msgspec.json.decode(data, type=Plan)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ImportRefused(where, "bad-list", {"cause": str(error)}) from None


def check_places(places: Sequence[PiecePlace], pages: Sequence[SourcePage], where: str = "") -> None:
    """Raises `ImportRefused` unless each place has an id of its own, and its middle on a page."""
    ids = set()
    for place in places:
        if place.id in ids:
            raise ImportRefused(where, "bad-list", {"cause": f"two places have the id {place.id}"})
        ids.add(place.id)
        if not 1 <= place.page <= len(pages) or not _lies_on(place.box, pages[place.page - 1]):
            raise ImportRefused(where, "bad-place", {"place": place.id, "page": place.page})


def _lies_on(box: Box, page: SourcePage) -> bool:
    x, y, width, height = box
    fits = _SMALLEST_SIDE <= width <= 2 * page.width and _SMALLEST_SIDE <= height <= 2 * page.height
    return fits and 0 <= x + width / 2 <= page.width and 0 <= y + height / 2 <= page.height


def quarter_turn(degrees: int) -> Turn:
    """Any multiple of 90 degrees, as a place's turn."""
    turns: tuple[Turn, ...] = (0, 90, 180, 270)
    return turns[degrees // 90 % 4]
