import contextlib
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import complain, printable, progress_bar
from printkit.core.errors import InputError
from printkit.design.model import Design
from printkit.faces.loading import load
from printkit.games.live.terminal import play


def _tell(line: str) -> None:
    click.echo(printable(line))


def _ask(question: str, choices: Sequence[str]) -> int:
    _tell(f"{question.rstrip(':')}{':' * (not question.endswith('?'))}")
    for number, choice in enumerate(choices, 1):
        _tell(f"  {number}. {choice}")
    while len(choices) > 1:
        click.echo(f"Type 1 to {len(choices)}, or q to leave: ", nl=False)
        answer = sys.stdin.readline()
        if not (answer and sys.stdin.isatty()):
            _tell(answer.strip())
        if not answer:
            raise InputError("play", "the input ended before the game did. Give an answer to each question.")
        word = answer.strip().rstrip(".").casefold()
        if word in ("q", "quit"):
            raise _Leaving
        if word.isdecimal() and len(word) < 9 and 1 <= int(word) <= len(choices):
            return int(word) - 1
        if word in (words := [choice.casefold() for choice in choices]):
            return words.index(word)
    return 0


class _Leaving(BaseException):
    """Passes through the rules, which must not take it for a fault of theirs."""


_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("play")
@options.design
@click.option("--web", is_flag=True, help="Play in the browser, with the printed pieces.")
@click.option("--seat", type=int, metavar="N", help="Your seat, from 1. [1]")
@options.variant
@options.players
@click.option(
    "--bots",
    metavar="A[,B...]",
    help='One bot for the other seats, or one for each. With --web, "person" too.',
)
@click.option("--seed", type=int, metavar="S", help="The same seed deals the same game.")
@click.option("--save", type=_FILE, metavar="FILE", help="Write the game's record here, after each choice.")
@click.option("--resume", type=_FILE, metavar="FILE", help="Go on with a saved game.")
@click.option("--share", metavar="ADDRESS", help="Also listen at this address, with a link for each person.")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Port on 127.0.0.1. [8765, or any free one]"
)
@click.option(
    "--open/--no-open", "opening", default=None, help="Open the table in a browser. [in a terminal]"
)
@options.trust
@options.overrides
def command(design: str, overrides: tuple[str, ...], web: bool, opening: bool | None, **game: Any) -> None:
    """Play against bots or friends, in the terminal or the browser. Each seat sees only what it may."""
    given = {name: value for name, value in game.items() if value is not None}
    for name in ("variant", "players", "bots", "seed"):
        if name in given and "resume" in given:
            raise InputError(f"--{name}", "a saved game has its own. Leave this out, or --resume.")
    read_design = partial(load, design, overrides=overrides)
    if web or "share" in given:
        _play_in_browser(read_design, given, sys.stdout.isatty() if opening is None else opening)
    elif "port" in given or opening:
        raise InputError(
            "--open" if opening else "--port", "this is for the table in the browser. Add --web."
        )
    else:
        _play_in_terminal(read_design(), given)


def _play_in_terminal(design: Design, game: dict[str, Any]) -> None:
    try:
        with contextlib.ExitStack() as training:
            progress = training.enter_context(progress_bar("Training"))

            def tell(line: str) -> None:
                # The game's first line ends the training, and its bar must not hide the questions.
                training.close()
                _tell(line)

            play(design, ask=_ask, tell=tell, progress=progress, **game)
    except _Leaving:
        file = game.get("save") or game.get("resume")
        _tell(f"You left the game. Go on with --resume {file}." if file else "You left the game.")


def _play_in_browser(read_design: Callable[[], Design], game: dict[str, Any], opening: bool) -> None:
    from printkit.preview.table.room import Room
    from printkit.preview.table.running import TableOptions, run_table

    def ready(url: str, room: Room) -> None:
        click.echo(url)
        for seat, link in room.guest_links():
            click.echo(f"{'To watch' if seat is None else f'Seat {seat + 1}'}: {link}")
        if room.links:
            complain("Give each link to that person alone. This is plain HTTP, for a network that you trust.")
        if room.game:
            complain(f"The game is saved in {room.game.path}.")
        complain(f"Open {url} in a browser. Ctrl-C stops the table.")
        if opening:
            click.launch(url)

    with contextlib.suppress(KeyboardInterrupt):
        run_table(read_design, TableOptions(**game), ready)
