"""The `table` layer."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from msgspec.structs import replace

from printkit.core import limits, units
from printkit.core.colors import BLACK
from printkit.core.errors import counted
from printkit.core.keys import Flag, Length, Lengths, Text, about
from printkit.core.templating.templates import evaluate, text_of
from printkit.design.schema import LayerTable
from printkit.faces.layers.base import Radius
from printkit.faces.layers.containers import on_panel
from printkit.faces.layers.flow import (
    Content,
    Flow,
    Layout,
    Padding,
    Slot,
    Valign,
    down_share,
    fitted,
    measured,
    padding,
)
from printkit.faces.layers.masks import Mask
from printkit.faces.layers.reader import LayerReader
from printkit.faces.layers.types.text import Lettering
from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Point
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
        layout, (x, y, width, height) = fitted(layer, _arrange, "table")
        if not layout.height:
            return []
        if layer.context.language.rtl:
            x += width - layout.width
        y += (height - layout.height) * down_share(layer)
        box = (x, y, layout.width, layout.height)
        return on_panel(layer, box, _rules(layer, box, layout.rules) + layout.flow.draw(layout.slots, (x, y)))

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return measured(layer, _arrange, width)


def _rules(layer: LayerReader, box: Box, row_ends: Sequence[float]) -> list[Node]:
    """The lines above, between and below the rows."""
    if layer.raw.keys() & {"stroke", "stroke_width"}:
        stroke = layer.stroke(box=box)
    else:
        stroke = Stroke(layer.frame.as_text(layer.color("color") or BLACK), _RULE, dash=layer.dashes())
    if not stroke:
        return []
    # A frame, or a panel's own edge, closes the table at the top and the bottom.
    is_closed = layer.raw.keys() & {"stroke", "stroke_width", "fill", "radius", "mask"}
    x, y, width, _ = box
    rules: list[Node] = []
    for number, down in enumerate((0, *row_ends)):
        if is_closed and number in (0, len(row_ends)):
            continue
        thickness = stroke.width
        if number == 1 and layer.get("header", units.flag, False):
            thickness *= 2
        line = geometry.line_path([(x, y + down), (x + width, y + down)])
        rules.append(Shape(line, None, replace(stroke, width=thickness)))
    return rules


def _arrange(layer: LayerReader, size: Point, shrink: float) -> Layout:
    flow = Flow(layer, size, shrink)
    across, down = padding(layer, _PADDING)
    rows = _cells(layer)
    widths = _widths(flow, _columns(rows), 2 * across)
    whole = sum(widths)

    slots = []
    row_ends = []
    y = 0.0
    # By how much a word is wider than its column.
    excess = 0.0
    for number, row in enumerate(rows):
        x = tallest = 0.0
        # A row that is typed blank is to write in. One that only its templates leave blank takes no room.
        if _is_typed_blank(layer, number):
            sample = Content(row[0].layer, {**layer.scope, "table_cell": "0"})
            _, tallest = flow.size(sample, whole) or (0, 0)
        for content, width in zip(row, widths, strict=False):
            room = width - 2 * across
            text_size = flow.size(content, room)
            if text_size:
                text_width, text_height = text_size
                left = whole - x - width if layer.context.language.rtl else x
                slots.append(Slot(content, (left + across, y + down, max(room, text_width), text_height)))
                tallest = max(tallest, text_height)
                excess = max(excess, text_width - room)
            x += width
        if tallest:
            y += tallest + 2 * down
            row_ends.append(y)

    content_width = whole
    if excess > 1e-6:
        # Such a word does not fit, however narrow the table is.
        content_width = max(whole, size[0]) + excess
    advice = _WIDTHS if "widths" in layer.raw else ""
    return Layout(flow, slots, whole, y, content_width, rules=row_ends, advice=advice)


def _cells(layer: LayerReader) -> list[list[Content]]:
    """Each row's cells, as the text layer that draws it and the scope that holds its words."""
    plain_text, bold_text = layer.inner
    has_header = layer.get("header", units.flag, False)
    rows = []
    for number, row in enumerate(_words(layer)):
        text = bold_text if has_header and number == 0 else plain_text
        rows.append([Content(text, {**layer.scope, "table_cell": words}) for words in row])
    return rows


def _columns(rows: list[list[Content]]) -> list[list[Content]]:
    """Rows may differ in length."""
    columns = []
    for index in range(max(map(len, rows), default=0)):
        columns.append([row[index] for row in rows if index < len(row)])
    return columns


def _is_typed_blank(layer: LayerReader, number: int) -> bool:
    rows = layer.raw["rows"]
    return isinstance(rows, list | tuple) and bool(rows[number]) and all(cell == "" for cell in rows[number])


def _words(layer: LayerReader) -> list[list[str]]:
    """What each cell prints. `rows` is a list of templates, or one template that gives all the values."""
    show = layer.context.language.show
    rows = layer.raw["rows"]
    is_one_template = isinstance(rows, str)

    def words(cell: Any) -> str:
        cell = in_language(cell, layer.context.lang)
        return show(cell) if is_one_template else text_of(cell, layer.scope, show)

    try:
        if is_one_template:
            rows = evaluate(rows, layer.scope) or ()
        if not isinstance(rows, list | tuple) or not all(isinstance(row, list | tuple) for row in rows):
            raise ValueError('list each row\'s texts, such as [["Roll", "Effect"], ["6", "Draw a card."]].')
        if len(rows) * max(map(len, rows), default=0) > limits.GRID_CELLS:
            raise ValueError(f"the table is past the limit of {limits.GRID_CELLS:,} cells. Use fewer.")
        return [list(map(words, row)) for row in rows]
    except ValueError as error:
        raise layer.fault("rows", error) from None


def _widths(flow: Flow, columns: list[list[Content]], margins: float) -> list[float]:
    """Columns past those of `widths` share what is left, by their texts."""
    layer = flow.layer
    whole = flow.room[0]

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
    room = whole - sum(given) - margins * len(rest)
    needed = flow.column_widths(rest, room)
    spare = max(room - sum(needed), 0)
    return given + [width + margins + spare / len(rest) for width in needed]
