"""Writes cut lines as a DXF file (R2010) in millimetres, with y running up from the foot of the page."""

import io

import ezdxf
from ezdxf import colors, units
from ezdxf.filemanagement import new

from printkit.graphics.formats.cut_lines import CutPlan


def cut_dxf(plan: CutPlan) -> bytes:
    """The file, with scores and cuts on layers of their own."""
    # This is ezdxf's only way to leave out the clock and its random identifiers.
    options = ezdxf.options  # type: ignore[attr-defined]
    before, options.write_fixed_meta_data_for_testing = options.write_fixed_meta_data_for_testing, True
    try:
        return _write(plan)
    finally:
        options.write_fixed_meta_data_for_testing = before


def _write(plan: CutPlan) -> bytes:
    document = new("R2010", units=units.MM)
    space = document.modelspace()
    space.reset_limits((0, 0), (plan.width, plan.height))
    space.reset_extents((0, 0, 0), (plan.width, plan.height, 0))
    # ezdxf copies those to the header only if neither corner is the origin.
    document.header["$EXTMIN"], document.header["$EXTMAX"] = space.dxf.extmin, space.dxf.extmax
    document.set_modelspace_vport(max(plan.width, plan.height), (plan.width / 2, plan.height / 2))
    for layer, color, lines in (("SCORE", colors.BLUE, plan.scores), ("CUT", colors.RED, plan.cuts)):
        document.layers.add(layer, color=color)
        for line in lines:
            points = [(round(x, 4) + 0.0, round(plan.height - y, 4) + 0.0) for x, y in line.points]
            space.add_lwpolyline(points, close=line.closed, dxfattribs={"layer": layer, "color": color})
    # Left to itself, ezdxf adds these in the order of a set, which differs from run to run.
    for kind in sorted(document.entitydb.dxf_types_in_use()):
        document.classes.add_class(kind)
    text = io.StringIO()
    document.write(text)
    return text.getvalue().encode()
