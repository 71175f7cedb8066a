"""A copy of the game in one language, planned as `build` would plan it, and only as far as is asked."""

from functools import cached_property

from printkit.building.reprint import Baseline, plan_changed, plan_only
from printkit.drawing.edition import Edition
from printkit.errors import fail_on_errors
from printkit.job.settings import Settings
from printkit.language.catalogues import Language
from printkit.language.phrases import Phrases
from printkit.outputs.booklets import Booklet, set_booklet
from printkit.outputs.box import add_box
from printkit.outputs.guide.shopping import shopping_list
from printkit.outputs.kit import Kit, booklet_printouts
from printkit.outputs.pack.plan import Pack, plan_packs


class PlannedCopy:
    def __init__(self, edition: Edition, settings: Settings, baseline: Baseline | None) -> None:
        self.edition, self.settings, self._baseline = edition, settings, baseline

    @cached_property
    def job(self) -> Kit:
        kit = Kit(self.edition.design, self.settings, self.edition.lang)
        kit.use_edition(self.edition)
        if self._baseline:
            plan_changed(kit, self._baseline)
        elif self.settings.only:
            plan_only(kit)
        else:
            kit.stacks = [stack.planned() for stack in kit.full_set()]
            add_box(kit)
        return kit

    @cached_property
    def booklet(self) -> Booklet | None:
        edition = self.edition
        # An edition of its own, since one that has met a fault already would not report it again.
        fresh = Edition(edition.design, edition.lang, edition.ink, beside=edition)
        booklet, findings = set_booklet(edition.design, edition.lang, self.settings.paper, edition=fresh)
        fail_on_errors(findings)
        return booklet

    @cached_property
    def pack(self) -> Pack:
        return plan_packs(self.job, self._printed_booklets())[self.edition.lang]

    def shopping(self, language: Language) -> list[str]:
        if not self.pack.files:
            return []
        booklets, say = booklet_printouts(self._printed_booklets()), Phrases(language, "guide")
        return shopping_list(self.job, self.edition.lang, booklets, say, self.pack.saved)

    def companions(self) -> dict[str, str]:
        """The files to read, not to print."""
        lang = self.edition.lang
        guide = {} if self.settings.is_reprint else {"guide": f"guide-{lang}.pdf"}
        return guide | ({"rules": f"rules-{lang}.pdf"} if self._printed_booklets() else {})

    def _printed_booklets(self) -> list[Booklet]:
        if self.settings.is_reprint:
            return list(self.job.booklets)
        return [self.booklet] if self.booklet else []
