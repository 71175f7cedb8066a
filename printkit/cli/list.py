"""The `list` command."""

import click

from printkit.cli import options
from printkit.cli.console import print_json
from printkit.core import resources
from printkit.faces.loading import load


@click.command("list")
@options.as_json
def command(as_json: bool) -> None:
    """List the bundled designs."""
    designs = [load(resources.DESIGNS / name) for name in resources.bundled_names()]
    if as_json:
        entries = []
        for design in designs:
            entry = {
                "name": design.name,
                "title": design.title(design.languages[0]),
                "players": design.player_range,
                "languages": design.languages,
                "components": {name: component.pieces for name, component in design.components.items()},
            }
            entries.append(entry)
        print_json({"designs": entries})
        return
    for design in designs:
        least, most = design.player_range
        pieces = ", ".join(f"{component.pieces} {name}" for name, component in design.components.items())
        click.echo(f"{design.name:<10} {least}-{most} players   {' '.join(design.languages)}   {pieces}")
