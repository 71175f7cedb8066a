"""A sheet on a cutting mat, and the guide's picture of it, both read from the finished PDFs."""

import math
from typing import NamedTuple

import pdfplumber
from shapely import LineString, Point, affinity, box, get_parts

KERF = 0.02
# How far from a line a mark may lie and still be on it, in millimetres.
NEAR = 0.15
TAPE = (250, 205, 90)


class Plan(NamedTuple):
    """In the sheet's own millimetres. The cuts are in the order of their numbers."""

    cuts: list
    tapes: list


def read_plan(guide, sheet_width):
    with pdfplumber.open(guide) as pdf:
        page = next(page for page in pdf.pages if any(map(_is_leader, page.lines)))
        frame = next(each for each in page.rects + page.curves if _rgb(each) == (90, 90, 95))
        scale = sheet_width / frame["width"]
        on_sheet = [scale, 0, 0, scale, -frame["x0"] * scale, -frame["top"] * scale]
        digits = [char for char in page.chars if char["non_stroking_color"] == (1, 1, 1)]
        drawn = [each for each in page.lines if len(set(_rgb(each))) == 3 and each["top"] > frame["top"] - 30]
    tapes = [
        _line(each).buffer(each["linewidth"] / 2, cap_style="flat") for each in drawn if _rgb(each) == TAPE
    ]
    lines = [_line(each) for each in drawn if _rgb(each) != TAPE and not _is_leader(each)]
    numbered = {}
    for leader in map(_line, filter(_is_leader, drawn)):
        start, disc = map(Point, leader.coords)
        number = "".join(char["text"] for char in digits if disc.distance(_middle(char)) < 4)
        numbered[int(number)] = next(
            line for line in lines if line.distance(start) < 0.01 and extended(line).distance(disc) < 0.05
        )
    assert sorted(numbered) == list(range(1, len(numbered) + 1))
    cuts = [numbered[number] for number in sorted(numbered)]
    return Plan(*([affinity.affine_transform(each, on_sheet) for each in some] for some in (cuts, tapes)))


def _rgb(drawn):
    return tuple(round(255 * part) for part in drawn["stroking_color"] or ()) if drawn["stroke"] else ()


def _is_leader(line):
    return bool(line["dash"] and line["dash"][0]) and len(set(_rgb(line))) == 3


def _line(drawn):
    return LineString(drawn["pts"])


def _middle(char):
    return Point((char["x0"] + char["x1"]) / 2, (char["top"] + char["bottom"]) / 2)


def extended(line):
    return affinity.scale(line, *[2000 / line.length] * 2)


def lies_on(mark, line):
    return all(line.distance(Point(end)) < NEAR for end in mark.coords)


class Mat:
    """A hand holds the sheet's frame, and tape holds whatever lies on it. Anything else is loose."""

    def __init__(self, width, height, tapes=()):
        self.sheet = box(0, 0, width, height)
        self.parts, self.tapes = [self.sheet], tapes

    def cut(self, line):
        slit = line.buffer(KERF, cap_style="square")
        self.parts = [
            each
            for part in self.parts
            for each in (get_parts(part - slit) if part.intersects(slit) else [part])
        ]

    def part_under(self, thing):
        return min(self.parts, key=thing.centroid.distance)

    def is_frame(self, part):
        return part.intersection(self.sheet.exterior).length > self.sheet.length / 2

    def holds(self, thing):
        part = self.part_under(thing)
        return self.is_frame(part) or any(part.intersection(tape).area > 20 for tape in self.tapes)

    def is_cut_out(self, piece):
        return math.isclose(self.part_under(piece).area, piece.area, rel_tol=0.03)


def follow(mat, cuts, pieces, ticks):
    """Make each cut from tick to tick. Gives what a person would have had trouble with."""
    troubles = []
    for number, cut in enumerate(cuts, 1):
        ruler = extended(cut)
        edged = [piece for piece in pieces if piece.distance(ruler) < NEAR]
        assert not any(piece.buffer(-NEAR).intersects(ruler) for piece in edged)
        reach = [ruler.project(Point(corner)) for piece in edged for corner in _on(piece, ruler)]
        marks = [ruler.project(tick.centroid) for tick in ticks if lies_on(tick, ruler) and mat.holds(tick)]
        if not (marks and min(marks) < min(reach) and max(marks) > max(reach)):
            troubles.append(f"cut {number} lacks a tick at one end")
        if not all(map(mat.holds, edged)):
            troubles.append(f"cut {number} meets a loose piece")
        ends = [ruler.project(Point(end)) for tick in ticks if lies_on(tick, ruler) for end in tick.coords]
        start = max((end for end in ends if end < min(reach)), default=min(reach) - 1)
        stop = min((end for end in ends if end > max(reach)), default=max(reach) + 1)
        mat.cut(LineString([ruler.interpolate(start), ruler.interpolate(stop)]))
    return troubles + ["a piece is not free" for piece in pieces if not mat.is_cut_out(piece)]


def _on(piece, ruler):
    return [corner for corner in piece.exterior.coords if ruler.distance(Point(corner)) < NEAR]
