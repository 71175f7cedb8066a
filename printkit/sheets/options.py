"""Paper sizes, and the options for putting pieces on paper."""

import math
from typing import NamedTuple

from msgspec import Struct

from printkit.core import units
from printkit.core.errors import shorten, suggest
from printkit.graphics.geometry import Matrix, Point, scaling
from printkit.language.catalogues import Language

# Paper sizes.


class Paper(NamedTuple):
    """Upright: `width` is the shorter side, in millimetres."""

    name: str
    width: float
    height: float


PAPERS = {
    "a6": Paper("A6", 105, 148),
    "a5": Paper("A5", 148, 210),
    "a4": Paper("A4", 210, 297),
    "letter": Paper("Letter", 215.9, 279.4),
    "legal": Paper("Legal", 215.9, 355.6),
    "a3": Paper("A3", 297, 420),
    "tabloid": Paper("Tabloid", 279.4, 431.8),
    "a2": Paper("A2", 420, 594),
}
_SMALLEST = 50


def parse_paper(value: object) -> Paper:
    name = str(value).strip().lower()
    if name in PAPERS:
        return PAPERS[name]
    size = units.dimensions(name)
    if size is None:
        raise ValueError(
            f'"{shorten(value)}" is not a paper. {suggest(name, PAPERS)} Or give a size: 200x280mm.'
        )
    width, height = sorted(size)
    if width < _SMALLEST:
        raise ValueError(
            f"{width:g} mm is too narrow for a sheet. Give {_SMALLEST} mm or more, or a unit: 8x10in."
        )
    return Paper(f"{width:g} × {height:g} mm", width, height)


def smallest_paper(width: float, height: float) -> Paper:
    """A4 or a larger named paper if one is this large; otherwise the size in whole millimetres."""
    short, long = sorted((width, height))
    for name, paper in PAPERS.items():
        if name not in ("a5", "a6") and short <= paper.width and long <= paper.height:
            return paper
    return Paper(f"{math.ceil(short)}x{math.ceil(long)}mm", math.ceil(short), math.ceil(long))


def paper_needed(width: float, height: float) -> str:
    """The remedy for something that needs this much paper, margins included."""
    paper = smallest_paper(width, height)
    name = paper.name if paper in PAPERS.values() else "larger"
    return f"It needs {name} paper: use --paper {paper.name.lower()}"


# How pieces are to be put on paper.


LAYOUTS = ("straight", "tight", "machine", "single")
DUPLEX_MODES = ("long", "short", "fold", "none")
MARKS = ("cut", "guillotine", "silhouette", "cricut", "none")


class Correction(Struct, frozen=True):
    """What to do to an upright page's front and back so that one printer puts them in the right place."""

    front: Matrix
    back: Matrix


class Imprint(Struct, frozen=True):
    """What a footer shows of a build: its language, which is English if None, and the game's version."""

    language: Language | None = None
    version: str = ""


class SheetOptions(Struct, frozen=True):
    paper: Paper = PAPERS["a4"]
    margin: float = 6.0
    bleed: float = 2.0
    layout: str = "straight"
    duplex: str = "long"
    marks: str = "cut"
    skip: int = 0
    back_offset: Point = (0.0, 0.0)
    correction: Correction | None = None
    turned: bool = False
    imprint: Imprint = Imprint()

    @property
    def upright(self) -> bool:
        """Drivers turn a landscape page either way, so it is turned here when the way matters."""
        return self.turned or self.correction is not None or self.marks in ("silhouette", "cricut")


def turning_over(flip: str) -> Matrix:
    """From a place on the front to the place behind it on the back page, and from there back."""
    return scaling(-1, 1) if flip == "long" else scaling(1, -1)
