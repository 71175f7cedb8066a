import contextlib
import sys
from collections.abc import Sequence
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import printable, progress_bar
from printkit.core.errors import InputError
from printkit.faces.loading import load
from printkit.games.simulation.playing import play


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


@click.command("play")
@options.design
@click.option("--seat", type=int, default=1, metavar="N", help="Your seat, from 1. [1]")
@options.variant
@options.players
@click.option("--bots", metavar="A[,B...]", help="One bot for the other seats, or one for each of them.")
@click.option("--seed", type=int, metavar="S", help="The same seed deals the same game.")
@options.trust
@options.overrides
def command(design: str, overrides: tuple[str, ...], **game: Any) -> None:
    """Take a seat against bots. You see only what that seat may."""
    loaded = load(design, overrides=overrides)
    try:
        with contextlib.ExitStack() as training:
            progress = training.enter_context(progress_bar("Training"))

            def tell(line: str) -> None:
                # The game's first line ends the training, and its bar must not hide the questions.
                training.close()
                _tell(line)

            play(loaded, ask=_ask, tell=tell, progress=progress, **game)
    except _Leaving:
        _tell("You left the game.")
