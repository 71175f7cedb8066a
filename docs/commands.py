"""Write reference/commands.md from the command line's own help: `python docs/commands.py`."""

from collections import Counter
from pathlib import Path

import click

from printkit.cli import cli

PAGE = Path(__file__).parent / "reference" / "commands.md"
INTRODUCTION = """\
<!-- Written by docs/commands.py. Change the commands' help, and run that. -->
# Commands

`DESIGN` is a bundled name, a folder or a TOML file. Without one, a command takes the `design.toml` in the \
current folder. Exit status 1 means that a design fails a check, and 2 that the input or the usage is wrong. \
Defaults are in square brackets.
"""


def options_of(command: click.Command, context: click.Context) -> list[tuple[str, str]]:
    """Each option as it is typed, with its help."""
    options = []
    for parameter in command.params:
        record = parameter.get_help_record(context)
        if isinstance(parameter, click.Option) and record:
            options.append((record[0], " ".join(record[1].split())))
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
    uses = Counter(option for listed in options.values() for option in listed)
    lines = [INTRODUCTION]
    for name, command in commands.items():
        arguments = [piece for piece in command.collect_usage_pieces(root) if piece != "[OPTIONS]"]
        summary = " ".join(command.help.split("\n\n")[0].split()).replace("<", "\\<")
        shared = [f"`{option[0].split(', ')[-1].split()[0]}`" for option in options[name] if uses[option] > 1]
        if shared:
            summary += f" [Shared options](#shared-options): {', '.join(shared)}."
        lines += [f"## `{' '.join([name, *arguments])}`", "", summary, ""]
        own = [option_line(option) for option in options[name] if uses[option] == 1]
        if own:
            lines += [*own, ""]
    lines += ["## Shared options", ""]
    lines += [option_line(option) for option, count in sorted(uses.items()) if count > 1]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page_text(), "utf-8", newline="\n")
