"""How `build` and `rules` report what they wrote."""

from collections import Counter
from pathlib import PurePosixPath
from typing import Any

import click

from printkit.building.build import Build
from printkit.cli.console import printable
from printkit.errors import counted
from printkit.job.printouts import Printout

_STOCKS = {
    "card": "card",
    "board": "paper glued to board",
    "sticker": "sticker paper",
    "paper": "plain paper",
}
_SIDES = {
    "long": "both sides, flip on the long edge",
    "short": "both sides, flip on the short edge",
    "fold": "one side, then fold and glue",
    "none": "one side",
}
_THINGS = {"pieces": "piece", "stickers": "sticker", "nets": "net", "box": "part", "tuckbox": "net"}


def as_document(name: str, result: Build) -> dict[str, Any]:
    return {
        "design": name,
        "folder": str(result.folder),
        "files": result.files,
        "printouts": [printout._asdict() for printout in result.printouts],
        "discard": [piece._asdict() for piece in result.discard],
        "findings": [finding._asdict() for finding in result.findings],
    }


def print_summary(result: Build) -> None:
    click.echo(f"{result.folder}")
    printed = [printout for printout in result.printouts if printout.path in result.files]
    sized = len({printout.paper for printout in printed} - {""}) > 1
    rows = [_row(printout, sized) for printout in printed]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo(
            "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )
    if rows:
        click.echo("  Print at 100% (actual size), never fit to page.")
    elif not result.printouts and result.folder.name == "reprint":
        click.echo("  Nothing to reprint.")
    others = [PurePosixPath(name) for name in result.files if name not in {each.path for each in printed}]
    folders = Counter(path.parts[0] for path in others if len(path.parts) > 1)
    names = [path.name for path in others if len(path.parts) == 1]
    if names := names + [f"{folder}/ ({counted(count, 'file')})" for folder, count in folders.items()]:
        click.echo(f"  {'Also' if rows else 'Wrote'}: {', '.join(names)}")
    thrown: dict[str, Counter[str]] = {}
    for piece in result.discard:
        thrown.setdefault(piece.path, Counter())[piece.id] += 1
    for path, ids in thrown.items():
        listed = ", ".join(name if copies == 1 else f"{name} (x{copies})" for name, copies in ids.items())
        click.echo(f"  Throw away the old {PurePosixPath(path).stem}: {printable(listed)}")


def _row(printout: Printout, sized: bool) -> tuple[str, ...]:
    things = counted(printout.pieces, _THINGS[printout.kind]) if printout.kind in _THINGS else ""
    size = f" ({printout.paper})" if printout.paper and sized else ""
    paper = f"{counted(printout.sheets, 'sheet')} of {_STOCKS[printout.stock]}{size}"
    return printout.path, things, paper, _SIDES[printout.duplex]
