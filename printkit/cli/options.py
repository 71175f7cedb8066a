"""The options that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from printkit.cli.console import report_findings
from printkit.core.errors import Finding, InputError

HERE = "design.toml"
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*options: Decorator) -> Decorator:
    """Several options as one, which `--help` lists in this order."""

    def add_options(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options


def _design_or_here(_context: click.Context, _parameter: click.Parameter, given: str | None) -> str:
    if given is not None:
        return given
    if not Path(HERE).exists():
        raise InputError(
            "DESIGN",
            f"none was given, and this folder has no {HERE}. "
            "Give a design's folder, or a name from `printkit list`.",
        )
    return HERE


design = click.argument("design", required=False, callback=_design_or_here)
output = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default="output",
    metavar="DIR",
    help="Folder to write into, in place of output.",
)
lang = click.option("--lang", metavar="CODES", help="Languages, such as fa,bg,en.")
players = click.option("--players", type=click.IntRange(min=1), metavar="N", help="Number of players.")
overrides = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="Change a key or a cell: rules.target=15, cards:bear.points=9. Repeatable.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
paper = click.option(
    "--paper", metavar="SIZE", help="a4, letter, a3, legal or a size such as 200x280mm. [a4]"
)
ink = click.option("--ink", metavar="LEVEL", help="full or low. [full]")


# Options of the commands that play games.


variant = click.option(
    "--variant", metavar="NAME", help="Which of the game's variants. By default, the main one."
)
trust = click.option("--trust", is_flag=True, help="Run the design's game.py, now and from now on.")
bot_games = together(
    variant,
    players,
    click.option(
        "--bots",
        metavar="A[,B...]",
        help="One for all seats, or one for each: best, trained, search, random.",
    ),
    click.option("--seed", type=int, default=1, metavar="S", help="The same seed plays the same games."),
    click.option(
        "--jobs", type=int, default=0, metavar="N", help="Processes. By default, a long run uses all cores."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster of this scheduler."),
    trust,
)


def report_warnings(warnings: Iterable[str]) -> None:
    """Print warnings that are plain sentences, with no place or code."""
    report_findings(Finding("warning", "", warning) for warning in warnings)
