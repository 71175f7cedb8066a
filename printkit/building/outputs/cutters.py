"""`cut/`: each sheet's lines for a cutting machine, and Cricut's transparent sheets."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from printkit.building.plan import BuildPlan
from printkit.building.stacks import Stack
from printkit.core.colors import WHITE
from printkit.core.errors import Finding
from printkit.core.output_folder import OutputFolder
from printkit.graphics import geometry
from printkit.graphics.formats.cut_lines import cut_svg
from printkit.graphics.geometry import Box
from printkit.graphics.scene import Group, Node, Page, Shape
from printkit.sheets.cut_lines import cut_plan, outline_places
from printkit.sheets.machines import MACHINES, MARK_ARM, MARK_INSET, MARK_LINE
from printkit.sheets.pieces import draw_pieces
from printkit.sheets.sheet import Form, Sheet

NOTES = "cut/README.txt"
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
_FRONTS, _BACKS = 0, 1


class CutFile(NamedTuple):
    """One sheet's DXF file. Its lines span `extent` on the upright page."""

    path: str
    sheet: Sheet
    extent: Box


class CricutImage(NamedTuple):
    """The PNG file of a sheet's fronts, its backs or both. Its pieces span `extent` on the upright page."""

    path: str
    sheet: Sheet
    sides: tuple[int, ...]
    extent: Box

    @property
    def size(self) -> tuple[float, float]:
        """The width and height to give it in Design Space, in millimetres."""
        return self.extent[2:]

    @property
    def is_backs(self) -> bool:
        """Does it hold nothing but backs?"""
        return self.sides == (_BACKS,)


def cut_files(stack: Stack) -> list[CutFile]:
    """The DXF file for each of a stack's sheets."""
    extents = {form: cut_plan(form).extent for form in {sheet.form for sheet in stack.sheets}}
    return [CutFile(f"{_stem(stack, sheet)}.dxf", sheet, extents[sheet.form]) for sheet in stack.sheets]


def cricut_images(stack: Stack) -> Iterator[CricutImage]:
    """The images for a stack. Design Space cannot print on both sides, so backs have their own."""
    for sheet in stack.sheets:
        form = sheet.form
        sides = (_FRONTS, _BACKS) if form.grid.folded else (_FRONTS,)
        yield CricutImage(f"{_stem(stack, sheet)}.png", sheet, sides, _extent(form, sides))
        if sheet.page_count == 2:
            yield CricutImage(f"{_stem(stack, sheet)}-back.png", sheet, (_BACKS,), _extent(form, (_BACKS,)))


def _stem(stack: Stack, sheet: Sheet) -> str:
    return f"cut/{stack.numbered(sheet.number)}"


def _extent(form: Form, sides: tuple[int, ...]) -> Box:
    points = []
    for side in sides:
        for slot in (form.fronts, form.backs)[side]:
            points += slot.outline
    return geometry.bounds(points)


def write_cut_files(build: BuildPlan, folder: OutputFolder) -> None:
    """Writes every sheet's lines, and what the chosen machine needs beside them."""
    settings = build.settings
    marks = settings.sheet_options().marks
    # The rules have no marks for a machine.
    stacks = [stack for stack in build.stacks if stack.kind != "leaflet"]
    _write_lines(stacks, folder, with_dxf="dxf" in settings.formats or marks in MACHINES)
    if not stacks or marks not in MACHINES:
        return
    if marks == "silhouette":
        notes = [_SILHOUETTE.format(paper=settings.paper.name)]
        for stack in stacks:
            notes += map(_position_note, cut_files(stack))
    else:
        notes = [_CRICUT.format(paper=settings.paper.name)]
        for stack in stacks:
            images = list(cricut_images(stack))
            _write_images(images, folder, settings.dpi)
            notes += map(_size_note, images)
    folder.write(NOTES, "\n".join([*notes, ""]))
    if marks == "cricut" and not any(guide.files for guide in build.guides):
        message = f"Design Space ignores a PNG's size. Set each to the one in {folder.path / NOTES}."
        option = "tool" if settings.is_given("tool") else "marks"
        build.note(Finding("warning", settings.place(option), message, "cricut-sizes"))


def _write_lines(stacks: list[Stack], folder: OutputFolder, *, with_dxf: bool) -> None:
    # All the full sheets of a stack have one form, and so the same lines.
    @cache
    def encoded(form: Form) -> dict[str, str | bytes]:
        plan = cut_plan(form)
        if not with_dxf:
            return {"svg": cut_svg(plan)}
        from printkit.graphics.formats.dxf import cut_dxf  # Slow to load.

        return {"svg": cut_svg(plan), "dxf": cut_dxf(plan)}

    for stack in stacks:
        for sheet in stack.sheets:
            for suffix, data in encoded(sheet.form).items():
                folder.write(f"{_stem(stack, sheet)}.{suffix}", data)


def _position_note(file: CutFile) -> str:
    left, top, width, height = file.extent
    return f"{file.path.removeprefix('cut/')}: {width:.2f} x {height:.2f}, left {left:.2f}, top {top:.2f}"


def _size_note(image: CricutImage) -> str:
    width, height = image.size
    centimetres = f"{width / 10:.2f} x {height / 10:.2f} cm"
    return f"{image.path.removeprefix('cut/')}: {centimetres} ({width / 25.4:.3f} x {height / 25.4:.3f} in)"


def _write_images(images: list[CricutImage], folder: OutputFolder, dpi: int) -> None:
    from printkit.graphics.formats import png  # Slow to load, and every guide imports this module.

    files = png.files(map(cricut_page, images), dpi, transparent=True)
    for image, data in zip(images, files, strict=True):
        folder.write(image.path, data)


def cricut_page(image: CricutImage) -> Page:
    """Just the trims, on a page cropped to them: Design Space crops an image so before it is sized.

    There is no printer correction, since Design Space prints its own marks and measures from them.
    """
    form, drawn = image.sheet.form, draw_pieces(image.sheet.pieces)
    # Unprinted paper must be opaque too, or it would be cut away.
    paper = Shape(geometry.rect_path((0, 0, form.width, form.height)), WHITE)
    nodes: list[Node] = []
    for side in image.sides:
        slots = (form.fronts, form.backs)[side]
        places = outline_places(form, backs=side == _BACKS)
        for faces, slot, place in zip(drawn, slots, places, strict=True):
            art = Group(faces[side], geometry.chain(slot.matrix, form.turn))
            nodes.append(Group((paper, art), clip=geometry.moved_path(form.grid.outline.path, place)))
    left, top, width, height = image.extent
    return Page(width, height, (Group(tuple(nodes), geometry.translation(-left, -top)),))
