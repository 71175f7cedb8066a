"""The lines that a machine cuts and scores on one sheet, and their SVG file."""

from typing import NamedTuple

from printkit.graphics import geometry
from printkit.graphics.formats.numbers import number, numbers
from printkit.graphics.geometry import Box, Polygon


class Polyline(NamedTuple):
    """Straight lines through some points, and back to the first if it is `closed`."""

    points: Polygon
    closed: bool


class CutPlan(NamedTuple):
    """Scores are made first, and holes before the outline round them, while the piece is still held."""

    width: float
    height: float
    scores: list[Polyline]
    cuts: list[Polyline]

    @property
    def extent(self) -> Box:
        """The least box round all the lines."""
        points: list[geometry.Point] = []
        for line in self.scores + self.cuts:
            points += line.points
        return geometry.bounds(points)


def cut_svg(plan: CutPlan) -> str:
    """An SVG file of plain paths in millimetres: blue to score, and red to cut."""
    import svgwrite

    size = f"{number(plan.width)}mm", f"{number(plan.height)}mm"
    drawing = svgwrite.Drawing(size=size, viewBox=f"0 0 {numbers((plan.width, plan.height))}", debug=False)
    for name, color, lines in (("score", "#0000ff", plan.scores), ("cut", "#ff0000", plan.cuts)):
        if lines:
            group = drawing.add(drawing.g(id=name))
            for line in lines:
                data = "M" + " L".join(map(numbers, line.points)) + (" Z" if line.closed else "")
                # Cutters' programs do not all pass a group's style on to its paths.
                group.add(drawing.path(data, fill="none", stroke=color, stroke_width=0.1))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{drawing.tostring()}\n'
