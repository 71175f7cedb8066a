"""The line in a sheet's margin that names it, with a ruler that shows whether it was scaled."""

from functools import cache, lru_cache
from typing import NamedTuple

from printkit.core.colors import Color
from printkit.core.errors import shorten
from printkit.faces.emoji_credit import emoji_credit
from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Matrix
from printkit.graphics.scene import Group, Node, Shape, Stroke, Text
from printkit.graphics.text.fonts import FontLibrary, MissingGlyph
from printkit.graphics.text.lines import Block
from printkit.graphics.text.typesetter import TextStyle, Typesetter
from printkit.language.catalogues import Language, load_language
from printkit.language.phrases import Phrases
from printkit.sheets.machines import MARK_CORNER
from printkit.sheets.marks import HAIRLINE
from printkit.sheets.options import Imprint, SheetOptions
from printkit.sheets.packing import Grid

_INK = Color(60, 60, 60)
_STYLE = TextStyle(size=2.2, color=_INK)
# All in millimetres.
_HEIGHT = 2.6
_END_MARGIN = 12.0
_RULER_LABEL = 11.0
_BEFORE_RULER = 4.0
# Between a registration mark and the footer, whose ruler could pass for more of the mark.
_MARK_ROOM = 8.0


class Footer(NamedTuple):
    """A strip of the page for the footer. `matrix` takes it onto the page, where it covers `box`."""

    matrix: Matrix
    length: float
    box: Box


class PageLabel(NamedTuple):
    """What a footer says of its page. `side` is `front`, `back` or `fold`; bundled emoji need a credit."""

    name: str
    side: str
    number: int
    total: int
    shows_emoji: bool = False


def place_footer(grid: Grid, options: SheetOptions) -> Footer | None:
    """Finds a strip below or beside the pieces. None if there is no room, or the page has no footer."""
    if options.marks == "cricut" or options.layout == "single":
        return None
    left, top, width, height = _inked_box(grid, options.bleed + grid.outline.apron)
    below, beside = grid.height - top - height, grid.width - left - width
    at_foot = below >= min(beside, 10.0)
    band = below if at_foot else beside
    if band < _HEIGHT + 0.5:
        return None
    # Clear of the ticks if there is room for both, and far enough in for a printer to reach.
    from_edge = min(max(band - 3.5, min(band - 0.3, 7.0)), 9.5)
    if not options.margin.is_even:
        # A wide margin on one side may be one that the printer cannot reach.
        from_edge = max(from_edge, min(band - 3.5, max(options.margin) + _HEIGHT))
    edge = grid.width if at_foot else grid.height
    fold_crosses_edge = grid.folded and at_foot == (grid.mirror == "x")
    length = edge / 2 - _END_MARGIN - 2 if fold_crosses_edge else edge - 2 * _END_MARGIN
    if at_foot:
        y = grid.height - from_edge
        footer = Footer(geometry.translation(_END_MARGIN, y), length, (_END_MARGIN, y, length, _HEIGHT))
    else:
        x, y = grid.width - from_edge, grid.height - _END_MARGIN - length
        footer = Footer((0, -1, 1, 0, x, y + length), length, (x, y, _HEIGHT, length))
    if options.marks == "silhouette":
        return _clear_of_corners(footer, grid)
    return footer


def _inked_box(grid: Grid, bleed: float) -> Box:
    """The box round all the grid's places with their bleed, and round the backs of a folded sheet."""
    piece = (-bleed, -bleed, grid.outline.width + 2 * bleed, grid.outline.height + 2 * bleed)
    diagonal = geometry.box_corners(piece)[::2]
    points = []
    for x, y in grid.corners:
        points += [(x + across, y + down) for across, down in diagonal]
    if grid.folded:
        points += geometry.moved(points, grid.flip)
    return geometry.bounds(points)


def _clear_of_corners(footer: Footer, grid: Grid) -> Footer | None:
    """The footer, shortened so that a cutter's sensor cannot take it for a registration mark."""
    page_middle = (grid.width / 2, grid.height / 2)
    middle = geometry.moved([page_middle], geometry.inverse(footer.matrix))[0][0]
    is_level = footer.matrix[0] != 0
    edge = grid.width if is_level else grid.height
    reach = edge / 2 - MARK_CORNER - _MARK_ROOM
    start, end = max(0, middle - reach), min(footer.length, middle + reach)
    if end <= start:
        return None
    matrix = geometry.chain(geometry.translation(start, 0), footer.matrix)
    corners = geometry.box_corners((0, 0, end - start, min(footer.box[2:])))
    return Footer(matrix, end - start, geometry.bounds(geometry.moved(corners, matrix)))


def flipped(footer: Footer, flip: Matrix) -> Footer:
    """The footer that lies behind this one, still reading the right way."""
    box = geometry.moved_box(footer.box, flip)
    shift = geometry.translation(box[0] - footer.box[0], box[1] - footer.box[1])
    return Footer(geometry.chain(footer.matrix, shift), footer.length, box)


def draw_footer(footer: Footer, label: PageLabel, imprint: Imprint) -> Node:
    """Draws it in the imprint's language, or in English if the bundled fonts lack that one's letters."""
    try:
        return _draw(footer, label, imprint.language or _english(), imprint.version)
    except MissingGlyph:
        return _draw(footer, label, _english(), imprint.version)


def _draw(footer: Footer, label: PageLabel, language: Language, version: str) -> Node:
    ruler_length = 50 if footer.length > 120 else 20
    ruler, ruler_room = _ruler(ruler_length, footer.length, language)
    beside_ruler = footer.length - ruler_room - _BEFORE_RULER
    sheet_words = _sheet_words(label, language, footer.length)
    # On a narrow strip the ruler gives way to the name.
    line = (
        _named_line(label.name, version, sheet_words, language, beside_ruler)
        or _named_line(label.name, version, sheet_words, language, footer.length)
        or _typesetter(language).block(sheet_words, _STYLE, None)
    )
    nodes: list[Node] = []
    if line.width <= footer.length:
        nodes.append(Text(line.runs(0, (_HEIGHT - line.height) / 2)))
    if line.width <= beside_ruler:
        nodes.append(ruler)
    return Group(tuple(nodes), footer.matrix)


def _sheet_words(label: PageLabel, language: Language, room: float) -> str:
    """The sheet's number and side, and the credit for emoji if that is due and fits."""
    say, separator = _phrases(language)
    words = say(label.side, number=label.number, total=label.total)
    if label.shows_emoji:
        credited = separator.join([words, emoji_credit(language)])
        if _typesetter(language).block(credited, _STYLE, None).width <= room:
            return credited
    return words


def _named_line(name: str, version: str, sheet_words: str, language: Language, room: float) -> Block | None:
    """The fullest line that fits. The user's name and version are shortened or left out as needed."""
    _, separator = _phrases(language)
    if version[:1].isdigit():
        version = f"v{version}"
    version = shorten(version, 24)
    names = (name, name[:24] + "…", name[:10] + "…")
    choices = [[each, version] for each in names] + [[version]] + [[each] for each in names]
    for choice in choices:
        parts = [_isolated(part, language) for part in choice if part]
        if not parts:
            continue
        try:
            line = _typesetter(language).block(separator.join([*parts, sheet_words]), _STYLE, None)
        except MissingGlyph:
            continue
        if line.width <= room and len(line.lines) == 1:
            return line
    return None


def _isolated(text: str, language: Language) -> str:
    """Keeps a Persian name from pulling the sheet's number into its own direction."""
    if text.replace("·", "").isascii() and not language.rtl:
        return text
    return f"\u2068{text}\u2069"


@lru_cache(maxsize=8)
def _ruler(length: int, end: float, language: Language) -> tuple[Node, float]:
    """A ruler with its label, and the room that both take."""
    start, base = end - length, _HEIGHT - HAIRLINE
    path = geometry.line_path([(start, base), (end, base)])
    for step in range(length + 1):
        path += geometry.line_path([(start + step, base), (start + step, base - _tick_height(step))])
    say, _ = _phrases(language)
    label = _typesetter(language).block(say("ruler", n=length), _STYLE, None)
    text = Text(label.runs(start - label.width - 1.5, (_HEIGHT - label.height) / 2))
    ruler = Group((text, Shape(path, None, Stroke(_INK, HAIRLINE))), shared=True)
    return ruler, length + max(_RULER_LABEL, label.width + 1.5)


def _tick_height(millimetre: int) -> float:
    if millimetre % 10 == 0:
        return 2.3
    if millimetre % 5 == 0:
        return 1.5
    return 0.8


@cache
def _english() -> Language:
    return load_language("en")


@lru_cache(maxsize=4)
def _phrases(language: Language) -> tuple[Phrases, str]:
    """The footer's phrases, and the separator between two parts of its line."""
    say = Phrases(language, "sheets")
    return say, say("between")


@lru_cache(maxsize=4)
def _typesetter(language: Language) -> Typesetter:
    return Typesetter(_fonts(), language)


@cache
def _fonts() -> FontLibrary:
    return FontLibrary(None)
