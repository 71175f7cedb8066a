"""Does a seed settle a game? Seeds, workers and `search` all rest on that."""

import random
from collections.abc import Iterable, Sequence
from typing import Any

from printkit.design.model import Design
from printkit.errors import InputError, PrintkitError
from printkit.games.scripted.match import ScriptedMatch, playouts_of
from printkit.games.scripted.script import RulesFile
from printkit.games.scripted.search.bot import UNREPEATABLE

_GAMES = 12
# If Python's `random` was drawn on meanwhile. Another thread may have done it, so that alone proves nothing.
_SUSPECT_GAMES = 200


def check_repeatable(design: Design, rules: RulesFile, bots: Sequence[str], seed: int) -> None:
    """Plays the first games in order, and then backwards in a fresh run of the file."""
    quick = ["random" if playouts_of(bot) else bot for bot in bots]

    def stories(numbers: Iterable[int], past_faults: bool) -> dict[int, list[Any]]:
        match, found = ScriptedMatch(design, rules, quick, seed, quiet=True), dict[int, list[Any]]()
        for number in numbers:
            story = found[number] = []
            try:
                story.append(match.play(number, story.append))
            except PrintkitError as error:
                # The run itself reports it, if it plays this game.
                story.append(str(error))
                if not past_faults:
                    break
        return found

    for games in (_GAMES, _SUSPECT_GAMES):
        before = random.getstate()
        first = stories(range(games), past_faults=False)
        if first != stories(reversed(first), past_faults=True):
            raise InputError(rules.file, UNREPEATABLE)
        if random.getstate() == before:
            return
