"""Finds the pieces in picture files: one in each, or a grid of them. Their names give counts and backs."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy
from msgspec.structs import replace
from PIL import ImageStat

from printkit.core.errors import counted
from printkit.design.picture_names import NamedPicture, named_pictures
from printkit.graphics.geometry import Point
from printkit.importing.grids import box_size
from printkit.importing.messages import ImportFinding, ImportRefused, warning
from printkit.importing.outlines import HEX_RATIO, Outline, fitted, grown, shape_for
from printkit.importing.places import Options, PiecePlace, Progress, Shape
from printkit.importing.sizes import USUAL, card_within_bleed, lying_as, same_size, usual_size
from printkit.importing.sources import PageFile, PicturePage, Sources, for_each_page

# Proportions that differ by less than this share are the same.
_SAME_SHAPE = 0.02
_MUCH_SMALLER = 1.25
_USUAL_DPI = (300, 600, 1200, 800)
_LEAST_BLEED = 1.0
_MOST_BLEED = 6.5
# The guess for the longer side of a card, and for the width of a token.
_CARD_LENGTH = 88.0
_TOKEN_WIDTH = 25.0
_PAPERS = ((210.0, 297.0), (215.9, 279.4))
_BACK_WORD = re.compile("back(?!ground|pack)|гръб|پشت", re.I)
# Names that read as the title of a card: Strike Back, Damage x2.
_TITLE_WITH_BACK = re.compile(r"[A-Z].* Back")
_TITLE_WITH_COUNT = re.compile(r"[A-Z]\D* [x×]\d")
# The share of its box that a shape fills.
_FILLED = {"rect": 1.0, "circle": numpy.pi / 4, "hex": 0.75}


class FoundInPictures(NamedTuple):
    """`summary` says, in lines for a person, what was found and guessed."""

    places: list[PiecePlace]
    findings: list[ImportFinding]
    summary: list[str]


class _Measure(NamedTuple):
    """A finished size, the bleed that the picture has round it, and what they follow from, unless guessed."""

    size: Point
    bleed: float
    evidence: str | None


class _Cell(NamedTuple):
    """The part of a picture that one piece and its bleed take."""

    page: int
    outline: Outline

    @property
    def aspect(self) -> float:
        return self.outline.box[2] / self.outline.box[3]


def is_scanned_sheet(file: PageFile, options: Options) -> bool:
    """Is this picture a sheet of paper, which is searched as a PDF's page is?"""
    size = sorted((file.page.width, file.page.height))
    is_paper = any(same_size(size, paper, within=3) for paper in _PAPERS)
    return is_paper or options.origin is not None or options.gap is not None


def find_in_pictures(
    sources: Sources, pages: Sequence[int], options: Options, ids: Iterator[int], progress: Progress | None
) -> FoundInPictures:
    """`ids` numbers the places."""
    return _PictureSearch(sources, pages, options, ids).run(progress)


class _PictureSearch:
    def __init__(self, sources: Sources, pages: Sequence[int], options: Options, ids: Iterator[int]) -> None:
        self._sources = sources
        self._options = options
        self._ids = ids
        self._found = FoundInPictures([], [], [])
        self._given_backs = [page for page in pages if sources.file_of(page).holds_backs]
        self._page_of: dict[str, int] = {}
        for page in pages:
            file = sources.file_of(page)
            if file.page.file in self._page_of:
                raise ImportRefused(str(file.path), "same-name", {"name": file.page.file})
            if not file.holds_backs:
                self._page_of[file.page.file] = page

    def run(self, progress: Progress | None) -> FoundInPictures:
        fronts = self._read_names()
        pages = [self._page_of[front.file] for front in fronts]
        named_backs = {self._page_of[front.back] for front in fronts if front.back}
        back_pages = [*sorted(named_backs), *self._given_backs]
        jobs = [(self._sources.file_of(page), self._options.grid) for page in pages]
        jobs += [(self._sources.file_of(page), self._grid_of_back(page, pages)) for page in back_pages]
        cells = {}
        for page, outlines in zip(
            pages + back_pages, for_each_page(_outlines_in, jobs, progress), strict=True
        ):
            cells[page] = [_Cell(page, self._shaped(outline)) for outline in outlines]

        measures: dict[int, _Measure] = {}
        for rank, deck in enumerate(_by_shape([cell for page in pages for cell in cells[page]])):
            measure = self._measure(deck, is_main=rank == 0)
            measures |= {cell.page: measure for cell in deck}
        backs: dict[int, list[PiecePlace]] = {}
        for front, page in zip(fronts, pages, strict=True):
            back_page = self._page_of.get(front.back)
            if back_page and back_page not in backs and page in measures:
                backs[back_page] = self._backs(cells[back_page], measures[page])
            own_backs = backs.get(back_page or 0, [])
            for index, cell in enumerate(cells[page]):
                back = own_backs[index % len(own_backs)].id if own_backs else None
                self._found.places.append(
                    replace(self._place(cell, measures[page]), copies=front.copies, back=back)
                )
        for page in self._given_backs:
            if cells[page]:
                main = next(iter(measures.values()), None) or self._measure(
                    cells[page], is_main=True, quiet=True
                )
                backs[page] = self._backs(cells[page], main)
        for places in backs.values():
            self._found.places.extend(places)
        return self._found

    def _warn(self, code: str, **values: str | float) -> None:
        self._found.findings.append(warning(code, **values))

    def _shaped(self, outline: Outline) -> Outline:
        shape = self._options.shape
        return fitted(outline, shape) if shape and shape != outline.shape else outline

    def _grid_of_back(self, page: int, front_pages: Sequence[int]) -> tuple[int, int] | None:
        """A picture of backs is a sheet of them only if it is as large as a sheet of fronts."""
        own = self._sources.pages[page - 1]
        for front_page in front_pages:
            other = self._sources.pages[front_page - 1]
            if same_size((own.width, own.height), (other.width, other.height)):
                return self._options.grid
        return None

    # Names

    def _read_names(self) -> list[NamedPicture]:
        """The fronts. Each thing that is taken from a name is said, since a name may be only a title."""
        fronts = [front for front in named_pictures(self._page_of) if front.copies]
        titles = []
        if not all(front.back for front in fronts):
            titles = [front for front in fronts if _TITLE_WITH_BACK.fullmatch(PurePosixPath(front.back).stem)]
        if self._options.backs == "none" or self._given_backs:
            cards = [NamedPicture(front.back, "", 1, "") for front in titles]
            fronts = [front._replace(back="") for front in fronts] + cards
        else:
            for front in titles[:1]:
                self._warn("taken-as-back", file=front.back, other=front.file)
            hinted = sorted(filter(_BACK_WORD.search, self._page_of))
            if hinted and not any(front.back for front in fronts):
                self._warn("not-taken-as-back", file=hinted[0])
        with_counts = [front for front in fronts if front.copies > 1]
        if len(with_counts) == 1 and _TITLE_WITH_COUNT.fullmatch(PurePosixPath(with_counts[0].file).stem):
            self._warn("taken-as-count", file=with_counts[0].file, count=with_counts[0].copies)
        self._list("Counts, by their names", [f"{front.copies} of {front.file}" for front in with_counts])
        backed: dict[str, list[str]] = {}
        for front in fronts:
            if front.back:
                backed.setdefault(front.back, []).append(front.file)
        entries = []
        for back, files in backed.items():
            entries.append(f"{back} for {files[0] if len(files) == 1 else counted(len(files), 'picture')}")
        self._list("Backs, by their names", entries)
        return fronts

    def _list(self, title: str, entries: Sequence[str], most: int = 8) -> None:
        if entries:
            more = f", and {len(entries) - most} more" if len(entries) > most else ""
            self._found.summary.append(f"{title}: {', '.join(entries[:most])}{more}.")

    # Sizes

    def _measure(self, deck: Sequence[_Cell], *, is_main: bool, quiet: bool = False) -> _Measure:
        first = deck[0]
        if self._options.size and is_main:
            measure = _given(self._options.size, first.outline)
        else:
            measure = _measured(self._sources.file_of(first.page), first.outline)
        if quiet:
            return measure
        width, height = measure.size
        if first.outline.shape == "hex":
            width = height = min(measure.size)
        bleed = f"{measure.bleed:g} mm, the pictures' own" if measure.bleed else "mirrored from their edges"
        self._found.summary.append(
            f"Pictures of {width:g} × {height:g} mm, by {measure.evidence or 'a guess'}. Bleed: {bleed}."
        )
        if not measure.evidence:
            self._warn("size-guessed", width=width, height=height)
        if _is_cropped(first, measure):
            self._warn("pictures-cropped", width=width, height=height)
        smallest = min(deck, key=self._pixels_high)
        largest = max(deck, key=self._pixels_high)
        if self._pixels_high(largest) > _MUCH_SMALLER * self._pixels_high(smallest):
            self._warn("picture-smaller", file=self._name(smallest), other=self._name(largest))
        return measure

    def _pixels_high(self, cell: _Cell) -> float:
        return cell.outline.box[3] / self._sources.file_of(cell.page).unit

    def _name(self, cell: _Cell) -> str:
        return self._sources.pages[cell.page - 1].file

    def _backs(self, cells: Sequence[_Cell], measure: _Measure) -> list[PiecePlace]:
        if cells and _is_cropped(cells[0], measure):
            self._warn("back-cropped", file=self._name(cells[0]))
        return [replace(self._place(cell, measure), side="back") for cell in cells]

    def _place(self, cell: _Cell, measure: _Measure) -> PiecePlace:
        """The piece and its bleed take as much of the cell as they can."""
        width, height = measure.size
        _, _, full_width, full_height = grown((0, 0, width, height), measure.bleed)
        scale = round(max(full_width / cell.outline.box[2], full_height / cell.outline.box[3]), 6)
        x, y, wide, high = (
            round(side, 4) for side in cell.outline.resized((width / scale, height / scale)).box
        )
        return PiecePlace(
            id=next(self._ids),
            page=cell.page,
            box=(x, y, wide, high),
            shape=cell.outline.shape,
            bleed=round(measure.bleed / scale, 4),
            scale=scale,
        )


def _outlines_in(file: PageFile, grid: tuple[int, int] | None) -> list[Outline]:
    """The cells of a grid that are not blank, or else the picture without any clear margin."""
    page = PicturePage(file)
    whole = Outline((0.0, 0.0, page.width, page.height))
    if grid:
        width = page.width / grid[0]
        height = page.height / grid[1]
        cells = []
        for row, column in product(range(grid[1]), range(grid[0])):
            box = (column * width, row * height, width, height)
            sample = page.picture(grown(box, -0.03 * width), (64, 64))
            if max(lightest - darkest for darkest, lightest in ImageStat.Stat(sample).extrema) > 8:
                cells.append(Outline(box))
        return cells
    if file.is_svg or file.path.suffix.lower() in (".jpg", ".jpeg") or page.image.mode != "RGBA":
        return [whole]
    return [_opaque_part(page) or whole]


def _opaque_part(page: PicturePage) -> Outline | None:
    """The piece within a clear margin, if it is solid and has one of our shapes."""
    opaque = page.image.getchannel("A").point(lambda alpha: 255 * (alpha > 127))
    bounds = opaque.getbbox()
    if not bounds:
        return None
    left, top, right, bottom = bounds
    # A small figure on a clear ground is the art of a white card.
    if min((right - left) / opaque.width, (bottom - top) / opaque.height) < 0.75:
        return None
    filled = ImageStat.Stat(opaque.crop(bounds)).mean[0] / 255
    unit = page.width / opaque.width
    box = (left * unit, top * unit, (right - left) * unit, (bottom - top) * unit)
    shapes: tuple[Shape, ...] = ("rect", shape_for(box[2:]))
    for shape in shapes:
        is_like_picture = shape == "rect" or abs(opaque.width / opaque.height * box[3] / box[2] - 1) < 0.17
        if abs(filled - _FILLED[shape]) < 0.02 and is_like_picture:
            return Outline(box, shape)
    return None


def _by_shape(cells: Sequence[_Cell]) -> list[list[_Cell]]:
    """Those with the same shape and proportions together, the most numerous first."""
    decks: list[list[_Cell]] = []
    for cell in cells:
        for deck in decks:
            if (
                cell.outline.shape == deck[0].outline.shape
                and abs(cell.aspect / deck[0].aspect - 1) < _SAME_SHAPE
            ):
                deck.append(cell)
                break
        else:
            decks.append([cell])
    return sorted(decks, key=len, reverse=True)


def _is_cropped(cell: _Cell, measure: _Measure) -> bool:
    _, _, width, height = grown((0, 0, *measure.size), measure.bleed)
    return abs(width / height / cell.aspect - 1) > _SAME_SHAPE


def _given(size: Point, outline: Outline) -> _Measure:
    """A picture that is squarer than the card holds a bleed."""
    width, height = lying_as(box_size(size, outline.shape), outline.size)
    aspect = outline.box[2] / outline.box[3]
    bleed = 0.0
    if abs(aspect - 1) > _SAME_SHAPE and outline.shape == "rect":
        bleed = (aspect * height - width) / (1 - aspect) / 2
    return _Measure((width, height), round(bleed, 2) if _LEAST_BLEED < bleed < _MOST_BLEED else 0, "--size")


def _measured(file: PageFile, outline: Outline) -> _Measure:
    """By the picture's own resolution, or by the pixels that a usual card has at a usual one."""

    def size_at(dpi: float) -> Point:
        width, height = (round(side / file.unit / dpi * 25.4, 1) for side in outline.size)
        return width, height

    if outline.shape != "rect":
        across = min(size_at(file.stated_dpi)) if file.stated_dpi else _TOKEN_WIDTH
        size = lying_as((across * HEX_RATIO if outline.shape == "hex" else across, across), outline.size)
        return _Measure(size, 0, f"their own {file.stated_dpi:.0f} dpi" if file.stated_dpi else None)
    resolutions = [file.stated_dpi] if file.stated_dpi else _USUAL_DPI
    for dpi in () if file.is_svg else resolutions:
        card = usual_size(size_at(dpi)) or card_within_bleed(size_at(dpi))
        if card:
            bleed = round((size_at(dpi)[1] - card[1]) / 2, 2)
            return _Measure(card, bleed if bleed > _LEAST_BLEED else 0, f"their pixels at {dpi:.0f} dpi")
    if file.stated_dpi:
        return _Measure(size_at(file.stated_dpi), 0, f"their own {file.stated_dpi:.0f} dpi")
    aspect = outline.box[2] / outline.box[3]
    for usual in USUAL:
        if abs(usual[0] / usual[1] / aspect - 1) < _SAME_SHAPE / 2:
            return _Measure(usual, 0, None)
    return _Measure(
        (round(_CARD_LENGTH * min(aspect, 1), 1), round(_CARD_LENGTH / max(aspect, 1), 1)), 0, None
    )
