"""Exact probabilities: of a draw, of a throw, or of a position in a game whose engine can solve it."""

import builtins
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from printkit.core.errors import InputError
from printkit.core.fields import plain
from printkit.core.templating.templates import expression
from printkit.core.units import Words, split_words
from printkit.design.chances import Drawing, Experiment, Need, Throwing, read_needs
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.faces.loading import DesignSource, as_design
from printkit.games.engine import Engine
from printkit.games.registry import engine_of

_HOW = "Ask about a draw or a throw, as in: --draw 5 --need \"2+: kind == 'food'\""


def odds(
    design: DesignSource,
    *,
    draw: Words | None = None,
    where: str | Sequence[str] | None = None,
    component: str | None = None,
    need: str | Sequence[str] | None = None,
    roll: str | Sequence[str] | Mapping[str, int] | None = None,
    sum: str | None = None,
    **position: Words | None,
) -> dict[str, Any]:
    """Of a `draw` or a `roll`: the chance that every `need` holds, the spread of a `sum`, or the spread
    of the number of pieces for which every `where` holds.

    Without them: the engine's own odds, from a `position` of the options that it declares.
    """
    design = as_design(design)
    stated = {name: split_words(words) for name, words in position.items() if words is not None}
    if draw is None and where is None and component is None and not (roll and (need or sum)):
        engine = engine_of(design) if design.rules.get("engine") else Engine({})
        # An engine that declares no options may have its own use for these names.
        shared = {name: words for name, words in (("need", need), ("roll", roll), ("sum", sum)) if words}
        declared = {option.name for option in engine.odds_options}
        if engine.odds and (not declared or shared.keys() <= declared):
            stated |= {name: split_words(words) for name, words in shared.items()}
            return {"design": design.name, **engine.odds(design, stated)}
        if not shared:
            raise InputError(design.name, f"this game has no odds of its own. {_HOW}")
    texts = [where] if isinstance(where, str) else where or ()
    conditions = [text for text in texts if text.strip()]
    needs = read_needs(need or (), "--need")
    for is_wrong, option, message in (
        (stated, next(iter(stated), ""), "a position has no bearing on a draw. Ask one thing at a time."),
        (roll and (draw is not None or component), "roll", "a throw is no draw. Ask one thing at a time."),
        (draw is None and not roll, "draw", f"this option is missing, or else --roll. {_HOW}"),
        (
            not (conditions or needs or sum),
            "where",
            f"this option is missing, or else --need or --sum. {_HOW}",
        ),
        (
            conditions and sum,
            "where",
            'this counts pieces. To add up only some, write --sum "cost if … else 0".',
        ),
    ):
        if is_wrong:
            raise InputError(f"--{option}", message)
    if draw is None:
        dice = (
            [f"{name}:{count}" for name, count in roll.items()] if isinstance(roll, Mapping) else roll or ""
        )
        throw = Throwing(design, dice, "--roll")
        return {"design": design.name, "roll": throw.dice, **_answers(throw, needs, conditions, sum)}
    sources = [*conditions, *(each.condition for each in needs), sum or "0"]
    deck = design.component(component, "--component") if component else _deck_for(design, sources)
    hand = Drawing(design, deck, deck.items, draw, "--draw")
    asked = {
        "component": deck.name,
        "pieces": deck.pieces,
        "draw": hand.draws if hand.is_range else hand.draws[0],
    }
    return {"design": design.name, **asked, **_answers(hand, needs, conditions, sum)}


def _answers(
    trial: Experiment, needs: list[Need], conditions: list[str], total: str | None
) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    spreads: dict[int, dict[str, Any]] = {}
    if needs:
        answers["needs"] = [
            {"need": need.text, "matching": trial.matching(trial.matches(need.condition, "--need"))}
            for need in needs
        ]
        chances = {str(size): float(chance) for size, chance in trial.chances(needs, "--need").items()}
        answers |= {"chances": chances} if trial.is_range else {"chance": next(iter(chances.values()))}
    if conditions:
        matches = list(map(all, zip(*(trial.matches(text, "--where") for text in conditions), strict=True)))
        answers["where"] = (
            " and ".join(f"({text})" for text in conditions) if conditions[1:] else conditions[0]
        )
        answers["matching"] = trial.matching(matches)
        for size, (ways, every) in trial.totals(matches, "--where").items():
            spreads[size] = _spread(dict.fromkeys(map(Fraction, range(size + 1)), 0) | ways, every)
    if total:
        answers["sum"] = total
        spreads = {
            size: _spread(*ways)
            for size, ways in trial.totals(trial.amounts(total, "--sum"), "--sum").items()
        }
    if trial.is_range and spreads:
        return answers | {"draws": {str(size): spread for size, spread in spreads.items()}}
    return answers | next(iter(spreads.values()), {})


def _spread(ways: Mapping[Fraction, int], every: int) -> dict[str, Any]:
    exactly = {}
    at_least = {}
    rest = every
    for total, count in ways.items():
        name = plain(int(total) if total.denominator == 1 else float(total))
        exactly[name], at_least[name] = count / every, rest / every
        rest -= count
    expected = builtins.sum(total * count for total, count in ways.items()) / every
    return {"expected": float(expected), "exactly": exactly, "at_least": at_least}


def _deck_for(design: Design, sources: Iterable[str]) -> Component:
    """The component with the most of the fields that the expressions name, and then the most items."""
    names: set[str] = set()
    for source in sources:
        # A fault is reported when the expression is worked out.
        with suppress(ValueError):
            names |= expression(source).names

    def suitability(part: Component) -> tuple[int, int]:
        return len(names & part.items[0].fields.keys()) if part.items else 0, len(part.items)

    return max(design.components.values(), key=suitability)
