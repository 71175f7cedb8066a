"""A PDF of card sheets → decks of pictures."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, groupby
from pathlib import Path

from printkit import limits
from printkit.errors import InputError, counted
from printkit.formats.pdf_reading import PdfFile, PdfPage, open_pdf
from printkit.geometry import Box, Point
from printkit.importing import grids
from printkit.importing.backs import CardSheet, Spot, pair_backs
from printkit.importing.cutting import cut_out, is_within, likeness_of
from printkit.importing.decks import Imported, ImportedDeck, Overrules, deck_name
from printkit.importing.grids import CardGrid, Survey, same_size
from printkit.importing.likeness import Likeness
from printkit.importing.sizes import usual_size, with_bleed_of

_BARE = 0.0005
# A bleed that is narrower is made anew.
_LEAST_BLEED, _MOST_BLEED = 2.0, 3.0
# How far a neighbour's edge, or an outline, may reach onto a card.
_RIM, _OUTLINE_RIM = 0.12, 0.4
# Fewer cards of another size than this, with no cut marks, are more likely a page of rules.
_OTHER_DECK = 4


def import_pdf(path: Path, asked: Overrules, progress: Callable[[int, int], None] | None = None) -> Imported:
    with open_pdf(path) as pdf:
        numbers = _numbers(pdf, asked.pages or (), str(path))
        reading = _Reading(asked)
        for done, number in enumerate(numbers):
            if progress:
                progress(done, len(numbers))
            with pdf.page(number) as page:
                try:
                    reading.read(page)
                except ValueError as error:
                    raise InputError(
                        f"{path}, page {number}", f"{error}. Leave it out with --pages."
                    ) from None
        decks = reading.decks()
        if not decks:
            raise InputError(
                str(path),
                "no grid of rectangular cards is clear on any page: there are no cut marks, gutters "
                "or separate "
                "pictures. Give one, as in --grid 3x3 or --size 63x88mm, and pick its pages with --pages.",
            )
        result = Imported([], {}, [], [])
        for number, sheets in enumerate(decks, 1):
            _add_deck(result, pdf, deck_name(number), sheets, asked)
    if skipped := sorted(set(numbers) - {sheet.number for sheets in decks for sheet in sheets}):
        result.doubts.append(
            f"Left out {_pages(skipped)}, where no cards were found. If there are some, give --grid "
            f"or --size."
        )
    return result


def _numbers(pdf: PdfFile, pages: Sequence[range], where: str) -> list[int]:
    for span in pages:
        if span.start > pdf.count or pdf.count + 1 < span.stop <= limits.PIECES:
            raise InputError("--pages", f"the PDF has only {counted(pdf.count, 'page')}. Pick among those.")
    spans = pages or [range(1, pdf.count + 1)]
    numbers = list(dict.fromkeys(number for span in spans for number in span[: pdf.count + 1 - span.start]))
    if len(numbers) > limits.IMPORT_PAGES:
        raise InputError(
            where,
            f"{len(numbers):,} pages are past the limit of {limits.IMPORT_PAGES}. Pick some with --pages.",
        )
    return numbers


class _Reading:
    def __init__(self, asked: Overrules) -> None:
        self._asked = asked
        self._by_size: dict[Point, list[CardSheet]] = {}
        self._looks: list[Likeness] = []
        self._last: CardSheet | None = None

    def read(self, page: PdfPage) -> None:
        survey, asked = Survey(page), self._asked
        found = survey.grid()
        for grid in self._ways(survey, found):
            size = next((each for each in self._by_size if same_size(each, grid.size)), _rounded(grid.size))
            cells = [cell for cell in grid.cells if survey.inked(cell, 1.5) > _BARE]
            spots = [Spot(page.number, cell, self._look(likeness_of(page, cell, size))) for cell in cells]
            # A page of rules lies within any grid, but leaves it mostly bare, and no two places alike.
            is_sure = grid.evidence not in (grids.NEIGHBOUR, grids.GIVEN) or asked.pages
            repeats = len({spot.look for spot in spots}) < len(spots)
            if spots and (is_sure or repeats or not survey.is_prose(grid.cells)):
                self._last = CardSheet(
                    page.number,
                    (page.width, page.height),
                    grid,
                    spots,
                    _notes(page, cells),
                    _own_bleed(survey, grid, cells),
                    any(map(survey.is_outlined, cells)),
                )
                self._by_size.setdefault(size, []).append(self._last)
                return

    def _ways(self, survey: Survey, found: CardGrid | None) -> Iterable[CardGrid]:
        """Backs and last pages often lack the marks of the page before them."""
        size, shape, last, page = self._asked.size, self._asked.grid, self._last, survey.page
        borrowed = []
        if last and last.size == (page.width, page.height) and not (found and found.evidence == grids.MARKS):
            mirrored = sorted(
                ((page.width - x - width, y, width, height) for x, y, width, height in last.grid.cells),
                key=lambda cell: (round(cell[1] / 2), cell[0]),
            )
            fitting = (cells for cells in (last.grid.cells, mirrored) if survey.explains(cells))
            borrowed = [
                CardGrid(cells, grids.NEIGHBOUR) for cells in fitting if not found or _holds(found, cells)
            ]
        own = grids.given_grid(survey, found, size, shape) if size or shape else found
        if own and last and same_size(own.size, last.grid.size):
            return [own]
        return [*borrowed[:1], *filter(None, [own])]

    def _look(self, likeness: Likeness) -> int:
        for look, other in enumerate(self._looks):
            if likeness.matches(other):
                return look
        if len(self._looks) >= limits.IMPORT_PICTURES:
            raise ValueError(f"it goes past the limit of {limits.IMPORT_PICTURES:,} different cards")
        self._looks.append(likeness)
        return len(self._looks) - 1

    def decks(self) -> list[list[CardSheet]]:
        """The one with the most cards first."""
        ranked = sorted(self._by_size.values(), key=lambda sheets: -sum(len(sheet.spots) for sheet in sheets))
        return [
            sheets
            for rank, sheets in enumerate(ranked)
            if not rank
            or any(
                sheet.grid.evidence in (grids.MARKS, grids.PAGE) or len(sheet.spots) >= _OTHER_DECK
                for sheet in sheets
            )
        ]


def _holds(found: CardGrid, cells: Sequence[Box]) -> bool:
    """Is each patch that was found some of those cards, with their bleed?"""
    edges = [[end for cell in cells for end in (cell[axis], cell[axis] + cell[axis + 2])] for axis in (0, 1)]
    return all(
        min(abs(end - edge) for edge in edges[axis]) < _MOST_BLEED + 1
        for patch in found.cells
        for axis in (0, 1)
        for end in (patch[axis], patch[axis] + patch[axis + 2])
    )


def _rounded(size: Point) -> Point:
    return usual_size(size, 0.25) or (round(size[0], 1), round(size[1], 1))


def _notes(page: PdfPage, cells: Sequence[Box]) -> frozenset[str]:
    outside = (" " if any(is_within(at, cell) for cell in cells) else letter for letter, at in page.letters)
    return frozenset(re.findall("[a-z]+", "".join(outside).lower()))


def _own_bleed(survey: Survey, grid: CardGrid, cells: Sequence[Box]) -> float:
    """As far as every card's edge carries on, short of its neighbours'."""
    gaps = (
        max(abs(first[axis] - second[axis]) - first[axis + 2] for axis in (0, 1))
        for first, second in combinations(grid.cells, 2)
    )
    room = min(gaps, default=2 * _MOST_BLEED) / 2
    for bleed in (_MOST_BLEED, _LEAST_BLEED):
        if bleed <= room + 0.05 and all(survey.carries_on(cell, bleed) for cell in cells):
            return bleed
    return 0.0


def _add_deck(
    result: Imported, pdf: PdfFile, name: str, sheets: Sequence[CardSheet], asked: Overrules
) -> None:
    pairs, told = pair_backs(sheets, asked.backs, pdf.flip)
    grid, bleed = sheets[0].grid, min(sheet.bleed for sheet in sheets)
    size = _rounded(grid.size)
    wanted: dict[tuple[str, int, bool], tuple[Spot, str]] = {}
    for side in ("front", "back"):
        for spot, turned in ((pair.front, False) if side == "front" else pair[1:] for pair in pairs):
            if spot and (side, spot.look, turned) not in wanted:
                number = 1 + sum(key[0] == side for key in wanted)
                wanted[side, spot.look, turned] = spot, f"art/{name}/{side}-{number:03}"
    files, paths, densities = result.files, {}, []
    rims = {sheet.number: _OUTLINE_RIM if sheet.is_ruled else _RIM for sheet in sheets}
    for number, entries in groupby(
        sorted(wanted.items(), key=lambda entry: entry[1]), lambda entry: entry[1][0].page
    ):
        with pdf.page(number) as page:
            for key, (spot, stem) in entries:
                x, y, width, height = spot.cell
                box = (x - bleed, y - bleed, width + 2 * bleed, height + 2 * bleed)
                suffix, data, dpi = cut_out(page, box, 0 if bleed else rims[number], turned=key[2])
                paths[key], files[stem + suffix] = stem + suffix, data
                densities.append(round(dpi))
    rows = Counter(
        (paths["front", front.look, False], *([paths["back", back.look, turned]] if back else []))
        for front, back, turned in pairs
    )
    has_backs = any(pair.back for pair in pairs)
    lines = [
        "file,back,count" if has_backs else "file,count",
        *(f"{','.join(row)},{count}" for row, count in rows.items()),
    ]
    files[f"{name}.csv"] = "".join(f"{line}\n" for line in lines).encode()
    deck = ImportedDeck(name, size, f'table = "{name}.csv"', bleed, has_backs, len(pairs), len(rows))
    result.decks.append(deck)
    empty = sum(len(sheet.grid.cells) - len(sheet.spots) for sheet in sheets)
    result.found.extend(
        [
            f"{name}: {counted(deck.pieces, 'card')}, {deck.distinct} different, of {size[0]:g} × "
            f"{size[1]:g} mm, on {_pages([sheet.number for sheet in sheets])}.",
            f"  Grid: {grid.shape[0]} × {grid.shape[1]}, by {grid.evidence}"
            + (f", with {counted(empty, 'empty place')}." if empty else "."),
            f"  Backs: {told}.",
            f"  Pictures: {min(densities)} dpi or more, "
            + (
                f"with {bleed:g} mm of their own bleed."
                if bleed
                else "with a bleed mirrored from their edges."
            ),
        ]
    )
    if not asked.size and grid.evidence != grids.MARKS and (card := with_bleed_of(size)):
        result.doubts.append(
            f"{name}: {size[0]:g} × {size[1]:g} mm may be a card of {card[0]:g} × {card[1]:g} mm with "
            f"its bleed. "
            f"If so, import again with --size {card[0]:g}x{card[1]:g}mm."
        )


def _pages(numbers: Sequence[int]) -> str:
    spans = (
        [number for _, number in span]
        for _, span in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    listed = ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
    return f"page{'s' * (len(numbers) > 1)} {listed}"
