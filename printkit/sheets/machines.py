"""What cutting machines need of a sheet: room, and their registration marks."""

from typing import NamedTuple

from printkit.core.colors import BLACK
from printkit.graphics import geometry
from printkit.graphics.geometry import Box
from printkit.graphics.scene import Node, Shape, Stroke
from printkit.sheets.options import SheetOptions

MACHINES = ("silhouette", "cricut")
# Silhouette's three marks: a square, and two L shapes whose corners are this far from the paper's edges.
MARK_INSET = 10.0
MARK_ARM = 20.0
# The least that Silhouette Studio can be set to.
MARK_LINE = 0.5
_MARK_SQUARE = 5.0
# From a corner of the paper to the first ink that is not a mark.
MARK_CORNER = MARK_INSET + MARK_ARM + 1
# Cricut's area is the paper less 13.6 mm all round, and less its corners. Staying 8.8 mm further in
# gives the plain rectangle of older versions (6.75 × 9.25 in on Letter), which needs no corners cut.
_CRICUT_INSET = 22.4
_LEAST_MARGINS = {"silhouette": MARK_INSET, "cricut": _CRICUT_INSET}
# Cricut cuts round whatever is opaque, so pieces that touched would come out as one.
CRICUT_LEAST_BLEED = 1.0


class WorkArea(NamedTuple):
    """On the upright page: where trims may lie, and the boxes that pieces and their bleed must avoid."""

    box: Box
    keep_clear: tuple[Box, ...] = ()


def work_area(options: SheetOptions) -> WorkArea:
    """The part of the paper that the margins, and any cutting machine, leave for pieces."""
    _, width, height = options.paper
    least = _LEAST_MARGINS.get(options.marks, 0)
    top, right, bottom, left = (max(margin, least) for margin in options.margin)
    box = (left, top, width - (left + right), height - (top + bottom))
    if options.marks != "silhouette":
        return WorkArea(box)
    corners = ((0.0, 0.0), (width - MARK_CORNER, 0.0), (0.0, height - MARK_CORNER))
    return WorkArea(box, tuple((x, y, MARK_CORNER, MARK_CORNER) for x, y in corners))


def registration_marks(options: SheetOptions) -> list[Node]:
    """Silhouette's three marks, for the upright front page.

    A printer's correction must move them with the pieces: only then are they the true distance apart on
    paper, with each piece where the uncorrected cut file says.
    """
    if options.marks != "silhouette":
        return []
    left = top = MARK_INSET
    right, bottom = options.paper.width - MARK_INSET, options.paper.height - MARK_INSET
    arms = geometry.line_path([(right - MARK_ARM, top), (right, top), (right, top + MARK_ARM)])
    arms += geometry.line_path([(left, bottom - MARK_ARM), (left, bottom), (left + MARK_ARM, bottom)])
    return [
        Shape(geometry.rect_path((left, top, _MARK_SQUARE, _MARK_SQUARE)), BLACK),
        Shape(arms, None, Stroke(BLACK, MARK_LINE)),
    ]
