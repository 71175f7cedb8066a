"""Options that several commands share."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from printkit.errors import InputError

HERE = "design.toml"
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*options: Decorator) -> Decorator:
    """Several options as one, which `--help` lists in this order."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def _here() -> str:
    if not Path(HERE).exists():
        raise InputError(
            "DESIGN",
            f"none was given, and this folder has no {HERE}. "
            "Give a design's folder, or a name from `printkit list`.",
        )
    return HERE


design = click.argument(
    "design", required=False, callback=lambda _context, _param, given: _here() if given is None else given
)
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
    help="Change a design key, such as rules.target=15. Repeatable.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
paper = click.option(
    "--paper", metavar="SIZE", help="a4, letter, a3, legal or a size such as 200x280mm. [a4]"
)
ink = click.option("--ink", metavar="LEVEL", help="full or low. [full]")
