"""The `rules` command."""

from typing import Any

import click

from printkit.building.build import rules
from printkit.cli import options
from printkit.cli.console import print_json, report_findings
from printkit.cli.summary import as_document, print_summary
from printkit.faces.loading import load


@click.command("rules")
@options.design
@options.output
@options.lang
@options.players
@options.overrides
@options.paper
@options.ink
@click.option(
    "--duplex",
    type=click.Choice(["short", "manual"], case_sensitive=False),
    help="manual puts all fronts before all backs, for a printer that prints one side. [short]",
)
@click.option("--format", metavar="LIST", help="pdf (default), html for a phone or a screen reader, or both.")
@options.as_json
def command(
    design: str, players: int | None, overrides: tuple[str, ...], as_json: bool, **flags: Any
) -> None:
    """Make the rules booklets alone: one for reading and one for folding, in each language."""
    loaded = load(design, players=players, overrides=overrides)
    result = rules(loaded, **flags)
    report_findings(result.findings)
    if as_json:
        print_json({"designs": [as_document(loaded.name, result)]})
    else:
        print_summary(result)
