"""`pack/`: gathers a build's sheets into one PDF for each kind of paper, and a zip to hand on."""

import re
import shutil
import zipfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate
from typing import Literal, NamedTuple

from msgspec.structs import replace

from printkit.building.outputs.booklets import set_booklet
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout, stack_printout
from printkit.building.stacks import Stack
from printkit.core.colors import Color
from printkit.core.output_folder import OutputFolder
from printkit.graphics import geometry
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.geometry import Box, Matrix, Point
from printkit.graphics.scene import Group, Node, Page, Shape, Stroke
from printkit.sheets.machines import MACHINES
from printkit.sheets.options import Paper, SheetOptions, parse_paper
from printkit.sheets.packing import pack, to_upright
from printkit.sheets.sheet import Sheet, plan_sheets

# Puts the part-filled sheets of several stacks on one.
#
# Each gets a panel, which is a small sheet in its own right, with its own frame, marks and footer. Straight
# cuts part the panels, and each is then cut as it would have been alone.


# A narrower panel is hard to hold under a ruler.
_LEAST_SIDE = 30
_PARTING = Stroke(Color(90, 90, 90), 0.3)


class SheetPanel(NamedTuple):
    """A stack's `sheet`, planned anew to fill `box` on an upright page."""

    stack: Stack
    sheet: Sheet
    box: Box


class Remnant:
    """A sheet that may have room to spare."""

    def __init__(self, stack: Stack, sheet: Sheet) -> None:
        self.stack, self.sheet = stack, sheet
        self.flip = stack.duplex if sheet.page_count == 2 else None
        self.least = cache(self._least)

    def _least(self, side: float, most: float) -> int | None:
        """The shortest panel of this `side` that holds its pieces, if that is within `most`."""
        lengths = range(_LEAST_SIDE, int(most) + 1)
        if not lengths or not self._fits(side, lengths[-1]):
            return None
        return lengths[bisect_left(lengths, True, key=lambda length: self._fits(side, length))]

    def _fits(self, width: float, height: float) -> bool:
        """Saving a sheet must cost no piece its bleed."""
        form, pieces = self.sheet.form, self.sheet.pieces
        grid = pack(pieces[0].outline, self._options(width, height), bool(form.backs), len(pieces))
        return grid is not None and len(grid.corners) >= len(pieces) and grid.touching <= form.grid.touching

    def _options(self, width: float, height: float) -> SheetOptions:
        """The printer's faults are made good once, for the whole sheet."""
        paper = Paper("", min(width, height), max(width, height))
        return replace(self.stack.options, paper=paper, back_offset=(0.0, 0.0), correction=None, turned=False)

    def panel(self, box: Box) -> SheetPanel:
        (planned,) = plan_sheets(self.sheet.pieces, self._options(*box[2:]))
        return SheetPanel(self.stack, self.sheet._replace(form=planned.form), box)


def remnants(stack: Stack) -> list[Remnant]:
    """Cut files and a part-used sheet fix where pieces lie; and nets are printed only by some."""
    options = stack.options
    if options.marks in MACHINES or options.skip or stack.is_single or stack.kind == "nets":
        return []
    last_of_form = {sheet.form: sheet for sheet in stack.sheets}
    return [
        Remnant(stack, sheet)
        for sheet in last_of_form.values()
        if len({piece.outline for piece in sheet.pieces}) == 1
    ]


def share(waiting: Sequence[Remnant], paper: Paper) -> Iterator[list[SheetPanel]]:
    """The sheets that hold more than one of these. A two-sided panel comes first."""
    if len(waiting) < 2:
        return
    waiting = sorted(waiting, key=lambda each: -(each.least(paper.width, paper.height) or paper.height))
    while len(waiting) > 1:
        across = _shelve(waiting, paper.width, paper.height)
        down = _shelve(waiting, paper.height, paper.width)
        boxes = max(across, {each: (y, x, h, w) for each, (x, y, w, h) in down.items()}, key=len)
        if len(boxes) > 1:
            yield [each.panel(boxes[each]) for each in sorted(boxes, key=lambda each: not each.flip)]
        waiting = [each for each in waiting[1:] if each not in boxes]


def _shelve(waiting: Sequence[Remnant], width: float, height: float) -> dict[Remnant, Box]:
    """The first, and as many others as fit, in rows across the page. Spare room is shared out evenly."""
    depths: list[float] = []
    shelves: list[dict[Remnant, float]] = []
    flip = None
    for each in waiting:
        if flip and each.flip not in (flip, None):
            continue
        for depth, shelf in zip(depths, shelves, strict=True):
            if (length := each.least(depth, width)) and length + sum(shelf.values()) <= width:
                shelf[each] = length
                break
        else:
            needed = each.least(width, height)
            if needed is None or needed + sum(depths) > height:
                if shelves:
                    continue
                return {}
            depths.append(needed)
            shelves.append({each: each.least(needed, width) or width})
        flip = flip or each.flip
    return {
        each: (left, top, length, depth)
        for shelf, (top, depth) in zip(shelves, _spread(depths, height), strict=True)
        for each, (left, length) in zip(shelf, _spread(list(shelf.values()), width), strict=True)
    }


def _spread(lengths: Sequence[float], room: float) -> Iterator[tuple[float, float]]:
    """Where each starts and how long it is, once they fill the room."""
    grown = [length + (room - sum(lengths)) / len(lengths) for length in lengths]
    return zip(accumulate(grown, initial=0.0), grown, strict=False)


def shared_pages(panels: Sequence[SheetPanel], drawn: Sequence[Sequence[Page]]) -> list[Page]:
    """The front, and the back if any panel has one. `drawn` are each panel's own pages."""
    options = panels[0].stack.options
    _, width, height = options.paper
    flip: Matrix = (1, 0, 0, -1, 0, height) if options.duplex == "short" else (-1, 0, 0, 1, width, 0)
    fronts: list[Node] = [_partings([panel.box for panel in panels])]
    backs: list[Node] = []
    for (_, sheet, box), (front, *behind) in zip(panels, drawn, strict=True):
        place = geometry.translation(*box[:2])
        if abs(front.width - box[2]) > 1e-6:
            # A quarter turn, since its pieces fit better that way.
            place = geometry.chain((0, 1, -1, 0, front.height, 0), place)
        fronts.append(Group(front.nodes, place))
        # Through the panel to its front, onto the sheet, and through the sheet to its back.
        backs += [Group(back.nodes, geometry.chain(sheet.form.grid.flip, place, flip)) for back in behind]
    correction = options.correction
    pages = [Page(width, height, (Group(tuple(fronts), correction.front if correction else None),))]
    if backs:
        moved = Group(tuple(backs), geometry.translation(*options.back_offset))
        pages.append(Page(width, height, (Group((moved,), correction.back if correction else None),)))
    return pages


def _partings(boxes: Sequence[Box]) -> Node:
    lines = [[(x, y), (x + width, y)] for x, y, width, _ in boxes if y]
    lines += [[(x, y), (x, y + height)] for x, y, _, height in boxes if x]
    return Shape(tuple(segment for line in lines for segment in geometry.line_path(line)), None, _PARTING)


# Which sheets go into which file of the pack. Nothing is drawn until a leaf's pages are asked for.


FOLDER = "pack"
_SIDES = {"long": "long-edge", "short": "short-edge", "none": "one-side"}


class Feed(NamedTuple):
    """What the printer is loaded with and set to. `sides` is `long`, `short` or `none`.

    `stock` may also be `light`: card that folding doubles.
    """

    paper: Paper
    stock: str
    sides: str

    @property
    def file(self) -> str:
        paper = re.sub(r"\s", "", self.paper.name.lower()).replace("×", "x")
        return f"{self.stock.replace('light', 'light-card')}-{paper}-{_SIDES[self.sides]}.pdf"


class Leaf(NamedTuple):
    """A front, and its back if `page_count` is 2. It `holds` sheets of the build's files, named so."""

    holds: tuple[str, ...]
    size: tuple[float, float]
    page_count: int
    draw: Callable[[], Sequence[Page]]
    back_offset: Point = (0.0, 0.0)


class PackFile(NamedTuple):
    """`path` is within the build's folder."""

    path: str
    feed: Feed
    leaves: tuple[Leaf, ...]

    @property
    def sheets(self) -> int:
        """Of paper. On a one-sided file, backs have sheets of their own."""
        return sum(leaf.page_count if self.feed.sides == "none" else 1 for leaf in self.leaves)

    @property
    def holds(self) -> dict[str, list[int]]:
        """The pages, from 1, that each of the build's files has become."""
        found: dict[str, list[int]] = {}
        first = 1
        for leaf in self.leaves:
            count = leaf.page_count if self.feed.sides == "none" else 2
            for name in dict.fromkeys(leaf.holds):
                found.setdefault(name, []).extend(range(first, first + count))
            first += count
        return found

    @property
    def turned(self) -> bool:
        """A driver that turns only some pages of a job may turn a back the wrong way."""
        return len({width > height for width, height in (leaf.size for leaf in self.leaves)}) > 1

    def pages(self, leaf: Leaf) -> list[Page]:
        pages = list(leaf.draw())
        if self.feed.sides != "none" and len(pages) == 1:
            pages.append(Page(*leaf.size, ()))
        if leaf.size[0] > leaf.size[1] and self.turned:
            return [_upright(*each) for each in zip(pages, ((0.0, 0.0), leaf.back_offset), strict=False)]
        return pages


class Pack(NamedTuple):
    """All that one copy in one language needs.

    `saved` counts, by a stack's name, its sheets that have moved onto another stack's. `panels` holds
    each sheet that shares its paper, as it is planned anew, by its stack's name and its number.
    """

    files: tuple[PackFile, ...]
    saved: Counter[str]
    panels: dict[tuple[str, int], Sheet]


def plan_packs(build: BuildPlan) -> dict[str, Pack]:
    """For each language, from `build.stacks` with the box. Files that differ from the first's lie apart."""
    packs: dict[str, Pack] = {}
    known: dict[tuple[object, ...], PackFile] = {}
    for lang in build.languages:
        # Nets come last, where someone with blank dice can leave them out.
        stacks = sorted(stacks_in(build, lang), key=lambda stack: stack.kind == "nets")
        shared = list(_shared(build, stacks))
        leaves = _stack_leaves(build, stacks, shared)
        for booklet in build.booklets:
            if booklet.lang == lang:
                leaves += _booklet_leaves(build, booklet)
        by_file: dict[str, list[tuple[Feed, Leaf]]] = {}
        for feed, leaf in leaves:
            by_file.setdefault(feed.file, []).append((feed, leaf))
        files = []
        for name, alike in by_file.items():
            path = f"{FOLDER}/{lang}/{name}" if packs else f"{FOLDER}/{name}"
            file = PackFile(path, alike[0][0], tuple(leaf for _, leaf in alike))
            files.append(known.setdefault((name, *(leaf.holds for leaf in file.leaves)), file))
        saved = Counter(panel.stack.name for panels in shared for panel in panels[1:])
        planned = {(stack.name, sheet.number): sheet for panels in shared for stack, sheet, _ in panels}
        packs[lang] = Pack(tuple(files), saved, planned)
    return packs


def stacks_in(build: BuildPlan, lang: str) -> list[Stack]:
    """In that language where there are such, and otherwise in the first. A leaflet serves only its own."""
    own = {(stack.component, stack.kind) for stack in build.stacks if stack.lang == lang}
    return [
        each
        for each in build.stacks
        if each.lang == lang
        or (
            each.lang == build.piece_languages[0]
            and each.kind != "leaflet"
            and (each.component, each.kind) not in own
        )
    ]


def _feed(stack: Stack, sheet: Sheet) -> Feed:
    printout, paper = stack_printout(stack), stack.options.paper
    if stack.is_single:
        short, long = sorted((sheet.form.width, sheet.form.height))
        paper = Paper(f"{short:.5g} × {long:.5g} mm", short, long)
    if printout.duplex == "fold":
        return Feed(paper, "light" if stack.stock == "card" else stack.stock, "none")
    return Feed(paper, stack.stock, printout.duplex)


def _stack_leaves(
    build: BuildPlan, stacks: Sequence[Stack], shared: Sequence[list[SheetPanel]]
) -> list[tuple[Feed, Leaf]]:
    led = {(panels[0].stack.name, panels[0].sheet.number): panels for panels in shared}
    moved = {(stack.name, sheet.number) for panels in shared for stack, sheet, _ in panels[1:]}
    leaves = []
    for stack in stacks:
        one_of_each = {sheet.form: sheet for sheet in stack.sheets}
        feed_of = {form: _feed(stack, sheet) for form, sheet in one_of_each.items()}
        for sheet in stack.sheets:
            feed, form = feed_of[sheet.form], sheet.form
            if panels := led.get((stack.name, sheet.number)):
                holds = tuple(f"{panel.stack.name}.pdf" for panel in panels)
                leaf = Leaf(holds, feed.paper[1:], sheet.page_count, partial(_draw_shared, build, panels))
            elif (stack.name, sheet.number) in moved:
                continue
            else:
                draw, offset = partial(_draw, build, stack, sheet), stack.options.back_offset
                leaf = Leaf((f"{stack.name}.pdf",), (form.width, form.height), sheet.page_count, draw, offset)
            leaves.append((feed, leaf))
    return leaves


def _shared(build: BuildPlan, stacks: Sequence[Stack]) -> Iterator[list[SheetPanel]]:
    alike: dict[tuple[Paper, str, float], list[Remnant]] = {}
    for stack in stacks:
        # Boards of two thicknesses cannot be glued under one sheet.
        board = build.settings.thickness(stack.component) if stack.stock == "board" else 0.0
        for remnant in remnants(stack):
            paper, stock, _ = _feed(stack, remnant.sheet)
            alike.setdefault((paper, stock, board), []).append(remnant)
    for (paper, _, _), waiting in alike.items():
        yield from share(waiting, paper)


def _booklet_leaves(build: BuildPlan, printout: Printout) -> Iterator[tuple[Feed, Leaf]]:
    """The booklet is set again only when its pages are asked for."""
    paper = parse_paper(printout.paper)

    @cache
    def folded() -> list[Page]:
        context = build.context(printout.lang)
        booklet, _ = set_booklet(build.design, printout.lang, build.settings.paper, context=context)
        assert booklet is not None
        return booklet.folded()

    def sides(sheet: int) -> list[Page]:
        return folded()[2 * sheet : 2 * sheet + 2]

    feed, size = Feed(paper, "paper", "short"), (paper.height, paper.width)
    for sheet in range(printout.sheets):
        yield feed, Leaf((printout.path,), size, 2, partial(sides, sheet))


def _draw(build: BuildPlan, stack: Stack, sheet: Sheet) -> list[Page]:
    return list(sheet.pages(stack.label(build.design)))


def _draw_shared(build: BuildPlan, panels: Sequence[SheetPanel]) -> list[Page]:
    return shared_pages(panels, [_draw(build, stack, sheet) for stack, sheet, _ in panels])


def _upright(page: Page, offset: Point) -> Page:
    """A back's offset is as seen on the page that the printer is given, so it does not turn."""
    turn, shift = to_upright(page.width, page.height), geometry.translation(*offset)
    matrix = geometry.chain(geometry.inverse(shift), turn, shift)
    trim, bleed = (box and geometry.moved_box(box, turn) for box in (page.trim, page.bleed))
    return Page(page.height, page.width, (Group(page.nodes, matrix),), trim, bleed)


# The pack's PDFs, and the zip that holds them with the guides, the rules and any cut files.


_FLIPS: dict[str, Literal["long", "short"]] = {"long": "long", "short": "short"}


def write_pack(build: BuildPlan, folder: OutputFolder, packs: Mapping[str, Pack]) -> None:
    """Once the build's other files are in `folder`."""
    files: dict[str, tuple[PackFile, str]] = {}
    for lang, planned in packs.items():
        for file in planned.files:
            files.setdefault(file.path, (file, lang))
    build.expect(sum(len(file.leaves) for file, _ in files.values()))
    for file, lang in files.values():
        _write_file(build, folder, file, lang)
    wanted: tuple[str, ...] = ("guide-", "rules-", f"{FOLDER}/")
    if build.settings.sheet_options().marks in MACHINES:
        wanted += ("cut/",)
    if files:
        names = sorted(name for name in folder.names if name.startswith(wanted))
        _write_zip(folder, f"{FOLDER}/{build.design.name}.zip", names)


def _write_file(build: BuildPlan, folder: OutputFolder, file: PackFile, lang: str) -> None:
    def pages() -> Iterator[Page]:
        for leaf in file.leaves:
            yield from file.pages(leaf)
            build.advance()

    marks = [(name.removesuffix(".pdf"), numbers[0] - 1, 0) for name, numbers in file.holds.items()]
    title = f"{build.design.title(lang)}: {file.feed.file.removesuffix('.pdf')}"
    with folder.open(file.path) as pdf:
        write_pdf(
            pages(),
            pdf,
            title=title,
            lang=lang,
            bookmarks=marks,
            image_dpi=build.settings.image_dpi,
            duplex=_FLIPS.get(file.feed.sides),
        )


def _write_zip(folder: OutputFolder, path: str, names: Sequence[str]) -> None:
    """With no date, system or compressor of its own, so that the same files give the same bytes."""
    with folder.open(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name in names:
            source, entry = folder.staged(name), zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            entry.file_size = source.stat().st_size
            with source.open("rb") as data, archive.open(entry, "w") as member:
                shutil.copyfileobj(data, member)
