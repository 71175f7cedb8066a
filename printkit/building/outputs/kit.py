"""A job with all that goes with its pieces: the booklets and the box."""

from collections.abc import Sequence

from printkit.building.outputs.booklets import Booklet, set_booklet
from printkit.building.outputs.box import Boxing
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout


class Kit(BuildPlan):
    booklets: Sequence[Booklet] = ()
    boxing = Boxing()

    def set_booklets(self) -> None:
        for lang in self.languages:
            booklet, findings = set_booklet(
                self.design, lang, self.settings.paper, context=self.context(lang)
            )
            self.note(*findings)
            self.booklets = [*self.booklets, booklet] if booklet else self.booklets


def booklet_printouts(booklets: Sequence[Booklet]) -> list[Printout]:
    return [
        Printout(
            f"rules-{each.lang}-booklet.pdf",
            "booklet",
            each.lang,
            "paper",
            each.sheets,
            1,
            "short",
            paper=each.paper.name,
        )
        for each in booklets
    ]
