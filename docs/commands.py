"""Write reference/commands.md from the command line's own help: `python docs/commands.py`."""

import re
from collections import defaultdict
from pathlib import Path

import click

from printkit.cli import cli

PAGE = Path(__file__).parent / "reference" / "commands.md"
INTRODUCTION = """\
<!-- Written by docs/commands.py. Change the commands' help, and run that. -->
# Commands

`DESIGN` is a bundled name, a folder or a TOML file. Without one, a command takes the `design.toml` in the \
current folder. Exit status 1 means that a design fails a check, and 2 that the input or the usage is wrong. \
Defaults are in square brackets. Options after "Also" are [shared](#shared-options).
"""
# The options that only these commands have are listed together, as the print options.
PRINTING_COMMANDS = ["build", "preview"]
# How click ends the help of a bounded number: [x>=1].
NUMBER_RANGE = re.compile(r" \[\d*[<=]*x[<>=]+\d+\]$")


def options_of(command: click.Command, context: click.Context) -> list[tuple[str, str]]:
    """Each option as it is typed, with its help."""
    options = []
    for parameter in command.params:
        record = parameter.get_help_record(context)
        if isinstance(parameter, click.Option) and record:
            meaning = " ".join(record[1].split())
            options.append((record[0], NUMBER_RANGE.sub("", meaning)))
    return options


def option_line(option: tuple[str, str]) -> str:
    typed, meaning = option
    # Markdown would take <design> for a tag.
    return f"- `{typed}`: " + meaning.replace("<", "\\<")


def page_text() -> str:
    """An option that several commands have is explained once."""
    root = click.Context(cli)
    commands = {name: cli.get_command(root, name) for name in cli.list_commands(root)}
    options = {name: options_of(command, root) for name, command in commands.items()}
    takers = defaultdict(list)
    for name, listed in options.items():
        for option in listed:
            takers[option].append(name)
    printing = [option for option in takers if takers[option] == PRINTING_COMMANDS]
    shared = [option for option in takers if len(takers[option]) > 1 and option not in printing]

    lines = [INTRODUCTION]
    for name, command in commands.items():
        arguments = [piece for piece in command.collect_usage_pieces(root) if piece != "[OPTIONS]"]
        summary = " ".join(command.help.split("\n\n")[0].split()).replace("<", "\\<")
        also = [f"`{option[0].split(', ')[-1].split()[0]}`" for option in options[name] if option in shared]
        if name in PRINTING_COMMANDS:
            also.insert(0, "the [print options](#print-options)")
        if also:
            summary += f" Also: {', '.join(also)}."
        lines += [f"## `{' '.join([name, *arguments])}`", "", summary, ""]
        own = [option_line(option) for option in options[name] if takers[option] == [name]]
        if own:
            lines += [*own, ""]
    lines += ["## Print options", "", *map(option_line, printing), ""]
    lines += ["## Shared options", "", *map(option_line, sorted(shared))]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page_text(), "utf-8", newline="\n")
