"""What one language's guide works from: the build's files, their names and the guide's phrases."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from printkit.booklet.blocks import Block, Figures, Listing, Paragraph, Picture, Table
from printkit.building.outputs.booklets import booklet_paper
from printkit.building.outputs.guide.handwork import Effort, Method, effort, method_for
from printkit.building.outputs.pack import Pack, stacks_in
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout, stack_printout
from printkit.building.stacks import Stack
from printkit.design.components import Component
from printkit.graphics.text.markup import Span
from printkit.language.catalogues import NO_BREAK
from printkit.language.phrases import Phrases

# The files that one language's guide speaks of.


class GuideFile(NamedTuple):
    """A booklet has no `stack`."""

    printout: Printout
    paper: str
    stack: Stack | None = None

    @property
    def kind(self) -> str:
        return self.printout.kind

    @property
    def stock(self) -> str:
        """It may also be `light`: card that folding doubles."""
        is_doubled = (self.printout.stock, self.printout.duplex) == ("card", "fold")
        return "light" if is_doubled else self.printout.stock

    @property
    def component(self) -> Component:
        assert self.stack is not None and self.stack.component is not None
        return self.stack.component

    @property
    def mounted(self) -> bool:
        """Are its backs printed on sheets of their own, to be glued on?"""
        return self.stack is not None and self.stack.duplex != self.printout.duplex

    @property
    def for_shop(self) -> bool:
        return self.stack is not None and self.stack.is_single

    @property
    def methods(self) -> list[Method]:
        """Of cutting it by hand, the first sheet's first."""
        forms = dict.fromkeys(sheet.form for sheet in self.stack.sheets) if self.stack else {}
        return list(dict.fromkeys(method_for(form, self.printout.stock) for form in forms))

    def effort(self, stock: str | None = None) -> Effort:
        """Of cutting it, with any backs that are cut apart; or as it would be on another `stock`."""
        assert self.stack is not None
        fronts = effort(self.stack, stock or self.printout.stock)
        backs = effort(self.stack, "paper") if self.mounted else Effort(0, 0)
        return Effort(fronts.cuts + backs.cuts, fronts.seconds + backs.seconds)

    @property
    def is_split(self) -> bool:
        return self.stack is not None and self.stack.is_split

    @property
    def is_labelled_beside(self) -> bool:
        """Are the letters of its joins cut away with the waste?"""
        return self.stack is not None and bool(self.stack.pieces[0].labels)

    @property
    def is_scored(self) -> bool:
        return self.stack is not None and any(piece.outline.scores for piece in self.stack.pieces)

    @property
    def is_stapled(self) -> bool:
        folded = {"booklet": self.printout.sheets, "leaflet": self.printout.pieces}
        return folded.get(self.kind, 0) > 1


def guide_files(
    build: BuildPlan, lang: str, booklets: Sequence[Printout], pack: Pack | None = None
) -> list[GuideFile]:
    """In that language where there are such, and otherwise in the first. Sheets are as a `pack` has them."""
    panels = pack.panels if pack else {}
    stacks = [
        each._replace(sheets=[panels.get((each.name, sheet.number), sheet) for sheet in each.sheets])
        for each in stacks_in(build, lang)
    ]
    rules_paper = booklet_paper(build.settings.paper).name
    files = [GuideFile(stack_printout(each), each.paper, each) for each in stacks]
    files += [GuideFile(each, rules_paper) for each in booklets if each.lang == lang]
    return sorted(files, key=lambda file: file.kind == "leaflet")


# What every section of one language's guide works from: its phrases, its files and their names.


_NAMED_FILES = 4
# Noncharacters, so that no name in a design is taken for a command or a picture.
COMMAND, PICTURE = "\ufdd0", "\ufdd1"
# The last word of a sentence this long is kept with the one before it, so that it never stands alone.
_LAST_WORD = re.compile(r"(?s)^(.{50,}) (\S{1,14})$")


class Wording:
    """With a `pack`, the reader may have no other files, so things go by their names and not by those."""

    def __init__(self, build: BuildPlan, lang: str, booklets: Sequence[Printout], pack: Pack | None) -> None:
        self.build, self.lang, self.booklets, self.pack = build, lang, booklets, pack
        self.say = Phrases(build.context(lang).language, "guide", COMMAND)
        self.show = build.context(lang).language.show
        self.marks = build.settings.sheet_options().marks
        self.listed = guide_files(build, lang, booklets, pack)
        # Those to print at home.
        self.files = [file for file in self.listed if not file.for_shop]

    def having(self, *kinds: str) -> list[GuideFile]:
        return [file for file in self.files if file.kind in kinds]

    def path(self, path: str) -> str:
        """Word joiners keep it on one line."""
        return self.say.apart(re.sub("([-/])", "\\1\u2060", path))

    def name(self, file: GuideFile) -> str:
        if self.pack is None:
            return self.path(file.printout.path)
        own = file.stack.component.name if file.stack and file.stack.component else ""
        title = own and self.say.apart(self.build.design.name_of(own, self.lang) or own)
        return title if file.kind == "pieces" else self.say(f"name_{file.kind}", name=title)

    def named(self, files: Iterable[GuideFile]) -> str:
        names = [self.name(file) for file in files]
        return self.say.listed(names if len(names) <= _NAMED_FILES else [*names[: _NAMED_FILES - 1], "…"])

    def steps(self, **concerned: Sequence[GuideFile]) -> list[str]:
        """Each of these phrases that concerns any file."""
        return [self.say(key, files=self.named(files)) for key, files in concerned.items() if files]

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
        header = tuple(words(self.say(f"column_{key}")) for key in columns)
        aligns = tuple("center" if key in ("sheets", "cuts") else "start" for key in columns)
        return Table(0, header, tuple(tuple(map(words, row)) for row in rows), aligns)


def words(text: str, pictures: Sequence[Picture] = ()) -> Paragraph:
    """Commands are bold, and each `PICTURE` in the text shows the next of the `pictures`."""
    named = {str(at): picture for at, picture in enumerate(pictures)}
    icons = (Span("", icon=name, aspect=each.width / each.height) for name, each in named.items())
    spans: list[Span] = []
    for at, part in enumerate(_LAST_WORD.sub(rf"\1{NO_BREAK}\2", text).split(COMMAND)):
        for run in filter(None, re.split(f"({PICTURE})", part)):
            spans.append(next(icons, Span("")) if run == PICTURE else Span(run, bold=at % 2 == 1))
    return Paragraph(0, tuple(spans), named)


def bullets(items: Iterable[str | Paragraph], first: int | None = None) -> list[Block]:
    """Nothing, if there are no items."""
    made = tuple((words(item) if isinstance(item, str) else item,) for item in items)
    return [Listing(0, first, made)] if made else []


def figures(shown: Iterable[tuple[Picture, str]]) -> Figures:
    pictures, captions = zip(*shown, strict=True)
    return Figures(0, pictures, tuple(map(words, captions)))
