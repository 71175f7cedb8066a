"""Options of the commands that play games."""

from collections.abc import Iterable

import click

from printkit.cli import options
from printkit.cli.console import report_findings
from printkit.errors import Finding

variant = click.option(
    "--variant", metavar="NAME", help="Which of the game's variants. By default, the main one."
)
trust = click.option("--trust", is_flag=True, help="Run the design's game.py, now and from now on.")
bot_games = options.together(
    variant,
    options.players,
    click.option("--bots", metavar="A[,B...]", help="One bot for all seats, or one for each."),
    click.option("--seed", type=int, default=1, metavar="S", help="The same seed plays the same games."),
    click.option(
        "--jobs", type=int, default=0, metavar="N", help="Processes. By default, a long run uses all cores."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster of this scheduler."),
    trust,
)


def report_warnings(warnings: Iterable[str]) -> None:
    report_findings(Finding("warning", "", warning) for warning in warnings)
