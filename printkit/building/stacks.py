"""The stacks of sheets that are printed for a component. Each stack becomes one PDF."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.errors import InputError, Place
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.faces.drawing import RenderContext
from printkit.sheets.options import Imprint, SheetOptions
from printkit.sheets.packing import pack, room_for_parts
from printkit.sheets.pieces import Piece, flat_pieces, net_pieces, split_pieces, sticker_pieces
from printkit.sheets.sheet import Sheet, plan_sheets

# Smaller pieces are counters and larger ones boards, which nobody shuffles or holds in a hand.
_CARD_SIDES = (30.0, 300.0)
PIECE_KINDS = ("pieces", "stickers", "nets")


class Stack(NamedTuple):
    """The sheets that become one PDF, with the pieces on them.

    `name` is the file's stem. `kind` is `pieces`, `stickers`, `nets`, `box`, `tuckbox` or `leaflet`.
    """

    name: str
    kind: str
    component: Component | None
    lang: str
    stock: str
    options: SheetOptions
    pieces: Sequence[Piece]
    sheets: Sequence[Sheet] = ()
    # True if its pieces were picked from a larger set.
    is_reprint: bool = False

    @property
    def is_pieces(self) -> bool:
        """Does it hold a component's pieces, and not a box or the rules?"""
        return self.kind in PIECE_KINDS

    def pieces_of(self, things: Iterable[tuple[str, int]]) -> list[Piece]:
        """All the parts of the pieces with these ids and copies. A reprint has no spares."""
        wanted = set(things)
        return [piece for piece in self.pieces if (piece.id, piece.copy) in wanted and not piece.is_spare]

    @property
    def duplex(self) -> str:
        """How the sheets are printed: `none` if the pieces have no backs."""
        if not any(sheet.form.backs for sheet in self.sheets):
            return "none"
        if self.is_single:
            return "short" if self.sheets[0].form.width > self.sheets[0].form.height else "long"
        return self.options.duplex

    def label(self, design: Design) -> str:
        """The name in its footers. A translated sheet names the game and the component in its language."""
        if self.lang == design.languages[0]:
            return f"{design.name} · {self.name}"
        is_main = self.kind in ("pieces", "stickers")
        name = design.name_of(self.component.name, self.lang) if self.component and is_main else ""
        return f"{design.title(self.lang)} | {name or f'{self.name}.pdf'}"

    @property
    def is_single(self) -> bool:
        """Is it one face a page, for a print shop?"""
        return self.options.layout == "single"

    @property
    def paper(self) -> str:
        """The paper's name, or the size of a page that holds a single face."""
        if self.is_single and self.sheets:
            return f"{self.sheets[0].form.width:.4g} × {self.sheets[0].form.height:.4g} mm"
        return self.options.paper.name

    @property
    def is_split(self) -> bool:
        """Are its pieces too large for the paper, and so printed in parts?"""
        return self.kind != "stickers" and any(piece.detail for piece in self.pieces[:1])

    @property
    def piece_count(self) -> int:
        """How many pieces it has. One that is printed in parts counts once."""
        if self.is_split:
            return len({(piece.id, piece.copy) for piece in self.pieces})
        return len(self.pieces)

    def numbered(self, number: int) -> str:
        """The name for one of its pages or sheets, padded so that the files sort."""
        most_pages = 2 * len(self.sheets)
        digits = max(2, len(str(most_pages)))
        return f"{self.name}-{number:0{digits}}"

    def planned(self, chosen: Sequence[Piece] | None = None) -> "Stack":
        """A copy of the stack with its sheets planned, for all its pieces or only the `chosen`."""
        pieces = self.pieces if chosen is None else chosen
        try:
            sheets = plan_sheets(pieces, self.options, self.pieces)
            return self._replace(pieces=pieces, sheets=sheets, is_reprint=chosen is not None)
        except ValueError as error:
            where = self.component.place if self.component else Place(self.name)
            message = str(error)
            if self.component and self.component.print.paper:
                message = message.replace("use --paper", "change its own paper to")
            if self.kind == "nets":
                where = where.with_detail(", as a net to fold")
            raise InputError(where, message) from None


def is_deck(component: Component) -> bool:
    """Are its pieces cards, which people shuffle and hold?"""
    short, long = sorted((component.shape.width, component.shape.height))
    return component.stock != "board" and short >= _CARD_SIDES[0] and long <= _CARD_SIDES[1]


def imprinted(options: SheetOptions, context: RenderContext) -> SheetOptions:
    """The options with the language and the version that the footers show."""
    version = context.design.game.version
    return replace(options, imprint=Imprint(context.language, "" if version is None else str(version)))


def component_stacks(
    context: RenderContext, component: Component, options: SheetOptions, suffix: str = ""
) -> list[Stack]:
    """One stack, or for a die its stickers and its nets. A piece larger than the paper is split."""
    if not component.items:
        return []
    faces = context.faces(component.name)
    shape = component.shape
    options = imprinted(options, context)

    def stack(kind: str, stock: str, pieces: Sequence[Piece]) -> Stack:
        name = component.name + ("-nets" if kind == "nets" else "") + suffix
        return Stack(name, kind, component, context.lang, stock, options, pieces)

    pieces = net_pieces(faces, shape.net) if shape.net else flat_pieces(faces)
    two_sided = pieces[0].two_sided and options.duplex != "none"
    room = room_for_parts(options, two_sided)
    fits = pack(pieces[0].outline, options, two_sided, 1)
    parts = [] if fits else shape.split(room)
    if parts:
        total = len(pieces) * len(parts)
        if total > limits.PIECES:
            message = f"{total:,} parts are past the limit of {limits.PIECES:,} pieces. Use larger paper."
            raise InputError(component.place, message)
        pieces = split_pieces(pieces, parts, context, options.bleed)
    if shape.sticker:
        stickers = stack("stickers", component.stock, sticker_pieces(faces, shape.sticker))
        return [stickers, stack("nets", "card", pieces)]
    # Neither scissors nor a cutting machine can cut board, so those get card.
    is_too_thick = component.stock == "board" and options.tool not in ("knife", "guillotine")
    return [stack("pieces", "card" if is_too_thick else component.stock, pieces)]
