"""`pack/`: gathers a build's sheets into one PDF for each kind of paper and printer setting.

Planning a pack draws nothing. A sheet is drawn when its pages are asked for.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from printkit.building.outputs.booklets import set_booklet
from printkit.building.outputs.shared_sheets import LastSheet, SheetPanel, last_sheets, share, shared_pages
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout, stack_printout
from printkit.building.stacks import Stack
from printkit.core.output_folder import OutputFolder
from printkit.graphics import geometry
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.geometry import Point
from printkit.graphics.scene import Group, Page
from printkit.sheets.options import Paper, parse_paper
from printkit.sheets.packing import to_upright
from printkit.sheets.sheet import Sheet

FOLDER = "pack"
_SIDES = {"long": "long-edge", "short": "short-edge", "manual": "manual", "none": "one-side"}


class PrinterSetup(NamedTuple):
    """What the printer is loaded with and set to. `sides` is `long`, `short`, `manual` or `none`.

    `stock` may also be `light`: card that is doubled.
    """

    paper: Paper
    stock: str
    sides: str

    @property
    def file(self) -> str:
        """The name of the pack's PDF for this setup."""
        stock = "light-card" if self.stock == "light" else self.stock
        paper = re.sub(r"\s", "", self.paper.name.lower()).replace("×", "x")
        return f"{stock}-{paper}-{_SIDES[self.sides]}.pdf"


class PackSheet(NamedTuple):
    """A front, and its back if `page_count` is 2. It `holds` sheets of the build's PDFs of these names."""

    holds: tuple[str, ...]
    size: tuple[float, float]
    page_count: int
    draw: Callable[[], Sequence[Page]]
    back_offset: Point = (0.0, 0.0)


class PackFile(NamedTuple):
    """One PDF of the pack. `path` is within the build's folder."""

    path: str
    setup: PrinterSetup
    sheets: tuple[PackSheet, ...]

    @property
    def paper_needed(self) -> int:
        """In sheets. On a one-sided file, backs have sheets of their own."""
        if self.setup.sides == "none":
            return sum(sheet.page_count for sheet in self.sheets)
        return len(self.sheets)

    @property
    def holds(self) -> dict[str, list[int]]:
        """The pages, from 1, that each of the build's PDFs has become."""
        found: dict[str, list[int]] = {}
        next_page = 1
        for number, sheet in enumerate(self.sheets, 1):
            if self.setup.sides == "none":
                pages = list(range(next_page, next_page + sheet.page_count))
            elif self.setup.sides == "manual":
                pages = [number, len(self.sheets) + number]
            else:
                pages = [next_page, next_page + 1]
            for name in dict.fromkeys(sheet.holds):
                found.setdefault(name, []).extend(pages)
            next_page += len(pages)
        return {name: sorted(pages) for name, pages in found.items()}

    @property
    def turned(self) -> bool:
        """Are its sideways pages turned upright? A driver that turns only some may turn a back wrongly."""
        is_sideways = {sheet.size[0] > sheet.size[1] for sheet in self.sheets}
        return len(is_sideways) > 1

    def pages(self, sheet: PackSheet) -> list[Page]:
        """One sheet's front and back. On a two-sided file, a sheet with no backs gets a blank one."""
        pages = list(sheet.draw())
        if self.setup.sides != "none" and len(pages) == 1:
            pages.append(Page(*sheet.size, ()))
        if sheet.size[0] > sheet.size[1] and self.turned:
            front, *backs = pages
            return [_upright(front, (0.0, 0.0)), *(_upright(back, sheet.back_offset) for back in backs)]
        return pages


class Pack(NamedTuple):
    """The PDFs for one copy in one language.

    `saved` counts, by a stack's name, its sheets that have moved onto another stack's. `panels` holds
    each sheet that shares its paper, as it is planned anew, by its stack's name and its number.
    """

    files: tuple[PackFile, ...]
    saved: Counter[str]
    panels: dict[tuple[str, int], Sheet]


def plan_packs(build: BuildPlan) -> dict[str, Pack]:
    """Each language's pack. A later language's files lie in a folder of its own where they differ."""
    packs: dict[str, Pack] = {}
    known: dict[tuple[object, ...], PackFile] = {}
    for lang in build.languages:
        # Cricut's own program prints its sheets, from images.
        stacks = [stack for stack in stacks_in(build, lang) if stack.options.marks != "cricut"]
        shared = list(_shared(build, stacks))
        sheets = list(_stack_sheets(build, stacks, shared))
        for booklet in build.booklets:
            if booklet.lang == lang:
                sheets += _booklet_sheets(build, booklet)
        files = []
        for file in _gathered(sheets, f"{FOLDER}/{lang}" if packs else FOLDER):
            contents = (file.setup.file, *(sheet.holds for sheet in file.sheets))
            files.append(known.setdefault(contents, file))
        pack = packs[lang] = Pack(tuple(files), Counter(), {})
        for panels in shared:
            pack.saved.update(panel.stack.name for panel in panels[1:])
            pack.panels.update({_key(panel): panel.sheet for panel in panels})
    return packs


def _gathered(sheets: Sequence[tuple[PrinterSetup, PackSheet]], folder: str) -> list[PackFile]:
    by_name: dict[str, tuple[PrinterSetup, list[PackSheet]]] = {}
    for setup, sheet in sheets:
        by_name.setdefault(setup.file, (setup, []))[1].append(sheet)
    return [PackFile(f"{folder}/{name}", setup, tuple(alike)) for name, (setup, alike) in by_name.items()]


def stacks_in(build: BuildPlan, lang: str) -> list[Stack]:
    """The stacks of one copy: in that language where there are such, and otherwise in the first."""
    translated = {(stack.component, stack.kind) for stack in build.stacks if stack.lang == lang}
    stacks = []
    for stack in build.stacks:
        # Rules are of no use in another language.
        may_stand_in = stack.lang == build.piece_languages[0] and stack.kind != "leaflet"
        if stack.lang == lang or (may_stand_in and (stack.component, stack.kind) not in translated):
            stacks.append(stack)
    return stacks


def stock_to_load(stack: Stack) -> str:
    """Its stock; or `light`, for card that becomes double when its backs are glued on."""
    is_doubled = stack.duplex == "fold" or (stack.duplex != "none" and stack.options.marks == "cricut")
    return "light" if stack.stock == "card" and is_doubled else stack.stock


def _setup(stack: Stack, sheet: Sheet) -> PrinterSetup:
    paper, duplex = stack.options.paper, stack_printout(stack).duplex
    if stack.is_single:
        short, long = sorted((sheet.form.width, sheet.form.height))
        paper = Paper(f"{short:.5g} × {long:.5g} mm", short, long)
    return PrinterSetup(paper, stock_to_load(stack), "none" if duplex == "fold" else duplex)


def _key(panel: SheetPanel) -> tuple[str, int]:
    return panel.stack.name, panel.sheet.number


def _stack_sheets(
    build: BuildPlan, stacks: Sequence[Stack], shared: Sequence[list[SheetPanel]]
) -> Iterator[tuple[PrinterSetup, PackSheet]]:
    """A shared sheet takes the place of its first panel's."""
    panels_with: dict[tuple[str, int], list[SheetPanel]] = {}
    for panels in shared:
        panels_with |= {_key(panel): panels for panel in panels}
    # Nets come last, where someone with blank dice can leave them out.
    for stack in sorted(stacks, key=lambda stack: stack.kind == "nets"):
        one_of_each = {sheet.form: sheet for sheet in stack.sheets}
        setups = {form: _setup(stack, sheet) for form, sheet in one_of_each.items()}
        for sheet in stack.sheets:
            form, key = sheet.form, (stack.name, sheet.number)
            setup = setups[form]
            if key not in panels_with:
                draw = partial(_draw, build, stack, sheet)
                size, offset = (form.width, form.height), stack.options.back_offset
                yield setup, PackSheet((f"{stack.name}.pdf",), size, sheet.page_count, draw, offset)
            elif key == _key(panels_with[key][0]):
                holds = tuple(f"{panel.stack.name}.pdf" for panel in panels_with[key])
                draw = partial(_draw_shared, build, panels_with[key])
                yield setup, PackSheet(holds, (setup.paper.width, setup.paper.height), sheet.page_count, draw)


def _shared(build: BuildPlan, stacks: Sequence[Stack]) -> Iterator[list[SheetPanel]]:
    alike: dict[tuple[Paper, str, float], list[LastSheet]] = {}
    for stack in stacks:
        # Boards of two thicknesses cannot be glued under one sheet.
        board = build.settings.thickness(stack.component) if stack.stock == "board" else 0.0
        for last in last_sheets(stack):
            setup = _setup(stack, last.sheet)
            alike.setdefault((setup.paper, setup.stock, board), []).append(last)
    for (paper, _, _), sheets in alike.items():
        yield from share(sheets, paper)


def _booklet_sheets(build: BuildPlan, printout: Printout) -> Iterator[tuple[PrinterSetup, PackSheet]]:
    """The booklet is set again only when its pages are asked for."""
    paper = parse_paper(printout.paper)

    @cache
    def folded() -> list[Page]:
        context = build.context(printout.lang)
        booklet, _ = set_booklet(build.design, printout.lang, build.settings.paper, context=context)
        assert booklet is not None
        return booklet.folded(printout.duplex)

    def sides(sheet: int) -> list[Page]:
        return folded()[2 * sheet : 2 * sheet + 2]

    setup = PrinterSetup(paper, "paper", printout.duplex)
    for sheet in range(printout.sheets):
        yield setup, PackSheet((printout.path,), (paper.height, paper.width), 2, partial(sides, sheet))


def _draw(build: BuildPlan, stack: Stack, sheet: Sheet) -> list[Page]:
    return list(sheet.pages(stack.label(build.design)))


def _draw_shared(build: BuildPlan, panels: Sequence[SheetPanel]) -> list[Page]:
    return shared_pages(panels, [_draw(build, panel.stack, panel.sheet) for panel in panels])


def _upright(page: Page, offset: Point) -> Page:
    """A back's offset is as seen on the page that the printer is given, so it does not turn."""
    turn, shift = to_upright(page.width, page.height), geometry.translation(*offset)
    matrix = geometry.chain(geometry.inverse(shift), turn, shift)
    trim = page.trim and geometry.moved_box(page.trim, turn)
    bleed = page.bleed and geometry.moved_box(page.bleed, turn)
    return Page(page.height, page.width, (Group(page.nodes, matrix),), trim, bleed)


def write_packs(build: BuildPlan, folder: OutputFolder, packs: Mapping[str, Pack]) -> None:
    """Writes each PDF once, though several languages may use it."""
    files: dict[str, tuple[PackFile, str]] = {}
    for lang, pack in packs.items():
        for file in pack.files:
            files.setdefault(file.path, (file, lang))
    build.expect(sum(len(file.sheets) for file, _ in files.values()))
    for file, lang in files.values():
        _write_file(build, folder, file, lang)


def _write_file(build: BuildPlan, folder: OutputFolder, file: PackFile, lang: str) -> None:
    def pages() -> Iterator[Page]:
        for sheet in file.sheets:
            yield from file.pages(sheet)
            build.advance()

    bookmarks = [(name.removesuffix(".pdf"), numbers[0] - 1, 0) for name, numbers in file.holds.items()]
    with folder.open(file.path) as pdf:
        write_pdf(
            pages(),
            pdf,
            title=f"{build.design.title(lang)}: {file.setup.file.removesuffix('.pdf')}",
            lang=lang,
            bookmarks=bookmarks,
            image_dpi=build.settings.image_dpi,
            duplex=file.setup.sides,
        )
