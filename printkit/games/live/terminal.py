"""`play`: a person takes a seat against bots, and the game is told in words."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict

from printkit.core.errors import InputError
from printkit.core.units import Words
from printkit.faces.loading import DesignSource, as_design
from printkit.games.engine import Ask, Log, Rate
from printkit.games.live.record import (
    PERSON,
    Recorder,
    lineup_of,
    new_record,
    planned_seats,
    read_record,
    save_path,
    seat_players,
)
from printkit.games.simulation.lineup import verdict
from printkit.games.simulation.runner import Progress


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
    save: str | os.PathLike[str] | None = None,
    resume: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    trust: bool = False,
) -> Ending:
    """One game. `tell` is given each line of what that `seat` sees.

    `ask` is given a question and its options in words, and returns the index of one. `bots` names one bot
    for all the other seats, or one for each of them. With no `seed`, each game is new. The record is written
    to `save` after each choice. `resume` goes on with a record, which has its own seats and seed.
    `progress` is told of the games that a bot plays first, to train.
    """
    design = as_design(design)
    path = save_path(Path(save) if save else None, Path(resume) if resume else None)
    if resume:
        record = read_record(Path(resume))
        lineup = lineup_of(design, record, resume, trust, progress)
    else:
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        seats = planned_seats(design, variant, players, bots, seat)
        lineup = seat_players(design, variant, [each.player for each in seats], seed, trust, progress)
        record = new_record(lineup, seats)
    if len(record.people) != 1:
        raise InputError(str(resume or "--bots"), "a terminal seats just one person. Add --web.")
    seat = record.people[0] + 1
    others = ", ".join(dict.fromkeys(each.player for each in record.seats if each.player != PERSON))
    against = f", against {others}" if others else ""
    tell(f"You have seat {seat} of {len(record.seats)}{against}. Seed: {record.seed}.")

    def checked(question: str, options: Sequence[str]) -> int:
        index = ask(question, options)
        if index not in range(len(options)):
            raise InputError("ask", f"{index!r} is no option's index. Return 0 to {len(options) - 1}.")
        return index

    recorder = Recorder(record, path, resume or "")
    recorder.ask = checked
    recorder.save()
    outcome = recorder.play(lineup, tell)
    record.finished = True
    recorder.save()
    for line in verdict(outcome.winners):
        tell(line)
    metrics = dict(outcome.metrics)
    for name, value in metrics.items():
        if isinstance(value, Rate):
            metrics[name] = value.events / (value.chances or 1)
    return {
        "seed": record.seed,
        "seat": seat,
        "winners": [place + 1 for place in outcome.winners],
        "metrics": metrics,
    }
