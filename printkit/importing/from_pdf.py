"""Imports a PDF of card sheets, page by page, as decks of pictures."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, groupby, pairwise
from pathlib import Path
from statistics import mode
from unicodedata import bidirectional

from printkit.core import limits
from printkit.core.errors import InputError, counted
from printkit.graphics.formats.pdf_reading import PdfFile, PdfPage, open_pdf
from printkit.graphics.geometry import Box, Point
from printkit.importing import grids
from printkit.importing.backs import CardPair, CardSheet, Pairing, Spot, pair_backs
from printkit.importing.cutting import Likeness, cut_out, likeness_of
from printkit.importing.decks import (
    Imported,
    ImportedDeck,
    Overrules,
    deck_name,
    scaled_to,
    usual_size,
    with_bleed_of,
)
from printkit.importing.grid_finding import Survey, given_grid
from printkit.importing.grids import CardGrid, is_within, same_size

# The pages of a PDF, one after another → its sheets of cards, by size.


_BARE = 0.0005
# A bleed that is narrower is made anew.
_LEAST_BLEED, _MOST_BLEED = 2.0, 3.0
# Fewer cards of another size than this, with no cut marks, are more likely a page of rules.
_OTHER_DECK = 4
# Grids that fit any page.
_BY_SIZE = (grids.GIVEN, grids.GUESSED)
_IMPOSED = (grids.NEIGHBOUR, *_BY_SIZE)
_LETTER_STEP, _FEWEST_LETTERS = 8.0, 4


class SheetReader:
    def __init__(self, asked: Overrules) -> None:
        self._asked = asked
        self._by_size: dict[Point, list[CardSheet]] = {}
        self._looks: list[Likeness] = []
        self._last: CardSheet | None = None

    def read(self, page: PdfPage) -> None:
        survey, asked = Survey(page), self._asked
        found = survey.grid()
        for grid in self._ways(survey, found):
            size = next((each for each in self._by_size if same_size(each, grid.size)), grid.card)
            cells = [cell for cell in grid.cells if survey.inked(cell, 1.5) > _BARE]
            spots = [
                Spot(page.number, cell, self._look(likeness_of(page, cell, size)), _angle(page, cell))
                for cell in cells
            ]
            # A page of rules lies within any grid, but leaves it mostly bare, and no two places alike.
            is_sure = grid.evidence not in _IMPOSED or asked.pages
            repeats = len({spot.look for spot in spots}) < len(spots)
            if spots and (is_sure or repeats or not survey.is_prose(grid.cells)):
                self._last = CardSheet(
                    page.number,
                    (page.width, page.height),
                    grid,
                    spots,
                    _notes(page, cells) | ({"fold"} if survey.has_fold(grid) else set()),
                    _own_bleed(survey, grid, cells),
                    any(map(survey.is_outlined, cells)),
                    survey.is_crowded(grid.cells),
                )
                self._by_size.setdefault(size, []).append(self._last)
                return

    def _ways(self, survey: Survey, found: CardGrid | None) -> Iterable[CardGrid]:
        """Backs and last pages often lack the marks of the page before them."""
        size, shape, last, page = self._asked.size, self._asked.grid, self._last, survey.page
        borrowed, forced = [], []
        if last and last.size == (page.width, page.height) and not (found and found.evidence == grids.MARKS):
            mirrored = sorted(
                ((page.width - x - width, y, width, height) for x, y, width, height in last.grid.cells),
                key=lambda cell: (round(cell[1] / 2), cell[0]),
            )
            fitting = (cells for cells in (last.grid.cells, mirrored) if survey.explains(cells))
            borrowed = [
                CardGrid(cells, grids.NEIGHBOUR) for cells in fitting if not found or _holds(found, cells)
            ]
            # Backs may be one pattern over the whole page.
            if self._asked.backs in ("mirrored", "long", "short") and survey.inked((0, 0, *last.size)) > 0.9:
                forced = [CardGrid(mirrored, grids.NEIGHBOUR)]
        own = given_grid(survey, found, size, shape) if size or shape else found
        if own and own.evidence not in _IMPOSED and last and same_size(own.size, last.grid.size):
            return [own]
        return [*borrowed[:1], *forced, *filter(None, [own])]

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
        decks = list(self._by_size.values())
        if not self._asked.pages and not all(sheet.is_crowded for sheets in decks for sheet in sheets):
            decks = [kept for sheets in decks if (kept := _without_rules(sheets))]
        decks.sort(key=lambda sheets: -sum(len(sheet.spots) for sheet in sheets))
        return [
            sheets
            for rank, sheets in enumerate(decks)
            if not rank
            or self._asked.pages
            or any(
                sheet.grid.evidence in (grids.MARKS, grids.PAGE) or len(sheet.spots) >= _OTHER_DECK
                for sheet in sheets
            )
        ]


def _without_rules(sheets: Sequence[CardSheet]) -> list[CardSheet]:
    """What shares its page with text is a picture or a table, unless marks or other pages speak for it."""
    if all(sheet.is_crowded and sheet.grid.evidence != grids.MARKS for sheet in sheets):
        return []
    return [sheet for sheet in sheets if not (sheet.is_crowded and sheet.grid.evidence in _BY_SIZE)]


def _holds(found: CardGrid, cells: Sequence[Box]) -> bool:
    """Is each patch that was found some of those cards, with their bleed?"""
    edges = [[end for cell in cells for end in (cell[axis], cell[axis] + cell[axis + 2])] for axis in (0, 1)]
    return all(
        min(abs(end - edge) for edge in edges[axis]) < _MOST_BLEED + 1
        for patch in found.cells
        for axis in (0, 1)
        for end in (patch[axis], patch[axis] + patch[axis + 2])
    )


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


def _angle(page: PdfPage, cell: Box) -> int:
    """A quarter turn if the card's letters follow one another up or down the page."""
    # Persian and its like may be stored in either order, so their direction says nothing.
    places = [at for letter, at in page.letters if is_within(at, cell) and bidirectional(letter) == "L"]
    steps = Counter(
        0 if abs(x1 - x0) > abs(y1 - y0) else 90 if y1 > y0 else 270
        for (x0, y0), (x1, y1) in pairwise(places)
        if 0 < math.dist((x0, y0), (x1, y1)) < _LETTER_STEP
    )
    enough = max(0.8 * steps.total(), _FEWEST_LETTERS)
    return next((angle for angle, count in steps.items() if count > enough), 0)


# A PDF of card sheets → decks of pictures.


# How far a neighbour's edge, or an outline, may reach onto a card.
_RIM, _OUTLINE_RIM = 0.12, 0.4


def import_pdf(path: Path, asked: Overrules, progress: Callable[[int, int], None] | None = None) -> Imported:
    with open_pdf(path) as pdf:
        numbers = _numbers(pdf, asked.pages or (), str(path))
        reading = SheetReader(asked)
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
                "no grid of rectangular cards is clear on any page: there are no cut marks, gutters or "
                "separate pictures. Give one, as in --grid 3x3 --size 63x88mm, and pick pages with --pages.",
            )
        result = Imported([], {}, [], [])
        for number, sheets in enumerate(decks, 1):
            _add_deck(result, pdf, deck_name(number), sheets, asked)
    if skipped := sorted(set(numbers) - {sheet.number for sheets in decks for sheet in sheets}):
        result.doubts.append(
            f"Left out {_pages(skipped)}, where no cards were found. If there are some, pick the "
            f"pages with --pages, and give --grid or --size."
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


def _add_deck(
    result: Imported, pdf: PdfFile, name: str, sheets: Sequence[CardSheet], asked: Overrules
) -> None:
    pairing = pair_backs(sheets, asked.backs, pdf.flip)
    pairs, bleed = pairing.pairs, min(sheet.bleed for sheet in sheets)
    grid = max((sheet.grid for sheet in sheets), key=lambda grid: len(grid.cells))
    size = (asked.size and scaled_to(grid.size, asked.size)) or grid.card
    scale = round(size[0] / grid.card[0], 2)
    angle = mode(pair.front.angle for pair in pairs)
    size = size[::-1] if angle else size

    def faces(pair: CardPair) -> dict[tuple[str, int, int], Spot]:
        """By side, look and turn. Seen from behind, a card turns the other way."""
        front, back, turned = pair
        behind = {("back", back.look, (180 * turned - angle) % 360): back} if back else {}
        return {("front", front.look, angle): front} | behind

    wanted: dict[tuple[str, int, int], tuple[Spot, str]] = {}
    numbers: Counter[str] = Counter()
    for pair in pairs:
        for key, spot in faces(pair).items():
            if key not in wanted:
                numbers[key[0]] += 1
                wanted[key] = spot, f"art/{name}/{key[0]}-{numbers[key[0]]:03}"
    files, paths, densities = result.files, {}, []
    by_number = {sheet.number: sheet for sheet in sheets}
    for number, entries in groupby(
        sorted(wanted.items(), key=lambda entry: entry[1]), lambda entry: entry[1][0].page
    ):
        with pdf.page(number) as page:
            page.hide_lines(by_number[number].grid.is_on_cut)
            rim = 0 if bleed else _OUTLINE_RIM if by_number[number].is_ruled else _RIM
            for key, (spot, stem) in entries:
                x, y, width, height = spot.cell
                box = (x - bleed, y - bleed, width + 2 * bleed, height + 2 * bleed)
                suffix, data, dpi = cut_out(page, box, rim, key[2])
                paths[key], files[stem + suffix] = stem + suffix, data
                densities.append(round(dpi / scale))
    has_backs = any(pair.back for pair in pairs)
    rows = Counter(",".join([*map(paths.__getitem__, faces(pair)), ""][: 1 + has_backs]) for pair in pairs)
    lines = [
        "file,back,count" if has_backs else "file,count",
        *(f"{row},{count}" for row, count in rows.items()),
    ]
    files[f"{name}.csv"] = "".join(f"{line}\n" for line in lines).encode()
    bleed = round(bleed * scale, 2)
    deck = ImportedDeck(name, size, f'table = "{name}.csv"', bleed, has_backs, len(pairs), len(rows))
    result.decks.append(deck)
    empty = sum(len(sheet.grid.cells) - len(sheet.spots) for sheet in sheets)
    edges = f"{bleed:g} mm of their own bleed" if bleed else "a bleed mirrored from their edges"
    result.found.extend(
        [
            f"{name}: {counted(deck.pieces, 'card')}, {deck.distinct} different, of {size[0]:g} × "
            f"{size[1]:g} mm, on {_pages([sheet.number for sheet in sheets])}.",
            f"  Grid: {grid.shape[0]} × {grid.shape[1]}, by {grid.evidence}"
            + (", turned upright" if angle else "")
            + (f", scaled to {scale:.0%}" if scale != 1 else "")
            + (f", with {counted(empty, 'empty place')}." if empty else "."),
            f"  Backs: {pairing.told}.",
            f"  Pictures: {min(densities)} dpi or more, with {edges}.",
        ]
    )
    result.doubts.extend(f"{name}: {doubt}" for doubt in _doubts(sheets, grid, pairing, asked))


def _doubts(
    sheets: Sequence[CardSheet], grid: grids.CardGrid, pairing: Pairing, asked: Overrules
) -> Iterator[str]:
    width, height = size = grid.card
    if not asked.size and grid.evidence != grids.MARKS and not usual_size(size):
        said = f"{width:g} × {height:g} mm"
        for card, how in (
            (with_bleed_of(size, 0.35), "with its bleed"),
            (usual_size(grid.pitch), "less a border"),
        ):
            if card:
                yield (
                    f"{said} may be a card of {card[0]:g} × {card[1]:g} mm {how}. "
                    f"If so, import again with --size {card[0]:g}x{card[1]:g}mm."
                )
                break
        else:
            if grid.evidence != grids.OUTLINES:
                yield f"{said} is no usual size, and no cut marks confirm it. If it is wrong, give --size."
    if crowded := [sheet.number for sheet in sheets if sheet.is_crowded]:
        yield (
            f"there is more on {_pages(crowded)} than the cards that were found. If those are the wrong "
            f"ones, or too few, import again with --pages, --grid or --size."
        )
    if guessed := [sheet.number for sheet in sheets if sheet.grid.evidence == grids.GUESSED]:
        yield f"nothing on {_pages(guessed)} confirms where the cuts are. Look at each card."
    if pairing.is_guess:
        yield f"the backs ({pairing.told}) are a guess. If they are cards, import again with --backs none."
    if 0 < (bare := sum(not pair.back for pair in pairing.pairs)) < len(pairing.pairs):
        yield f"{counted(bare, 'card')} will have a blank back, since nothing lies behind. Check --pages."


def _pages(numbers: Sequence[int]) -> str:
    spans = (
        [number for _, number in span]
        for _, span in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    listed = ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
    return f"page{'s' * (len(numbers) > 1)} {listed}"
