"""One build as far as it has come: its design, its settings, what it prints and what it has found."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from printkit.building.printouts import Printout
from printkit.building.settings import Settings
from printkit.building.stacks import Stack, component_stacks
from printkit.building.steps import StepResult
from printkit.core.errors import Finding, InputError
from printkit.design.components import Component
from printkit.design.expectations import check_expectations
from printkit.design.model import Design
from printkit.faces.drawing import RenderContext
from printkit.faces.layers.unused import unused_names
from printkit.faces.proofing.codes import unknown_codes
from printkit.faces.proofing.findings import summarised
from printkit.faces.proofing.idle_layers import LayerUse, idle_layers

if TYPE_CHECKING:
    from printkit.sheets.box.plan import BoxPlan

# Takes the work done and the total.
Progress = Callable[[int, int], None]


class Boxing(NamedTuple):
    """The box's `plan`, or else the `reason` for having none, where the guide should give one."""

    plan: "BoxPlan | None" = None
    reason: str | None = None


class BuildPlan:
    """The state of one build, which `sequence.py` fills in as the steps run.

    Booklets and guides are made in `languages`, and pieces in `piece_languages`.
    """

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
        # Those of `--lang`, or else the design's first.
        self.asked_languages = self.languages if lang else self.languages[:1]
        # Those, and any whose pieces are printed only because their guide needs them.
        self.piece_languages: Sequence[str] = self.asked_languages
        self.stacks: list[Stack] = []
        self.booklets: list[Printout] = []
        self.boxing = Boxing()
        self.guides: list[StepResult] = []
        # What the steps made, by a stack's name or a booklet's path.
        self.results: dict[str, list[StepResult]] = {}
        # Why a stack does not fit the paper, by its name.
        self.misfits: dict[str, InputError] = {}
        self.booklet_contexts: dict[str, RenderContext] = {}
        self._progress = progress
        self._done = self._total = 0
        self._contexts: dict[str, RenderContext] = {}
        self._findings: list[Finding] = []
        self._step_findings: list[Finding] = []
        self._layer_uses: list[LayerUse] = []

    def context(self, lang: str | None = None) -> RenderContext:
        """The render context for planning, and for drawing again. Its findings are not reported."""
        lang = lang or self.languages[0]
        if lang not in self._contexts:
            beside = next(iter(self._contexts.values()), None)
            self._contexts[lang] = RenderContext(self.design, lang, self.settings.ink, beside=beside)
        return self._contexts[lang]

    def use_context(self, context: RenderContext) -> None:
        """Draw with the fonts and art that it has already read."""
        self._contexts[context.lang] = context

    def fresh_context(self, lang: str) -> RenderContext:
        """A render context for one step. It shares the fonts and art, but has drawn nothing yet."""
        context = RenderContext(self.design, lang, self.settings.ink, beside=self.context(lang))
        context.components_drawn = set()
        return context

    def rules_context(self, lang: str) -> RenderContext:
        """For setting the rules once more. The booklet's own, if there is one, has drawn their pictures."""
        return self.booklet_contexts.get(lang) or self.context(lang)

    def component_stacks(
        self, component: Component, lang: str, context: RenderContext | None = None
    ) -> list[Stack]:
        """A component's stacks, with no sheets yet. After the first language, names end in the code."""
        suffix = "" if lang == self.languages[0] else f"-{lang}"
        options = self.settings.sheet_options(component)
        return component_stacks(context or self.context(lang), component, options, suffix)

    def fingerprints(self, name: str) -> list[str]:
        """The fingerprints of a stack's pieces, in the order of its sheets."""
        return [fingerprint for result in self.results[name] for fingerprint in result.fingerprints]

    def expect(self, pieces: int) -> None:
        """Add to the work that is to be done, counted in pieces."""
        self._total += pieces
        self.advance(0)

    def advance(self, pieces: int = 1) -> None:
        """Move the progress bar on."""
        self._done += pieces
        if self._progress:
            self._progress(min(self._done, self._total), self._total)

    def finish(self) -> None:
        """Fill the progress bar."""
        self.advance(self._total)

    def note(self, *findings: Finding) -> None:
        """Add findings that come from no step."""
        self._findings += findings

    def take(self, result: StepResult) -> None:
        """Count a step's findings as the build's."""
        self._step_findings += result.findings
        if result.layer_use:
            self._layer_uses.append(result.layer_use)

    @property
    def findings(self) -> list[Finding]:
        """All that has been found so far, merged for people to read."""
        return summarised(self.design, [*self._findings, *self._step_findings])

    def check_design(self) -> None:
        """Note what can be found without drawing or simulating."""
        design = self.design
        self.note(*check_expectations(design), *unused_names(design), *unknown_codes(design))
        for lang in self.languages:
            for finding in design.findings.get(lang, ()):
                if lang in self.piece_languages or finding.level == "error":
                    self.note(finding)
        # Both are slow to import, and many designs need neither.
        translated = [lang for lang in self.languages if lang in design.po_files]
        if translated:
            from printkit.building.translating.report import language_report

            self.note(*language_report(design, translated).findings)
        if "engine" in design.rules:
            from printkit.games.analysis.playability import reasoned_findings

            self.note(*reasoned_findings(design))

    def check_layers_show(self) -> None:
        """Warn of layers that show on no piece. Call it once every piece has been drawn."""
        # Low ink redraws some faces, and so loses track of their layers.
        if self.settings.ink == "full" and not (self.settings.changed or self.settings.only):
            self.note(*idle_layers(self.design, self._layer_uses))
