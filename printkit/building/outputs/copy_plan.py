"""The plan for making one copy of a game in one language, with the builder's tool and printer.

Start with `plan_copy`. It gives the files to print, in order, and the steps by hand that follow. The
shopping list, the guide, the zip and the preview's list of files only put that plan into words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from printkit.building.outputs.booklets import page_format
from printkit.building.outputs.cutters import CricutImage, CutFile, cricut_images, cut_files
from printkit.building.outputs.handwork import Effort, Method, effort, method_for
from printkit.building.outputs.pack import FOLDER, Pack, stacks_in, stock_to_load
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout, stack_printout
from printkit.building.stacks import Stack
from printkit.design.components import Component
from printkit.sheets.options import FLIPS

# What each way of cutting and each step needs. The shopping list names them in the order of `TOOL_ORDER`.
_METHOD_TOOLS: dict[Method, list[str]] = {
    "ruler": ["knife"],
    "taped": ["knife", "removable"],
    "edges": ["knife"],
    "guillotine": ["guillotine"],
    "scissors": ["scissors"],
    "machine": ["machine"],
}
_FOLDING = ["ruler", "scorer", "glue"]
_STEP_TOOLS = {
    "prepare_fold": _FOLDING,
    "prepare_fold_board": ["glue"],
    "prepare_board": ["glue"],
    "finish_backs": ["glue"],
    "finish_machine_backs": ["scissors"],
    "finish_pairs": ["glue"],
    "finish_corners": ["scissors"],
    "finish_split": ["tape"],
    "finish_taped": ["tape"],
    "finish_unlettered_taped": ["tape"],
    "finish_standees": _FOLDING,
    "finish_nets": _FOLDING,
    "finish_solid_nets": _FOLDING,
    "finish_tuckbox": _FOLDING,
    "finish_machine_tuckbox": _FOLDING,
    "finish_trim": ["scissors"],
    "finish_booklet": ["stapler"],
    "finish_small": ["stapler"],
    "box_glue": _FOLDING,
}
TOOL_ORDER = (
    *("machine", "guillotine", "knife", "scissors", "ruler"),
    *("removable", "scorer", "glue", "tape", "stapler"),
)


@dataclass(eq=False)
class Batch:
    """The sheets that make one thing: a component, a box or the rules. A booklet has no `stack`.

    `saved` counts its sheets that the pack has moved onto another batch's paper.
    """

    printout: Printout
    stack: Stack | None = None
    saved: int = 0

    @property
    def kind(self) -> str:
        """A stack's kind, or `booklet`."""
        return self.printout.kind

    @property
    def stock(self) -> str:
        """What the printer is loaded with. It may also be `light`: card that is doubled."""
        return stock_to_load(self.stack) if self.stack else self.printout.stock

    @property
    def component(self) -> Component:
        """Only pieces and tuck boxes have one."""
        assert self.stack is not None and self.stack.component is not None
        return self.stack.component

    @property
    def paper_needed(self) -> int:
        """In sheets. A sheet that is saved takes any separate sheet of backs with it."""
        saved = 2 * self.saved if self.has_separate_backs else self.saved
        return self.printout.sheets - saved

    @property
    def has_separate_backs(self) -> bool:
        """Are its backs printed on sheets of their own, to be glued on?"""
        return self.stack is not None and self.stack.duplex != self.printout.duplex

    @property
    def is_two_sided(self) -> bool:
        """Is its paper printed on both sides?"""
        return self.printout.duplex in FLIPS

    @property
    def is_for_shop(self) -> bool:
        """Has it one face a page, for a print shop?"""
        return self.stack is not None and self.stack.is_single

    @cached_property
    def methods(self) -> list[Method]:
        """The ways in which its sheets are cut, the first sheet's first."""
        if self.stack is None:
            return []
        forms = dict.fromkeys(sheet.form for sheet in self.stack.sheets)
        return list(dict.fromkeys(method_for(form, self.printout.stock) for form in forms))

    @property
    def is_machine_cut(self) -> bool:
        """Does a cutting machine cut it?"""
        return "machine" in self.methods

    def effort(self, stock: str | None = None) -> Effort:
        """Of cutting it by hand, with any separate backs; or as it would be on another `stock`."""
        assert self.stack is not None
        fronts = effort(self.stack, stock or self.printout.stock)
        if not self.has_separate_backs:
            return fronts
        backs = effort(self.stack, "paper")
        return Effort(fronts.cuts + backs.cuts, fronts.seconds + backs.seconds)

    @property
    def is_split(self) -> bool:
        """Are its pieces printed in parts?"""
        return self.stack is not None and self.stack.is_split

    @property
    def is_labelled_beside(self) -> bool:
        """Are the letters of its joins cut away with the waste?"""
        return self.stack is not None and bool(self.stack.pieces[0].labels)

    @property
    def is_scored(self) -> bool:
        """Have its pieces lines to fold on?"""
        return self.stack is not None and any(piece.outline.scores for piece in self.stack.pieces)


class PrintFile(NamedTuple):
    """A PDF to print, or an `image` that Cricut's program prints.

    `path` is in the build's folder, and `zip_name` is numbered in the order of printing. `sides` is a
    duplex mode. `holds` gives each batch's pages.
    """

    path: str
    paper: str
    stock: str
    sides: str
    sheets: int
    holds: dict[Batch, Sequence[int]]
    image: CricutImage | None = None
    zip_name: str = ""

    @property
    def is_for_shop(self) -> bool:
        """Has it one face a page, for a print shop?"""
        return any(batch.is_for_shop for batch in self.holds)


class PlannedCut(NamedTuple):
    """Silhouette's cut file for one `page` of a printed `file`."""

    cut_file: CutFile
    file: PrintFile
    page: int

    @property
    def path(self) -> str:
        """In the build's folder, and in the zip."""
        return self.cut_file.path


class WorkStep(NamedTuple):
    """Something to do to some batches. `action` is also the key of the guide's phrase for it."""

    action: str
    batches: list[Batch]


@dataclass
class CopyPlan:
    """All that making one copy takes. `files` are in the order of printing.

    `steps` are those by hand, by their stage: `prepare`, `cut`, `finish` and `box`.
    """

    build: BuildPlan
    lang: str
    pack: Pack | None
    batches: list[Batch]
    files: list[PrintFile]
    cut_files: list[PlannedCut]
    steps: dict[str, list[WorkStep]]

    @property
    def tool(self) -> str:
        """The cutting tool that was chosen."""
        return self.build.settings.sheet_options().tool

    @property
    def guide(self) -> str | None:
        """The guide's file. A reprint has none."""
        return None if self.build.settings.is_reprint else f"guide-{self.lang}.pdf"

    @property
    def rules(self) -> str | None:
        """The file of the rules for reading on a screen, if there are rules."""
        return f"rules-{self.lang}.pdf" if self.having("booklet") else None

    @property
    def at_home(self) -> list[Batch]:
        """The batches that do not go to a print shop."""
        return [batch for batch in self.batches if not batch.is_for_shop]

    def having(self, *kinds: str) -> list[Batch]:
        """The batches of these kinds that are made at home."""
        return _having(self.at_home, *kinds)

    @property
    def tools(self) -> list[str]:
        """Everything that the cutting and the steps call for."""
        needed = set()
        for batch in self.at_home:
            for method in batch.methods:
                needed.update(_METHOD_TOOLS[method])
        for steps in self.steps.values():
            for step in steps:
                needed.update(_STEP_TOOLS.get(step.action, ()))
        if "knife" in needed:
            # A knife is listed with its ruler.
            needed.discard("ruler")
        return [tool for tool in TOOL_ORDER if tool in needed]


def plan_copy(build: BuildPlan, lang: str, pack: Pack | None = None) -> CopyPlan:
    """Plans a copy from the build's stacks and booklets. With a `pack`, its PDFs are the ones to print."""
    batches = _batches(build, lang, pack)
    files = _numbered([*_images(batches), *_pdfs(batches, pack)])
    at_home = [batch for batch in batches if not batch.is_for_shop]
    steps = {
        "prepare": _preparing(at_home),
        "cut": _cutting(at_home),
        "finish": _finishing(build, at_home),
        "box": _box_making(build, at_home),
    }
    return CopyPlan(build, lang, pack, batches, files, list(_planned_cuts(files)), steps)


def _batches(build: BuildPlan, lang: str, pack: Pack | None) -> list[Batch]:
    batches = []
    for stack in stacks_in(build, lang):
        saved = 0
        if pack:
            sheets = [pack.panels.get((stack.name, sheet.number), sheet) for sheet in stack.sheets]
            stack = stack._replace(sheets=sheets)
            saved = pack.saved[stack.name]
        batches.append(Batch(stack_printout(stack), stack, saved))
    batches += [Batch(booklet) for booklet in build.booklets if booklet.lang == lang]
    # The small rules follow the booklet that they repeat.
    return sorted(batches, key=lambda batch: batch.kind == "leaflet")


def _having(batches: Sequence[Batch], *kinds: str) -> list[Batch]:
    return [batch for batch in batches if batch.kind in kinds]


# Which files to print, and on what.


def _has_marks(batch: Batch, marks: str) -> bool:
    return batch.stack is not None and batch.stack.options.marks == marks


def _images(batches: Sequence[Batch]) -> Iterator[PrintFile]:
    for batch in batches:
        if batch.stack is None or not _has_marks(batch, "cricut"):
            continue
        for image in cricut_images(batch.stack):
            yield PrintFile(
                path=image.path,
                paper=batch.printout.paper,
                stock=batch.stock,
                sides="none",
                sheets=1,
                holds={batch: [1]},
                image=image,
            )


def _pdfs(batches: Sequence[Batch], pack: Pack | None) -> Iterator[PrintFile]:
    if pack:
        by_path = {batch.printout.path: batch for batch in batches}
        for file in pack.files:
            paper, stock, sides = file.setup
            holds: dict[Batch, Sequence[int]] = {by_path[path]: pages for path, pages in file.holds.items()}
            yield PrintFile(file.path, paper.name, stock, sides, file.paper_needed, holds)
        return
    for batch in batches:
        if not _has_marks(batch, "cricut"):
            printout = batch.printout
            page_count = 2 * printout.sheets if batch.is_two_sided else printout.sheets
            holds = {batch: range(1, page_count + 1)}
            yield PrintFile(
                printout.path, printout.paper, batch.stock, printout.duplex, printout.sheets, holds
            )


def _numbered(files: Sequence[PrintFile]) -> list[PrintFile]:
    """With their names in the zip, which sort in the order of printing."""
    digits = max(2, len(str(len(files))))
    numbered = []
    for number, file in enumerate(files, 1):
        path = PurePosixPath(file.path)
        # The zip is flat, so a later language's folder becomes an ending.
        is_translated = path.parts[0] == FOLDER and len(path.parts) == 3
        ending = f"-{path.parent.name}" if is_translated else ""
        numbered.append(file._replace(zip_name=f"{number:0{digits}}-{path.stem}{ending}{path.suffix}"))
    return numbered


def _planned_cuts(files: Sequence[PrintFile]) -> Iterator[PlannedCut]:
    for file in files:
        for batch, pages in file.holds.items():
            if batch.stack is None or not _has_marks(batch, "silhouette"):
                continue
            # A pack keeps a separate back next to its front. A stack's own PDF may put all backs last.
            is_packed = file.path != batch.printout.path
            backs_come_last = file.sides == "manual" if is_packed else batch.stack.duplex == "manual"
            has_backs = len(pages) > len(batch.stack.sheets)
            front_pages = pages[::2] if has_backs and not backs_come_last else pages
            for cut_file, page in zip(cut_files(batch.stack), front_pages, strict=False):
                yield PlannedCut(cut_file, file, page)


# What the builder does by hand with the printed sheets.


def _steps(**concerned: list[Batch]) -> list[WorkStep]:
    """Those of these actions that concern any batch."""
    return [WorkStep(action, batches) for action, batches in concerned.items() if batches]


def _preparing(batches: Sequence[Batch]) -> list[WorkStep]:
    by_hand = [batch for batch in _having(batches, "pieces") if not batch.is_machine_cut]
    folded = [batch for batch in by_hand if batch.printout.duplex == "fold"]
    boards = [batch for batch in by_hand if batch.stock == "board"]
    return _steps(
        prepare_fold=[batch for batch in folded if batch not in boards],
        prepare_fold_board=[batch for batch in folded if batch in boards],
        prepare_board=[batch for batch in boards if batch not in folded],
        prepare_parts=[batch for batch in batches if batch.is_labelled_beside and _has_letters(batch)],
    )


def _has_letters(batch: Batch) -> bool:
    """Are the joins of its parts lettered? Cricut's images hold nothing that lies beside a piece."""
    return not (batch.is_labelled_beside and _has_marks(batch, "cricut"))


def _cutting(batches: Sequence[Batch]) -> list[WorkStep]:
    """Boxes are cut in their own steps, since they are scored first."""
    to_cut = _having(batches, "pieces", "stickers", "nets", "leaflet")

    def using(method: Method) -> list[Batch]:
        return [batch for batch in to_cut if method in batch.methods]

    edge_to_edge = [batch for batch in using("scissors") if _shares_edges(batch)]
    return _steps(
        cut_taped=using("taped"),
        cut_rows=using("ruler"),
        cut_edges=using("edges"),
        cut_scissors_shared=edge_to_edge,
        cut_scissors=[batch for batch in using("scissors") if batch not in edge_to_edge],
    )


def _shares_edges(batch: Batch) -> bool:
    return batch.stack is not None and batch.stack.sheets[0].form.grid.touching


def _finishing(build: BuildPlan, batches: Sequence[Batch]) -> list[WorkStep]:
    pieces = _having(batches, "pieces")
    split = [batch for batch in batches if batch.is_split and _has_letters(batch)]
    unlettered = [batch for batch in batches if batch.is_split and batch not in split]
    tuck_boxes = _having(batches, "tuckbox")
    is_trimmed = page_format(build.design, build.settings.paper).is_trimmed
    return [
        *_adding_backs(pieces),
        *_steps(
            finish_corners=[batch for batch in pieces if _needs_rounding(batch)],
            finish_split=[batch for batch in split if not batch.is_labelled_beside],
            finish_parts=[batch for batch in split if batch.is_labelled_beside and not batch.is_scored],
            finish_taped=[batch for batch in split if batch.is_scored],
            finish_unlettered=[batch for batch in unlettered if not batch.is_scored],
            finish_unlettered_taped=[batch for batch in unlettered if batch.is_scored],
            finish_standees=[batch for batch in pieces if batch.is_scored],
        ),
        *_making_dice(_having(batches, "stickers"), _having(batches, "nets")),
        *_steps(
            finish_tuckbox=[batch for batch in tuck_boxes if not batch.is_machine_cut],
            finish_machine_tuckbox=[batch for batch in tuck_boxes if batch.is_machine_cut],
        ),
        *_steps(finish_trim=_having(batches, "booklet") if is_trimmed else []),
        *_binding(_having(batches, "booklet"), _having(batches, "leaflet")),
    ]


def _adding_backs(pieces: Sequence[Batch]) -> list[WorkStep]:
    cut_by_hand, cut_by_machine, half_by_machine = [], [], []
    for batch in pieces:
        if not batch.is_machine_cut:
            if batch.has_separate_backs:
                cut_by_hand.append(batch)
        elif batch.has_separate_backs and _has_marks(batch, "silhouette"):
            # Only a front page has the marks that the machine reads.
            half_by_machine.append(batch)
        elif batch.has_separate_backs or batch.printout.duplex == "fold":
            cut_by_machine.append(batch)
    return _steps(finish_backs=cut_by_hand, finish_machine_backs=half_by_machine, finish_pairs=cut_by_machine)


def _needs_rounding(batch: Batch) -> bool:
    """Scissors and machines follow the round corners as they cut."""
    return bool(batch.component.shape.radius) and not {"scissors", "machine"} & set(batch.methods)


def _making_dice(stickers: Sequence[Batch], nets: Sequence[Batch]) -> list[WorkStep]:
    return _steps(
        finish_stickers=[batch for batch in stickers if not batch.component.shape.solid],
        finish_nets=[batch for batch in nets if not batch.component.shape.solid],
        finish_solid_stickers=[batch for batch in stickers if batch.component.shape.solid],
        finish_solid_nets=[batch for batch in nets if batch.component.shape.solid],
        finish_four=[batch for batch in stickers if len(batch.component.shape.faces) == 4],
    )


def _binding(booklets: Sequence[Batch], leaflets: Sequence[Batch]) -> list[WorkStep]:
    """A single folded sheet needs no staple. A leaflet's folded sheets are its pieces."""
    return _steps(
        finish_booklet=[batch for batch in booklets if batch.printout.sheets > 1],
        finish_leaflet=[batch for batch in booklets if batch.printout.sheets == 1],
        finish_small=[batch for batch in leaflets if batch.printout.pieces > 1],
        finish_small_sheet=[batch for batch in leaflets if batch.printout.pieces == 1],
    )


def _box_making(build: BuildPlan, batches: Sequence[Batch]) -> list[WorkStep]:
    boxes, box = _having(batches, "box"), build.boxing.plan
    if box is None or not boxes:
        return []
    actions = ["box_cut_machine"] if boxes[0].is_machine_cut else ["box_score", "box_cut"]
    if box.tray.apart or box.lid.apart:
        actions.append("box_join")
    return [WorkStep(action, boxes) for action in (*actions, "box_glue")]
