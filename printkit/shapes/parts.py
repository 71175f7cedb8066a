"""The parts of a piece that is too large for the paper."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import count, product
from typing import NamedTuple

from msgspec.structs import replace

from printkit import geometry, limits
from printkit.geometry import Box, Point, regions
from printkit.geometry.polygons import Edge
from printkit.shapes.outline import Outline

# How many parts of this width and height a sheet holds.
Room = Callable[[float, float], int]
# Beyond a part's bleed, for the labels of its joins.
APRON = 3.5
# Along a join. Its middle is left to the sheet's footer and the ticks of other parts.
_LABEL_SHARE = 0.3
# Every part adds seams, so saving paper may take this many times the fewest parts, and no more.
_MOST_PARTS = 2


class Join(NamedTuple):
    """Its label is `at` that place in the whole; or off the piece there, if `outward` gives the way."""

    number: int
    at: Point
    outward: Point | None = None


class Part(NamedTuple):
    """`box` is its place in the whole."""

    box: Box
    outline: Outline
    joins: list[Join]


def equal_parts(whole: Outline, room: Room) -> list[Part]:
    """In reading order, on the fewest sheets. Of such ways, the fewest parts, and then the squarest."""
    best: list[Part] = []
    fewest_sheets, most_parts = math.inf, limits.SPLIT_PARTS
    for total in range(2, limits.SPLIT_PARTS + 1):
        if total > most_parts:
            break
        grids = [(columns, total // columns) for columns in range(1, total + 1) if not total % columns]
        for columns, rows in sorted(grids, key=lambda grid: whole.width / grid[0] + whole.height / grid[1]):
            places = room(whole.width / columns, whole.height / rows)
            if places and math.ceil(total / places) < fewest_sheets:
                most_parts = min(most_parts, _MOST_PARTS * total)
                parts = _cut_up(whole, columns, rows)
                if (sheets := _sheets(parts, room)) < fewest_sheets:
                    best, fewest_sheets = parts, sheets
    return best


def _sheets(parts: list[Part], room: Room) -> int:
    alike = Counter(part.outline for part in parts)
    return sum(math.ceil(count / max(1, room(each.width, each.height))) for each, count in alike.items())


def _cut_up(whole: Outline, columns: int, rows: int) -> list[Part]:
    width, height = whole.width / columns, whole.height / rows
    parts: list[Part] = []
    alike: dict[object, Outline] = {}
    for row, column in product(range(rows), range(columns)):
        for (x, y), outline in whole.sections((column * width, row * height, width, height)):
            to_part, box = geometry.translation(-x, -y), (x, y, outline.width, outline.height)
            folds = [(start, end) for start, end in (geometry.moved(fold, to_part) for fold in whole.scores)]
            scores = tuple(regions.lines_within(outline.loops, folds)) if folds else ()
            # Parts share a sheet only if they have the very same outline.
            outline = alike.setdefault((outline.path, scores), replace(outline, scores=scores, apron=APRON))
            parts.append(Part(box, outline, []))
    seams: list[tuple[Edge, Point]] = [
        *((((x * width, 0), (x * width, whole.height)), (1, 0)) for x in range(1, columns)),
        *((((0, y * height), (whole.width, y * height)), (0, 1)) for y in range(1, rows)),
    ]
    _label_joins(parts, seams)
    return parts


def _label_joins(parts: list[Part], seams: list[tuple[Edge, Point]]) -> None:
    """Each seam comes with the way across it, from the earlier part to the later."""
    areas = [
        [geometry.moved(loop, geometry.translation(*box[:2])) for loop in cut.loops] for box, cut, _ in parts
    ]
    numbers = count()
    for seam, (right, down) in seams:
        level, axis = seam[0][0] * right + seam[0][1] * down, 0 if right else 1
        before = [at for at, (box, *_) in enumerate(parts) if abs(box[axis] + box[axis + 2] - level) < 1e-4]
        after = [at for at, (box, *_) in enumerate(parts) if abs(box[axis] - level) < 1e-4]
        for first, second in product(before, after):
            if shared := regions.lines_within(areas[second], regions.lines_within(areas[first], [seam])):
                (x0, y0), (x1, y1) = sorted(max(shared, key=lambda edge: sum(geometry.bounds(edge)[2:])))
                at, number = (x0 + (x1 - x0) * _LABEL_SHARE, y0 + (y1 - y0) * _LABEL_SHARE), next(numbers)
                parts[first].joins.append(Join(number, at, (right, down)))
                parts[second].joins.append(Join(number, at, (-right, -down)))
