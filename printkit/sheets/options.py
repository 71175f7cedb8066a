"""Paper sizes, and the options for putting pieces on paper."""

import math
import re
from typing import Literal, NamedTuple

from msgspec import Struct

from printkit.core import units
from printkit.core.errors import shorten, suggest
from printkit.graphics.geometry import Matrix, Point, scaling
from printkit.language.catalogues import Language

# Paper sizes.


class Paper(NamedTuple):
    """A size of paper, in millimetres. `width` is the shorter side."""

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
    """Reads a paper's name or size. Raises `ValueError`."""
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


Flip = Literal["long", "short"]

LAYOUTS = ("straight", "tight", "machine", "single")
DUPLEX_MODES = ("long", "short", "manual", "fold", "none")
MARKS = ("cut", "guillotine", "silhouette", "cricut", "none")
# The edge of the paper on which a sheet turns over, in each mode that prints on both sides.
FLIPS: dict[str, Flip] = {"long": "long", "short": "short", "manual": "long"}
# The layout and the marks that suit each cutting tool.
TOOLS = {
    "knife": {"layout": "straight", "marks": "cut"},
    "guillotine": {"layout": "straight", "marks": "guillotine"},
    "scissors": {"layout": "tight", "marks": "cut"},
    "silhouette": {"layout": "machine", "marks": "silhouette"},
    "cricut": {"layout": "machine", "marks": "cricut"},
}


class Margins(NamedTuple):
    """From each edge of the upright paper to the nearest cut, in millimetres."""

    top: float
    right: float
    bottom: float
    left: float

    @classmethod
    def all_round(cls, margin: float) -> "Margins":
        """The same margin on every side."""
        return cls(margin, margin, margin, margin)

    @property
    def is_even(self) -> bool:
        """Are all four the same?"""
        return len(set(self)) == 1


def parse_margins(value: object, paper: Paper) -> Margins:
    """Reads one, two or four lengths, in the order of CSS. Raises `ValueError`."""
    lengths = _distances(value, r",|\s+(?=[\d.])")
    if len(lengths) not in (1, 2, 4):
        raise ValueError(
            f'"{shorten(value)}" has {len(lengths)} lengths. Give one; or two, for top and bottom and '
            "for the sides; or four, for top, right, bottom and left."
        )
    margins = Margins(*(lengths * 4)[:4])
    if margins.left + margins.right >= paper.width or margins.top + margins.bottom >= paper.height:
        shown = ", ".join(f"{length:g}" for length in lengths)
        raise ValueError(f"{shown} mm leaves no room on {paper.name} paper. Give less.")
    return margins


def parse_gap(value: object) -> Point:
    """Reads one length, or two such as `3x0mm`: across and down. Raises `ValueError`."""
    lengths = _distances(value, "[x×,]")
    if len(lengths) not in (1, 2):
        raise ValueError(f'"{shorten(value)}" is not a gap. Give one length, or across and down: 3x0mm.')
    return lengths[0], lengths[-1]


def _distances(value: object, separator: str) -> list[float]:
    """Lengths from a list, or from text. In text, a unit after the last one serves them all."""
    if isinstance(value, list | tuple):
        return [units.distance(part) for part in value]
    if not isinstance(value, str):
        return [units.distance(value)]
    parts = re.split(separator, re.sub(r"\s*,\s*", ",", value.strip("[]() ").lower()))
    unit = re.search(r'(mm|cm|in|pt|")?$', parts[-1])
    assert unit is not None
    lengths = []
    for part in map(str.strip, parts):
        is_bare_number = part[-1:].isdigit()
        lengths.append(units.distance(part + unit[0] if is_bare_number else part))
    return lengths


class Correction(Struct, frozen=True):
    """What to do to an upright page's front and back so that one printer puts them in the right place."""

    front: Matrix
    back: Matrix


class Imprint(Struct, frozen=True):
    """What a footer shows of a build: its language, which is English if None, and the game's version."""

    language: Language | None = None
    version: str = ""


class SheetOptions(Struct, frozen=True):
    """How one stack of pieces is put on paper. Most fields are the `[print]` keys of the same names.

    With no `gap`, the layout spaces the pieces. `turned` asks for upright pages.
    """

    paper: Paper = PAPERS["a4"]
    margin: Margins = Margins.all_round(6.0)
    gap: Point | None = None
    bleed: float = 2.0
    layout: str = "straight"
    duplex: str = "long"
    marks: str = "cut"
    tool: str = "knife"
    skip: int = 0
    back_offset: Point = (0.0, 0.0)
    correction: Correction | None = None
    turned: bool = False
    imprint: Imprint = Imprint()

    @property
    def flip(self) -> Flip | None:
        """The edge on which a sheet turns over; None if it is printed on one side."""
        return FLIPS.get(self.duplex)

    @property
    def is_label_sheet(self) -> bool:
        """A gap with uneven margins describes a pre-cut sheet, on which every place is fixed."""
        return self.gap is not None and not self.margin.is_even

    @property
    def upright(self) -> bool:
        """Must a landscape page be turned upright? Drivers turn it either way, and the way may matter."""
        has_registration_marks = self.marks in ("silhouette", "cricut")
        return self.turned or has_registration_marks or self.correction is not None or not self.margin.is_even


def turning_over(flip: str) -> Matrix:
    """From a place on the front to the place behind it on the back page, and from there back."""
    return scaling(-1, 1) if flip == "long" else scaling(1, -1)
