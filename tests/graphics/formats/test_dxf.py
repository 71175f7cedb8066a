import io

import ezdxf

from printkit.graphics.formats.cut_lines import CutPlan, Polyline
from printkit.graphics.formats.dxf import cut_dxf


def test_the_file_is_sound_and_opens_on_its_page():
    plan = CutPlan(210, 297, [], [Polyline([(10, 10), (50, 10), (50, 40)], True)])
    document = ezdxf.read(io.StringIO(cut_dxf(plan).decode()))
    audit = document.audit()
    assert (audit.errors, audit.fixes) == ([], [])
    assert (document.header["$EXTMIN"], document.header["$EXTMAX"]) == ((0, 0, 0), (210, 297, 0))
    (view,) = document.viewports.get("*Active")
    assert (view.dxf.center, view.dxf.height) == ((105, 148.5), 297)
