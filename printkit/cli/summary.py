"""How `build` and `rules` report what they wrote."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

import click

from printkit.building.build import Build
from printkit.building.changes import Discard
from printkit.building.printouts import Printout
from printkit.cli.console import printable
from printkit.core.errors import counted

_STOCKS = {
    "card": "card",
    "board": "paper glued to board",
    "sticker": "sticker paper",
    "paper": "plain paper",
}
_SIDES = {
    "long": "both sides, flip on the long edge",
    "short": "both sides, flip on the short edge",
    "manual": "all fronts, then turn the pile over for the backs",
    "fold": "one side, then fold and glue",
    "none": "one side",
}
_THINGS = {"pieces": "piece", "stickers": "sticker", "nets": "net", "box": "part", "tuckbox": "net"}
_MOST_BUILDS = 8
# Past these, the files of a folder are counted and not named.
_MOST_REMOVED = 12
_MOST_LEFT = 3


def as_document(name: str, result: Build) -> dict[str, Any]:
    """A build as `--json` prints it."""
    return {
        "design": name,
        "folder": str(result.folder),
        "files": result.files,
        "printouts": [printout._asdict() for printout in result.printouts],
        "discard": [piece._asdict() for piece in result.discard],
        "findings": [finding.as_json() for finding in result.findings],
        "replaced": result.replaced,
        "removed": result.removed,
        "left": result.left,
        "number": result.number,
        "options_of": result.options_of._asdict() if result.options_of else None,
        "compared_with": [earlier._asdict() for earlier in result.compared_with],
        "other_builds": [earlier._asdict() for earlier in result.other_builds],
    }


def print_summary(result: Build) -> None:
    """List what was written, how to print it, and which old pieces to throw away."""
    number = ""
    if result.number is not None:
        kind = "reprint" if _is_reprint(result) else "build"
        number = f" ({kind} {result.number})"
    click.echo(f"{result.folder}{number}")
    for line in (*_compared(result), *_files(result), *_thrown_away(result), *_advice(result)):
        click.echo(f"  {printable(line)}")


def _is_reprint(result: Build) -> bool:
    return result.folder.name == "reprint"


def _compared(result: Build) -> Iterator[str]:
    if result.options_of:
        yield f"With the options of {result.options_of.description}, unless you gave others."
    if not result.compared_with:
        return
    first, *later = result.compared_with
    yield f"Compared with {first.description}."
    if later:
        numbers = ", ".join(str(each.number) for each in later)
        reprints = "reprint" if len(later) == 1 else "any of the reprints"
        yield f"This serves whether or not you printed {reprints} {numbers}."
    if first.only_pieces:
        yield "Its record holds no booklet, box, --ink or --set, so only the pieces were compared."


def _files(result: Build) -> Iterator[str]:
    printed = [printout for printout in result.printouts if printout.path in result.files]
    shows_paper_size = len({printout.paper for printout in printed} - {""}) > 1
    # A booklet with large pages needs a paper that nobody asked for.
    shows_paper_size |= any(each.kind == "booklet" and each.paper not in ("A4", "Letter") for each in printed)
    has_cricut_images = any(name.startswith("cut/") and name.endswith(".png") for name in result.files)
    rows = []
    for printout in printed:
        if has_cricut_images and printout.kind not in ("booklet", "leaflet"):
            # A Cricut cannot cut a sheet that its own program did not print.
            printout = printout._replace(path=f"cut/{printout.path.removesuffix('.pdf')}-*.png")
        rows.append(_row(printout, shows_paper_size))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
    if rows and has_cricut_images:
        yield "Print the images from Cricut Design Space, at the sizes in the guide or cut/README.txt."
    if rows:
        yield "Print at 100% (actual size), never fit to page."
    elif not result.printouts and _is_reprint(result):
        yield "Nothing to reprint."
    paths = {printout.path for printout in printed}
    others = [name for name in result.files if name not in paths]
    if others:
        yield f"{'Also' if rows else 'Wrote'}: {_listed(others)}"
    if result.removed:
        # A reprint's files have the names of the full build's, which it leaves alone.
        why = "Removed from the earlier reprint"
        if not _is_reprint(result):
            why = "Removed, as no longer part of the build"
        yield f"{why}: {_listed(result.removed, _MOST_REMOVED)}"
    if result.left:
        yield f"Left from earlier, and not brought up to date: {_listed(result.left, _MOST_LEFT)}"


def _listed(names: Sequence[str], most_in_folder: int = 0) -> str:
    """Files by name, but a folder with many of them as a count."""
    by_folder: dict[str, list[str]] = {}
    for name in names:
        folder, slash, _ = name.partition("/")
        by_folder.setdefault(folder if slash else "", []).append(name)
    shown = by_folder.pop("", [])
    for folder, files in by_folder.items():
        if len(files) <= most_in_folder:
            shown += files
        else:
            shown.append(f"{folder}/ ({counted(len(files), 'file')})")
    return ", ".join(shown)


def _thrown_away(result: Build) -> Iterator[str]:
    sets: dict[tuple[str, str, str], list[Discard]] = {}
    for piece in result.discard:
        sets.setdefault((piece.kind, piece.component, piece.lang), []).append(piece)
    stems = Counter(PurePosixPath(pieces[0].path).stem for pieces in sets.values())
    for pieces in sets.values():
        stem = PurePosixPath(pieces[0].path).stem
        what = stem if stems[stem] == 1 else f'{stem} of the "{pieces[0].lang}" copy'
        copies = Counter((piece.id, piece.names, piece.keep) for piece in pieces)
        listed = ", ".join(_old_piece(*which, count) for which, count in copies.items())
        yield f"Throw away the old {what}: {listed}"
    if result.replaced:
        yield f"Throw away the old {', '.join(PurePosixPath(path).stem for path in result.replaced)}."


def _old_piece(piece_id: str, names: Sequence[str], keep: int, copies: int) -> str:
    """The name comes first, since it is what the piece shows. A bare id would read as a count."""
    label, notes = f"id {piece_id}", []
    if names and list(names) != [piece_id]:
        notes.append(label)
        label = " or ".join(f'"{name}"' for name in names)
    if keep:
        notes.append(f"all but {keep}")
    elif copies > 1:
        notes.append(f"{copies} copies")
    return f"{label} ({', '.join(notes)})" if notes else label


def _advice(result: Build) -> Iterator[str]:
    if len(result.compared_with) > 1:
        last = result.compared_with[-1]
        yield f"If your copy is as reprint {last.number} left it, --since {last.since} may print less."
    if result.other_builds:
        yield "If you printed one of these other builds instead, add:"
        for earlier in result.other_builds[::-1][:_MOST_BUILDS]:
            yield f"  --since {earlier.since}  for {earlier.description}"
        if len(result.other_builds) > _MOST_BUILDS:
            older = ", ".join(earlier.since for earlier in result.other_builds[:-_MOST_BUILDS])
            yield f"  or --since one of {older}"


def _row(printout: Printout, shows_paper_size: bool) -> tuple[str, ...]:
    things = counted(printout.pieces, _THINGS[printout.kind]) if printout.kind in _THINGS else ""
    size = f" ({printout.paper})" if printout.paper and shows_paper_size else ""
    paper = f"{counted(printout.sheets, 'sheet')} of {_STOCKS[printout.stock]}{size}"
    return printout.path, things, paper, _SIDES[printout.duplex]
