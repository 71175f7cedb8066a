"""A component → the stacks of sheets that are printed for it, one stack a file."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit.design.components import Component
from printkit.drawing.edition import Edition
from printkit.errors import InputError
from printkit.sheets.folded import net_pieces, sticker_pieces
from printkit.sheets.options import SheetOptions
from printkit.sheets.packing import fitting, pack
from printkit.sheets.pieces import Piece, flat_pieces
from printkit.sheets.sheet import Sheet, plan_sheets
from printkit.sheets.splitting import split_pieces


class Stack(NamedTuple):
    """`name` is the file's, without its suffix. `kind` is `pieces`, `stickers`, `nets` or `box`."""

    name: str
    kind: str
    component: Component | None
    lang: str
    stock: str
    options: SheetOptions
    pieces: Sequence[Piece]
    sheets: Sequence[Sheet] = ()

    @property
    def duplex(self) -> str:
        """How the sheets are printed: `none` if the pieces have no backs."""
        return self.options.duplex if any(sheet.form.backs for sheet in self.sheets) else "none"

    def numbered(self, number: int) -> str:
        """The name for one of its pages or sheets, padded so that the files sort."""
        return f"{self.name}-{number:0{max(2, len(str(2 * len(self.sheets))))}}"

    def planned(self, chosen: Sequence[Piece] | None = None) -> "Stack":
        """With its sheets, for all its pieces or only the `chosen`."""
        pieces = self.pieces if chosen is None else chosen
        try:
            return self._replace(pieces=pieces, sheets=plan_sheets(pieces, self.options, self.pieces))
        except ValueError as error:
            where = self.component.where if self.component else self.name
            raise InputError(
                f"{where}, as a net to fold" if self.kind == "nets" else where, str(error)
            ) from None


def component_stacks(
    edition: Edition, component: Component, options: SheetOptions, suffix: str = ""
) -> list[Stack]:
    faces, shape = edition.faces(component.name), component.shape

    def stack(kind: str, stock: str, pieces: Sequence[Piece]) -> Stack:
        name = component.name + ("-nets" if kind == "nets" else "") + suffix
        return Stack(name, kind, component, edition.lang, stock, options, pieces)

    if not component.items:
        return []
    if shape.sticker and shape.net:
        return [
            stack("stickers", component.stock, sticker_pieces(faces, shape.sticker)),
            stack("nets", "card", net_pieces(faces, shape.net)),
        ]
    pieces = flat_pieces(faces)
    two_sided = bool(component.back) and options.duplex != "none"
    if not pack(faces.outline, options, two_sided, 1) and (parts := shape.split(fitting(options, two_sided))):
        pieces = split_pieces(pieces, parts, edition.typesetter)
    return [stack("pieces", component.stock, pieces)]
