"""Cut lines → an SVG file of plain paths in millimetres."""

from printkit.formats.cut_plan import CutPlan
from printkit.formats.numbers import number, numbers


def cut_svg(plan: CutPlan) -> str:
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
