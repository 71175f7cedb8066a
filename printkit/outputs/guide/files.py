"""The files that one language's guide speaks of."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit.design.components import Component
from printkit.job.job import Job
from printkit.job.printouts import Printout, stack_printout
from printkit.job.stacks import Stack
from printkit.outputs.booklets import booklet_paper
from printkit.outputs.guide.handwork import Effort, Method, effort, method_for
from printkit.outputs.pack.plan import Pack, stacks_in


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
    job: Job, lang: str, booklets: Sequence[Printout], pack: Pack | None = None
) -> list[GuideFile]:
    """In that language where there are such, and otherwise in the first. Sheets are as a `pack` has them."""
    panels = pack.panels if pack else {}
    stacks = [
        each._replace(sheets=[panels.get((each.name, sheet.number), sheet) for sheet in each.sheets])
        for each in stacks_in(job, lang)
    ]
    rules_paper = booklet_paper(job.settings.paper).name
    files = [GuideFile(stack_printout(each), each.paper, each) for each in stacks]
    files += [GuideFile(each, rules_paper) for each in booklets if each.lang == lang]
    return sorted(files, key=lambda file: file.kind == "leaflet")
