"""`build` and `rules`: everything needed to make a copy of a game."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from printkit.errors import Finding, InputError, fail_on_errors
from printkit.job import manifest, reprint
from printkit.job.folder import OutputFolder, clear_folder, output_folder
from printkit.job.job import Job
from printkit.job.manifest import Discard
from printkit.job.printouts import Printout, stack_printout
from printkit.job.settings import Settings
from printkit.loading.loader import DesignSource, as_design
from printkit.outputs.booklets import Booklet, has_booklet, set_booklet
from printkit.outputs.box import add_box
from printkit.outputs.exports import write_exports
from printkit.outputs.guide.pages import write_guides
from printkit.outputs.pack.plan import plan_packs
from printkit.outputs.pack.writing import write_pack
from printkit.outputs.sheet_files import write_stack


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
    **options: Any,
) -> Build:
    """Write a design's files into `output/<design>/`. `options` are the keys of the `[print]` table.

    Raises `InputError` for unreadable input and `CheckFailed` for a design that fails a check;
    either way the folder is left as it was.
    """
    design = as_design(design)
    job = Job(design, Settings(design, options), lang)
    job.check_design()
    fail_on_errors(job.findings)
    home = Path(output) / design.name
    reprints = home / "reprint"
    if job.settings.is_reprint and reprints.is_symlink():
        raise InputError(str(reprints), "this link leads out of the output folder. Remove it.")
    discard = plan_stacks(job, home)
    with output_folder(home if discard is None else reprints) as folder:
        files = []
        for stack in job.stacks:
            looks = write_stack(job, stack, folder)
            files.append(manifest.describe_stack(stack, looks, f"{stack.name}.pdf"))
        fail_on_errors(job.findings)
        printouts = [stack_printout(stack) for stack in job.stacks]
        booklets = _write_booklets(job, folder) if discard is None and "pdf" in job.settings.formats else []
        if discard is None:
            printouts += _write_companions(job, folder, booklet_printouts(booklets))
        if job.settings.has_exports:
            write_exports(job, folder)
        if job.settings.pack:
            write_pack(job, folder, plan_packs(job, booklets))
        folder.write(manifest.NAME, manifest.encode_manifest(design, job.settings.paper.name, files, discard))
        fail_on_errors(job.findings)
        folder.publish(prune=True)
        if discard is None:
            clear_folder(reprints)
    return Build(
        folder.path, tuple(folder.names), tuple(printouts), tuple(discard or ()), tuple(job.findings)
    )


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
    job = Job(design, Settings(design, {"paper": paper, "ink": ink}), lang)
    job.check_design()
    fail_on_errors(job.findings)
    with output_folder(Path(output) / design.name) as folder:
        printouts = booklet_printouts(_write_booklets(job, folder))
        fail_on_errors(job.findings)
        folder.publish(prune=False)
    return Build(folder.path, tuple(folder.names), tuple(printouts), (), tuple(job.findings))


def plan_stacks(job: Job, home: Path) -> list[Discard] | None:
    """Fill `job.stacks`. A reprint gives the pieces to throw away; `home` holds the last full build."""
    if job.settings.is_reprint:
        return _pick_reprint(job, home)
    job.stacks = [stack.planned() for stack in job.full_set()]
    return None


def _pick_reprint(job: Job, home: Path) -> list[Discard]:
    """Plan the job's stacks for `--only` and `--changed`, and give the pieces to throw away."""

    settings, stacks = job.settings, list(job.full_set())
    selection = reprint.parse_only(job.design, settings.only) if settings.only else None
    earlier = manifest.read_manifest(home) if settings.changed else []
    discard: list[Discard] = []
    for stack in stacks:
        pieces = reprint.selected(stack, selection)
        if settings.changed and pieces:
            new, old = reprint.changed_pieces(stack, earlier)
            chosen = set(pieces)
            pieces = [piece for piece in new if piece in chosen]
            discard += old
        if pieces:
            job.stacks.append(stack.planned(pieces))
    for file in earlier:
        gone = PurePosixPath(file.path).stem not in {stack.name for stack in stacks}
        if gone and selection is None and file.lang in job.piece_languages:
            discard += reprint.discards(file)
    return discard


def _write_companions(job: Job, folder: OutputFolder, booklets: Sequence[Printout]) -> list[Printout]:
    """The box and the guides."""
    boxing = add_box(job)
    boxes = [stack for stack in job.stacks if stack.kind == "box"]
    for stack in boxes:
        write_stack(job, stack, folder)
    if "pdf" in job.settings.formats:
        write_guides(job, folder, booklets, boxing)
    return [*map(stack_printout, boxes), *booklets]


def _write_booklets(job: Job, folder: OutputFolder) -> list[Booklet]:
    booklets = []
    for lang in job.languages:
        booklet, findings = set_booklet(job.design, lang, job.settings.paper, edition=job.edition(lang))
        job.note(*findings)
        if booklet:
            for name, data in booklet.files().items():
                folder.write(name, data)
            booklets.append(booklet)
    return booklets


def booklet_printouts(booklets: Sequence[Booklet]) -> list[Printout]:
    return [
        Printout(f"rules-{each.lang}-booklet.pdf", "booklet", each.lang, "paper", each.sheets, 1, "short")
        for each in booklets
    ]
