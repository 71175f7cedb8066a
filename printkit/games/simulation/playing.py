"""`play`: a person takes a seat against bots."""

import secrets
from collections.abc import Sequence
from typing import Any, TypedDict

from printkit.core.errors import InputError, counted
from printkit.core.units import Words, split_words
from printkit.faces.loading import DesignSource, as_design
from printkit.games.engine import Ask, Log, Rate
from printkit.games.registry import script_name
from printkit.games.simulation.ladder import prepared
from printkit.games.simulation.lineup import line_up, verdict
from printkit.games.simulation.runner import GameRunner, Progress


class Ending(TypedDict):
    """Seats are numbered from 1."""

    seed: int
    seat: int
    winners: list[int]
    metrics: dict[str, Any]


def play(
    design: DesignSource,
    *,
    ask: Ask,
    tell: Log = print,
    seat: int = 1,
    variant: str | int | None = None,
    players: int | None = None,
    bots: Words | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    trust: bool = False,
) -> Ending:
    """One game. `tell` is given each line of what that `seat` sees.

    `ask` is given a question and its options in words, and returns the index of one. `bots` names one bot
    for all the other seats, or one for each of them. With no `seed`, each game is new. `progress` is told
    of the games that a bot plays first, to train.
    """
    design = as_design(design)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    rivals = split_words(bots or ()) or (["search"] if script_name(design) else [])
    if len(rivals) > 1 and len(rivals) != players:
        rivals.insert(seat - 1, rivals[0])
    lineup = line_up(design, variant, players, rivals, seed, trust)
    seats = lineup.design.players
    if not 1 <= seat <= seats:
        raise InputError("--seat", f"there is no seat {seat} among {counted(seats, 'player')}. Count from 1.")
    with GameRunner(jobs=0, executor=None, scheduler=None, progress=progress) as runner:
        lineup, _ = prepared(runner, lineup)
    others = ", ".join(dict.fromkeys(lineup.bots[: seat - 1] + lineup.bots[seat:]))
    against = f", against {others}" if others else ""
    tell(f"You have seat {seat} of {seats}{against}. Seed: {seed}.")

    def checked(question: str, options: Sequence[str]) -> int:
        index = ask(question, options)
        if index not in range(len(options)):
            raise InputError("ask", f"{index!r} is no option's index. Return 0 to {len(options) - 1}.")
        return index

    outcome = lineup.match().play(0, tell, (seat - 1, checked))
    for line in verdict(outcome.winners):
        tell(line)
    metrics = dict(outcome.metrics)
    for name, value in metrics.items():
        if isinstance(value, Rate):
            metrics[name] = value.events / (value.chances or 1)
    return {
        "seed": seed,
        "seat": seat,
        "winners": [place + 1 for place in outcome.winners],
        "metrics": metrics,
    }
