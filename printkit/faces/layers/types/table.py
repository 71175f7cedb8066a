"""The `table` layer."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Annotated, Any, ClassVar

from msgspec.structs import replace

from printkit.core import limits, units
from printkit.core.colors import BLACK
from printkit.core.errors import counted
from printkit.core.keys import Flag, Length, Lengths, Text, about
from printkit.core.templating.templates import evaluate, text_of
from printkit.design.schema import LayerTable
from printkit.faces.layers import containers
from printkit.faces.layers.base import Radius
from printkit.faces.layers.containers import Content, Flow, FlowLayout, FlowSlot, Padding, Valign, on_panel
from printkit.faces.layers.effects import Mask
from printkit.faces.layers.reader import LayerReader
from printkit.faces.layers.types.text import Lettering
from printkit.graphics import geometry
from printkit.graphics.geometry import Point
from printkit.graphics.scene import Node, Shape, Stroke
from printkit.language.catalogues import in_language

Rows = list[list[Text]]
_PADDING = (1.0, 0.7)
_RULE = 0.2
_WIDTHS = (
    'Change "widths", where a bare number is millimetres and "25%" is a share, or shorten its longest word.'
)


class TableLayer(Lettering, tag="table", frozen=True, kw_only=True):
    """Ruled rows of texts, each as tall as its text."""

    rows: Annotated[Rows | str | dict[str, Rows | str], about("Each row's texts, or the rows by language.")]
    widths: Annotated[
        list[Length] | str | None,
        about("The columns' widths, as lengths or shares. Default: by their texts."),
    ] = None
    header: Annotated[Flag | None, about("Sets the first row in bold, over a heavier rule.")] = None
    size: Annotated[
        Lengths | float | None, about("Type size, in points; or, with `at`, the table's [width, height].")
    ] = None  # type: ignore[assignment]
    padding: Annotated[Padding, about("Round each text: one length, or [across, down].")] = None
    valign: Valign = None
    radius: Radius = None
    mask: Mask = None

    holds: ClassVar[bool] = True
    has_lines: ClassVar[bool] = True
    binds: ClassVar[frozenset[str]] = frozenset(["table_cell"])
    parts: ClassVar[Sequence[LayerTable]] = (
        {"type": "text", "text": "{{ table_cell }}"},
        {"type": "text", "text": "{{ table_cell }}", "bold": True},
    )

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        setter, found, (x, y, width, height) = containers.fitted(layer, _arrange, "table")
        if not found.height:
            return []
        x += (width - found.width) * layer.context.language.rtl
        y += (height - found.height) * containers.down_share(layer)
        box = (x, y, found.width, found.height)
        # A frame, or a panel's own edge, closes the table at the top and the bottom.
        is_closed = layer.raw.keys() & {"stroke", "stroke_width", "fill", "radius", "mask"}
        stroke = (
            layer.stroke(box=box) if layer.raw.keys() & {"stroke", "stroke_width"} else _plain_rule(layer)
        )
        rules = []
        for number, down in enumerate((0, *found.rules) if stroke else ()):
            if stroke and not (is_closed and number in (0, len(found.rules))):
                is_heavy = number == 1 and layer.get("header", units.flag, False)
                line = geometry.line_path([(x, y + down), (x + found.width, y + down)])
                rules.append(Shape(line, None, replace(stroke, width=stroke.width * (1 + is_heavy))))
        return on_panel(layer, box, [*rules, *setter.draw(found.slots, (x, y))])

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return containers.measured(layer, _arrange, width)


def _plain_rule(layer: LayerReader) -> Stroke:
    return Stroke(layer.frame.as_text(layer.color("color") or BLACK), _RULE, dash=layer.dashes())


def _arrange(layer: LayerReader, size: Point, shrink: float) -> tuple[Flow, FlowLayout]:
    setter, (across, down) = Flow(layer, size, shrink), containers.padding(layer, _PADDING)
    has_header = layer.get("header", units.flag, False)
    rows = [
        [
            Content(layer.inner[has_header and not number], {**layer.scope, "table_cell": words})
            for words in row
        ]
        for number, row in enumerate(_rows(layer))
    ]
    count = max(map(len, rows), default=0)
    widths = _widths(setter, [[row[at] for row in rows if at < len(row)] for at in range(count)], 2 * across)
    slots, rules, y, whole, over = [], [], 0.0, sum(widths), 0.0
    for row, written in zip_longest(
        rows, layer.raw["rows"] if isinstance(layer.raw["rows"], list | tuple) else ()
    ):
        x, tallest = 0.0, 0.0
        # A row that is typed blank is to write in. One that only its templates leave blank takes no room.
        if written and all(cell == "" for cell in written):
            sample = Content(row[0].layer, {**layer.scope, "table_cell": "0"})
            tallest = (setter.size(sample, whole) or (0, 0))[1]
        for content, width in zip(row, widths, strict=False):
            room = width - 2 * across
            if found := setter.size(content, room):
                left = whole - x - width if layer.context.language.rtl else x
                slots.append(FlowSlot(content, (left + across, y + down, max(room, found[0]), found[1])))
                tallest, over = max(tallest, found[1]), max(over, found[0] - room)
            x += width
        if tallest:
            y += tallest + 2 * down
            rules.append(y)
    # A word that is wider than its column does not fit, however narrow the table.
    needs = max(whole, size[0]) + over if over > 1e-6 else whole
    return setter, FlowLayout(slots, whole, y, needs, rules, _WIDTHS if "widths" in layer.raw else "")


def _rows(layer: LayerReader) -> list[list[str]]:
    show, rows = layer.context.language.show, layer.raw["rows"]

    def words(cell: Any) -> str:
        cell = in_language(cell, layer.context.lang)
        return text_of(cell, layer.scope, show) if is_written else show(cell)

    try:
        is_written = not isinstance(rows, str)
        rows = rows if is_written else evaluate(rows, layer.scope) or ()
        if not isinstance(rows, list | tuple) or not all(isinstance(row, list | tuple) for row in rows):
            raise ValueError('list each row\'s texts, such as [["Roll", "Effect"], ["6", "Draw a card."]].')
        if len(rows) * max(map(len, rows), default=0) > limits.GRID_CELLS:
            raise ValueError(f"the table is past the limit of {limits.GRID_CELLS:,} cells. Use fewer.")
        return [[words(cell) for cell in row] for row in rows]
    except ValueError as error:
        raise layer.fault("rows", error) from None


def _widths(setter: Flow, columns: list[list[Content]], padding: float) -> list[float]:
    """Columns past those of `widths` share what is left, by their texts."""
    layer, whole = setter.layer, setter.room[0]

    def parse(value: Any) -> list[float]:
        parts = value if isinstance(value, tuple) else str(value).split(",")
        return [units.positive_length(units.share_of(part, whole)) for part in parts]

    given = layer.get("widths", parse) or []
    if len(given) > len(columns) > 0:
        message = f"this gives {len(given)} widths for {counted(len(columns), 'column')}. Give one for each."
        raise layer.fault("widths", message)
    # Thirds that are rounded up still fit.
    if whole < sum(given) <= 1.02 * whole:
        given = [width * whole / sum(given) for width in given]
    rest = columns[len(given) :]
    room = whole - sum(given) - padding * len(rest)
    needed = setter.share_out(rest, room)
    spare = max(room - sum(needed), 0)
    return [*given, *(width + padding + spare / len(rest) for width in needed)]
