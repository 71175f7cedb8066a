"""Exact probabilities: of a draw from any deck, or of a position in a game whose engine can solve it."""

import math
from typing import Any

from printkit import limits
from printkit.design.components import Component
from printkit.design.expectations import select_items
from printkit.design.model import Design
from printkit.errors import InputError
from printkit.games.registry import engine_of
from printkit.loading.loader import DesignSource, as_design
from printkit.templating.templates import expression
from printkit.values.typed_lists import Words, split_words

_HOW = "Ask about a draw, as in: --draw 5 --where \"kind == 'food'\""


def odds(
    design: DesignSource,
    *,
    draw: int | None = None,
    where: str | None = None,
    component: str | None = None,
    **position: Words | None,
) -> dict[str, Any]:
    """With `draw` and `where`: the chance of each number of matching pieces among those drawn.

    Without them: the engine's own odds, from a `position` such as `grill=[21, 22], own=23`.
    """
    design = as_design(design)
    stated = {name: split_words(words) for name, words in position.items() if words is not None}
    if draw is None and where is None and component is None:
        return {"design": design.name, **_engine_odds(design, stated)}
    if stated:
        raise InputError(
            f"--{next(iter(stated))}", "a position has no bearing on a draw. Ask one thing at a time."
        )
    if draw is None or not (where and where.strip()):
        raise InputError("--draw" if draw is None else "--where", f"this option is missing. {_HOW}")
    deck = design.component(component, "--component") if component else _deck_for(design, where)
    if not 1 <= draw <= deck.pieces:
        raise InputError(
            "--draw", f"{draw:,} cannot be drawn from {deck.pieces:,} {deck.name}. Draw 1 to that many."
        )
    if draw > limits.DRAW:
        raise InputError("--draw", f"{draw:,} is past the limit of {limits.DRAW:,}. Draw fewer.")
    matching = sum(item.copies for item in select_items(design, deck, where, "--where"))
    hands, every = _hands(deck.pieces, matching, draw), math.comb(deck.pieces, draw)
    at_least, rest = {}, every
    for count, ways in enumerate(hands):
        at_least[str(count)] = rest / every
        rest -= ways
    return {
        "design": design.name,
        "component": deck.name,
        "pieces": deck.pieces,
        "where": where,
        "matching": matching,
        "draw": draw,
        "expected": draw * matching / deck.pieces,
        "exactly": {str(count): ways / every for count, ways in enumerate(hands)},
        "at_least": at_least,
    }


def _hands(pieces: int, matching: int, draw: int) -> list[int]:
    """How many different hands hold 0, 1, 2… matching pieces. Whole numbers, so nothing is rounded."""
    others = pieces - matching
    fewest = max(0, draw - others)
    hands = [0] * fewest + [math.comb(matching, fewest) * math.comb(others, draw - fewest)]
    for count in range(fewest, draw):
        hands.append(
            hands[-1] * (matching - count) * (draw - count) // ((count + 1) * (others - draw + count + 1))
        )
    return hands


def _deck_for(design: Design, where: str) -> Component:
    """The component with the most of the fields that the expression names, and then the most items."""
    try:
        names = expression(where).names
    except ValueError as error:
        raise InputError("--where", str(error)) from None

    def suitability(part: Component) -> tuple[int, int]:
        return len(names & part.items[0].fields.keys()) if part.items else 0, len(part.items)

    return max(design.components.values(), key=suitability)


def _engine_odds(design: Design, position: dict[str, list[str]]) -> dict[str, Any]:

    solve = engine_of(design).odds if design.rules.get("engine") else None
    if solve is None:
        raise InputError(design.name, f"this game has no odds of its own. {_HOW}")
    return solve(design, position)
