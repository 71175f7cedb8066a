"""The functions with which a text shows pieces and art."""

import os
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Any, get_args

from msgspec.structs import replace

from printkit.booklet.blocks import Picture
from printkit.booklet.pagination import placed
from printkit.core import limits, units
from printkit.core.colors import BLACK, Color
from printkit.core.errors import InputError, Place, shorten, suggest
from printkit.core.fields import Translated, plain
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.tableau import Mark, Placed, Tableau, Tone
from printkit.faces.drawing import RenderContext
from printkit.faces.layers.containers import rect_shape
from printkit.faces.layers.frames import Frame
from printkit.faces.layers.reader import LayerReader
from printkit.faces.tableau import Figure, draw_tableau, sample_tableau
from printkit.graphics.geometry import bounds, box_corners, chain, circle_path, moved, rotation, translation
from printkit.graphics.scene import Group, Shape, Stroke

_FUNCTIONS = ("piece", "pieces", "sample", "row", "arrange", "reading_order", "mark", "swatch", "picture")
_MARK_POINTS = {"ring": 1, "badge": 1, "label": 1, "line": 2, "arrow": 2, "frame": 3}
_ART_WIDTH = 120.0
_LABELLED_PIECES = 8


def text_layer_reader(context: RenderContext, where: str) -> LayerReader:
    """Reads the design's styles and markup for words that are on no piece."""
    return LayerReader(context, Frame.of(rect_shape(1, 1)), {}, Place(where), ())


class Pictures:
    """Pieces are gathered in tableaus, and drawn only when the text shows them."""

    def __init__(self, context: RenderContext) -> None:
        self._context = context
        self._drawn = 0
        self._names: dict[str, str] = {}
        # Has the text called `sample`, and so listed the pieces itself?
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
        """One piece by its id, or the first, with its centre at `x` and `y`."""
        found = self.component(component)
        self._spend(1)
        item = self.item(found, id)
        if face is not None and face not in found.shape.faces:
            faces = suggest(face, map(plain, found.shape.faces))
            raise ValueError(f'"{component}" has no face "{shorten(face)}". {faces}')
        shown = units.choice(side, ("front", "back"))
        if shown == "back" and not found.back:
            raise ValueError(f'"{component}" has no back. Show its front, or give it a back.')
        one = Placed(
            component,
            item.id,
            x=units.length(x),
            y=units.length(y),
            turn=units.number(turn),
            side="back" if shown == "back" else "front",
            face=face,
            faded=bool(faded),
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
        """A row of those items, or of all. For a die, its faces."""
        if faces is None and ids is None:
            faces = self.component(component).shape.faces or None
        if faces is not None:
            each = [self.piece(component, face=face, faded=faded) for face in faces]
        else:
            chosen = [item.id for item in self.component(component).items] if ids is None else ids
            each = [self.piece(component, id, side=side, faded=faded) for id in chosen]
        return self.row(*each, per_row=per_row, gap=gap)

    def sample(self, component: str) -> Tableau:
        """A few pieces, for a list of what is in the box."""
        self.shows_box = True
        return self.reading_order(sample_tableau(self._context.design, self.component(component).name))

    def row(self, *parts: Tableau | Sequence[Tableau], per_row: int = 0, gap: Any = 2) -> Tableau:
        """Side by side in reading order. Only the order is mirrored, never a part."""
        tableaus = [part for part in self._tableaus(parts) if part.pieces]
        boxes = [self._bounds(part) for part in tableaus]
        space = units.length(gap)
        across = units.whole(per_row) or len(tableaus) or 1
        pitch = max((box[3] for box in boxes), default=0) + space
        forward = -1 if self._context.language.rtl else 1
        along = 0.0
        shifted = []
        for position, part in enumerate(tableaus):
            left, top, width, height = boxes[position]
            if position % across == 0:
                along = 0.0
            x = forward * (along + width / 2)
            y = position // across * pitch
            shifted.append(_shifted(part, x - left - width / 2, y - top - height / 2))
            along += width + space
        return self.arrange(shifted)

    def arrange(self, *parts: Tableau | Sequence[Tableau]) -> Tableau:
        """Pieces and marks, each where it was placed."""
        pieces: list[Placed] = []
        marks: list[Mark] = []
        for part in self._tableaus(parts):
            pieces += part.pieces
            marks += part.marks
        return Tableau(tuple(pieces), tuple(marks))

    def reading_order(self, *parts: Tableau | Sequence[Tableau]) -> Tableau:
        """As `arrange`, but left and right change places for a right-to-left reader. No piece is flipped."""
        placed = self.arrange(*parts)
        if not self._context.language.rtl:
            return placed
        marks = []
        for mark in placed.marks:
            marks.append(replace(mark, points=tuple((-x, y) for x, y in mark.points)))
        return Tableau(tuple(replace(piece, x=-piece.x) for piece in placed.pieces), tuple(marks))

    def mark(
        self, kind: Any, *points: Sequence[Any], tone: Any = "plain", size: Any = 6, text: Any = ""
    ) -> Tableau:
        """A ring, a line or the like, to be arranged with pieces."""
        kind = units.choice(kind, tuple(_MARK_POINTS))
        tone = units.choice(tone, get_args(Tone))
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
        if width is not None:
            scales.append(units.length(width) / drawn.width)
        if height is not None:
            scales.append(units.length(height) / drawn.height)
        if scales and min(scales) <= 0:
            raise ValueError("a picture's size must be above 0. Make it larger.")
        return replace(drawn, scale=min(scales)) if scales else drawn

    def swatch(self, color: str, symbol: str = "") -> Picture:
        """A disc of one colour, to stand among words. `symbol` is an art file to show on it."""
        fill = self._context.color(color)
        disc = Shape(circle_path(5, 5, 4.6), fill, Stroke(BLACK, 0.5))
        if not symbol:
            return Picture(disc, 10, 10, label=str(color))
        art = self._context.picture(symbol, (2.2, 2.2, 5.6, 5.6), color=fill.contrasting())
        return Picture(Group((disc, art)), 10, 10, label=str(color))

    def icon(self, name: str, color: Color | None = None) -> Picture:
        """What `:name:` shows. `color` is for the parts that take the colour of their words."""
        aspect = self._context.icon_aspect(name) or 1.0
        return Picture(self._context.icon(name, (0, 0, aspect, 1), color), aspect, 1, label=name)

    def _draw(self, subject: Any) -> Picture:
        if isinstance(subject, Picture):
            return subject
        if isinstance(subject, Tableau):
            if not subject.pieces:
                raise ValueError("this picture is empty. Give it a piece.")
            self._spend(len(subject.pieces) + len(subject.marks))
            figure = draw_tableau(self._context, subject)
            return Picture(figure.node, figure.width, figure.height, label=self._label(subject))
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
        label = PurePosixPath(file).stem
        return Picture(
            placed([art.node], 0, 0, scale), _ART_WIDTH, art.height * scale, file=file, label=label
        )

    def component(self, name: str) -> Component:
        """Raises `ValueError`, so that the fault is laid at the text's line."""
        try:
            return self._context.design.component(str(name))
        except InputError as error:
            raise ValueError(error.message) from None

    def item(self, component: Component, id: Any) -> Item:
        """The item with that id, or the first if it is None."""
        wanted = None if id is None else plain(id)
        for item in component.items:
            if wanted in (None, item.id):
                return item
        hint = suggest(id, [item.id for item in component.items])
        raise ValueError(f'"{component.name}" has no piece with the id "{shorten(id)}". {hint}')

    def _label(self, tableau: Tableau) -> str:
        """The names of the first few pieces, for a screen reader."""
        design, lang = self._context.design, self._context.lang
        labels = []
        for piece in tableau.pieces[:_LABELLED_PIECES]:
            name = piece.face
            if name is None and piece.side == "front":
                name = self.item(design.component(piece.component), piece.item).name_in(lang)
            labels.append(self._context.language.show(name or "") or self._name_of(piece.component))
        more = " …" if len(tableau.pieces) > _LABELLED_PIECES else ""
        return ", ".join(dict.fromkeys(labels)) + more

    def _name_of(self, component: str) -> str:
        if component not in self._names:
            self._names[component] = self._context.design.name_of(component, self._context.lang) or component
        return self._names[component]

    def _tableaus(self, parts: Iterable[Any]) -> list[Tableau]:
        given: list[Any] = []
        for part in parts:
            given += part if isinstance(part, list | tuple) else [part]
        tableaus = []
        for part in given:
            if isinstance(part, Placed):
                part = Tableau((part,))
            if not isinstance(part, Tableau):
                raise ValueError(f'"{shorten(part)}" cannot be laid out. Give pieces and marks only.')
            self._spend(len(part.pieces) + len(part.marks))
            tableaus.append(part)
        return tableaus

    def _bounds(self, tableau: Tableau) -> tuple[float, float, float, float]:
        corners: list[tuple[float, float]] = []
        for mark in tableau.marks:
            corners += mark.points
        for piece in tableau.pieces:
            shape = self.component(piece.component).shape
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
