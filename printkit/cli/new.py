"""The `new` command."""

from pathlib import Path

import click

from printkit.building.starter import new_design
from printkit.cli.console import typed_path
from printkit.core.errors import counted


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "original",
    metavar="NAME|TABLE",
    help="Copy a bundled design, or lay out cards from an XLSX, ODS or CSV file.",
)
def command(folder: Path, original: str | None) -> None:
    """Start a design in a new or empty folder. Nothing is ever overwritten."""
    findings = 0
    # No bundled design has a dot in its name.
    if original and Path(original).suffix:
        from printkit.building.from_table import new_from_table  # It loads all that draws a card.

        names, findings = new_from_table(folder, Path(original))
    else:
        names = new_design(folder, original)
    # A folder is listed once, as "art/".
    entries = []
    for name in names:
        first, slash, _ = name.partition("/")
        if first + slash not in entries:
            entries.append(first + slash)
    typed = typed_path(folder)
    click.echo(f"Wrote {folder}: {', '.join(entries)}")
    if findings:
        click.echo(f"  {'Read ' + counted(findings, 'finding') + ':':<20} printkit check {typed}")
    click.echo(f"  See it as you edit:  printkit preview {typed}")
    click.echo(f"  Make the PDFs:       printkit build {typed}")
    if "game.py" in names:
        click.echo(f"  Ask if it is fair:   printkit simulate {typed}")
