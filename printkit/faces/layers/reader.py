"""A layer's keys, worked out for one piece."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar, overload

from msgspec.structs import replace

from printkit.core import units
from printkit.core.colors import BLACK, Color
from printkit.core.errors import Finding, InputError, Level, Place
from printkit.core.files import MissingFile
from printkit.core.templating.templates import Scope, evaluate, expression, names_in
from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.outline import Outline
from printkit.faces.layers.assets import Assets
from printkit.faces.layers.frames import Frame, grown
from printkit.faces.layers.gradients import Blend, parse_gradient
from printkit.faces.layers.styles import GivenKeys
from printkit.graphics import geometry, hexgrid
from printkit.graphics.geometry import Box, Path, Point, Polygon, path_bounds
from printkit.graphics.hexgrid import Cell
from printkit.graphics.scene import Node, Paint, Shape, Stroke
from printkit.language.catalogues import column_suffix, in_language

T = TypeVar("T")
REMEMBERED = 2048
_DEFAULT_STROKE = 0.25
_FINEST_DASH = 0.1
# Any other key that is a table is given by language.
_TABLES = ("fill", "stroke", "shadow")


class InnerLayer(Protocol):
    """A layer inside another, as `LayerPainter` draws it."""

    where: Place
    is_text: bool
    names: frozenset[str]

    def paint(self, scope: Scope, row: Place | None, frame: Frame) -> list[Node]: ...
    def repeats(self, scope: Scope, row: Place | None, frame: Frame) -> Iterator[Scope]: ...
    def paint_one(self, scope: Scope, row: Place | None, frame: Frame) -> list[Node]: ...
    def turn(self, scope: Scope, row: Place | None, frame: Frame) -> float: ...
    def measure(self, scope: Scope, row: Place | None, frame: Frame) -> Point | None: ...


class LayerReader:
    """`scope`, `row` and `frame` change from piece to piece; a key without a template is parsed once."""

    def __init__(
        self, assets: Assets, frame: Frame, keys: GivenKeys, where: Place, varying: Collection[str]
    ) -> None:
        """`varying` are the names whose values may differ between two faces."""
        self.varying = varying
        self.assets = assets
        self.where = where
        self.scope: Scope = assets.scope
        # The place of the item, or nothing if the component is its only item.
        self.row: Place | None = None
        self.frame = frame
        # Under `each = "cells"`, places are measured on the current cell.
        self.cell: Cell | None = None
        self.raw: dict[str, Any] = {}
        # The names in each key's templates.
        self.names: dict[str, frozenset[str]] = {}
        self.inner: Sequence[InnerLayer] = ()
        self.given = keys
        self._parsed: dict[str, Any] = {}
        self._settled: dict[Any, Any] = {}
        self._settled_by: list[str] | None = None
        self._styles: dict[str, LayerReader] = {}
        for key, (written, table) in keys.items():
            if key not in ("type", "allow", "layers"):
                try:
                    self.raw[key] = value = written if key in _TABLES else in_language(written, assets.lang)
                    is_expression = key in ("when", "each") and isinstance(value, str)
                    self.names[key] = expression(value).names if is_expression else names_in(value)
                except ValueError as error:
                    raise InputError(table.at(key), str(error)) from None

    def move_to(self, scope: Scope, row: Place | None, frame: Frame) -> None:
        cell = scope["value"] if "each" in self.raw and isinstance(scope.get("value"), Cell) else None
        if cell != self.cell or (frame is not self.frame and _measures(frame) != _measures(self.frame)):
            self._parsed.clear()
        self.scope, self.row, self.frame, self.cell = scope, row, frame, cell

    @property
    def shape(self) -> PieceShape:
        return self.frame.shape

    @property
    def outline(self) -> Outline:
        return self.frame.shape.outline

    @property
    def cut(self) -> Sequence[Polygon]:
        """The loops of the piece itself, in this layer's coordinates."""
        loops, back = self.frame.piece.outline.loops, geometry.inverse(self.frame.matrix)
        return [geometry.moved(loop, back) for loop in loops]

    @property
    def room(self) -> Box:
        """The box that shares refer to."""
        if self.cell:
            return geometry.bounds(hexgrid.corners(*self.shape.cell_centre(self.cell), self.shape.size))
        return 0, 0, *self.frame.room

    @overload
    def get(self, key: str, parse: Callable[[Any], T]) -> T | None: ...
    @overload
    def get(self, key: str, parse: Callable[[Any], T], default: T) -> T: ...
    def get(self, key: str, parse: Callable[[Any], T], default: T | None = None) -> T | None:
        """A key that is absent, or whose template gives nothing (an empty cell), has the default."""
        if key not in self.raw:
            return default
        if key not in self._parsed:
            try:
                value = evaluate(self.raw[key], self.scope)
                parsed = (
                    None if value is None or (isinstance(value, str) and not len(value)) else parse(value)
                )
            except ValueError as error:
                raise self.fault(key, error) from None
            if self.names[key]:
                return default if parsed is None else parsed
            self._parsed[key] = parsed
        return default if self._parsed[key] is None else self._parsed[key]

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
        return units.lengths(
            value,
            names,
            lambda part, at: units.share_of(part, room[2 + at % 2], room[at] if placed and at < 2 else 0),
        )

    def settled(self, make: Callable[["LayerReader"], T], but: str) -> T:
        """`make(self)`, which is made anew only when the frame or a key other than `but` has changed."""
        if self._settled_by is None:
            keys = self.names.keys() - {"each", "when", but}
            names = frozenset().union(*(self.names[key] for key in keys))
            self._settled_by = sorted(names.intersection(self.varying))
        key = (fingerprint(self.scope, self._settled_by), self.frame, self.cell)
        made: T | None = self._settled.get(key)
        if made is None:
            made = make(self)
            if len(self._settled) < REMEMBERED:
                self._settled[key] = made
        return made

    def style(self, name: str) -> "LayerReader | None":
        """The keys of `[styles.NAME]`, for this piece."""
        design = self.assets.design
        if name not in design.written.styles:
            return None
        if name not in self._styles:
            where = Place(design.file).at("styles", name)
            self._styles[name] = LayerReader(
                self.assets, self.frame, self.assets.styles.keys(name, where), where, self.varying
            )
        self._styles[name].move_to(self.scope, self.row, self.frame)
        return self._styles[name]

    def fault(self, key: str, cause: object) -> InputError:
        where = self._place(key)
        return InputError(self.for_row(where) if self.names.get(key) else where, str(cause))

    def fail_check(self, message: str, code: str, key: str = "", subjects: Iterable[str] = ()) -> None:
        self._note("error", message, code, key, subjects)

    def overflow(self, message: str) -> None:
        """Fails the check because the layer's words do not fit, unless the stack round it has said so."""
        if not self.frame.overflows:
            place = replace(self.where, language=self.assets.lang)
            self.remark(Finding("error", place, message + self._language_note(), "text-overflow"), self.row)

    def _language_note(self) -> str:
        """In a design of several languages: which this is, and the columns that hold its words."""
        languages, lang = self.assets.design.languages, self.assets.lang
        if len(languages) < 2:
            return ""
        columns = []
        for name in sorted(frozenset().union(*self.names.values(), *(each.names for each in self.inner))):
            is_translated = any(name + column_suffix(code) in self.scope for code in languages)
            if self.scope.get(name + column_suffix(lang), "") != "":
                columns.append(f'"{name}{column_suffix(lang)}"')
            elif is_translated and lang == languages[0]:
                columns.append(f'"{name}"')
        if not columns:
            return f' This is the "{lang}" text.'
        return f' This is the "{lang}" text, from {" and ".join(columns)}.'

    def warn(self, message: str, code: str, key: str = "", subjects: Iterable[str] = ()) -> None:
        self._note("warning", message, code, key, subjects)

    def _note(self, level: Level, message: str, code: str, key: str, subjects: Iterable[str]) -> None:
        # The finding is the layer's, so that its `allow` holds, even where a style gives the key.
        self.remark(
            Finding(level, self._place(key if self.gives(key) else ""), message, code, subjects=subjects),
            self.row,
        )

    def remark(self, finding: Finding, row: Place | None) -> None:
        """Notes it for the piece in that row."""
        self.row = row
        self.assets.remarks.append(finding)
        self.assets.note(finding.replace(place=self.for_row(finding.place)))

    def gives(self, key: str) -> bool:
        """Is the key the layer's own? A style may well hold more than one layer needs."""
        return key in self.given and self.given[key].table == self.where

    def _place(self, key: str) -> Place:
        table = self.given[key].table if key in self.given else self.where
        return table.at(key) if key else table

    def for_row(self, where: Place) -> Place:
        return where.for_piece(self.row)

    def icon_aspect(self, name: str) -> float | None:
        """As `Assets.icon_aspect`; but a missing icon fails the check, and prints as typed."""
        try:
            return self.assets.icon_aspect(name)
        except MissingFile as error:
            self.fail_check(str(error), "missing-file", "text", [f":{name}:"])
            return None

    def color(self, key: str) -> Color | None:
        """Of a gradient, its first."""
        paint = self.get(key, self._paint)
        return paint.stops[0][1] if isinstance(paint, Blend) else paint

    def paint(self, key: str, box: Box | None) -> Paint | None:
        """A gradient runs over `box`."""
        paint = self.get(key, self._paint)
        return paint.over(box or self.room) if isinstance(paint, Blend) else paint

    def _paint(self, value: object) -> Color | Blend | None:
        return (
            parse_gradient(value, self.color_or_none)
            if isinstance(value, dict)
            else self.color_or_none(value)
        )

    def color_or_none(self, value: object) -> Color | None:
        return None if value in ("none", "transparent") else self.assets.color(value)

    def stroke(self, *, implied: bool = False, box: Box | None = None) -> Stroke | None:
        """A shape with neither fill nor stroke would be invisible, so then a black line is `implied`."""
        width = self.length("stroke_width", units.distance, _DEFAULT_STROKE)
        # A gradient across a level line has only the line's width to run over.
        paint = self.paint("stroke", grown(box, width / 2) if box and min(box[2:]) < width else box)
        if "stroke" not in self.raw and (implied or "stroke_width" in self.raw):
            paint = BLACK
        return Stroke(paint, width, dash=self.dashes()) if paint and width else None

    def dashes(self) -> tuple[float, ...]:
        return self.get("dash", lambda value: _dashes(value, min(self.room[2:])), ())

    def painted(self, path: Path) -> list[Node]:
        box = (
            path_bounds([path])
            if any(isinstance(self.raw.get(key), dict) for key in ("fill", "stroke"))
            else None
        )
        fill, stroke = self.paint("fill", box), self.stroke(implied="fill" not in self.raw, box=box)
        return [Shape(path, fill, stroke)] if fill or stroke else []


def _measures(frame: Frame) -> tuple[Any, ...]:
    """All of a frame that a key's value can depend on."""
    return frame.shape, frame.room, frame.edges


def fingerprint(scope: Scope, names: Iterable[str]) -> tuple[Any, ...]:
    """A key for the values of some names."""
    key: tuple[Any, ...] = ()
    for name in names:
        key += (token(scope.get(name)),)
    return key


def token(value: Any) -> Any:
    """Values that are equal may still print differently: 0 and an empty cell, 2.5 and 2.50."""
    kind = type(value)
    if kind is str or kind is int:
        return value
    if kind is tuple:
        return tuple([part if type(part) is str else token(part) for part in value])
    return kind, repr(value), str(value)


def _dashes(value: Any, side: float) -> tuple[float, ...]:
    parts = value if isinstance(value, tuple) else str(value).split(",")
    dashes = tuple(units.positive_length(units.share_of(part, side)) for part in parts)
    if min(dashes, default=_FINEST_DASH) < _FINEST_DASH:
        raise ValueError(f"no printer shows a dash or gap below {_FINEST_DASH} mm. Make it longer.")
    return dashes
