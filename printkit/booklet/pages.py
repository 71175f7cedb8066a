"""Draws a booklet's pages and covers."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit.booklet.blocks import LineFault, Paragraph, Picture
from printkit.booklet.column import Column, Theme
from printkit.booklet.pagination import Slice, natural_height, placed, stack
from printkit.booklet.pictures import Pictures
from printkit.core.colors import WHITE, Color
from printkit.core.errors import InputError, Place, Where, faults_at
from printkit.core.templating.templates import Scope
from printkit.faces.drawing import RenderContext
from printkit.faces.emoji_credit import emoji_credit, pieces_show_openmoji, shows_openmoji
from printkit.graphics.geometry import Box, line_path, rect_path
from printkit.graphics.scene import Group, Node, Page, Shape, Stroke
from printkit.graphics.text.markup import Span
from printkit.language.phrases import Phrases

# A booklet's pages: their text column, numbers and bookmarks.


Size = tuple[float, float]
# A title, the index of its page and its depth from 0.
Bookmark = tuple[str, int, int]
# Keeps the last line of a full page away from the rule below it.
_CLEARANCE = 2.5


class BookletPages(NamedTuple):
    title: str
    pages: tuple[Page, ...]
    bookmarks: tuple[Bookmark, ...]


def text_column(context: RenderContext, theme: Theme, size: Size) -> Column:
    margins, grown = theme.margins, max(1.0, theme.zoom)
    side = margins.side * grown
    height = size[1] - (margins.top + margins.bottom) * grown - _CLEARANCE
    return Column(context, theme, side, size[0] - 2 * side, height)


def numbered_page(column: Column, size: Size, slices: Sequence[Slice], title: str, number: int) -> Page:
    theme = column.theme
    top = theme.margins.top * max(1.0, theme.zoom)
    foot = top + column.page_height + _CLEARANCE + 3.5
    # An odd page lies on the side where lines end, whichever way the language runs.
    outer, inner = ("end", "start") if number % 2 else ("start", "end")
    folio = Paragraph(0, (Span(column.context.language.show(number)),))
    name = Paragraph(0, (Span(title),))
    running = column.measure(name, column.style(0.8, color=theme.colors["quiet"], align=inner))
    nodes: list[Node] = [
        placed(stack(slices, column.page_height), 0, top),
        Shape(line_path([(column.x(0), foot), (column.x(column.width), foot)]), None, _hairline(theme)),
    ]
    if len(running.lines) == 1 and running.width < column.width - 10:
        nodes += column.draw(name, running, foot + 4 - running.baseline)
    numeral = column.measure(folio, column.style(0.9, bold=True, color=theme.accent, align=outer))
    return Page(*size, (*nodes, *column.draw(folio, numeral, foot + 4 - numeral.baseline)))


def _hairline(theme: Theme) -> Stroke:
    return Stroke(theme.colors["rule"], 0.15)


def bookmarks(pages: Sequence[Sequence[Slice]]) -> tuple[Bookmark, ...]:
    """Depths never skip a step, whichever levels the headings use."""
    found: list[Bookmark] = []
    above: list[int] = []
    for index, slices in enumerate(pages):
        for title, level in (part.bookmark for part in slices if part.bookmark):
            above = [outer for outer in above if outer < level]
            found.append((title, index, len(above)))
            above.append(level)
    return tuple(found)


# The front cover, and the frame of the back one.


_CORNER = 4.0
_PAD = 7.0
_SMALLEST_TYPE = 2.0
_ART_ASPECT = 4 / 3
_SHOWN_COMPONENTS = 3


def frame(theme: Theme, size: Size, *, filled: bool) -> Shape:
    edge = theme.margins.cover
    outline = rect_path((edge, edge, size[0] - 2 * edge, size[1] - 2 * edge), _CORNER)
    return Shape(outline, theme.accent) if filled else Shape(outline, stroke=Stroke(theme.accent, 0.7))


def framed_column(context: RenderContext, theme: Theme, size: Size) -> Column:
    edge = theme.margins.cover + _PAD - 1.5
    return Column(context, theme, edge, size[0] - 2 * edge, size[1] - 2 * edge)


def back_cover(column: Column, size: Size, slices: Sequence[Slice]) -> Page:
    content = placed(stack(slices, column.page_height), 0, column.left)
    return Page(*size, (frame(column.theme, size, filled=False), content))


class Cover:
    """Made of the `[game]` table alone, so that any design has one."""

    def __init__(self, context: RenderContext, theme: Theme, values: Scope, size: Size) -> None:
        self._context, self._theme, self._size = context, theme, size
        scope = {**context.scope, **values}
        # A set that is printed for fewer players must not promise more.
        scope["game"] = {**scope["game"], "max_players": context.design.served_players()[1]}
        self._phrases = Phrases(context.language, "booklet", "`", scope)
        self._column = framed_column(context, theme, size)
        self._ink = theme.accent if theme.low_ink else WHITE
        self._soft = theme.colors["quiet"] if theme.low_ink else WHITE.mixed(theme.accent, 0.15)

    def front(self, inside: Sequence[Page]) -> Page:
        """`inside` are the other pages, whose emoji it credits."""
        column = self._column
        above = [self._game("name", 4.6, 0), *self._optional("tagline", 1.35, 1)]
        rules = self._words(self._phrases("rules"), self._phrase_key("rules"), 1.9, self._ink, 0)
        below = [rules, self._facts(), *self._optional("credit", 0.85, 6)]
        below += self._emoji_credit([*above, *below], inside)
        spare = column.page_height - natural_height(above) - natural_height(below)
        art_height = min(column.width / _ART_ASPECT, spare - 10)
        gap = (spare - art_height) / 3.4
        y = column.left + gap
        nodes = [frame(self._theme, self._size, filled=not self._theme.low_ink), self._stacked(above, y)]
        y += natural_height(above) + gap
        nodes += self._art((column.left, y, column.width, art_height))
        return Page(*self._size, (*nodes, self._stacked(below, y + art_height + gap)))

    def back(self, inside: Sequence[Page] | None = None) -> Page:
        """For a booklet whose text gives none. As the only cover of the pages `inside`, it credits emoji."""
        slices = [self._game("name", 2.4, 0), self._facts(), *self._optional("credit", 0.85, 6)]
        if inside is not None:
            slices += self._emoji_credit(slices, inside)
        content = self._stacked(slices, (self._size[1] - natural_height(slices)) / 2)
        return Page(*self._size, (frame(self._theme, self._size, filled=not self._theme.low_ink), content))

    @staticmethod
    def _stacked(slices: list[Slice], y: float) -> Node:
        return placed(stack(slices, natural_height(slices)), 0, y)

    def _phrase_key(self, key: str) -> str:
        return f"languages/{self._context.language.code}.toml, booklet.{key}"

    def _emoji_credit(self, words: list[Slice], inside: Sequence[Page]) -> list[Slice]:
        nodes = [self._stacked(words, 0), *(node for page in inside for node in page.nodes)]
        if not shows_openmoji(nodes) and not pieces_show_openmoji(self._context):
            return []
        language = self._context.language
        where = f"languages/{language.code}.toml, sheets.emoji"
        scale = max(0.75, 1.1 * _SMALLEST_TYPE / self._theme.em)
        return [self._words(emoji_credit(language), where, scale, self._soft, 4)]

    def _optional(self, key: str, scale: float, space: float) -> list[Slice]:
        return [self._game(key, scale, space)] if getattr(self._context.design.game, key) else []

    def _game(self, key: str, scale: float, space: float) -> Slice:
        design, lang = self._context.design, self._context.language.code
        text = (
            design.title(lang)
            if key == "name"
            else design.text(getattr(design.game, key), lang, f"game.{key}")
        )
        color = self._ink if key == "name" else self._soft
        return self._words(text, Place(design.file).at("game", key), scale, color, space)

    def _words(self, text: str, where: Where, scale: float, color: Color, space: float) -> Slice:
        """Centred, and made smaller until it takes no more than a seventh of the page."""
        column, words, large = self._column, Paragraph(0, (Span(text),)), scale > 1.5
        leading = 1.25 if large else self._theme.type.line_height
        try:
            for step in range(12):
                style = column.style(
                    scale * 0.9**step, bold=large, color=color, align="center", line_height=leading
                )
                block = column.measure(words, style)
                if not block.overflows and block.height <= self._size[1] / 7 and style.size >= _SMALLEST_TYPE:
                    return Slice(0, block.height, column.draw(words, block), space)
        except LineFault as fault:
            raise InputError(where, str(fault)) from None
        raise InputError(where, "this is too long for the booklet's cover. Shorten it.")

    def _facts(self) -> Slice:
        """Players, age and time, each in a capsule."""
        column, game, em = self._column, self._context.design.game, self._theme.em
        keys = ["players", *(key for key in ("age", "minutes") if getattr(game, key))]
        facts = [Paragraph(0, (Span(self._phrases(key)),)) for key in keys]
        style = column.style(bold=True, color=self._ink, align="center")
        try:
            widths = [column.measure(fact, style).width + 2.2 * em for fact in facts]
        except LineFault as fault:
            raise InputError(self._phrase_key(", ".join(keys)), str(fault)) from None
        total = sum(widths) + 0.8 * em * (len(widths) - 1)
        start, height, nodes = (column.width - total) / 2, 2.2 * em, list[Node]()
        for fact, width in zip(facts, widths, strict=True):
            part = column.part(start, width)
            block = part.measure(fact, style)
            nodes.append(
                Shape(rect_path((part.left, 0, width, height), height), None, Stroke(self._soft, 0.3))
            )
            nodes += part.draw(fact, block, (height - block.height) / 2)
            start += width + 0.8 * em
        scale = min(1.0, column.width / total)
        return Slice(0, height, (placed(nodes, self._size[0] / 2 * (1 - scale), 0, scale),), 4.0)

    def _art(self, box: Box) -> list[Node]:
        """The cover picture; without one, or to save ink, some of the pieces."""
        design, outline = self._context.design, rect_path(box, _CORNER - 1)
        file = design.text(design.game.cover or "", self._context.language.code, "game.cover")
        if file and not self._theme.low_ink:
            with faults_at(Place(design.file).at("game", "cover")):
                art = self._context.picture(file, box, fit="cover")
            return [Group((art,), clip=outline), Shape(outline, stroke=Stroke(WHITE, 0.8))]
        ground = self._theme.tint(self._theme.accent)
        return [*([Shape(outline, ground)] if ground else []), *self._pieces(box)]

    def _pieces(self, box: Box) -> list[Node]:
        """The first component large, over a row of the next ones."""
        pictures = Pictures(self._context)
        names = [name for name, component in self._context.design.components.items() if component.pieces]
        shown = [pictures.picture(pictures.sample(name)) for name in names[:_SHOWN_COMPONENTS]]
        x, y, width, height = box[0] + 5, box[1] + 5, box[2] - 10, box[3] - 10
        if len(shown) < 2:
            return [_centred(picture, (x, y, width, height)) for picture in shown]
        across = width / (len(shown) - 1)
        return [
            _centred(shown[0], (x, y, width, 0.7 * height)),
            *(
                _centred(picture, (x + at * across + 2, y + 0.76 * height, across - 4, 0.24 * height))
                for at, picture in enumerate(shown[1:])
            ),
        ]


def _centred(picture: Picture, box: Box) -> Node:
    x, y, width, height = box
    scale = min(width / picture.width, height / picture.height, 1.2)
    return placed(
        [picture.node],
        x + (width - picture.width * scale) / 2,
        y + (height - picture.height * scale) / 2,
        scale,
    )
