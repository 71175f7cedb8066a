"""What a guide says: each sentence is chosen by what the build holds, and worded by the catalogue."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from printkit.booklet.blocks import Block, Callout, Figures, Heading, Listing, Paragraph, Picture, Table
from printkit.booklet.column import Column
from printkit.job.job import Job
from printkit.job.printouts import Printout
from printkit.language.phrases import Phrases
from printkit.outputs.box import Boxing
from printkit.outputs.guide.diagrams import Diagrams
from printkit.outputs.guide.files import GuideFile, guide_files
from printkit.outputs.guide.shopping import shopping_list
from printkit.sheets.box.plan import BoxPlan
from printkit.sheets.machines import MACHINES
from printkit.text.spans import Span

_NAMED_FILES = 4
_PICTURES_ACROSS = 2
# A noncharacter, so that no name in a design is taken for a command.
_COMMAND = "\ufdd0"


class GuideText:
    def __init__(self, job: Job, column: Column, booklets: Sequence[Printout], boxing: Boxing) -> None:
        self._job, self._boxing, self._lang = job, boxing, column.edition.lang
        self._say = say = Phrases(column.edition.language, "guide", _COMMAND)
        self._diagrams = Diagrams(column)
        self._options = job.settings.sheet_options()
        self._listed = guide_files(job, self._lang, booklets)
        self._files = [file for file in self._listed if not file.for_shop]
        self._shopping = shopping_list(job, self._lang, booklets, say)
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
            ("buy", [_bullets(self._shopping)] if self._shopping else []),
            ("print", self._printing()),
            ("prepare", self._preparing()),
            ("cut", self._cutting()),
            ("finish", self._finishing()),
            ("box", self._box()),
        ):
            if made := list(section):
                blocks += [Heading(0, 2, _words(say(f"{key}_heading"))), *made]
        return blocks

    def _having(self, kind: str) -> list[GuideFile]:
        return [file for file in self._files if file.kind == kind]

    def _named(self, files: Iterable[GuideFile]) -> str:
        names = [self._say.apart(file.printout.path) for file in files]
        return self._say.listed(names if len(names) <= _NAMED_FILES else [*names[: _NAMED_FILES - 1], "…"])

    def _printing(self) -> Iterator[Block]:
        say = self._say
        header = tuple(_words(say(f"column_{key}")) for key in ("file", "holds", "paper", "sheets", "sides"))
        rows = tuple(
            (
                _words(say.apart(file.printout.path)),
                _words(say(f"holds_{file.kind}", n=file.printout.pieces)),
                _words(say(f"paper_{file.stock}")),
                _words(self._job.edition(self._lang).language.show(file.printout.sheets)),
                _words(say(f"sides_{file.printout.duplex}")),
            )
            for file in self._files
        )
        if shop := [file for file in self._listed if file.for_shop]:
            yield _words(say("print_shop", files=self._named(shop)))
        if rows:
            yield Table(0, header, rows, ("start", "start", "start", "center", "start"))
        usual = self._job.settings.paper.name
        steps = [say("print_scale", paper=say.apart(usual))]
        for paper in dict.fromkeys(file.paper for file in self._files if file.paper != usual):
            files = [file for file in self._files if file.paper == paper]
            key = "print_rules" if all(file.kind == "booklet" for file in files) else "print_paper"
            steps.append(say(key, files=self._named(files), paper=say.apart(paper)))
        if any(file.stock in ("card", "light") for file in self._files):
            steps.append(say("print_card"))
        if self._options.marks != "cricut":
            steps.append(say("print_ruler"))
        if any(file.stack and file.printout.duplex in ("long", "short") for file in self._files):
            steps.append(say("print_backs"))
        if self._job.settings.printer:
            steps.append(say("print_profile", printer=say.apart(self._job.settings.printer)))
        if rows:
            yield _bullets(steps, first=1)

    def _cutting(self) -> Iterator[Block]:
        say, marks = self._say, self._options.marks
        files = [file for file in self._files if file.stack and file.kind not in ("box", "tuckbox")]
        if marks in MACHINES:
            yield _words(say(f"cut_{marks}"))
            return
        if files and marks == "none":
            yield _words(say("cut_unmarked"))
        straight = [file for file in files if file.is_straight]
        if straight and marks != "none":
            yield _words(say("cut_knife"))
        alike: dict[object, list[GuideFile]] = {}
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

    def _preparing(self) -> list[Block]:
        pieces = self._having("pieces")
        folded = [file for file in pieces if file.printout.duplex == "fold"]
        boards = [file for file in pieces if file.stock == "board"]
        return self._steps(
            prepare_fold=[file for file in folded if file not in boards],
            prepare_fold_board=[file for file in folded if file in boards],
            prepare_board=[file for file in boards if file not in folded],
            prepare_parts=[file for file in self._files if file.is_labelled_beside],
        )

    def _finishing(self) -> list[Block]:
        pieces = self._having("pieces")
        rounded = [file for file in pieces if file.component.shape.radius]
        split = [file for file in self._files if file.is_split]
        return self._steps(
            finish_backs=[file for file in pieces if file.mounted],
            finish_corners=rounded if self._options.marks not in MACHINES else [],
            finish_split=[file for file in split if not file.is_labelled_beside],
            finish_parts=[file for file in split if file.is_labelled_beside and not file.is_scored],
            finish_taped=[file for file in split if file.is_scored],
            finish_standees=[file for file in pieces if file.is_scored],
            finish_stickers=[file for file in self._having("stickers") if not file.component.shape.solid],
            finish_nets=[file for file in self._having("nets") if not file.component.shape.solid],
            finish_solid_stickers=[file for file in self._having("stickers") if file.component.shape.solid],
            finish_solid_nets=[file for file in self._having("nets") if file.component.shape.solid],
            finish_four=[file for file in self._having("stickers") if len(file.component.shape.faces) == 4],
            finish_tuckbox=self._having("tuckbox"),
            finish_booklet=[file for file in self._files if file.is_stapled],
            finish_leaflet=[file for file in self._having("booklet") if not file.is_stapled],
        )

    def _steps(self, **concerned: list[GuideFile]) -> list[Block]:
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
        say, tucked = self._say, {file.component.name for file in self._having("tuckbox")}
        levels: dict[float, Counter[tuple[str, bool, int]]] = {}
        for block in plan.contents.blocks:
            levels.setdefault(block.level, Counter())[
                block.goods.name, block.goods.loose, block.goods.folds
            ] += block.piles
        for height, level in enumerate(levels.values()):
            for place, ((name, loose, folds), piles) in enumerate(level.items()):
                how = "box_tucked" if name in tucked else "box_loose" if loose else "box_piles"
                line = say(how, name=self._title(name), n=piles)
                line = say("box_folded", line=line, n=folds) if folds else line
                yield say("box_beside" if place else "box_above", line=line) if height or place else line

    def _title(self, name: str) -> str:
        """Without a `name`, the file: a component's key is in no particular language."""
        design = self._job.design
        if title := design.name_of(name, self._lang):
            return self._say.apart(title)
        return self._named(
            [next(file for file in self._listed if file.stack and file.component.name == name)]
        )


def _words(text: str) -> Paragraph:
    parts = enumerate(text.split(_COMMAND))
    return Paragraph(0, tuple(Span(part, bold=at % 2 == 1) for at, part in parts if part))


def _bullets(texts: Iterable[str], first: int | None = None) -> Listing:
    return Listing(0, first, tuple((_words(text),) for text in texts))


def _figures(shown: Iterable[tuple[Picture, str]]) -> Figures:
    pictures, captions = zip(*shown, strict=True)
    return Figures(0, pictures, tuple(map(_words, captions)))
