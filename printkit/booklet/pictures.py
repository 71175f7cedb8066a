"""The functions with which a text shows pieces and art."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, get_args

from msgspec.structs import replace

from printkit.booklet.blocks import Picture
from printkit.booklet.pagination import placed
from printkit.core import limits, units
from printkit.core.colors import BLACK
from printkit.core.errors import InputError, shorten, suggest
from printkit.core.fields import Translated, plain
from printkit.design.components import Component
from printkit.design.tableau import Mark, Placed, Tableau, Tone
from printkit.faces.drawing import RenderContext
from printkit.faces.tableau import Figure, draw_tableau, sample_tableau
from printkit.graphics.geometry import bounds, box_corners, chain, circle_path, moved, rotation, translation
from printkit.graphics.scene import Group, Shape, Stroke

_FUNCTIONS = ("piece", "pieces", "sample", "row", "arrange", "reading_order", "mark", "swatch", "picture")
_MARK_POINTS = {"ring": 1, "badge": 1, "label": 1, "line": 2, "arrow": 2, "frame": 3}
_ART_WIDTH = 120.0


class Pictures:
    """Pieces are gathered in tableaus, and drawn only when the text shows them."""

    def __init__(self, context: RenderContext) -> None:
        self._context = context
        self._drawn = 0
        self.shows_box = False
        self.functions = {name: getattr(self, name) for name in _FUNCTIONS}

    def piece(
        self,
        component: str,
        id: Any = None,
        *,
        face: Any = None,
        side: str = "front",
        x: Any = 0,
        y: Any = 0,
        turn: float = 0,
        faded: bool = False,
    ) -> Tableau:
        found = self._component(component)
        self._spend(1)
        ids = [item.id for item in found.items[: 1 if id is None else None]]
        if not ids or (id is not None and plain(id) not in ids):
            raise ValueError(f'"{component}" has no piece with the id "{shorten(id)}". {suggest(id, ids)}')
        if face is not None and face not in found.shape.faces:
            faces = suggest(face, map(plain, found.shape.faces))
            raise ValueError(f'"{component}" has no face "{shorten(face)}". {faces}')
        shown = units.choice(side, ("front", "back"))
        if shown == "back" and not found.back:
            raise ValueError(f'"{component}" has no back. Show its front, or give it a back.')
        one = Placed(
            component,
            ids[0] if id is None else plain(id),
            units.length(x),
            units.length(y),
            units.number(turn),
            "back" if shown == "back" else "front",
            face,
            bool(faded),
        )
        return Tableau((one,))

    def pieces(
        self,
        component: str,
        ids: Iterable[Any] | None = None,
        *,
        faces: Iterable[Any] | None = None,
        per_row: int = 0,
        gap: Any = 2,
        side: str = "front",
        faded: bool = False,
    ) -> Tableau:
        if faces is None and ids is None and (shape := self._component(component).shape).faces:
            faces = shape.faces
        if faces is not None:
            each = [self.piece(component, face=face, faded=faded) for face in faces]
        else:
            chosen = [item.id for item in self._component(component).items] if ids is None else ids
            each = [self.piece(component, id, side=side, faded=faded) for id in chosen]
        return self.row(*each, per_row=per_row, gap=gap)

    def sample(self, component: str) -> Tableau:
        self.shows_box = True
        return self.reading_order(sample_tableau(self._context.design, self._component(component).name))

    def row(self, *parts: Tableau | Sequence[Tableau], per_row: int = 0, gap: Any = 2) -> Tableau:
        """Side by side in reading order. Only the order is mirrored, never a part."""
        tableaus = [part for part in self._tableaus(parts) if part.pieces]
        boxes = [self._bounds(part) for part in tableaus]
        space, across = units.length(gap), units.whole(per_row) or len(tableaus) or 1
        pitch = max((box[3] for box in boxes), default=0) + space
        forward, along, shifted = -1 if self._context.language.rtl else 1, 0.0, []
        for at, (part, (left, top, width, height)) in enumerate(zip(tableaus, boxes, strict=True)):
            along = along if at % across else 0.0
            x, y = forward * (along + width / 2), at // across * pitch
            shifted.append(_shifted(part, x - left - width / 2, y - top - height / 2))
            along += width + space
        return self.arrange(shifted)

    def arrange(self, *parts: Tableau | Sequence[Tableau]) -> Tableau:
        """Pieces and marks, each where it was placed."""
        tableaus = self._tableaus(parts)
        return Tableau(
            tuple(piece for part in tableaus for piece in part.pieces),
            tuple(mark for part in tableaus for mark in part.marks),
        )

    def reading_order(self, *parts: Tableau | Sequence[Tableau]) -> Tableau:
        """As `arrange`, but left and right change places for a right-to-left reader. No piece is flipped."""
        placed = self.arrange(*parts)
        if not self._context.language.rtl:
            return placed
        return Tableau(
            tuple(replace(piece, x=-piece.x) for piece in placed.pieces),
            tuple(replace(mark, points=tuple((-x, y) for x, y in mark.points)) for mark in placed.marks),
        )

    def mark(
        self, kind: Any, *points: Sequence[Any], tone: Any = "plain", size: Any = 6, text: Any = ""
    ) -> Tableau:
        kind, tone = units.choice(kind, tuple(_MARK_POINTS)), units.choice(tone, get_args(Tone))
        if len(points) < _MARK_POINTS[kind] or any(len(point) != 2 for point in points):
            raise ValueError(f"this mark needs {_MARK_POINTS[kind]} or more points. Write each as [x, y].")
        words = text.shown if isinstance(text, Translated) else plain(text)
        places = tuple((units.length(x), units.length(y)) for x, y in points)
        return Tableau((), (Mark(kind, places, tone, units.length(size), words),))

    def picture(self, subject: Any, *, width: Any = None, height: Any = None, scale: Any = None) -> Picture:
        """Pieces, a figure or an art file, at the smallest of the sizes given."""
        drawn = self._draw(subject)
        if min(drawn.width, drawn.height) <= 0:
            raise ValueError("this picture is empty. Give it a piece.")
        scales = [] if scale is None else [units.number(scale)]
        sides = ((width, drawn.width), (height, drawn.height))
        scales += [units.length(wanted) / real for wanted, real in sides if wanted is not None]
        if scales and min(scales) <= 0:
            raise ValueError("a picture's size must be above 0. Make it larger.")
        return replace(drawn, scale=min(scales)) if scales else drawn

    def swatch(self, color: str, symbol: str = "") -> Picture:
        """A disc of one colour, to stand among words. `symbol` is an art file to show on it."""
        fill = self._context.color(color)
        disc = Shape(circle_path(5, 5, 4.6), fill, Stroke(BLACK, 0.5))
        if not symbol:
            return Picture(disc, 10, 10)
        return Picture(
            Group((disc, self._context.picture(symbol, (2.2, 2.2, 5.6, 5.6), color=fill.contrasting()))),
            10,
            10,
        )

    def icon(self, name: str) -> Picture:
        aspect = self._context.icon_aspect(name) or 1.0
        return Picture(self._context.icon(name, (0, 0, aspect, 1)), aspect, 1)

    def _draw(self, subject: Any) -> Picture:
        if isinstance(subject, Picture):
            return subject
        if isinstance(subject, Tableau):
            if not subject.pieces:
                raise ValueError("this picture is empty. Give it a piece.")
            self._spend(len(subject.pieces) + len(subject.marks))
            subject = draw_tableau(self._context, subject)
        if isinstance(subject, Figure):
            return Picture(subject.node, subject.width, subject.height)
        if not isinstance(subject, str):
            raise ValueError(
                f'"{shorten(subject)}" is not a picture. Give pieces, or the name of an art file.'
            )
        # Markdown editors count a path from the text's own folder, one below the design's.
        file = subject.replace("\\", "/").removeprefix("../")
        if not os.path.lexists(self._context.design.folder / file.partition("/")[0]):
            file = subject
        art = self._context.art(file)
        scale = _ART_WIDTH / art.width
        return Picture(placed([art.node], 0, 0, scale), _ART_WIDTH, art.height * scale, file=file)

    def _component(self, name: str) -> Component:
        try:
            return self._context.design.component(str(name))
        except InputError as error:
            raise ValueError(error.message) from None

    def _tableaus(self, parts: Iterable[Any]) -> list[Tableau]:
        given = [each for part in parts for each in (part if isinstance(part, list | tuple) else [part])]
        flat = [Tableau((each,)) if isinstance(each, Placed) else each for each in given]
        for part in flat:
            if not isinstance(part, Tableau):
                raise ValueError(f'"{shorten(part)}" cannot be laid out. Give pieces and marks only.')
            self._spend(len(part.pieces) + len(part.marks))
        return flat

    def _bounds(self, tableau: Tableau) -> tuple[float, float, float, float]:
        corners = [point for mark in tableau.marks for point in mark.points]
        for piece in tableau.pieces:
            shape = self._component(piece.component).shape
            width, height = shape.width * piece.scale, shape.height * piece.scale
            place = chain(rotation(piece.turn), translation(piece.x, piece.y))
            corners += moved(box_corners((-width / 2, -height / 2, width, height)), place)
        return bounds(corners)

    def _spend(self, pieces: int) -> None:
        self._drawn += pieces
        if self._drawn > limits.BOOKLET_PIECES:
            raise ValueError(
                f"the pictures place pieces past the limit of {limits.BOOKLET_PIECES:,} times. Show fewer."
            )


def _shifted(tableau: Tableau, right: float, down: float) -> Tableau:
    shift = translation(right, down)
    return Tableau(
        tuple(replace(piece, x=piece.x + right, y=piece.y + down) for piece in tableau.pieces),
        tuple(replace(mark, points=tuple(moved(mark.points, shift))) for mark in tableau.marks),
    )
