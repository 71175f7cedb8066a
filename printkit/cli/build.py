"""The `build` command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from printkit.building.build import build
from printkit.cli import options
from printkit.cli.console import print_json, printable, progress_bar, report_findings
from printkit.cli.print_flags import print_flags
from printkit.cli.summary import as_document, print_summary
from printkit.core import resources, workers
from printkit.core.errors import InputError
from printkit.faces.loading import load


@click.command("build")
@click.argument("designs", nargs=-1, metavar="[DESIGN]...")
@options.output
@options.lang
@options.players
@options.overrides
@print_flags
@options.as_json
def command(
    designs: tuple[str, ...],
    output: Path,
    players: int | None,
    overrides: tuple[str, ...],
    as_json: bool,
    **flags: Any,
) -> None:
    """Make everything needed for a copy of a game, in output/<design>/.

    With no DESIGN: ./design.toml if there is one, or else the bundled games.
    """
    sources: Sequence[str]
    if designs:
        sources = designs
    elif Path(options.HERE).exists():
        sources = [options.HERE]
    else:
        sources = resources.bundled_names()
    loaded = [load(source, players=players, overrides=overrides) for source in dict.fromkeys(sources)]
    names = [design.name.casefold() for design in loaded]
    for design in loaded:
        if names.count(design.name.casefold()) > 1:
            raise InputError(
                design.file, f"two designs would go into {output / design.name}. Build them apart."
            )
    results = []
    # The designs share one set of workers, which then start only once.
    with workers.pool():
        for design in loaded:
            with progress_bar(f"Building {printable(design.name)}") as progress:
                result = build(design, output, progress=progress, **flags)
            report_findings(result.findings)
            results.append(as_document(design.name, result))
            if not as_json:
                print_summary(result)
    if as_json:
        print_json({"designs": results})
