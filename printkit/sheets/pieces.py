"""The things that are printed and cut out: flat pieces, stickers, nets, and parts of large pieces."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import Any

from msgspec import Struct

from printkit.core import limits
from printkit.core.colors import BLACK, WHITE, Color
from printkit.core.errors import InputError
from printkit.design.items import Item
from printkit.design.shapes.base import APRON, FoldingNet, Join, Part, Sticker
from printkit.design.shapes.outline import Outline
from printkit.faces.drawing import Face, Faces, RenderContext
from printkit.faces.fingerprints import Fingerprints
from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Path
from printkit.graphics.scene import Group, Node, Shape, Stroke, Text
from printkit.graphics.text.typesetter import TextStyle
from printkit.sheets.marks import HAIRLINE, score_ground, score_marks

_DRAWN_TOGETHER = 64


class Piece(Struct, frozen=True, eq=False):
    """One thing to cut out. `draw` gives its front, and its back if it is `two_sided`.

    A die's stickers and the parts of a split board share an id and a copy; `detail` tells them apart.
    `labels` are printed beside its front, and cut away.
    """

    id: str
    copy: int
    outline: Outline
    two_sided: bool
    draw: Callable[[], Sequence[Face]]
    detail: Mapping[str, Any] | None = None
    labels: Face = ()

    @property
    def is_spare(self) -> bool:
        """Is it a sticker beyond those that the dice need?"""
        return bool(self.detail and self.detail.get("spare"))

    @property
    def part(self) -> int:
        """Its number among the parts of a split piece or the stickers of a die; otherwise 0."""
        return int(self.detail.get("part", 0)) if self.detail else 0


class _Flat(Struct, gc=False):
    """Draws a piece that is just an item's faces."""

    faces: Faces
    item: Item
    copy: int

    def __call__(self) -> Sequence[Face]:
        return self.faces.draw_all(self.item, self.copy)


def flat_pieces(faces: Faces) -> list[Piece]:
    """Every copy of every item of a component that is printed as it is drawn."""
    two_sided = bool(faces.component.back)
    pieces = []
    for item in faces.component.items:
        for copy in range(1, item.copies + 1):
            pieces.append(Piece(item.id, copy, faces.outline, two_sided, _Flat(faces, item, copy)))
    return pieces


def draw_pieces(pieces: Sequence[Piece]) -> list[Sequence[Face]]:
    """Draw some pieces of one stack, and give each one's faces. Flat ones are quicker drawn together."""
    flat = [piece.draw for piece in pieces if isinstance(piece.draw, _Flat)]
    if flat and len(flat) == len(pieces):
        return flat[0].faces.draw_each([(each.item, each.copy) for each in flat])
    return [piece.draw() for piece in pieces]


def fingerprints_of(pieces: Sequence[Piece], method: Fingerprints, sides: int = 2) -> list[str]:
    """Draws some pieces of one stack, and gives each one's fingerprint: of both sides, or of the front."""
    found = []
    for start in range(0, len(pieces), _DRAWN_TOGETHER):
        some = pieces[start : start + _DRAWN_TOGETHER]
        for piece, faces in zip(some, draw_pieces(some), strict=True):
            found.append(method.of(faces[:sides], piece.outline))
    return found


# Pieces that are not flat: stickers for a blank, and nets to fold.


_DICE_PER_SPARE = 8
_TAB_COLOR = Color(232, 232, 232)


def sticker_pieces(faces: Faces, sticker: Sticker) -> list[Piece]:
    """A set of stickers for each die, and then spare sets."""
    values = faces.component.shape.faces
    sets = {item: item.copies + math.ceil(item.copies / _DICE_PER_SPARE) for item in faces.component.items}
    total = len(values) * sum(sets.values())
    if total > limits.PIECES:
        raise InputError(
            faces.component.place,
            f"{total:,} stickers are past the limit of {limits.PIECES:,} pieces. Lower the count.",
        )
    pieces = []
    for item, count in sets.items():
        for copy in range(1, count + 1):
            for number, value in enumerate(values, 1):
                detail = {"face": value, "part": number}
                if copy > item.copies:
                    detail["spare"] = True
                draw = partial(_sticker, faces, item, copy, value, sticker)
                pieces.append(
                    Piece(item.id, copy, sticker.outline, two_sided=False, draw=draw, detail=detail)
                )
    return pieces


def _sticker(faces: Faces, item: Item, copy: int, value: object, sticker: Sticker) -> list[Face]:
    return [(Group(faces.draw(item, copy=min(copy, item.copies), die_value=value), sticker.matrix),)]


def net_pieces(faces: Faces, net: FoldingNet) -> list[Piece]:
    """A net to fold for each die or standing figure."""
    tabs = Shape(geometry.polygon_path(*net.tabs), _TAB_COLOR)
    scores = score_marks(net.outline.scores)
    if not faces.component.shape.faces:
        # A figure's folds run through its art, so white between the dashes shows them on a dark ground.
        scores = Group((score_ground(net.outline.scores), scores))
    pieces = []
    for item in faces.component.items:
        for copy in range(1, item.copies + 1):
            draw = partial(_net, faces, item, copy, net, tabs, scores)
            pieces.append(Piece(item.id, copy, net.outline, two_sided=False, draw=draw))
    return pieces


def _net(faces: Faces, item: Item, copy: int, net: FoldingNet, tabs: Node, scores: Node) -> list[Face]:
    drawn = faces.draw_all(item, copy)
    # Text is drawn only once.
    grounds = [tuple(node for node in face if not isinstance(node, Text)) for face in drawn]

    def placed(sides: Sequence[Face], clip: Path) -> list[Node]:
        # A figure with no back shows its front both ways.
        return [Group(side, place, clip) for side, place in zip(cycle(sides), net.places)]

    *outer, exact = net.clips
    nodes = [tabs]
    for clip in outer:
        nodes += placed(grounds, clip)
    if net.bare:
        nodes.append(Shape(geometry.polygon_path(*net.bare), WHITE))
    return [(*nodes, *placed(drawn, exact), scores)]


# The parts of a piece that is too large for the paper.


_LABEL_RADIUS = 2.0
# A label lies on any bleed beyond this, so that it stays on the paper.
_CLEAR_BLEED = 2.0


def split_pieces(
    pieces: Sequence[Piece], parts: Sequence[Part], context: RenderContext, bleed: float
) -> list[Piece]:
    """Each piece in parts, with a letter at every join. Like parts come together, to share their sheets."""
    found = []
    for number, (box, outline, joins) in enumerate(parts, 1):
        on_art: list[Node] = []
        beside: list[Node] = []
        for join in joins:
            if join.outward:
                beside += _label(join, context, bleed)
            else:
                on_art += _label(join, context, bleed)
        labels = (Group(tuple(beside), geometry.translation(-box[0], -box[1])),) if beside else ()
        for piece in pieces:
            draw = partial(_part, piece, box, on_art)
            found.append(
                Piece(piece.id, piece.copy, outline, piece.two_sided, draw, {"part": number}, labels)
            )
    return found


def _label(join: Join, context: RenderContext, bleed: float) -> list[Node]:
    x, y = join.at
    radius = _LABEL_RADIUS
    # A to Z, then A1 to Z1, and so on.
    round_number, letter = divmod(join.number, 26)
    sign = chr(ord("A") + letter) + str(round_number or "")
    if join.outward:
        radius = APRON / 2 - HAIRLINE
        away = min(bleed, _CLEAR_BLEED) + APRON / 2
        x, y = x + away * join.outward[0], y + away * join.outward[1]
    block = context.typesetter.block(sign, TextStyle(size=2.6 if len(sign) == 1 else 1.8), None)
    disc = Shape(geometry.circle_path(x, y, radius), WHITE, Stroke(BLACK, HAIRLINE))
    return [disc, Text(block.runs(x - block.width / 2, y - block.height / 2))]


def _part(whole: Piece, box: Box, labels: list[Node]) -> list[Face]:
    front, *back = whole.draw()
    left, top, width, _ = box
    from_right = whole.outline.width - left - width
    return [
        (Group((*front, *labels), geometry.translation(-left, -top)),),
        *((Group(face, geometry.translation(-from_right, -top)),) for face in back),
    ]
