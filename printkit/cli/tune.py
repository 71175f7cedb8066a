"""The `tune` command."""

from pathlib import Path
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import progress_bar
from printkit.cli.options import bot_games, report_warnings
from printkit.cli.tables import print_result, report_option, save_report
from printkit.faces.loading import load
from printkit.games.reports.comparison import tuning_sections
from printkit.games.simulation.tuning import tune


@click.command("tune")
@options.design
@click.option(
    "--vary", multiple=True, metavar="KEY=VALUES", help="Values to try: 6..10 or 4,5,6. Repeatable."
)
@click.option(
    "--goal",
    multiple=True,
    metavar="METRIC=N",
    help="Such as turns=30, tie=5%, fair or cards:bear. Repeatable.",
)
@click.option("--games", type=int, metavar="N", help="Games for each of the closest candidates. [1000]")
@bot_games
@options.overrides
@report_option
@options.as_json
def command(design: str, overrides: tuple[str, ...], report: Path | None, as_json: bool, **run: Any) -> None:
    """Find the values that bring a game nearest its goals. No file is changed."""
    loaded = load(design, overrides=overrides)
    with progress_bar("Tuning") as progress:
        result = tune(loaded, progress=progress, **run)
    report_warnings(result["warnings"])
    sections = tuning_sections(result)
    save_report(report, f"{loaded.title(loaded.languages[0])}: tuning", sections)
    print_result(result, sections, as_json)
