"""One build: its design, its settings, and the stacks of sheets that it prints."""

from collections.abc import Callable, Iterator, Sequence

from printkit.building.settings import Settings
from printkit.building.stacks import Stack, component_stacks
from printkit.building.translating.report import language_report
from printkit.core.errors import Finding
from printkit.design.components import Component
from printkit.design.expectations import check_expectations
from printkit.design.model import Design
from printkit.faces.drawing import RenderContext
from printkit.faces.fingerprints import Fingerprints
from printkit.faces.layers.checking import unused_names
from printkit.faces.proofing.codes import unknown_codes
from printkit.faces.proofing.findings import summarised
from printkit.faces.proofing.idle_layers import idle_layers
from printkit.faces.proofing.proofreader import Proofreader
from printkit.games.analysis.playability import reasoned_findings

# Takes the work done and the total.
Progress = Callable[[int, int], None]


class BuildPlan:
    """Pieces are printed in `piece_languages`; booklets and guides in `languages`."""

    def __init__(
        self,
        design: Design,
        settings: Settings,
        lang: str | Sequence[str] | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.design = design
        self.settings = settings
        self.languages = design.pick_languages(lang or design.game.languages)
        self.asked_languages = self.languages if lang else self.languages[:1]
        # Those, and any whose pieces are printed only because their guide needs them.
        self.piece_languages: Sequence[str] = self.asked_languages
        self.stacks: list[Stack] = []
        # By a stack's name, once it has been drawn: each piece's fingerprint, in the order of the sheets.
        self.looks: dict[str, list[str]] = {}
        self._progress = progress
        self._done = self._total = 0
        self._contexts: dict[str, RenderContext] = {}
        self._proofreaders: dict[str, Proofreader] = {}
        self._noted: list[Finding] = []

    def use_context(self, context: RenderContext) -> None:
        """Draw with the fonts and art that it has already read."""
        self._contexts[context.lang] = context

    def context(self, lang: str | None = None) -> RenderContext:
        lang = lang or self.languages[0]
        if lang not in self._contexts:
            beside = next(iter(self._contexts.values()), None)
            self._contexts[lang] = context = RenderContext(
                self.design, lang, self.settings.ink, beside=beside
            )
            if lang in self.piece_languages:
                reader = Proofreader(
                    self.design,
                    self._bleeding(),
                    for_shop=bool(self.settings.preset) or self.settings.sheet_options().layout == "single",
                )
                context.witness, context.proof = reader.witness, reader.proof
                self._proofreaders[lang] = reader
        return self._contexts[lang]

    def leave_out(self, lang: str) -> None:
        """Print no pieces in that language, and forget what drawing them has found."""
        self.piece_languages = [code for code in self.piece_languages if code != lang]
        del self._contexts[lang], self._proofreaders[lang]

    def _bleeding(self) -> set[str]:
        components, settings = self.design.components, self.settings
        return {
            name for name in components if settings.preset or settings.sheet_options(components[name]).bleed
        }

    def expect(self, steps: int) -> None:
        """Add to the work that is to be done. A step is about one piece in one format."""
        self._total += steps
        self.advance(0)

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        if self._progress:
            self._progress(min(self._done, self._total), self._total)

    def finish(self) -> None:
        self.advance(self._total)

    def note(self, *findings: Finding) -> None:
        self._noted += findings

    @property
    def findings(self) -> list[Finding]:
        drawn = (finding for context in self._contexts.values() for finding in context.findings)
        proofed = (finding for reader in self._proofreaders.values() for finding in reader.findings)
        return summarised(self.design, [*self._noted, *drawn, *proofed])

    def judge_layers(self) -> None:
        """Once every piece has been drawn. Low ink draws some anew, and so loses track of their layers."""
        if self.settings.ink == "full" and not (self.settings.changed or self.settings.only):
            self.note(*idle_layers(self.design, [reader.layers for reader in self._proofreaders.values()]))

    def check_design(self) -> None:
        """Note what can be found without drawing or simulating."""
        design = self.design
        self.note(*check_expectations(design), *unused_names(design), *unknown_codes(design))
        for lang in self.languages:
            printed = lang in self.piece_languages
            self.note(*(found for found in design.notices.get(lang, ()) if printed or found.level == "error"))
        self.note(
            *language_report(design, [lang for lang in self.languages if lang in design.po_files]).findings
        )
        if "engine" in design.rules:
            self.note(*reasoned_findings(design))

    def full_set(self) -> Iterator[Stack]:
        """Not yet planned. A later language gets its own stacks only where its pieces look different."""
        first, *later = self.piece_languages
        for component in self.design.components.values():
            options = self.settings.sheet_options(component)
            yield from component_stacks(self.context(first), component, options)
            for lang in later:
                if self._differs(component, first, lang):
                    yield from component_stacks(self.context(lang), component, options, f"-{lang}")

    def _differs(self, component: Component, first: str, second: str) -> bool:
        looks = Fingerprints()
        ours, theirs = (self.context(lang).faces(component.name) for lang in (first, second))
        return any(
            looks.of(ours.draw_all(item, copy)) != looks.of(theirs.draw_all(item, copy))
            for item in component.items
            for copy in ours.distinct_copies(item)
        )
