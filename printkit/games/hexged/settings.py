"""The design's rule values."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit import limits
from printkit.design.model import Design
from printkit.games.reading import flag_rule, whole_rule
from printkit.values.color_spelling import printed


class RuleValues(NamedTuple):
    """Each is a key of `[rules]`. An empty `bonus_colour` is no bonus."""

    target: int
    hand: int
    parts_each: int
    start_parts: int
    contacts: int
    opening_cards: int
    bonus_colour: str
    equal_turns: bool
    tie_break: bool

    def parts(self, players: int) -> int:
        return self.start_parts + self.parts_each * players


def read_settings(design: Design, colors: Sequence[str] = ()) -> RuleValues:
    """The bonus colour is spelt as it is among the deck's `colours`."""
    bonus = str(design.rules.get("bonus_colour", "white") or "").strip().lower()
    if colors and bonus not in (*colors, "", "none") and (wanted := printed(bonus, design.palette)):
        alike = (word for word in colors[: limits.EDGE_COLOURS] if printed(word, design.palette) == wanted)
        bonus = next(alike, bonus)
    return RuleValues(
        whole_rule(design, "target", 21),
        whole_rule(design, "hand", 10),
        whole_rule(design, "parts_each", 3, least=0),
        whole_rule(design, "start_parts", 2 if design.players > 4 else 1),
        whole_rule(design, "contacts", 2),
        whole_rule(design, "opening_cards", 3),
        "" if bonus == "none" else bonus,
        flag_rule(design, "equal_turns"),
        flag_rule(design, "tie_break"),
    )
