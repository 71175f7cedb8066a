"""Does a seed settle a game? Seeds, workers and `search` all rest on that."""

import random
import re
from collections.abc import Iterable, Sequence
from typing import Any

from printkit.design.model import Design
from printkit.errors import InputError, PrintkitError
from printkit.games.scripted.match import ScriptedMatch, playouts_of
from printkit.games.scripted.script import RulesFile
from printkit.games.scripted.search.bot import UNREPEATABLE

_GAMES = 12
_IMPORTS_RANDOM = re.compile(r"\bfrom +random +import\b|\bimport +[\w., ]*\brandom\b")
_OWN_CHANCE = (
    "this draws on Python's `random`, so no game can be replayed. Take all chance from table.roll and "
    "table.shuffle, or in a bot from view.random, and keep no state outside play()."
)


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

    before = random.getstate()
    first = stories(range(_GAMES), past_faults=False)
    # Another thread may have drawn on it meanwhile, so a change alone proves nothing.
    if random.getstate() != before and _IMPORTS_RANDOM.search(rules.source):
        raise InputError(rules.file, _OWN_CHANCE)
    if first != stories(reversed(first), past_faults=True):
        raise InputError(rules.file, UNREPEATABLE)
