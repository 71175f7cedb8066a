"""The `compare` command."""

from pathlib import Path
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import progress_bar
from printkit.cli.options import bot_games, report_warnings
from printkit.cli.tables import print_result, report_option, save_report
from printkit.faces.loading import load
from printkit.games.reports.comparison import comparison_sections
from printkit.games.simulation.comparison import compare


@click.command("compare")
@options.design
@click.argument("new", required=False)
@options.overrides
@click.option("--games", type=int, metavar="N", help="Games to play on each side. [1000]")
@bot_games
@report_option
@options.as_json
def command(design: str, new: str | None, report: Path | None, as_json: bool, **run: Any) -> None:
    """Show what changed from DESIGN to NEW, and what that does to the game.

    --set changes the new side, which is DESIGN again if there is no NEW.
    """
    old = load(design)
    with progress_bar("Playing") as progress:
        result = compare(old, new, progress=progress, **run)
    report_warnings(result["warnings"])
    sections = comparison_sections(result)
    save_report(report, f"{old.title(old.languages[0])}: comparison", sections)
    print_result(result, sections, as_json)
