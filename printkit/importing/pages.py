"""The pages of a PDF, one after another → its sheets of cards, by size."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from unicodedata import bidirectional

from printkit import limits
from printkit.formats.pdf_reading import PdfPage
from printkit.geometry import Box, Point
from printkit.importing import grids
from printkit.importing.backs import CardSheet, Spot
from printkit.importing.cutting import likeness_of
from printkit.importing.decks import Overrules
from printkit.importing.grids import CardGrid, is_within, same_size
from printkit.importing.likeness import Likeness
from printkit.importing.overruling import given_grid
from printkit.importing.survey import Survey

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
