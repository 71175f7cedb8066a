"""How pieces are to be put on paper."""

from msgspec import Struct

from printkit.geometry import Matrix, Point, scaling
from printkit.language.catalogues import Language
from printkit.sheets.paper import PAPERS, Paper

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
