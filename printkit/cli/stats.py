"""The `stats` command."""

from pathlib import Path
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import report_findings
from printkit.cli.tables import print_result, report_option, save_report
from printkit.faces.loading import load
from printkit.games.analysis.differences import reading_warnings
from printkit.games.analysis.stats import stats
from printkit.games.reports.stats import stats_sections


@click.command("stats")
@options.design
@click.option("--by", metavar="FIELD,FIELD", help="Add a cross table of two fields.")
@click.option("--component", metavar="NAME", help="Show only this component.")
@options.lang
@options.players
@options.overrides
@report_option
@options.as_json
def command(
    design: str,
    players: int | None,
    overrides: tuple[str, ...],
    report: Path | None,
    as_json: bool,
    **run: Any,
) -> None:
    """Show how the cards and other pieces are distributed."""
    loaded = load(design, players=players, overrides=overrides)
    result = stats(loaded, **run)
    report_findings(reading_warnings(loaded))
    sections = stats_sections(result)
    title = loaded.title(loaded.pick_languages(run["lang"])[0])
    save_report(report, f"{title}: statistics", sections, design=loaded)
    print_result(result, sections, as_json)
