"""`build` and `rules`: everything needed to make a copy of a game."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from printkit.building import manifest
from printkit.building.changes import Discard
from printkit.building.history import NAME as HISTORY
from printkit.building.history import History, Record, read_history
from printkit.building.idle_settings import setting_findings
from printkit.building.outdated import is_printable, outdated_by
from printkit.building.outputs.booklets import has_booklet, write_web_pages
from printkit.building.outputs.pdf_files import write_pdfs
from printkit.building.outputs.registry import FORMATS, has_cut_files, writers_for
from printkit.building.plan import BuildPlan, Progress
from printkit.building.printouts import Printout, stack_printout
from printkit.building.reprint import FOLDER as REPRINTS
from printkit.building.reprint import (
    Baseline,
    Reprint,
    find_baseline,
    full_record,
    only_record,
    plan_changed,
)
from printkit.building.runner import Runner, step_runner
from printkit.building.sequence import make_booklets, make_boxes, make_guides, make_pieces_and_booklets
from printkit.building.settings import CUT_LAYOUT, Settings
from printkit.core import workers
from printkit.core.errors import Finding, InputError, fail_on_errors
from printkit.core.output_folder import OutputFolder, output_folder, remove_outdated
from printkit.design.model import Design
from printkit.faces.loading import DesignSource, as_design
from printkit.faces.proofing.findings import lines_named


class EarlierBuild(NamedTuple):
    """A build on record. `since` is what `--since` takes for it."""

    number: int
    since: str
    description: str
    only_pieces: bool


class Build(NamedTuple):
    """What a build wrote. `files`, `removed` and `left` are relative to `folder`.

    `printouts` are the files to put on paper, and `left` those of earlier builds that are still there.
    `number` is this build's in the history, if it is recorded. A reprint of what changed has the builds
    that it was `compared_with`, and the `other_builds` that differ from today's game. It names the pieces
    to `discard`, and the files of the booklets and boxes that are `replaced`. A reprint of chosen pieces
    has the `options_of` an earlier build.
    """

    folder: Path
    files: tuple[str, ...]
    printouts: tuple[Printout, ...]
    discard: tuple[Discard, ...]
    findings: tuple[Finding, ...]
    replaced: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    number: int | None = None
    compared_with: tuple[EarlierBuild, ...] = ()
    other_builds: tuple[EarlierBuild, ...] = ()
    options_of: EarlierBuild | None = None


def build(
    design: DesignSource,
    output: str | os.PathLike[str] = "output",
    *,
    lang: str | Sequence[str] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Build:
    """Write a design's files into `output/<design>/`. `options` are the keys of the `[print]` table.

    `progress` is called with the work done and the total.
    Raises `InputError` for unreadable input and `CheckFailed` for a design that fails a check;
    either way the folder is left as it was.
    """
    design = as_design(design)
    home = Path(output) / design.name
    with lines_named(design):
        settings = Settings(design, options)
        settings.check_formats(FORMATS)
        # The lock comes first, so that no other build changes the history while this one reads it.
        with output_folder(home) as folder, workers.pool(cache=settings.cache) as pool:
            baseline = find_baseline(home, design, settings, lang) if settings.is_reprint else None
            if baseline:
                plan = _plan_like_baseline(design, options, lang, progress, baseline)
            elif "pdf" not in settings.formats and has_cut_files(settings):
                plan = _plan_like_pdfs(design, options, lang, progress, read_history(home, design))
            else:
                plan = BuildPlan(design, settings, lang, progress)
            plan.check_design()
            fail_on_errors(plan.findings)
            with step_runner(plan, folder.scratch, pool) as runner:
                if baseline and settings.changed:
                    return _build_changed(plan, runner, baseline, home)
                history = read_history(home, design) if "pdf" in settings.formats else None
                if settings.is_reprint:
                    return _build_only(plan, runner, history, baseline, home)
                return _build_full(plan, runner, history, folder)


def _plan_like_baseline(
    design: Design,
    options: Mapping[str, Any],
    lang: str | Sequence[str] | None,
    progress: Progress | None,
    baseline: Baseline,
) -> BuildPlan:
    """The plan for `--changed`. It takes the earlier build's options wherever it was given none."""
    earlier = baseline.build
    design = baseline.as_built(design)
    settings = Settings(design, options, earlier.options)
    if lang:
        return BuildPlan(design, settings, lang, progress)
    languages = [code for code in earlier.languages if code in design.languages]
    plan = BuildPlan(design, settings, languages, progress)
    asked = [code for code in plan.languages if code in earlier.asked_languages]
    plan.piece_languages = plan.asked_languages = tuple(asked or plan.languages[:1])
    return plan


def _plan_like_pdfs(
    design: Design,
    options: Mapping[str, Any],
    lang: str | Sequence[str] | None,
    progress: Progress | None,
    history: History,
) -> BuildPlan:
    """The plan for cut files alone. They must fit the last PDFs, unless a flag says otherwise."""
    full_builds = history.full_builds
    inherited = {}
    if full_builds:
        design = Baseline(history, full_builds[-1:]).as_built(design)
        inherited = {key: value for key, value in full_builds[-1].options.items() if key in CUT_LAYOUT}
    return BuildPlan(design, Settings(design, options, inherited), lang, progress)


def _build_full(plan: BuildPlan, runner: Runner, history: History | None, folder: OutputFolder) -> Build:
    """Make the whole game. With no `history` it is an export, which leaves the PDFs alone."""
    make_pieces_and_booklets(plan, runner, booklets=history is not None)
    plan.note(*setting_findings(plan.settings, plan.stacks))
    if not plan.settings.only:
        make_boxes(plan, runner, writes=history is not None)
    fail_on_errors(plan.findings)
    if history:
        make_guides(plan, runner)
    _write_files(plan, folder, discard=None)
    if not history:
        return _publish(plan, folder, record=None, history=None, home=folder.path)
    result = _publish(plan, folder, full_record(plan, history), history, folder.path)
    # The reprints were for the copy before this one.
    old_reprints = remove_outdated(folder.path / REPRINTS, is_printable)
    return result._replace(removed=(*result.removed, *(f"{REPRINTS}/{name}" for name in old_reprints)))


def _build_only(
    plan: BuildPlan, runner: Runner, history: History | None, baseline: Baseline | None, home: Path
) -> Build:
    """Reprint the pieces that `--only` picks."""
    make_pieces_and_booklets(plan, runner, booklets=False)
    fail_on_errors(plan.findings)
    record = only_record(plan, runner, history) if history else None
    result = _write_reprint(plan, Reprint(record), history, home)
    if baseline:
        result = result._replace(options_of=_described(baseline.build, baseline.history))
    return result


def _build_changed(plan: BuildPlan, runner: Runner, baseline: Baseline, home: Path) -> Build:
    """Reprint what differs from the `baseline`."""
    reprint = plan_changed(plan, runner, baseline)
    history = baseline.history
    result = _write_reprint(plan, reprint, history if "pdf" in plan.settings.formats else None, home)
    return result._replace(
        discard=tuple(reprint.discard),
        replaced=tuple(reprint.replaced),
        compared_with=tuple(_described(each, history) for each in reprint.compared_with),
        other_builds=tuple(_described(each, history) for each in reprint.differing),
    )


def _described(record: Record, history: History) -> EarlierBuild:
    return EarlierBuild(record.number, history.since_value(record), str(record), record.only_pieces)


def _write_reprint(plan: BuildPlan, reprint: Reprint, history: History | None, home: Path) -> Build:
    path = home / REPRINTS
    if path.is_symlink():
        raise InputError(str(path), "this link leads out of the output folder. Remove it.")
    plan.note(*setting_findings(plan.settings, plan.stacks))
    with output_folder(path) as folder:
        _write_files(plan, folder, reprint.discard)
        return _publish(plan, folder, reprint.record, history, home)


def _write_files(plan: BuildPlan, folder: OutputFolder, discard: Sequence[Discard] | None) -> None:
    """Gather the steps' PDFs, and write the exports, the pack and the manifest."""
    settings = plan.settings
    plan.check_layers_show()
    fail_on_errors(plan.findings)
    listed = [stack for stack in plan.stacks if stack.is_pieces]
    exports = len(set(settings.formats) - {"pdf", "html"})
    plan.expect(exports * sum(len(stack.pieces) for stack in listed))
    for write in writers_for(settings):
        write(plan, folder)
    if settings.pack:
        from printkit.building.outputs.archive import write_pack  # Few builds ask for one.

        write_pack(plan, folder)
    if "pdf" in settings.formats or not manifest.describes_pdfs(folder.path):
        files = [manifest.describe_stack(stack, plan.fingerprints(stack.name)) for stack in listed]
        thrown = None if discard is None else [piece._asdict() for piece in discard]
        folder.write(manifest.NAME, manifest.encode_manifest(plan, files, thrown))
    plan.finish()


def _publish(
    plan: BuildPlan, folder: OutputFolder, record: Record | None, history: History | None, home: Path
) -> Build:
    """Move the files into place, together with their `record` if there is a `history` to add it to."""
    records = {}
    earlier_first: list[str] | None = None
    if history and record:
        records[home / HISTORY] = history.with_record(record).encoded()
        full_builds = history.full_builds
        earlier_first = full_builds[-1].languages[:1] if full_builds else None
    first_language_changed = earlier_first not in (None, [plan.languages[0]])
    # An export has nothing to say about the PDFs.
    earlier = [name for name in folder.earlier_names() if history or not is_printable(name)]
    removed = folder.publish(outdated_by(plan, folder.names, first_language_changed), records)
    printouts = (*map(stack_printout, plan.stacks), *plan.booklets)
    return Build(
        folder=folder.path,
        files=tuple(folder.names),
        printouts=printouts,
        discard=(),
        findings=tuple(plan.findings),
        removed=tuple(removed),
        left=tuple(name for name in earlier if name not in removed),
        number=record.number if history and record else None,
    )


def rules(
    design: DesignSource,
    output: str | os.PathLike[str] = "output",
    *,
    lang: str | Sequence[str] | None = None,
    paper: str | None = None,
    ink: str | None = None,
    duplex: str | None = None,
    format: str | Sequence[str] | None = None,
) -> Build:
    """Write the booklets alone into `output/<design>/`, leaving its other files as they are.

    `format` is "pdf", which is the default, "html" or both.
    """
    design = as_design(design)
    if not has_booklet(design):
        wanted = f"rules/{design.languages[0]}.md"
        raise InputError(design.file, f"this design has no rules text. Write it in {wanted}.")
    with lines_named(design):
        options = {"paper": paper, "ink": ink, "duplex": duplex, "format": format or "pdf", "pack": False}
        settings = Settings(design, options)
        settings.check_formats(("pdf", "html"))
        plan = BuildPlan(design, settings, lang)
        plan.check_design()
        fail_on_errors(plan.findings)
        with (
            output_folder(Path(output) / design.name) as folder,
            workers.pool(cache=plan.settings.cache) as pool,
            step_runner(plan, folder.scratch, pool) as runner,
        ):
            if "pdf" in settings.formats:
                make_booklets(plan, runner)
                fail_on_errors(plan.findings)
                write_pdfs(plan, folder)
            if "html" in settings.formats:
                write_web_pages(plan, folder)
            folder.publish()
    return Build(folder.path, tuple(folder.names), tuple(plan.booklets), (), tuple(plan.findings))
