"""The design's rule values, and whether a game can be played with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from printkit.core import limits
from printkit.core.colors import printed
from printkit.core.errors import Finding, counted, shorten, suggest
from printkit.design.model import Design
from printkit.games.engine import flag_rule, needed_component, rule_place, whole_rule
from printkit.games.hexged.pieces import Card, PartShape, colors_of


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


# What can be known of a design without playing it.


_NAMED = 3


def card_findings(design: Design, cards: Sequence[Card], needed: int, purpose: str) -> Iterator[Finding]:
    """Are there enough cards for the `purpose`, and can each join another?"""
    component = design.components["cards"]
    if component.pieces < needed:
        message = f"{component.pieces} cards are too few: {purpose} takes {needed}. Add cards."
        yield Finding("error", component.place.at("count"), message, "too-few-pieces")
        return
    carriers: Counter[str] = Counter()
    for item, edges in cards:
        carriers.update(dict.fromkeys(edges, item.copies))
    shared = {color for color, count in carriers.items() if count != 1}
    lonely = [item for item, edges in cards if shared.isdisjoint(edges)]
    if len(lonely) == len(cards):
        message = "no two cards share a colour, so none can ever be placed beside another. Repeat colours."
        yield Finding("error", component.place, message, "card-never-fits")
        return
    for item in lonely[:_NAMED]:
        others = (
            f" The same goes for {len(lonely) - _NAMED} more."
            if item is lonely[0] and len(lonely) > _NAMED
            else ""
        )
        message = (
            f"card {item.id} can never be placed beside another, as its colours are on no other card. "
            f"Change its edges.{others}"
        )
        yield Finding("warning", item.place, message, "card-never-fits", key="components.cards")


def stone_findings(design: Design, target: int) -> Iterator[Finding]:
    """Are there enough stones, and do they leave a card's colours in view?"""
    stones = needed_component(design, "stones")
    players = design.players
    if len(stones.items) < players:
        message = (
            f"too few stones: {players} players need a kind each, and the kinds number {len(stones.items)}. "
            f"Give each player an item with {target} copies."
        )
        yield Finding("error", stones.place, message, "too-few-pieces")
    elif (fewest := min(item.copies for item in stones.items[:players])) < target:
        message = (
            f"{fewest} stones a player are too few for the target of {target}. "
            f"Make it {target}, or lower rules.target."
        )
        yield Finding("error", stones.place.at("count"), message, "too-few-pieces")
    card = design.components["cards"].shape.size
    if card < 2 * stones.shape.size:
        message = (
            f"a stone of {stones.shape.size:g} mm hides the colours of a card of {card:g} mm. "
            "Make the stones at most half as wide as the cards."
        )
        yield Finding("warning", stones.place.at("size"), message, "stone-hides-card")


def _out_of_reach(design: Design, target: int, cause: str, remedy: str) -> Finding:
    message = f"the target of {target} is out of reach: {cause}. Lower the target, or {remedy}."
    return Finding("error", rule_place(design, "target"), message, "target-out-of-reach")


def territory_findings(design: Design, settings: RuleValues, shape: PartShape | None) -> Iterator[Finding]:
    """`shape` is None for parts that are too large to reason about."""
    cards = design.components["cards"]
    parts = design.components["parts"]
    players = design.players
    needed = settings.parts(players)
    target = settings.target
    if parts.pieces < needed:
        message = (
            f"{parts.pieces} parts are too few: {players} players need {needed}. "
            f"Make it {needed}, or lower rules.parts_each."
        )
        yield Finding("error", parts.place.at("count"), message, "too-few-pieces")
    if shape and needed > 1 and shape.most_contacts < settings.contacts:
        message = (
            f"two parts share at most {counted(shape.most_contacts, 'edge')}, so none can be added with "
            f"{settings.contacts:,} contacts. Lower rules.contacts, or change the parts' cells."
        )
        yield Finding("error", rule_place(design, "contacts"), message, "impossible-rule")
    most, key = min((settings.hand, "hand"), (target, "target"))
    if settings.opening_cards > most:
        message = (
            f"{settings.opening_cards:,} opening cards are more than rules.{key}, {most:,}. "
            f"Lower rules.opening_cards to {most:,}, or raise rules.{key}."
        )
        yield Finding("error", rule_place(design, "opening_cards"), message, "impossible-rule")
    cells = needed * len(parts.shape.cells)
    share = -(-cards.pieces // players)
    if cards.pieces >= settings.hand * players and share < target:
        cause = f"{cards.pieces} cards give each of {players} players at most {share}"
        yield _out_of_reach(design, target, cause, "add cards")
    elif (room := cells - min(settings.opening_cards, most) * (players - 1)) < target:
        cause = f"a board of {cells} cells leaves one player at most {max(room, 0)}"
        yield _out_of_reach(design, target, cause, "raise rules.parts_each")
    if cards.shape.size > parts.shape.size:
        message = (
            f"cards of {cards.shape.size:g} mm do not fit the board's cells of {parts.shape.size:g} mm. "
            "Make the cells a little larger than the cards."
        )
        yield Finding("warning", parts.place.at("size"), message, "card-larger-than-cell")


def blitz_findings(design: Design, settings: RuleValues, cards: Sequence[Card]) -> Iterator[Finding]:
    """Does the bonus colour exist, and can the target be reached?"""
    colors = colors_of(cards)
    bonus = settings.bonus_colour
    pieces = design.components["cards"].pieces
    if bonus and bonus not in colors:
        message = (
            f'no card shows "{shorten(bonus)}", so it earns nothing. {suggest(bonus, [*colors, "none"])}'
        )
        yield Finding("warning", rule_place(design, "bonus_colour"), message, "idle-rule")
    # The first seat has the most turns. A card touches at most six, and only those laid before it.
    most = sum(min(laid, 6) + (bonus in colors) for laid in range(1, pieces, design.players))
    if pieces > design.players + 1 and most < settings.target:
        yield _out_of_reach(
            design, settings.target, f"{pieces} cards earn one player at most {most}", "add cards"
        )
