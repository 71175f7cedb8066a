"""Plans the galleries of faces and sheets that the page shows, and draws a tile when it is asked for."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from printkit.building.outputs.booklets import Booklet, set_booklet
from printkit.building.outputs.box import component_title
from printkit.building.outputs.copy_plan import Batch, CopyPlan, PrintFile, plan_copy
from printkit.building.outputs.cutters import cricut_page
from printkit.building.outputs.pack import PackFile, plan_packs
from printkit.building.outputs.shopping import shopping_list
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout
from printkit.building.reprint import Baseline, plan_changed
from printkit.building.runner import step_runner
from printkit.building.sequence import make_boxes, piece_stacks
from printkit.building.settings import Settings
from printkit.building.stacks import Stack
from printkit.core.colors import WHITE, Color
from printkit.core.errors import fail_on_errors
from printkit.core.fields import plain
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.shapes.outline import Outline
from printkit.faces.drawing import Face, Faces, RenderContext
from printkit.graphics import geometry
from printkit.graphics.scene import Group, Node, Page, Shape, Stroke
from printkit.language.catalogues import Language
from printkit.language.phrases import Phrases
from printkit.sheets.sheet import Sheet


class PlannedCopy:
    """A copy of the game in one language, planned as `build` would plan it, and only as far as is asked."""

    def __init__(self, context: RenderContext, settings: Settings, baseline: Baseline | None) -> None:
        self.context = context
        self.settings = settings
        self._baseline = baseline

    @cached_property
    def build(self) -> BuildPlan:
        """The pieces are not drawn until the page shows them, unless they must be compared."""
        build = BuildPlan(self.context.design, self.settings, self.context.lang)
        build.use_context(self.context)
        with TemporaryDirectory() as scratch, step_runner(build, Path(scratch), None) as runner:
            if self._baseline:
                plan_changed(build, runner, self._baseline)
                return build
            build.stacks = piece_stacks(build, self.context.lang)
            if build.misfits:
                raise next(iter(build.misfits.values()))
            if not self.settings.only:
                make_boxes(build, runner, writes=False)
        return build

    @cached_property
    def booklet(self) -> Booklet | None:
        context = self.context
        # A context of its own, since one that has met a fault already would not report it again.
        fresh = RenderContext(context.design, context.lang, context.ink, beside=context)
        booklet, findings = set_booklet(context.design, context.lang, self.settings.paper, context=fresh)
        fail_on_errors(findings)
        return booklet

    @cached_property
    def plan(self) -> CopyPlan:
        """What to print and to do, as the download's guide has it."""
        lang = self.context.lang
        self.build.booklets = self._printed_booklets()
        return plan_copy(self.build, lang, plan_packs(self.build)[lang])

    def shopping(self, language: Language) -> list[str]:
        """What to buy, in the page's language."""
        return shopping_list(self.plan, Phrases(language, "guide"))

    def _printed_booklets(self) -> list[Printout]:
        if self.settings.is_reprint:
            return list(self.build.booklets)
        return [self.booklet.printout(self.settings.sheet_options().duplex)] if self.booklet else []


_EDGE = Stroke(Color(90, 90, 96), 0.15)
_TRIM = Stroke(Color(230, 0, 126), 0.35)
_SAFE = Stroke(Color(0, 140, 230), 0.35, dash=(1.6, 1.0))
# Keeps a line visible on art of its own colour.
_CASING = Stroke(WHITE, 0.6, opacity=0.8)
_SMALL_PIECE = 30.0
_ROOM_FOR_LINES = 0.5


def face_size(outline: Outline, bleed: float) -> tuple[float, float]:
    """The same whichever lines are shown, so that nothing moves when they are switched."""
    margin = bleed + _ROOM_FOR_LINES
    return outline.width + 2 * margin, outline.height + 2 * margin


def face_page(face: Face, outline: Outline, bleed: float, lines: Collection[str]) -> Page:
    """A picture of one face, cut out. With the trim line, its bleed shows too."""
    clip = outline.grown(bleed if "trim" in lines else 0)
    nodes = (Group((Shape(clip, WHITE), *face), clip=clip), Shape(outline.path, None, _EDGE))
    margin = bleed + _ROOM_FOR_LINES
    placed = Group((*nodes, *_lines(outline, lines)), geometry.translation(margin, margin))
    return Page(*face_size(outline, bleed), (placed,))


def sheet_pages(sheet: Sheet, label: str, lines: Collection[str]) -> list[Page]:
    """A sheet's pages, with the trim and safe `lines` that are asked for."""
    form = sheet.form
    strokes = _lines(form.grid.outline, lines)
    if not strokes:
        return list(sheet.pages(label))
    drawn = Group(tuple(strokes), shared=True)
    over = (-1, 0, 0, 1, form.grid.outline.width, 0)
    fronts = [Group((drawn,), geometry.chain(slot.matrix, form.turn)) for slot in form.fronts]
    backs = [Group((drawn,), geometry.chain(over, slot.matrix, form.turn)) for slot in form.backs]
    overlays = [fronts + backs] if form.grid.folded else [fronts, backs]
    pages = []
    for page, overlay in zip(sheet.pages(label), overlays, strict=False):
        pages.append(replace(page, nodes=(*page.nodes, *overlay)))
    return pages


def _lines(outline: Outline, lines: Collection[str]) -> list[Node]:
    across = min(outline.width, outline.height)
    safe = 3.0 if across >= _SMALL_PIECE else 2.0
    nodes: list[Node] = []
    if "trim" in lines:
        nodes += [Shape(outline.path, None, _CASING), Shape(outline.path, None, _TRIM)]
    # A net is folded, not read near its edge.
    if "safe" in lines and across > 2 * safe and not outline.scores:
        inset = outline.inset(safe)
        nodes += [Shape(inset, None, _CASING), Shape(inset, None, _SAFE)]
    return nodes


class GalleryTile(NamedTuple):
    """A piece or a sheet from every side, or a page. `sides` names each of the `pages`."""

    sides: Sequence[str]
    pages: Sequence[Page]


class Gallery(NamedTuple):
    """`length` tiles, each of `across` pictures no larger than `size`. `draw` takes a place and the lines.

    `name` is a component's, whose tiles have `ids`, or else a file's.
    """

    name: str
    title: str
    note: str
    length: int
    across: int
    size: tuple[float, float]
    caption: Callable[[int], str]
    draw: Callable[[int, Collection[str]], GalleryTile]
    rtl: bool = False
    ids: Sequence[str] = ()


def shown_pieces(faces: Faces) -> list[tuple[Item, int]]:
    """The item and the copy at each place of a component's gallery."""
    shown = []
    for item in faces.component.items:
        for copy in faces.distinct_copies(item):
            shown.append((item, copy))
    return shown


def piece_galleries(copy: PlannedCopy, say: Phrases) -> list[Gallery]:
    """A gallery for each component."""
    return [_pieces(copy, component, say) for component in copy.context.design.components.values()]


def _pieces(planned: PlannedCopy, component: Component, say: Phrases) -> Gallery:
    context, bleed = planned.context, planned.settings.sheet_options(component).bleed
    faces, shape = context.faces(component.name), component.shape
    shown, sides = shown_pieces(faces), shape.sides(bool(component.back))
    names = []
    for side in sides:
        if side.die_value is None:
            names.append(say(side.name))
        else:
            names.append(say("face", face=plain(side.die_value)))

    def caption(place: int) -> str:
        item, copy = shown[place]
        name = f"#{item.id}"
        if item.copies == 1:
            return name
        if faces.differ_by_copy:
            return say("copy", name=say.isolated(name), n=copy)
        return f"{name} × {item.copies}"

    def draw(place: int, lines: Collection[str]) -> GalleryTile:
        drawn = zip(faces.draw_all(*shown[place]), sides, strict=True)
        return GalleryTile(names, [face_page(face, at.outline, bleed, lines) for face, at in drawn])

    width, height = (float(f"{side:.4g}") for side in (shape.width, shape.height))
    facts = [say("piece_count", n=component.pieces), say("size", width=width, height=height)]
    return Gallery(
        name=component.name,
        title=component_title(context.design, component, context.lang),
        note=say("between").join(facts),
        length=len(shown),
        across=len(sides),
        size=face_size(faces.outline, bleed),
        caption=caption,
        draw=draw,
        ids=[item.id for item, _ in shown],
    )


def sheet_galleries(copy: PlannedCopy, say: Phrases) -> list[Gallery]:
    """A gallery for each file of sheets that `build` writes."""
    return [_sheets(stack, stack.label(copy.build.design), say) for stack in copy.build.stacks]


def _sheets(stack: Stack, label: str, say: Phrases) -> Gallery:
    sheets, name = stack.sheets, f"{stack.name}.pdf"
    return Gallery(
        name=name,
        title=name,
        note=say("sheets_of", n=len(sheets), paper=say.isolated(stack.options.paper.name)),
        length=len(sheets),
        across=max(sheet.page_count for sheet in sheets),
        size=(max(sheet.form.width for sheet in sheets), max(sheet.form.height for sheet in sheets)),
        caption=lambda place: say("sheet", n=place + 1),
        draw=lambda place, lines: _leaf(sheet_pages(sheets[place], label, lines), say),
    )


def _leaf(pages: Sequence[Page], say: Phrases) -> GalleryTile:
    return GalleryTile([say("front"), say("back")][: len(pages)], pages)


def file_list(plan: CopyPlan, say: Phrases) -> list[dict[str, str]]:
    """Every file of the zip, in the order of use: its `name` there, a `title` and a `note`."""
    entries = []
    if plan.guide:
        entries.append((plan.guide, say("guide"), say("guide_note")))
    for file in plan.files:
        entries.append((file.zip_name, _file_title(plan, file, say), _file_note(file, say)))
    for cut in plan.cut_files:
        note = say("cut_file_note", file=say.isolated(cut.file.zip_name), n=cut.page)
        entries.append((cut.path, say.isolated(cut.path.removeprefix("cut/")), note))
    if plan.rules:
        entries.append((plan.rules, say("rules"), say("rules_note")))
    return [{"name": name, "title": title, "note": note} for name, title, note in entries]


def _batch_title(plan: CopyPlan, batch: Batch, say: Phrases) -> str:
    name = ""
    if batch.stack and batch.stack.component:
        name = component_title(plan.build.design, batch.component, batch.stack.lang)
    return say(f"holds_{batch.kind}", name=say.isolated(name))


def _file_title(plan: CopyPlan, file: PrintFile, say: Phrases) -> str:
    held = say.listed(dict.fromkeys(_batch_title(plan, batch, say) for batch in file.holds))
    if file.image is None:
        return held
    parts = [held, say("sheet", n=file.image.sheet.number)]
    if file.image.is_backs:
        parts.append(say("back"))
    return say("between").join(parts)


def _file_note(file: PrintFile, say: Phrases) -> str:
    sheets = say("sheets_of", n=file.sheets, paper=say.isolated(file.paper))
    return say("between").join((say(f"stock_{file.stock}"), sheets, say(f"sides_{file.sides}")))


def pack_galleries(copy: PlannedCopy, say: Phrases) -> list[Gallery]:
    """The sheets of the download: a gallery for each PDF, and one for each batch of Cricut's images."""
    plan = copy.plan
    assert plan.pack is not None
    images: dict[Batch, list[PrintFile]] = {}
    pdfs = []
    for file in plan.files:
        if file.image:
            images.setdefault(next(iter(file.holds)), []).append(file)
        else:
            pdfs.append(file)
    galleries = [_images(_batch_title(plan, batch, say), files, say) for batch, files in images.items()]
    for file, packed in zip(pdfs, plan.pack.files, strict=True):
        galleries.append(_pack_file(plan, file, packed, say))
    return galleries


def _images(title: str, files: Sequence[PrintFile], say: Phrases) -> Gallery:
    images = [file.image for file in files if file.image]
    return Gallery(
        name=files[0].zip_name,
        title=title,
        note=_file_note(files[0]._replace(sheets=len(files)), say),
        length=len(files),
        across=1,
        size=(max(image.size[0] for image in images), max(image.size[1] for image in images)),
        caption=lambda place: say.isolated(files[place].zip_name),
        draw=lambda place, _: GalleryTile([""], [cricut_page(images[place])]),
    )


def _pack_file(plan: CopyPlan, file: PrintFile, packed: PackFile, say: Phrases) -> Gallery:
    titles = {batch.printout.path: _batch_title(plan, batch, say) for batch in file.holds}
    paper, sheets = packed.setup.paper, packed.sheets

    def caption(place: int) -> str:
        held = say.listed(dict.fromkeys(titles[name] for name in sheets[place].holds))
        return say("between").join((say("sheet", n=place + 1), held))

    return Gallery(
        name=file.zip_name,
        title=_file_title(plan, file, say),
        note=_file_note(file, say),
        length=len(sheets),
        across=max(sheet.page_count for sheet in sheets) if file.sides == "none" else 2,
        size=(paper.width, paper.height) if packed.turned else sheets[0].size,
        caption=caption,
        draw=lambda place, _: _leaf(packed.pages(sheets[place]), say),
    )


def booklet_galleries(copy: PlannedCopy, say: Phrases) -> list[Gallery]:
    """The booklet's pages, in reading order."""
    booklet = copy.booklet
    if booklet is None:
        return []
    pages, name = booklet.pages, f"rules-{booklet.lang}.pdf"
    gallery = Gallery(
        name=name,
        title=name,
        note=say("pages_on", pages=say("page_count", n=len(pages)), n=booklet.sheets),
        length=len(pages),
        across=1,
        size=(pages[0].width, pages[0].height),
        caption=lambda place: say("page", n=place + 1),
        draw=lambda place, _: GalleryTile([""], [pages[place]]),
        rtl=booklet.rtl,
    )
    return [gallery]


TABS = {
    "make": pack_galleries,
    "pieces": piece_galleries,
    "sheets": sheet_galleries,
    "booklet": booklet_galleries,
}
