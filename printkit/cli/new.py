from pathlib import Path

import click

from printkit.building.starter import new_design
from printkit.cli.console import typed_path


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--from", "bundled", metavar="NAME", help="Copy this bundled design in place of the starter.")
def command(folder: Path, bundled: str | None) -> None:
    """Start a design in a new or empty folder. Nothing is ever overwritten."""
    names = new_design(folder, bundled)
    entries = dict.fromkeys("".join(name.partition("/")[:2]) for name in names)
    typed = typed_path(folder)
    click.echo(f"Wrote {folder}: {', '.join(entries)}")
    click.echo(f"  See it as you edit:  printkit preview {typed}")
    click.echo(f"  Make the PDFs:       printkit build {typed}")
    if "game.py" in names:
        click.echo(f"  Ask if it is fair:   printkit simulate {typed}")
