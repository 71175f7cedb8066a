"""`build` and `rules`: everything needed to make a copy of a game."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from printkit import workers
from printkit.errors import Finding, InputError, fail_on_errors
from printkit.job import manifest
from printkit.job.folder import clear_folder, output_folder
from printkit.job.idle_settings import setting_findings
from printkit.job.job import Job, Progress
from printkit.job.manifest import Discard
from printkit.job.planning import plan_stacks
from printkit.job.printouts import Printout, stack_printout
from printkit.job.settings import Settings
from printkit.job.stacks import Stack
from printkit.loading.loader import DesignSource, as_design
from printkit.outputs.booklets import has_booklet
from printkit.outputs.box import add_box
from printkit.outputs.kit import Kit, booklet_printouts
from printkit.outputs.pack.plan import plan_packs
from printkit.outputs.pack.writing import write_pack
from printkit.outputs.pdf_files import write_booklets
from printkit.outputs.registry import Writer, writers_for
from printkit.outputs.sheet_files import stack_pages
from printkit.proofing.places import lines_named


class Build(NamedTuple):
    """What a build wrote. `files` are relative to `folder`; `printouts` are those to put on paper."""

    folder: Path
    files: tuple[str, ...]
    printouts: tuple[Printout, ...]
    discard: tuple[Discard, ...]
    findings: tuple[Finding, ...]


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
    with lines_named(design):
        kit = Kit(design, Settings(design, options), lang, progress)
        writers = writers_for(kit.settings)
        with workers.pool(cache=kit.settings.cache):
            kit.check_design()
            fail_on_errors(kit.findings)
            return _build(kit, writers, Path(output) / design.name)


def _build(kit: Kit, writers: Sequence[Writer], home: Path) -> Build:
    settings, reprints = kit.settings, home / "reprint"
    if settings.is_reprint and reprints.is_symlink():
        raise InputError(str(reprints), "this link leads out of the output folder. Remove it.")
    discard = plan_stacks(kit, home)
    listed = list(kit.stacks)
    kit.note(*setting_findings(settings, kit.stacks))
    kit.expect(sum(len(stack.pieces) for stack in listed) * len(settings.formats))
    if discard is None:
        if "pdf" in settings.formats:
            kit.set_booklets()
        kit.boxing = add_box(kit)
    with output_folder(home if discard is None else reprints) as folder:
        for write in writers:
            write(kit, folder)
            fail_on_errors(kit.findings)
        if settings.pack:
            write_pack(kit, folder, plan_packs(kit, kit.booklets))
        files = [manifest.describe_stack(stack, _looks(kit, stack), f"{stack.name}.pdf") for stack in listed]
        folder.write(manifest.NAME, manifest.encode_manifest(kit, files, discard))
        kit.judge_layers()
        fail_on_errors(kit.findings)
        kit.finish()
        folder.publish(prune=True)
        if discard is None:
            clear_folder(reprints)
    printouts = (*map(stack_printout, kit.stacks), *booklet_printouts(kit.booklets))
    return Build(folder.path, tuple(folder.names), printouts, tuple(discard or ()), tuple(kit.findings))


def _looks(job: Job, stack: Stack) -> list[str]:
    if stack.name not in job.looks:
        for _ in stack_pages(job, stack):
            pass
    return job.looks[stack.name]


def rules(
    design: DesignSource,
    output: str | os.PathLike[str] = "output",
    *,
    lang: str | Sequence[str] | None = None,
    paper: str | None = None,
    ink: str | None = None,
) -> Build:
    """Write the booklets alone into `output/<design>/`, leaving its other files as they are."""
    design = as_design(design)
    if not has_booklet(design):
        wanted = f"rules/{design.languages[0]}.md"
        raise InputError(design.file, f"this design has no rules text. Write it in {wanted}.")
    with lines_named(design):
        kit = Kit(design, Settings(design, {"paper": paper, "ink": ink}), lang)
        with workers.pool(cache=kit.settings.cache):
            kit.check_design()
            fail_on_errors(kit.findings)
            kit.set_booklets()
            fail_on_errors(kit.findings)
            with output_folder(Path(output) / design.name) as folder:
                write_booklets(kit, folder)
                folder.publish(prune=False)
    return Build(
        folder.path, tuple(folder.names), tuple(booklet_printouts(kit.booklets)), (), tuple(kit.findings)
    )
