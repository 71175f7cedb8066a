"""Draws a booklet's front cover and its back cover."""

from collections.abc import Sequence

from printkit.booklet.blocks import LineFault, Picture, plain_paragraph
from printkit.booklet.column import Column
from printkit.booklet.pages import Size, draw_columns
from printkit.booklet.pagination import PageColumns, Slice, natural_height, placed, stack
from printkit.booklet.pictures import Pictures
from printkit.booklet.theme import Theme
from printkit.core.colors import WHITE, Color
from printkit.core.errors import InputError, Place, Where, faults_at
from printkit.core.templating.templates import Scope
from printkit.faces.drawing import RenderContext
from printkit.faces.emoji_credit import emoji_credit, pieces_show_openmoji, shows_openmoji
from printkit.graphics.geometry import Box, rect_path
from printkit.graphics.scene import Group, Node, Page, Shape, Stroke
from printkit.language.phrases import Phrases

_CORNER = 4.0
_PAD = 7.0
_SMALLEST_TYPE = 2.0
_ART_ASPECT = 4 / 3
_SHOWN_COMPONENTS = 3
# A lower cover has no room for its picture.
PICTURED_FROM = 125.0


def _frame(theme: Theme, size: Size, *, filled: bool) -> Shape:
    edge = theme.margins.cover
    outline = rect_path((edge, edge, size[0] - 2 * edge, size[1] - 2 * edge), _CORNER)
    return Shape(outline, theme.accent) if filled else Shape(outline, stroke=Stroke(theme.accent, 0.7))


def framed_column(context: RenderContext, theme: Theme, size: Size) -> Column:
    """All of a cover that lies within its frame."""
    edge = theme.margins.cover + _PAD - 1.5
    return Column(context, theme, edge, size[0] - 2 * edge, size[1] - 2 * edge)


def back_cover(column: Column, size: Size, columns: PageColumns) -> Page:
    """A back cover with the author's own text."""
    content = draw_columns(column, columns, top=column.left)
    return Page(*size, (_frame(column.theme, size, filled=False), *content))


def cover_facts(context: RenderContext, values: Scope) -> dict[str, str]:
    """The players, and the age and the time if the game gives them, each by the key of its phrase."""
    phrases = _cover_phrases(context, values)
    facts = {"players": phrases("players")}
    for key in ("age", "minutes"):
        if getattr(context.design.game, key):
            facts[key] = phrases(key)
    return facts


def _cover_phrases(context: RenderContext, values: Scope) -> Phrases:
    scope = {**context.scope, **values}
    # A set that is printed for fewer players must not promise more.
    scope["game"] = {**scope["game"], "max_players": context.design.served_players()[1]}
    return Phrases(context.language, "booklet", "`", scope)


class Cover:
    """Made of the `[game]` table alone, so that any design has one."""

    def __init__(self, context: RenderContext, theme: Theme, values: Scope, size: Size) -> None:
        self._context = context
        self._theme = theme
        self._size = size
        self._values = values
        self._phrases = _cover_phrases(context, values)
        self._column = framed_column(context, theme, size)
        if theme.low_ink:
            self._ink = theme.accent
            self._soft = theme.colors["quiet"]
        else:
            self._ink = WHITE
            self._soft = WHITE.mixed(theme.accent, 0.15)

    def front(self, inside: Sequence[Page]) -> Page:
        """`inside` are the other pages, whose emoji it credits."""
        column = self._column
        above = [self._game("name", 4.6, 0), *self._optional("tagline", 1.35, 1)]
        rules = self._words(self._phrases("rules"), self._phrase_key("rules"), 1.9, self._ink, 0)
        below = [rules, self._facts(), *self._optional("credit", 0.85, 6)]
        below += self._emoji_credit([*above, *below], inside)
        spare = column.page_height - natural_height(above) - natural_height(below)
        art_width = column.width
        art_height = min(column.width / _ART_ASPECT, spare - 10)
        if self._context.design.written.booklet.size:
            # On a square or a wide page the picture keeps its shape, and leaves room round it.
            art_height = min(art_height, 0.82 * spare)
            art_width = art_height * _ART_ASPECT
        gap = (spare - art_height) / 3.4
        y = column.left + gap
        nodes = [_frame(self._theme, self._size, filled=not self._theme.low_ink), self._stacked(above, y)]
        y += natural_height(above) + gap
        nodes += self._art((column.left + (column.width - art_width) / 2, y, art_width, art_height))
        return Page(*self._size, (*nodes, self._stacked(below, y + art_height + gap)))

    def back(self, inside: Sequence[Page] | None = None) -> Page:
        """For a booklet whose text gives none. As the only cover of the pages `inside`, it credits emoji."""
        slices = [self._game("name", 2.4, 0), self._facts(), *self._optional("credit", 0.85, 6)]
        if inside is not None:
            slices += self._emoji_credit(slices, inside)
        content = self._stacked(slices, (self._size[1] - natural_height(slices)) / 2)
        return Page(*self._size, (_frame(self._theme, self._size, filled=not self._theme.low_ink), content))

    @staticmethod
    def _stacked(slices: list[Slice], y: float) -> Node:
        return placed(stack(slices, natural_height(slices)), 0, y)

    def _phrase_key(self, key: str) -> str:
        return f"languages/{self._context.language.code}.toml, booklet.{key}"

    def _emoji_credit(self, words: list[Slice], inside: Sequence[Page]) -> list[Slice]:
        nodes = [self._stacked(words, 0)]
        for page in inside:
            nodes += page.nodes
        if not shows_openmoji(nodes) and not pieces_show_openmoji(self._context):
            return []
        language = self._context.language
        where = f"languages/{language.code}.toml, sheets.emoji"
        scale = max(0.75, 1.1 * _SMALLEST_TYPE / self._theme.em)
        return [self._words(emoji_credit(language), where, scale, self._soft, 4)]

    def _optional(self, key: str, scale: float, space: float) -> list[Slice]:
        return [self._game(key, scale, space)] if getattr(self._context.design.game, key) else []

    def _game(self, key: str, scale: float, space: float) -> Slice:
        design = self._context.design
        where = Place(design.file).at("game", key)
        if key == "name":
            return self._words(design.title(self._context.lang), where, scale, self._ink, space)
        text = design.text(getattr(design.game, key), self._context.lang, f"game.{key}")
        return self._words(text, where, scale, self._soft, space)

    def _words(self, text: str, where: Where, scale: float, color: Color, space: float) -> Slice:
        """Centred, and made smaller until it takes no more than a seventh of the page."""
        column = self._column
        words = plain_paragraph(text)
        large = scale > 1.5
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
        column = self._column
        em = self._theme.em
        wording = cover_facts(self._context, self._values)
        facts = [plain_paragraph(text) for text in wording.values()]
        style = column.style(bold=True, color=self._ink, align="center")
        try:
            widths = [column.measure(fact, style).width + 2.2 * em for fact in facts]
        except LineFault as fault:
            raise InputError(self._phrase_key(", ".join(wording)), str(fault)) from None
        total = sum(widths) + 0.8 * em * (len(widths) - 1)
        start = (column.width - total) / 2
        height = 2.2 * em
        nodes: list[Node] = []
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
        design = self._context.design
        outline = rect_path(box, _CORNER - 1)
        file = design.text(design.game.cover or "", self._context.language.code, "game.cover")
        if file and not self._theme.low_ink:
            with faults_at(Place(design.file).at("game", "cover")):
                art = self._context.picture(file, box, fit="cover")
            return [Group((art,), clip=outline), Shape(outline, stroke=Stroke(WHITE, 0.8))]
        ground = self._theme.tint(self._theme.accent)
        if ground:
            return [Shape(outline, ground), *self._pieces(box)]
        return self._pieces(box)

    def _pieces(self, box: Box) -> list[Node]:
        """The first component large, over a row of the next ones."""
        pictures = Pictures(self._context)
        names = [name for name, component in self._context.design.components.items() if component.pieces]
        shown = [pictures.picture(pictures.sample(name)) for name in names[:_SHOWN_COMPONENTS]]
        x, y, width, height = box[0] + 5, box[1] + 5, box[2] - 10, box[3] - 10
        if len(shown) < 2:
            return [_centred(picture, (x, y, width, height)) for picture in shown]
        across = width / (len(shown) - 1)
        nodes = [_centred(shown[0], (x, y, width, 0.7 * height))]
        for position, picture in enumerate(shown[1:]):
            left = x + position * across + 2
            nodes.append(_centred(picture, (left, y + 0.76 * height, across - 4, 0.24 * height)))
        return nodes


def _centred(picture: Picture, box: Box) -> Node:
    x, y, width, height = box
    scale = min(width / picture.width, height / picture.height, 1.2)
    return placed(
        [picture.node],
        x + (width - picture.width * scale) / 2,
        y + (height - picture.height * scale) / 2,
        scale,
    )
