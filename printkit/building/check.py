"""`check`: builds a design into a temporary folder, and adds the checks that are too slow for a build."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from printkit.building.idle_settings import setting_findings
from printkit.building.outputs.registry import writers_for
from printkit.building.outputs.sheet_files import size_findings
from printkit.building.plan import BuildPlan, Progress
from printkit.building.runner import Runner, step_runner
from printkit.building.sequence import make_boxes, make_guides, make_pieces_and_booklets
from printkit.building.settings import Settings
from printkit.building.translating.report import LanguageReport, language_report
from printkit.core import workers
from printkit.core.errors import Finding, InputError, Level, fail_on_missing_files
from printkit.design.model import Design
from printkit.faces.loading import DesignSource, as_design
from printkit.faces.proofing.findings import lines_named
from printkit.games.analysis.color_blindness import color_findings
from printkit.games.simulation.trials import playability_findings

_WHOLE_SET = {"only": (), "changed": False}


class FindingRecord(TypedDict):
    """A finding as `check` returns it, and as `--json` prints it."""

    level: Level
    where: str
    message: str
    code: str
    line: int | None
    pieces: list[str]


class Verdict(TypedDict):
    """The result of `check`. `languages` says how far each is translated."""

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
    findings, report = find_faults(design, lang, options, progress)
    records: list[Any] = [finding.as_json() for finding in findings]
    ok = not any(strict or finding.level == "error" for finding in findings)
    return {"design": design.name, "ok": ok, "findings": records, "languages": report.figures}


def find_faults(
    design: Design,
    lang: str | Sequence[str] | None,
    options: Mapping[str, Any],
    progress: Progress | None = None,
) -> tuple[list[Finding], LanguageReport]:
    """The work of `check`: its findings, errors first, and how far each language is translated."""
    with lines_named(design):
        settings, faults = _settings(design, options)
        build = BuildPlan(design, settings, design.pick_languages(lang), progress)
        build.note(*faults)
        build.check_design()
        if design.rules.get("engine"):
            build.note(*playability_findings(design))
        report = language_report(design, build.languages)
        build.note(*color_findings(design), *report.findings)
        with (
            tempfile.TemporaryDirectory(prefix="printkit-") as scratch,
            workers.pool(cache=settings.cache) as pool,
            step_runner(build, Path(scratch), pool) as runner,
        ):
            _run_all_steps(build, runner)
    findings = sorted(build.findings, key=lambda finding: finding.level != "error")
    fail_on_missing_files(findings)
    return findings, report


def _settings(design: Design, options: Mapping[str, Any]) -> tuple[Settings, list[Finding]]:
    """The design's own; if those are at fault, the usual ones, so that the rest is checked too."""
    try:
        settings = Settings(design, {**options, **_WHOLE_SET})
        # This refuses an unknown format.
        writers_for(settings)
    except InputError as error:
        fault = Finding("error", error.place, error.message, "print-option")
        return Settings(design, {}, ignoring_design=True), [fault]
    return settings, []


def _run_all_steps(build: BuildPlan, runner: Runner) -> None:
    """The steps of a full build, whose files are then thrown away."""
    make_pieces_and_booklets(build, runner, booklets=True, must_fit=False)
    for error in build.misfits.values():
        build.note(Finding("error", error.place, error.message, "does-not-fit"))
    build.stacks = [stack for stack in build.stacks if stack.sheets]
    build.note(*setting_findings(build.settings, build.stacks))
    make_boxes(build, runner)
    make_guides(build, runner)
    build.check_layers_show()
    for stack in build.stacks:
        size = 0
        for result in build.results[stack.name]:
            size += sum(path.stat().st_size for path in result.files.values())
        build.note(*size_findings(build, stack, size))
