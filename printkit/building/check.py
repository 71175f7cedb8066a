"""Is a design sound? It is built with nothing kept, and more is looked at than a build has time for."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from printkit.building.idle_settings import setting_findings
from printkit.building.outputs.box import add_box
from printkit.building.outputs.kit import Kit
from printkit.building.outputs.pdf_files import write_pdfs
from printkit.building.outputs.registry import writers_for
from printkit.building.plan import Progress
from printkit.building.settings import Settings
from printkit.building.translating.report import language_report
from printkit.core import workers
from printkit.core.errors import Finding, InputError, Level, fail_on_missing_files
from printkit.core.output_folder import Wastebasket
from printkit.design.model import Design
from printkit.faces.loading import DesignSource, as_design
from printkit.faces.proofing.findings import lines_named
from printkit.games.analysis.color_blindness import color_findings
from printkit.games.simulation.trials import playability_findings

_WHOLE_SET = {"only": (), "changed": False}


class FindingRecord(TypedDict):
    level: Level
    where: str
    message: str
    code: str
    line: int | None
    pieces: list[str]


class Verdict(TypedDict):
    design: str
    ok: bool
    findings: list[FindingRecord]
    languages: Mapping[str, Any]


def check(
    design: DesignSource,
    *,
    lang: str | Sequence[str] | None = None,
    strict: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Verdict:
    """Whatever would stop or spoil a build, and the game's playability and colours.

    `ok` means that no finding is an error; if `strict`, that there is none at all.
    `options` are the keys of the `[print]` table, as for `build`.
    """
    design = as_design(design)
    with lines_named(design):
        settings, faults = _settings(design, options)
        build = Kit(design, settings, design.pick_languages(lang), progress)
        build.note(*faults)
        build.check_design()
        if design.rules.get("engine"):
            build.note(*playability_findings(design))
        report = language_report(design, build.languages)
        build.note(*color_findings(design), *report.findings)
        with workers.pool(cache=settings.cache):
            _rehearse(build)
    findings = sorted(build.findings, key=lambda finding: finding.level != "error")
    fail_on_missing_files(findings)
    records: list[Any] = [finding.as_json() for finding in findings]
    ok = not any(strict or finding.level == "error" for finding in findings)
    return {"design": design.name, "ok": ok, "findings": records, "languages": report.figures}


def _settings(design: Design, options: Mapping[str, Any]) -> tuple[Settings, list[Finding]]:
    """The design's own; if those are at fault, the usual ones, so that the rest is checked too."""
    try:
        writers_for(settings := Settings(design, {**options, **_WHOLE_SET}))
    except InputError as error:
        fault = Finding("error", error.place, error.message, "print-option")
        return Settings(design, {}, ignoring_design=True), [fault]
    return settings, []


def _rehearse(build: Kit) -> None:
    for stack in build.full_set():
        try:
            build.stacks.append(stack.planned())
        except InputError as error:
            build.note(Finding("error", error.place, error.message, "does-not-fit"))
            for piece in stack.pieces:
                piece.draw()
    build.note(*setting_findings(build.settings, build.stacks))
    build.set_booklets()
    build.boxing = add_box(build)
    build.expect(sum(len(stack.pieces) for stack in build.stacks))
    write_pdfs(build, Wastebasket())
    build.judge_layers()
