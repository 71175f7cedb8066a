"""What programs can rely on: arguments, flags and JSON keys.

`python surface.py > format-N/surface.json`, run with a release's own Python, records that release's.
"""

import contextlib
import inspect
import io
import json
import tempfile

import click

import printkit
from printkit.cli import COMMANDS as COMMANDS_OF_CLI
from printkit.cli import cli, main
from printkit.design import tableau
from printkit.games import engine

COMMANDS = [
    "list",
    "build heckmeck --lang en --only tiles:21 -o {folder}",
    "rules heckmeck --lang en -o {folder}",
    "check heckmeck --lang en --set components.dice.count=6",
    "stats heckmeck",
    "stats hexged --component cards --by number,edges --set components.cards.arrangements=['red','sky']",
    "odds heckmeck --grill 21,22 --steal 30 --own 23 --kept worm,5",
    "odds heckmeck --component tiles --draw 3 --where worms==1",
    "simulate heckmeck --players 2 --games 4 --trace",
    "calibrate -o {folder}",
]
_ENGINE = ["Engine", "Game", "IllegalMove", "Outcome", "Rate", "leaders"]


def arguments():
    """In order, for those that may be given by position."""
    things = {name: getattr(printkit, name) for name in printkit.__all__ if name != "Design"}
    things |= {name: getattr(engine, name) for name in _ENGINE}
    things |= {name: getattr(tableau, name) for name in ("Mark", "Placed", "Tableau")}
    found = set()
    for name, thing in things.items():
        found.add(name)
        with contextlib.suppress(ValueError):
            for at, each in enumerate(inspect.signature(thing).parameters.values()):
                if each.kind is not each.VAR_KEYWORD:
                    found.add(f"{name}({each.name}{'' if each.kind is each.KEYWORD_ONLY else f' at {at}'})")
    return found


def flags():
    context = click.Context(cli)
    return {
        f"{name} {flag}"
        for name in COMMANDS_OF_CLI
        for parameter in cli.get_command(context, name).params
        for flag in (*parameter.opts, *parameter.secondary_opts)
        if flag.startswith("-")
    }


def json_keys(command):
    shown = io.StringIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(shown),
        contextlib.suppress(SystemExit),
    ):
        main([word.replace("{folder}", folder) for word in command.split()] + ["--json"])
    return set(_paths(json.loads(shown.getvalue()), ""))


def _paths(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _paths(inner, f"{path}.{'N' if key.isdigit() else key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, f"{path}[]")
    else:
        yield path


if __name__ == "__main__":
    keys = {command: sorted(json_keys(command)) for command in COMMANDS}
    print(json.dumps({"arguments": sorted(arguments()), "flags": sorted(flags()), "json": keys}, indent=0))
