"""Which sheets go into which file of the pack. Nothing is drawn until a leaf's pages are asked for."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from printkit import geometry
from printkit.geometry import Point
from printkit.job.job import Job
from printkit.job.printouts import stack_printout
from printkit.job.stacks import Stack
from printkit.outputs.booklets import Booklet
from printkit.outputs.pack.sharing import Remnant, SheetPanel, remnants, share, shared_pages
from printkit.scene import Group, Page
from printkit.sheets.packing import to_upright
from printkit.sheets.paper import Paper
from printkit.sheets.sheet import Sheet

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


def plan_packs(job: Job, booklets: Sequence[Booklet]) -> dict[str, Pack]:
    """For each language, from `job.stacks` with the box. Files that differ from the first's lie apart."""
    packs: dict[str, Pack] = {}
    known: dict[tuple[object, ...], PackFile] = {}
    for lang in job.languages:
        # Nets come last, where someone with blank dice can leave them out.
        stacks = sorted(stacks_in(job, lang), key=lambda stack: stack.kind == "nets")
        shared = list(_shared(job, stacks))
        leaves = _stack_leaves(job, stacks, shared)
        leaves += [each for booklet in booklets if booklet.lang == lang for each in _booklet_leaves(booklet)]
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


def stacks_in(job: Job, lang: str) -> list[Stack]:
    """In that language where there are such, and otherwise in the first. A leaflet serves only its own."""
    own = {(stack.component, stack.kind) for stack in job.stacks if stack.lang == lang}
    return [
        each
        for each in job.stacks
        if each.lang == lang
        or (
            each.lang == job.piece_languages[0]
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
    job: Job, stacks: Sequence[Stack], shared: Sequence[list[SheetPanel]]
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
                leaf = Leaf(holds, feed.paper[1:], sheet.page_count, partial(_draw_shared, job, panels))
            elif (stack.name, sheet.number) in moved:
                continue
            else:
                draw, offset = partial(_draw, job, stack, sheet), stack.options.back_offset
                leaf = Leaf((f"{stack.name}.pdf",), (form.width, form.height), sheet.page_count, draw, offset)
            leaves.append((feed, leaf))
    return leaves


def _shared(job: Job, stacks: Sequence[Stack]) -> Iterator[list[SheetPanel]]:
    alike: dict[tuple[Paper, str, float], list[Remnant]] = {}
    for stack in stacks:
        # Boards of two thicknesses cannot be glued under one sheet.
        board = job.settings.thickness(stack.component) if stack.stock == "board" else 0.0
        for remnant in remnants(stack):
            paper, stock, _ = _feed(stack, remnant.sheet)
            alike.setdefault((paper, stock, board), []).append(remnant)
    for (paper, _, _), waiting in alike.items():
        yield from share(waiting, paper)


def _booklet_leaves(booklet: Booklet) -> Iterator[tuple[Feed, Leaf]]:
    feed, pages = Feed(booklet.paper, "paper", "short"), booklet.folded()
    holds, size = (f"rules-{booklet.lang}-booklet.pdf",), (pages[0].width, pages[0].height)
    for at in range(0, len(pages), 2):
        yield feed, Leaf(holds, size, 2, partial(list, pages[at : at + 2]))


def _draw(job: Job, stack: Stack, sheet: Sheet) -> list[Page]:
    return list(sheet.pages(stack.label(job.design)))


def _draw_shared(job: Job, panels: Sequence[SheetPanel]) -> list[Page]:
    return shared_pages(panels, [_draw(job, stack, sheet) for stack, sheet, _ in panels])


def _upright(page: Page, offset: Point) -> Page:
    """A back's offset is as seen on the page that the printer is given, so it does not turn."""
    turn, shift = to_upright(page.width, page.height), geometry.translation(*offset)
    matrix = geometry.chain(geometry.inverse(shift), turn, shift)
    trim, bleed = (box and geometry.moved_box(box, turn) for box in (page.trim, page.bleed))
    return Page(page.height, page.width, (Group(page.nodes, matrix),), trim, bleed)
