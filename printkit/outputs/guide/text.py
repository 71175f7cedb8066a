"""What a guide says: each sentence is chosen by what the build holds, and worded by the catalogue."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from printkit.booklet.blocks import Block, Callout, Figures, Heading, Listing, Paragraph, Picture, Table
from printkit.booklet.column import Column
from printkit.design.components import Component
from printkit.job.job import Job
from printkit.job.printouts import Printout, stack_printout
from printkit.job.stacks import Stack
from printkit.language.phrases import Phrases
from printkit.outputs.booklets import booklet_paper
from printkit.outputs.box import Boxing, component_title
from printkit.outputs.guide.diagrams import Diagrams
from printkit.sheets.box.plan import BoxPlan
from printkit.sheets.machines import MACHINES
from printkit.text.spans import Span

_STOCKS = ("card", "light", "sticker", "paper")
_NAMED_FILES = 4
_PICTURES_ACROSS = 2
# What the paper glued to its two faces adds to a board, in millimetres.
_FACINGS = 0.2
# A noncharacter, so that no name in a design is taken for a command.
_COMMAND = "\ufdd0"


class _File(NamedTuple):
    """`stock` may also be `light`: card that folding doubles. A booklet has no `stack`."""

    printout: Printout
    stack: Stack | None = None

    @property
    def stock(self) -> str:
        return (
            "light"
            if (self.printout.stock, self.printout.duplex) == ("card", "fold")
            else self.printout.stock
        )

    @property
    def component(self) -> Component:
        assert self.stack is not None and self.stack.component is not None
        return self.stack.component

    @property
    def mounted(self) -> bool:
        """Are its backs printed on sheets of their own, to be glued on?"""
        return self.stack is not None and self.stack.duplex != self.printout.duplex


class GuideText:
    def __init__(self, job: Job, column: Column, booklets: Sequence[Printout], boxing: Boxing) -> None:
        self._job, self._boxing, self._lang = job, boxing, column.edition.lang
        self._say = say = Phrases(column.edition.language, "guide", _COMMAND)
        self._diagrams = Diagrams(column)
        self._options = job.settings.sheet_options()
        own = {each.component for each in job.stacks if each.lang == self._lang}
        first = job.piece_languages[0]
        self._stacks = [
            each for each in job.stacks if each.lang == (self._lang if each.component in own else first)
        ]
        self._files = [_File(stack_printout(each), each) for each in self._stacks]
        self._files += [_File(each) for each in booklets if each.lang == self._lang]
        paper = booklet_paper(job.settings.paper)
        self._rules_paper = say.apart(paper.name)
        self._on_other_paper = self._having("booklet") if paper != job.settings.paper else []
        self.title = say("title", game=job.design.title(self._lang)).replace(_COMMAND, "")

    def folio(self, page: int, pages: int) -> str:
        return self._say("folio", page=page, pages=pages)

    def blocks(self) -> list[Block]:
        say, design = self._say, self._job.design
        paper = say.apart(self._job.settings.paper.name)
        blocks: list[Block] = [
            Heading(0, 1, _words(self.title)),
            _words(say("intro", n=design.players, paper=paper)),
        ]
        for key, section in (
            ("buy", [_bullets(self._shopping())]),
            ("print", self._printing()),
            ("prepare", self._preparing()),
            ("cut", self._cutting()),
            ("finish", self._finishing()),
            ("box", self._box()),
        ):
            if made := list(section):
                blocks += [Heading(0, 2, _words(say(f"{key}_heading"))), *made]
        return blocks

    def _having(self, kind: str) -> list[_File]:
        return [file for file in self._files if file.printout.kind == kind]

    def _named(self, files: Iterable[_File]) -> str:
        names = [self._say.apart(file.printout.path) for file in files]
        return self._say.listed(names if len(names) <= _NAMED_FILES else [*names[: _NAMED_FILES - 1], "…"])

    def _shopping(self) -> Iterator[str]:
        say, stickers, sheets = self._say, self._having("stickers"), Counter[str]()
        for file in self._files:
            if file.printout.kind not in ("stickers", "nets") and file not in self._on_other_paper:
                sheets[file.stock] += file.printout.sheets
        boards = [file for file in self._files if file.stock == "board"]
        sheets["paper"] += sheets.pop("board", 0)
        for stock in _STOCKS:
            if sheets[stock]:
                yield say(f"buy_{stock}", sheets=say("sheets", n=sheets[stock]))
        for file in self._on_other_paper:
            yield say("buy_rules", sheets=say("sheets", n=file.printout.sheets), paper=self._rules_paper)
        mounts = Counter[float]()
        for file in boards:
            assert file.stack is not None
            thickness = self._job.settings.thickness(file.component)
            mounts[round(max(thickness - _FACINGS, thickness / 2), 1)] += len(file.stack.sheets)
        for thickness, count in mounts.items():
            yield say("buy_board", sheets=say("sheets", n=count), thickness=thickness)
        for file, nets in zip(stickers, self._having("nets"), strict=True):
            yield say(
                "buy_dice",
                dice=say("blank_dice", n=nets.printout.pieces, size=round(file.component.shape.size, 1)),
                stickers=say("sheets", n=file.printout.sheets),
                nets=say("sheets", n=nets.printout.sheets),
            )
        tools = ["machine"] if self._options.marks in MACHINES else ["knife"]
        if self._options.marks not in MACHINES and not all(map(_is_straight, self._stacks)):
            tools.append("scissors")
        folds = [
            file
            for file in self._files
            if file.printout.kind in ("nets", "box") or file.printout.duplex == "fold"
        ]
        tools += ["scorer"] * bool(folds) + ["glue"] * bool(folds or mounts)
        tools += ["tape"] * bool(self._split()) + ["stapler"] * bool(self._stapled())
        yield say("buy_tools", tools=say.listed(say(f"tool_{tool}") for tool in tools))

    def _printing(self) -> Iterator[Block]:
        say = self._say
        header = tuple(_words(say(f"column_{key}")) for key in ("file", "holds", "paper", "sheets", "sides"))
        rows = tuple(
            (
                _words(say.apart(file.printout.path)),
                _words(say(f"holds_{file.printout.kind}", n=file.printout.pieces)),
                _words(say(f"paper_{file.stock}")),
                _words(self._job.edition(self._lang).language.show(file.printout.sheets)),
                _words(say(f"sides_{file.printout.duplex}")),
            )
            for file in self._files
        )
        if rows:
            yield Table(0, header, rows, ("start", "start", "start", "center", "start"))
        steps = [say("print_scale", paper=say.apart(self._job.settings.paper.name))]
        if self._on_other_paper:
            steps.append(say("print_rules", files=self._named(self._on_other_paper), paper=self._rules_paper))
        if any(file.stock in ("card", "light") for file in self._files):
            steps.append(say("print_card"))
        if self._options.marks != "cricut":
            steps.append(say("print_ruler"))
        if any(file.stack and file.printout.duplex in ("long", "short") for file in self._files):
            steps.append(say("print_backs"))
        if self._job.settings.printer:
            steps.append(say("print_profile", printer=say.apart(self._job.settings.printer)))
        yield _bullets(steps, first=1)

    def _cutting(self) -> Iterator[Block]:
        say, marks = self._say, self._options.marks
        files = [file for file in self._files if file.stack and file.stack.component]
        if marks in MACHINES:
            yield _words(say(f"cut_{marks}"))
            return
        if files and marks == "none":
            yield _words(say("cut_unmarked"))
        straight = [file for file in files if file.stack and _is_straight(file.stack)]
        if straight and marks != "none":
            yield _words(say("cut_knife"))
        alike: dict[object, list[_File]] = {}
        for file in straight:
            assert file.stack is not None
            alike.setdefault(tuple(file.stack.sheets[0].form.cuts), []).append(file)
        shown = [
            (self._diagrams.cuts(form), say("cut_caption", files=self._named(same), n=len(form.cuts)))
            for same in alike.values()
            if same[0].stack and (form := same[0].stack.sheets[0].form)
        ]
        for start in range(0, len(shown), _PICTURES_ACROSS):
            yield _figures(shown[start : start + _PICTURES_ACROSS])
        if straight and marks != "none":
            yield _words(say("cut_guillotine" if marks == "guillotine" else "cut_guillotine_hint"))
        if marks != "none" and (curved := [file for file in files if file not in straight]):
            yield _words(say("cut_scissors", files=self._named(curved)))
        if files and {"svg", "dxf"} & set(self._job.settings.formats):
            yield _words(say("cut_files"))

    def _split(self) -> list[_File]:
        return [file for file in self._having("pieces") if file.stack and file.stack.pieces[0].detail]

    def _stapled(self) -> list[_File]:
        return [file for file in self._having("booklet") if file.printout.sheets > 1]

    def _preparing(self) -> list[Block]:
        pieces = self._having("pieces")
        folded = [file for file in pieces if file.printout.duplex == "fold"]
        boards = [file for file in pieces if file.stock == "board"]
        return self._steps(
            prepare_fold=[file for file in folded if file not in boards],
            prepare_fold_board=[file for file in folded if file in boards],
            prepare_board=[file for file in boards if file not in folded],
        )

    def _finishing(self) -> list[Block]:
        pieces = self._having("pieces")
        rounded = [file for file in pieces if file.component.shape.radius]
        return self._steps(
            finish_backs=[file for file in pieces if file.mounted],
            finish_corners=rounded if self._options.marks not in MACHINES else [],
            finish_split=self._split(),
            finish_stickers=self._having("stickers"),
            finish_nets=self._having("nets"),
            finish_booklet=self._stapled(),
            finish_leaflet=[file for file in self._having("booklet") if file not in self._stapled()],
        )

    def _steps(self, **concerned: list[_File]) -> list[Block]:
        said = [self._say(key, files=self._named(files)) for key, files in concerned.items() if files]
        return [_bullets(said)] if said else []

    def _box(self) -> Iterator[Block]:
        say, (plan, reason) = self._say, self._boxing
        if reason:
            yield Callout(0, "note", None, (_words(say(f"box_none_{reason}")),))
        if plan is None:
            return
        tray = plan.tray
        yield _words(say("box_size", width=tray.width, depth=tray.depth, height=tray.height))
        pictures = self._diagrams.box(plan)
        yield _figures(zip(pictures, (say(f"box_{key}") for key in ("lid", "tray", "whole")), strict=True))
        steps = (
            [say("box_cut_machine")]
            if self._options.marks in MACHINES
            else [say("box_score"), say("box_cut")]
        )
        if joins := len(tray.apart + plan.lid.apart):
            steps.append(say("box_join", n=joins))
        items: list[tuple[Block, ...]] = [(_words(step),) for step in (*steps, say("box_glue"))]
        yield Listing(0, 1, (*items, (_words(say("box_fill")), _bullets(self._packing(plan)))))

    def _packing(self, plan: BoxPlan) -> Iterator[str]:
        """Each name opens a line, since only its author knows whether it may lose its capital."""
        say = self._say
        levels: dict[float, Counter[tuple[str, bool]]] = {}
        for block in plan.contents.blocks:
            levels.setdefault(block.level, Counter())[block.goods.name, block.goods.loose] += block.piles
        for height, level in enumerate(levels.values()):
            for place, ((name, loose), piles) in enumerate(level.items()):
                line = say("box_loose" if loose else "box_piles", name=self._title(name), n=piles)
                yield say("box_beside" if place else "box_above", line=line) if height or place else line

    def _title(self, name: str) -> str:
        """Without a `name`, the file: a component's key is in no particular language."""
        design = self._job.design
        if (component := design.components[name]).title:
            return self._say.apart(component_title(design, component, self._lang))
        return self._named([next(file for file in self._files if file.stack and file.component is component)])


def _is_straight(stack: Stack) -> bool:
    return stack.sheets[0].form.grid.straight


def _words(text: str) -> Paragraph:
    parts = enumerate(text.split(_COMMAND))
    return Paragraph(0, tuple(Span(part, bold=at % 2 == 1) for at, part in parts if part))


def _bullets(texts: Iterable[str], first: int | None = None) -> Listing:
    return Listing(0, first, tuple((_words(text),) for text in texts))


def _figures(shown: Iterable[tuple[Picture, str]]) -> Figures:
    pictures, captions = zip(*shown, strict=True)
    return Figures(0, pictures, tuple(map(_words, captions)))
