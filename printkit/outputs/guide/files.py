"""The files that one language's guide speaks of."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit.design.components import Component
from printkit.job.job import Job
from printkit.job.printouts import Printout, stack_printout
from printkit.job.stacks import Stack
from printkit.outputs.booklets import booklet_paper
from printkit.outputs.pack.plan import stacks_in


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
    def is_straight(self) -> bool:
        return self.stack is not None and all(sheet.form.grid.straight for sheet in self.stack.sheets)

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
        return self.kind == "booklet" and self.printout.sheets > 1


def guide_files(job: Job, lang: str, booklets: Sequence[Printout]) -> list[GuideFile]:
    """In that language where there are such, and otherwise in the first."""
    rules_paper = booklet_paper(job.settings.paper).name
    return [
        *(GuideFile(stack_printout(each), each.paper, each) for each in stacks_in(job, lang)),
        *(GuideFile(each, rules_paper) for each in booklets if each.lang == lang),
    ]
