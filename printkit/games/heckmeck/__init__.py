"""Heckmeck: roll dice for worm tiles. docs/games.md has the rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from printkit.design.model import Design
from printkit.games.engine import Engine
from printkit.games.heckmeck import examples
from printkit.games.heckmeck.game import Heckmeck


# The solver needs numpy, which reasoning about a design does not.
def _odds(design: Design, position: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    from printkit.games.heckmeck.odds import turn_odds

    return turn_odds(design, position)


ENGINE = Engine({"standard": Heckmeck}, examples.examples, _odds)
