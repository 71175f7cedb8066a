"""Which stacks a job prints: the full set, or what `--only` and `--changed` pick."""

from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from printkit.design.model import assemble
from printkit.job import reprint
from printkit.job.guided import add_guided_languages
from printkit.job.job import Job
from printkit.job.manifest import Discard, StoredManifest, read_manifest
from printkit.job.stacks import Stack


def plan_stacks(job: Job, home: Path) -> list[Discard] | None:
    """Fill `job.stacks`. A reprint gives the pieces to throw away; `home` holds the last full build."""
    settings = job.settings
    earlier = read_manifest(home) if settings.changed else None
    add_guided_languages(job, earlier)
    stacks = list(job.full_set())
    if not settings.is_reprint:
        job.stacks = [stack.planned() for stack in stacks]
        return None
    selection = reprint.parse_only(job.design, settings.only) if settings.only else None
    compared = _at_earlier_version(job, earlier) if earlier else {}
    discard: list[Discard] = []
    for stack in stacks:
        pieces = reprint.selected(stack, selection)
        if earlier and pieces:
            twin = compared.get(stack.name, stack)
            twin = twin if len(twin.pieces) == len(stack.pieces) else stack
            new, old = reprint.changed_pieces(twin, earlier)
            ours, chosen = dict(zip(twin.pieces, stack.pieces, strict=True)), set(pieces)
            pieces = [ours[piece] for piece in new if ours[piece] in chosen]
            discard += old
        if pieces:
            job.stacks.append(stack.planned(pieces))
    for file in earlier.files if earlier else ():
        gone = PurePosixPath(file.path).stem not in {stack.name for stack in stacks}
        if gone and selection is None and file.lang in job.piece_languages:
            discard += reprint.discards(file)
    return discard


def _at_earlier_version(job: Job, earlier: StoredManifest) -> dict[str, Stack]:
    """Today's pieces with the last build's version on them, since a new number alone spoils no piece."""
    design = job.design
    if str(earlier.version) == str(design.game.version):
        return {}
    written = replace(design.written, game=replace(design.written.game, version=earlier.version))
    before = assemble(design.name, design.folder, design.file, written, design.players)
    return {stack.name: stack for stack in Job(before, job.settings, job.piece_languages).full_set()}
