"""A layer's keys, worked out for one piece."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Protocol, TypeVar, overload

from msgspec.structs import replace

from printkit.core import units
from printkit.core.colors import BLACK, Color
from printkit.core.errors import Finding, InputError, Level, Place
from printkit.core.files import MissingFile
from printkit.core.templating.templates import Scope, evaluate, expression, names_in
from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.outline import Outline
from printkit.faces.layers.context import LayerContext
from printkit.faces.layers.frames import Frame
from printkit.faces.layers.gradients import UnplacedGradient, parse_gradient
from printkit.faces.layers.results import CACHED_RESULTS, Drawing, LayerResult
from printkit.faces.layers.styles import GivenKeys
from printkit.graphics import geometry, hexgrid
from printkit.graphics.geometry import Box, Path, Point, Polygon, grown_box, path_bounds
from printkit.graphics.hexgrid import Cell
from printkit.graphics.scene import Node, Paint, Shape, Stroke
from printkit.language.catalogues import column_suffix, in_language

T = TypeVar("T")
_DEFAULT_STROKE = 0.25
_FINEST_DASH = 0.1
# Any other key that is a table is given by language.
_TABLES = ("fill", "stroke", "shadow")


class ItemError(InputError):
    """A fault that comes of one item's values. Whoever draws the face adds that item's place."""


class InnerLayer(Protocol):
    """A layer inside another, as `LayerPainter` draws it."""

    place: Place
    is_text: bool
    names: frozenset[str]

    def paint(self, scope: Scope, frame: Frame) -> Drawing: ...
    def repeats(self, scope: Scope, frame: Frame) -> LayerResult[list[Scope]]: ...
    def paint_one(self, scope: Scope, frame: Frame) -> Drawing: ...
    def turn(self, scope: Scope, frame: Frame) -> float: ...
    def measure(self, scope: Scope, frame: Frame) -> LayerResult[Point | None]: ...


class LayerReader:
    """Gives a type of layer the values of its keys, for the piece that is being drawn.

    Read a key with `get` or `length`, turn a path into nodes with `painted`, and report with `warn` and
    `fault`. `scope` and `frame` change from piece to piece. A key without a template is parsed once.
    """

    def __init__(
        self, context: LayerContext, frame: Frame, keys: GivenKeys, place: Place, varying: Collection[str]
    ) -> None:
        """`varying` are the names whose values may differ between two faces."""
        self.context = context
        self.place = place
        self.given = keys
        self.varying = varying
        self.inner: Sequence[InnerLayer] = ()
        # Each key as it is written for this language, and the names in its templates.
        self.raw: dict[str, Any] = {}
        self.names: dict[str, frozenset[str]] = {}
        for key in keys:
            if key not in ("type", "name", "allow", "layers"):
                self._add_key(key)

        self.scope: Scope = context.scope
        self.frame = frame
        # Under `each = "cells"`, positions are measured on the current cell.
        self.cell: Cell | None = None
        # Since `start`. The painter makes them into a `LayerResult`.
        self.findings: list[Finding] = []
        self.parts: list[LayerResult[Any]] = []
        self.weight = 0

        self._parsed: dict[str, Any] = {}
        self._prepared: dict[Any, Any] = {}
        self._prepared_names: list[str] | None = None
        self._styles: dict[str, LayerReader] = {}

    def _add_key(self, key: str) -> None:
        value, table = self.given[key]
        try:
            if key not in _TABLES:
                value = in_language(value, self.context.lang)
            if key in ("when", "each") and isinstance(value, str):
                self.names[key] = expression(value).names
            else:
                self.names[key] = names_in(value)
        except ValueError as error:
            raise InputError(table.at(key), str(error)) from None
        self.raw[key] = value

    def start(self, scope: Scope, frame: Frame) -> None:
        """Begins work on a piece, with nothing found yet."""
        self.findings.clear()
        self.parts.clear()
        self.weight = 0
        self.move_to(scope, frame)

    def move_to(self, scope: Scope, frame: Frame) -> None:
        """From now on, keys are read for this piece."""
        cell = None
        if "each" in self.raw and isinstance(scope.get("value"), Cell):
            cell = scope["value"]
        if cell != self.cell or (frame is not self.frame and _measures(frame) != _measures(self.frame)):
            self._parsed.clear()
        self.scope = scope
        self.frame = frame
        self.cell = cell

    # What encloses the layer.

    @property
    def shape(self) -> PieceShape:
        return self.frame.shape

    @property
    def outline(self) -> Outline:
        return self.frame.shape.outline

    @property
    def cut(self) -> Sequence[Polygon]:
        """The loops of the piece itself, in this layer's coordinates."""
        inward = geometry.inverse(self.frame.matrix)
        return [geometry.moved(loop, inward) for loop in self.frame.piece.outline.loops]

    @property
    def room(self) -> Box:
        """The box that a length such as "40%" is measured against."""
        if self.cell:
            return geometry.bounds(hexgrid.corners(*self.shape.cell_centre(self.cell), self.shape.size))
        return 0, 0, *self.frame.room

    # Keys.

    @overload
    def get(self, key: str, parse: Callable[[Any], T]) -> T | None: ...
    @overload
    def get(self, key: str, parse: Callable[[Any], T], default: T) -> T: ...
    def get(self, key: str, parse: Callable[[Any], T], default: T | None = None) -> T | None:
        """A key's value for this piece, as `parse` reads it. `parse` raises `ValueError` to refuse it.

        A key that is absent, or whose template gives nothing (an empty cell), has the default.
        """
        if key not in self.raw:
            return default
        parsed: T | None
        if key in self._parsed:
            parsed = self._parsed[key]
        else:
            try:
                value = evaluate(self.raw[key], self.scope)
                is_empty = value is None or (isinstance(value, str) and len(value) == 0)
                parsed = None if is_empty else parse(value)
            except ValueError as error:
                raise self.fault(key, error) from None
            if not self.names[key]:
                self._parsed[key] = parsed
        return default if parsed is None else parsed

    @overload
    def length(self, key: str, parse: Callable[[Any], float] = ...) -> float | None: ...
    @overload
    def length(self, key: str, parse: Callable[[Any], float], default: float) -> float: ...
    def length(
        self, key: str, parse: Callable[[Any], float] = units.length, default: float | None = None
    ) -> float | None:
        """As `get`, for a length that may be a share of the enclosing box's shorter side."""
        found = self.get(key, lambda value: parse(units.share_of(value, min(self.room[2:]))))
        return default if found is None else found

    def lengths(self, value: Any, names: str, *, placed: bool = False) -> tuple[float, ...]:
        """Lengths across and down in turn. If they are `placed`, the first two are a position."""
        room = self.room

        def in_room(part: Any, index: int) -> Any:
            whole = room[2 + index % 2]
            start = room[index] if placed and index < 2 else 0
            return units.share_of(part, whole, start)

        return units.lengths(value, names, in_room)

    def prepared(self, make: Callable[["LayerReader"], T], *, but: str) -> T:
        """`make(self)`, which is made anew only when the frame or a key other than `but` has changed."""
        if self._prepared_names is None:
            names: set[str] = set()
            for name in self.names.keys() - {"each", "when", but}:
                names |= self.names[name]
            self._prepared_names = sorted(names.intersection(self.varying))
        key = (cache_key(self.scope, self._prepared_names), self.frame, self.cell)
        made: T | None = self._prepared.get(key)
        if made is None:
            made = make(self)
            if len(self._prepared) < CACHED_RESULTS:
                self._prepared[key] = made
        return made

    def style(self, name: str) -> "LayerReader | None":
        """The keys of `[styles.NAME]`, for this piece."""
        design = self.context.design
        if name not in design.written.styles:
            return None
        if name not in self._styles:
            place = Place(design.file).at("styles", name)
            keys = self.context.styles.keys(name, place)
            self._styles[name] = LayerReader(self.context, self.frame, keys, place, self.varying)
        self._styles[name].move_to(self.scope, self.frame)
        return self._styles[name]

    def gives(self, key: str) -> bool:
        """Whether the key is the layer's own. A style may well hold more than one layer needs."""
        return key in self.given and self.given[key].table == self.place

    # Faults and findings.

    def fault(self, key: str, cause: object) -> InputError:
        """The error to raise for a key that cannot be used. With no key, it is the whole layer's."""
        place = self.place
        if key in self.given:
            place = self.given[key].table
        if key:
            place = place.at(key)
        if self.names.get(key):
            return ItemError(place, str(cause))
        return InputError(place, str(cause))

    def warn(self, message: str, code: str, key: str = "", subjects: Iterable[str] = ()) -> None:
        """Reports something that prints, but may be a mistake."""
        self._report("warning", message, code, key, subjects)

    def fail_check(self, message: str, code: str, key: str = "", subjects: Iterable[str] = ()) -> None:
        """Reports an error, and lets drawing go on so that the rest are found too."""
        self._report("error", message, code, key, subjects)

    def overflow(self, message: str) -> None:
        """Fails the check because the layer's words do not fit, unless the stack round it has said so."""
        if not self.frame.overflows:
            place = replace(self.place, language=self.context.lang)
            self.findings.append(Finding("error", place, message + self._language_note(), "text-overflow"))

    def _report(self, level: Level, message: str, code: str, key: str, subjects: Iterable[str]) -> None:
        # The finding is the layer's, so that its `allow` holds, even where a style gives the key.
        place = self.place.at(key) if self.gives(key) else self.place
        self.findings.append(Finding(level, place, message, code, subjects=subjects))

    def _language_note(self) -> str:
        """In a design of several languages: which this is, and the columns that hold its words."""
        languages, lang = self.context.design.languages, self.context.lang
        if len(languages) < 2:
            return ""
        names: set[str] = set()
        names.update(*self.names.values())
        for inner in self.inner:
            names |= inner.names
        columns = []
        for name in sorted(names):
            is_translated = any(name + column_suffix(code) in self.scope for code in languages)
            if self.scope.get(name + column_suffix(lang), "") != "":
                columns.append(f'"{name}{column_suffix(lang)}"')
            elif is_translated and lang == languages[0]:
                columns.append(f'"{name}"')
        if not columns:
            return f' This is the "{lang}" text.'
        return f' This is the "{lang}" text, from {" and ".join(columns)}.'

    # The layers inside it.

    def include(self, result: LayerResult[T]) -> T:
        """The value of an inner layer's result. What that layer found becomes part of this one's result."""
        self.findings += result.findings
        self.weight += result.weight
        if result.layers:
            self.parts.append(result)
        return result.value

    def take_over(self, drawing: Drawing) -> list[Node]:
        """As `include`, for what another painter drew of this very layer."""
        self.findings += drawing.findings
        self.weight += drawing.weight
        self.parts += drawing.parts
        return drawing.value

    def leave_out(self, inner: InnerLayer) -> None:
        """Records that an inner layer had nothing to draw on this piece."""
        self.parts.append(LayerResult([], layers=(inner.place,)))

    # Pictures.

    def picture(
        self,
        file: str,
        box: Box,
        *,
        fit: str = "contain",
        color: Color | None = None,
        focus: Point | None = None,
        scale: float = 1.0,
    ) -> Node:
        """As `LayerContext.picture`. The cache is told how much memory it holds."""
        art = self.context.fitted_art(file, box, fit=fit, color=color, focus=focus, scale=scale)
        self.weight += art.weight
        return art.node

    def icon_aspect(self, name: str) -> float | None:
        """As `LayerContext.icon_aspect`; but a missing icon fails the check, and prints as typed."""
        try:
            return self.context.icon_aspect(name)
        except MissingFile as error:
            self.fail_check(str(error), "missing-file", "text", [f":{name}:"])
            return None

    # Colours and lines.

    def color(self, key: str) -> Color | None:
        """A key's colour, or the first of its gradient."""
        paint = self.get(key, self._paint)
        return paint.stops[0][1] if isinstance(paint, UnplacedGradient) else paint

    def paint(self, key: str, box: Box | None) -> Paint | None:
        """A key's colour, or its gradient running over `box`."""
        paint = self.get(key, self._paint)
        return paint.over(box or self.room) if isinstance(paint, UnplacedGradient) else paint

    def _paint(self, value: object) -> Color | UnplacedGradient | None:
        if isinstance(value, dict):
            return parse_gradient(value, self.color_or_none)
        return self.color_or_none(value)

    def color_or_none(self, value: object) -> Color | None:
        return None if value in ("none", "transparent") else self.context.color(value)

    def stroke(self, *, implied: bool = False, box: Box | None = None) -> Stroke | None:
        """A shape with neither fill nor stroke would be invisible, so then a black line is `implied`."""
        width = self.length("stroke_width", units.distance, _DEFAULT_STROKE)
        # A gradient across a level line has only the line's width to run over.
        if box and min(box[2:]) < width:
            box = grown_box(box, width / 2)
        paint = self.paint("stroke", box)
        if "stroke" not in self.raw and (implied or "stroke_width" in self.raw):
            paint = BLACK
        if not paint or not width:
            return None
        return Stroke(paint, width, dash=self.dashes())

    def dashes(self) -> tuple[float, ...]:
        return self.get("dash", lambda value: _dashes(value, min(self.room[2:])), ())

    def painted(self, path: Path) -> list[Node]:
        """A path with the layer's `fill` and `stroke`."""
        box = None
        if isinstance(self.raw.get("fill"), dict) or isinstance(self.raw.get("stroke"), dict):
            box = path_bounds([path])
        fill = self.paint("fill", box)
        stroke = self.stroke(implied="fill" not in self.raw, box=box)
        return [Shape(path, fill, stroke)] if fill or stroke else []


def _measures(frame: Frame) -> tuple[Any, ...]:
    """All of a frame that a key's value can depend on."""
    return frame.shape, frame.room, frame.edges


def cache_key(scope: Scope, names: Iterable[str]) -> tuple[Any, ...]:
    """A key for the values of some names."""
    key: tuple[Any, ...] = ()
    for name in names:
        key += (value_key(scope.get(name)),)
    return key


def value_key(value: Any) -> Any:
    """A key for one value. Those that are equal may still print differently: 0 and an empty cell."""
    kind = type(value)
    if kind is str or kind is int:
        return value
    if kind is tuple:
        return tuple([part if type(part) is str else value_key(part) for part in value])
    return kind, repr(value), str(value)


def _dashes(value: Any, side: float) -> tuple[float, ...]:
    parts = value if isinstance(value, tuple) else str(value).split(",")
    dashes = tuple(units.positive_length(units.share_of(part, side)) for part in parts)
    if min(dashes, default=_FINEST_DASH) < _FINEST_DASH:
        raise ValueError(f"no printer shows a dash or gap below {_FINEST_DASH} mm. Make it longer.")
    return dashes
