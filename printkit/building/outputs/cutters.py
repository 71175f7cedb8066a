"""`cut/`: each sheet's lines for a cutting machine, and Cricut's transparent sheets."""

from collections.abc import Iterator, Sequence

from printkit.building.plan import BuildPlan
from printkit.building.stacks import Stack
from printkit.core.colors import WHITE
from printkit.core.errors import Finding
from printkit.core.output_folder import OutputFolder
from printkit.graphics import geometry
from printkit.graphics.formats import png
from printkit.graphics.formats.cut_lines import CutPlan, cut_svg
from printkit.graphics.scene import Group, Node, Page, Shape
from printkit.sheets.cut_lines import cut_plan, outline_places
from printkit.sheets.machines import MACHINES, MARK_ARM, MARK_INSET, MARK_LINE
from printkit.sheets.pieces import draw_pieces
from printkit.sheets.sheet import Form, Sheet

_NOTES = "cut/README.txt"
_SILHOUETTE = f"""\
In Silhouette Studio, set the page to {{paper}}, upright, and turn on three registration marks:
length {MARK_ARM:g} mm, thickness {MARK_LINE:g} mm, and {MARK_INSET:g} mm from each edge.
Open a sheet's DXF file. Red lines are cuts and blue lines are scores.
Studio may resize or move them. Select them all, and see that they have this size and
this distance from the page's left and top, in millimetres:
"""
_CRICUT = """\
In Cricut Design Space, upload each PNG file as a Print Then Cut image, and choose {paper} paper.
Design Space ignores a file's resolution, so set each image to the size below.
It cuts round whatever is not transparent, so the images have no bleed: leave Add Bleed on.
Cut a sheet of backs like any other, and glue each back to its front.
"""


def write_cut_files(build: BuildPlan, folder: OutputFolder) -> None:
    marks, paper = build.settings.sheet_options().marks, build.settings.paper.name
    with_dxf = "dxf" in build.settings.formats or marks in MACHINES
    # The rules have no marks for a machine.
    stacks, positions = [stack for stack in build.stacks if stack.kind != "leaflet"], []
    for stack in stacks:
        form = None
        for sheet in stack.sheets:
            # All the full sheets of a stack have one form.
            if sheet.form is not form:
                form = sheet.form
                plan = cut_plan(form)
                files, (left, top, width, height) = _encoded(plan, with_dxf), plan.extent
            name = stack.numbered(sheet.number)
            for suffix, data in files.items():
                folder.write(f"cut/{name}.{suffix}", data)
            positions.append(f"{name}.dxf: {width:.2f} x {height:.2f}, left {left:.2f}, top {top:.2f}")
    if marks == "silhouette" and positions:
        _write_notes(folder, _SILHOUETTE.format(paper=paper), positions)
    elif marks == "cricut" and positions:
        sizes = [size for stack in stacks for size in _write_cricut(stack, folder, build.settings.dpi)]
        _write_notes(folder, _CRICUT.format(paper=paper), sizes)
        message = f"Design Space ignores a PNG's size. Set each to the one in {folder.path / _NOTES}."
        build.note(Finding("warning", "--marks cricut", message, "cricut-sizes"))


def _encoded(plan: CutPlan, with_dxf: bool) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {"svg": cut_svg(plan)}
    if with_dxf:
        from printkit.graphics.formats.dxf import cut_dxf

        files["dxf"] = cut_dxf(plan)
    return files


def _write_notes(folder: OutputFolder, advice: str, rows: Sequence[str]) -> None:
    folder.write(_NOTES, "\n".join([advice, *rows, ""]))


def _write_cricut(stack: Stack, folder: OutputFolder, dpi: int) -> Iterator[str]:
    """Gives the size to set for each file."""
    sides = [
        (f"{stack.numbered(sheet.number)}{ending}.png", sheet, shown)
        for sheet in stack.sheets
        for ending, shown in _sides(sheet.form)
    ]
    pages = (_cut_out(sheet, shown) for _, sheet, shown in sides)
    files = png.files(pages, dpi, transparent=True)
    for (name, sheet, shown), data in zip(sides, files, strict=True):
        folder.write(f"cut/{name}", data)
        _, _, width, height = _extent(sheet.form, shown)
        yield f"{name}: {width / 10:.2f} x {height / 10:.2f} cm ({width / 25.4:.3f} x {height / 25.4:.3f} in)"


def _sides(form: Form) -> list[tuple[str, tuple[int, ...]]]:
    """Each image's ending, and the sides that it shows: 0 for fronts and 1 for backs."""
    if form.grid.folded:
        return [("", (0, 1))]
    return [("", (0,)), ("-back", (1,))] if form.backs else [("", (0,))]


def _extent(form: Form, sides: tuple[int, ...]) -> geometry.Box:
    slots = (slot for side in sides for slot in (form.fronts, form.backs)[side])
    return geometry.bounds(point for slot in slots for point in slot.outline)


def _cut_out(sheet: Sheet, sides: tuple[int, ...]) -> Page:
    """Just the trims, on a page cropped to them: Design Space crops an image so before it is sized.

    There is no printer correction, since Design Space prints its own marks and measures from them.
    """
    form, drawn = sheet.form, draw_pieces(sheet.pieces)
    nodes: list[Node] = []
    for side in sides:
        slots, places = (form.fronts, form.backs)[side], outline_places(form, backs=bool(side))
        for faces, slot, place in zip(drawn, slots, places, strict=True):
            trim = geometry.moved_path(form.grid.outline.path, place)
            # Unprinted paper must be opaque too, or it would be cut away.
            art = Group(faces[side], geometry.chain(slot.matrix, form.turn))
            nodes.append(
                Group((Shape(geometry.rect_path((0, 0, form.width, form.height)), WHITE), art), clip=trim)
            )
    left, top, width, height = _extent(form, sides)
    return Page(width, height, (Group(tuple(nodes), geometry.translation(-left, -top)),))
