"""The command line. Each command is a small module that parses options and prints results.

Start with `COMMANDS` below, then a command such as `build.py`. A command is imported only when it is run.
`options.py` and `print_flags.py` hold shared options, and `console.py`, `summary.py` and `tables.py` print.
"""

import atexit
import contextlib
import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from printkit.cli.console import complain, report_failure
from printkit.core import interrupts

# Kept here so that `--help` imports none of the commands.
COMMANDS = {
    "build": "Make everything needed for a copy of a game.",
    "rules": "Make the rules booklets alone.",
    "check": "Find whatever would stop or spoil a build.",
    "stats": "Show how the cards are distributed.",
    "odds": "Work out exact probabilities.",
    "simulate": "Let bots play whole games.",
    "play": "Play with bots or people, here or in the browser.",
    "compare": "Show what a change does to the deck and the game.",
    "tune": "Find the values that bring a game nearest its goals.",
    "new": "Start a design, or copy a bundled one to edit.",
    "import": "Make a design from a PDF of cards, or a folder of pictures.",
    "preview": "Make a copy in the browser, or watch a design as you edit.",
    "translate": "Write or update the file that a translator fills in.",
    "calibrate": "Print a test sheet, and save a printer's corrections.",
    "list": "List the bundled designs.",
    "schema": "Print the design format's JSON Schema, for editors.",
}


class _Commands(click.Group):
    """Finds each command in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if cmd_name.startswith("-") or ctx.resilient_parsing:
                return None
            from printkit.core.errors import suggest  # `--help` does not wait for it.

            ctx.fail(f'There is no command "{cmd_name}". {suggest(cmd_name, COMMANDS)}')
        command: click.Command = import_module(f"printkit.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([*COMMANDS.items()])


@click.group("printkit", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="printkit")
def cli() -> None:
    """Print, check and simulate board games from one design.

    DESIGN is a bundled name (see `printkit list`), a folder, or a TOML file.
    Without one, a command takes the design.toml in this folder.
    """


def main(args: list[str] | None = None) -> NoReturn:
    """Run the command line, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A legacy console cannot show every script, and that must not stop a build.
            stream.reconfigure(errors="backslashreplace")
    # Python's collector took a fifth of a small build, which makes few cycles and soon ends. So it runs
    # seldom, and not at all on the way out. A server, or a program that calls `main`, is left alone.
    is_short_process = args is None and sys.argv[1:2] in (["build"], ["check"], ["rules"])
    if is_short_process:
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    sys.exit(_run(args))


def _run(args: list[str] | None) -> int:
    """Run a command, turn any failure into a message, and return the exit status."""
    try:
        try:
            with interrupts.never_lost():
                status = cli.main(args, prog_name="printkit", standalone_mode=False)
            sys.stdout.flush()
        except click.ClickException as error:
            error.show()
            return error.exit_code
        except (click.Abort, KeyboardInterrupt):
            complain("Interrupted.")
            return 130
        except MemoryError:
            complain(
                "error: the memory ran out. Close other programs, or ask for fewer pieces or a lower dpi."
            )
            return 2
        except Exception as error:
            return report_failure(error)
    except OSError as error:
        # Python flushes once more at exit, and would print a traceback if that failed too.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141
        complain(f"error: {error.filename or 'output'}: {error.strerror}. Mend that, and try again.")
        return 2
    return status if isinstance(status, int) else 0
