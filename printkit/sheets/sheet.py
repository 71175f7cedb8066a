"""Pieces → sheets of paper. Planning is cheap; faces are drawn only when a sheet's pages are asked for."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from printkit.drawing.faces import Face
from printkit.errors import counted
from printkit.scene import Group, Node, Page
from printkit.shapes.outline import Outline
from printkit.sheets.form import Form, Slot
from printkit.sheets.options import SheetOptions
from printkit.sheets.packing import pack, too_large
from printkit.sheets.pieces import Piece, draw_pieces


class Sheet(NamedTuple):
    """Sheet `number` of `total`, whose front is page `first_page` of its file."""

    form: Form
    pieces: Sequence[Piece]
    number: int
    total: int
    first_page: int

    @property
    def page_count(self) -> int:
        return _pages_of(self.form)

    def pages(self, name: str, faces: Sequence[Sequence[Face]] | None = None) -> Iterator[Page]:
        """`name` goes in the footer. `faces` are the pieces' own, if they have been drawn already."""
        form = self.form
        faces = faces or draw_pieces(self.pieces)
        fronts, backs = _placed(faces, 0, form.fronts), _placed(faces, 1, form.backs)
        labelled = zip(self.pieces, form.fronts, strict=True)
        fronts += [Group(piece.labels, slot.matrix) for piece, slot in labelled if piece.labels]
        yield form.page(
            "front", fronts + backs if form.grid.folded else fronts, name, self.number, self.total
        )
        if self.page_count == 2:
            yield form.page("back", backs, name, self.number, self.total)


def _placed(faces: Sequence[Sequence[Face]], side: int, slots: list[Slot]) -> list[Node]:
    return [Group(drawn[side], slot.matrix, slot.clip) for drawn, slot in zip(faces, slots, strict=False)]


def _pages_of(form: Form) -> int:
    return 2 if form.backs and not form.grid.folded else 1


def plan_sheets(
    pieces: Sequence[Piece], options: SheetOptions, full_set: Sequence[Piece] | None = None
) -> list[Sheet]:
    """Raises `ValueError` if a piece is too large.

    A reprint names the `full_set` that it is taken from, and gets the same grid: a part-used sheet lines up.
    """
    if options.layout == "single":
        # A print shop makes its own marks, and needs no correction for a printer at home.
        options = replace(options, marks="none", skip=0, back_offset=(0.0, 0.0), correction=None)
    everything = _by_outline(full_set or pieces)
    filled: list[tuple[Form, Sequence[Piece]]] = []
    skip = options.skip
    for outline, alike in _by_outline(pieces).items():
        two_sided = alike[0].two_sided and options.duplex != "none"
        grid = pack(outline, options, two_sided, len(everything[outline]))
        if grid and skip >= len(grid.corners):
            # A small set is spread out, but this part-used sheet must have come from a fuller grid.
            grid = pack(outline, options, two_sided, skip + len(alike))
        if grid is None:
            raise ValueError(too_large(outline, options, two_sided))
        places, forms, done = len(grid.corners), dict[tuple[int, int], Form](), 0
        if skip >= places:
            raise ValueError(
                f"a sheet has {counted(places, 'place')}, so --skip {skip} leaves none. Give less."
            )
        while done < len(alike):
            batch = alike[done : done + places - skip]
            span = (skip, skip + len(batch))
            if span not in forms:
                forms[span] = Form(grid, *span, options)
            filled.append((forms[span], batch))
            done, skip = done + len(batch), 0
    mixed = options.layout != "single" and len({form.width for form, _ in filled}) > 1
    if mixed and any(_pages_of(form) == 2 for form, _ in filled):
        # A driver that turns only some pages of a two-sided job may turn a back the wrong way.
        return plan_sheets(pieces, replace(options, turned=True), full_set)
    sheets, page = [], 1
    for number, (form, on_sheet) in enumerate(filled, 1):
        sheets.append(Sheet(form, on_sheet, number, len(filled), page))
        page += _pages_of(form)
    return sheets


def _by_outline(pieces: Sequence[Piece]) -> Mapping[Outline, list[Piece]]:
    groups: dict[Outline, list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(piece.outline, []).append(piece)
    return groups
