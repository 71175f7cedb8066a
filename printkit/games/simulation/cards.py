"""The figures of single cards and of groups of them: how often each is offered and taken, and its effect."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypedDict

from printkit.core.fields import plain
from printkit.core.units import Words, split_words
from printkit.design.components import Component
from printkit.design.items import item_name
from printkit.design.model import Design
from printkit.games.analysis.stats import field_named
from printkit.games.engine import Rate
from printkit.games.played import CardKey, item_key
from printkit.games.simulation.effects import Effect, EffectMeter
from printkit.games.simulation.estimates import Estimate, figure
from printkit.games.simulation.lineup import Lineup
from printkit.games.simulation.tally import GameTally

# An item chosen in fewer games than this is not compared.
JUDGED_GAMES = 30
# An item is seldom taken below this share of the middling item's takes, for each copy.
_SELDOM = 0.1


class Figures(Estimate):
    """`mean` is the win share of the seats that chose it, less the even share, in so many `games`.

    That proves no cause, where `effect` does. `effect` is None if chance had too little say.
    """

    games: int
    offered: int
    taken: int
    effect: Effect | None
    stands_out: bool


class Impact(Figures):
    """One item, or all those with one value of a field. `actions` is by the first word of an option."""

    name: str
    copies: int
    seldom_taken: bool
    # By each cause, with `effect` first.
    effects: list[Effect]
    actions: dict[str, Figures]
    ids: list[str]


class Unused(TypedDict):
    """An item that no seat ever chose. `offered` counts the games in which one could have."""

    component: str
    id: str
    name: str
    offered: int


def grouping_fields(design: Design, by: Words | None) -> list[str]:
    """The fields that `--by` names, which some component must have."""
    known: set[str] = set()
    for component in design.components.values():
        for item in component.items:
            known.update(item.fields)
    return [field_named(word, known) for word in split_words(by or (), spaces=False)]


class CardFigures:
    """Works the figures out of a tally, for the components whose pieces are chosen or dealt."""

    def __init__(self, lineup: Lineup, tally: GameTally) -> None:
        self._lineup = lineup
        self._design = lineup.design
        self._tally = tally
        self.meter = EffectMeter(tally, lineup.design.players, lineup.plays_for_points())
        self._components = [part for part in self._design.components.values() if self._is_in_play(part)]
        self._actions: dict[str, list[str]] = defaultdict(list)
        for key in tally.offered:
            if not isinstance(key, str):
                self._actions[key[0]].append(key[1])
        # Seats in one game are not independent, so each game counts once, as a rate.
        self._shares: dict[CardKey, Counter[Rate]] = defaultdict(Counter)
        for winners, choices in tally.choosers.items():
            winning_seats = sum(1 << seat for seat in winners)
            for (key, seats), games in choices.items():
                won = (seats & winning_seats).bit_count() / max(len(winners), 1)
                self._shares[key][Rate(won, seats.bit_count())] += games  # type: ignore[arg-type]

    def _is_in_play(self, component: Component) -> bool:
        keys = [item_key(component.name, item.id) for item in component.items]
        return any(self._tally.offered[key] or self.meter.is_in_play(key) for key in keys)

    def by_item(self) -> dict[str, dict[str, Impact]]:
        """By component and id. Every item is listed."""
        groups = []
        for component in self._components:
            groups.append({item.id: [item.id] for item in component.items})
        found = {}
        for component, impacts in zip(self._components, self._impacts(self._components, groups), strict=True):
            for item in component.items:
                impacts[item.id]["name"] = item_name(component.name, item)
            self._excuse_twins(component, impacts)
            found[component.name] = impacts
        return found

    def _excuse_twins(self, component: Component, impacts: dict[str, Impact]) -> None:
        """If a card that the rules cannot tell from it is often taken, a bot passes it over by mere habit."""
        fields = self._lineup.fields_read(component)
        twins: dict[str, list[Impact]] = defaultdict(list)
        for item in component.items:
            twins[repr([item.fields.get(field) for field in fields])].append(impacts[item.id])
        for alike in twins.values():
            if not all(impact["seldom_taken"] for impact in alike):
                for impact in alike:
                    impact["seldom_taken"] = False

    def by_field(self, fields: Sequence[str]) -> dict[str, dict[str, dict[str, Impact]]]:
        """By component, field and value."""
        places = []
        groups = []
        for component in self._components:
            for field in fields:
                if any(field in item.fields for item in component.items):
                    places.append((component, field))
                    groups.append(_ids_by_value(component, field))
        impacts = self._impacts([component for component, _ in places], groups)
        found: dict[str, dict[str, dict[str, Impact]]] = {}
        for (component, field), by_value in zip(places, impacts, strict=True):
            found.setdefault(component.name, {})[field] = by_value
        return found

    def unused(self) -> list[Unused]:
        """The items that were never chosen, of the components that seats choose from."""
        found: list[Unused] = []
        for component in self._components:
            keys = [item_key(component.name, item.id) for item in component.items]
            if not any(self._tally.offered[key] for key in keys):
                continue
            for item, key in zip(component.items, keys, strict=True):
                if item.copies and not self._tally.taken[key]:
                    name = item_name(component.name, item)
                    offered = self._tally.games_offered[key]
                    found.append(
                        {"component": component.name, "id": item.id, "name": name, "offered": offered}
                    )
        return found

    def _impacts(
        self, components: Sequence[Component], groups: Sequence[dict[str, list[str]]]
    ) -> list[dict[str, Impact]]:
        """For each component, the figures of each named group of its ids."""
        keyed = []
        for component, ids_by_name in zip(components, groups, strict=True):
            keys_by_name = {}
            for name, ids in ids_by_name.items():
                keys_by_name[name] = [item_key(component.name, item_id) for item_id in ids]
            keyed.append(keys_by_name)
        found = []
        for place, effects in enumerate(self.meter.judge(keyed)):
            copies = {item.id: item.copies for item in components[place].items}
            impacts = {}
            for name, ids in groups[place].items():
                count = sum(copies[item_id] for item_id in ids)
                impacts[name] = self._impact(name, ids, count, keyed[place][name], effects[name])
            _mark_seldom_taken(list(impacts.values()))
            found.append(impacts)
        return found

    def _impact(
        self, name: str, ids: list[str], copies: int, items: list[str], effects: list[Effect]
    ) -> Impact:
        words: set[str] = set()
        for item in items:
            words.update(self._actions[item])
        actions = {}
        for word in sorted(words):
            own = [effect for effect in effects if effect["action"] == word]
            actions[word] = self._figures([(item, word) for item in items], own)
        figures = self._figures(items, effects)
        return {
            "name": name,
            "ids": ids,
            "copies": copies,
            **figures,
            "seldom_taken": False,
            "effects": effects,
            "actions": actions,
        }

    def _figures(self, keys: Sequence[CardKey], effects: list[Effect]) -> Figures:
        shares: Counter[Rate] = Counter()
        for key in keys:
            shares.update(self._shares.get(key, {}))
        gap = 0.0
        error = None
        if shares and any(self._tally.winners):
            share = figure(shares)
            gap = share["mean"] - 1 / self._design.players
            # Several items of a group may be chosen in one game, and then count for no more than one.
            overlap = max(1.0, shares.total() / self._tally.games)
            error = share["se"] and share["se"] * math.sqrt(overlap)
        return {
            "mean": gap,
            "se": error,
            "games": shares.total(),
            "offered": sum(self._tally.offered[key] for key in keys),
            "taken": sum(self._tally.taken[key] for key in keys),
            "effect": effects[0] if effects else None,
            "stands_out": bool(effects) and effects[0]["stands_out"],
        }


def _ids_by_value(component: Component, field: str) -> dict[str, list[str]]:
    """Numbers come in order, and other values as they first appear."""

    def size(value: object) -> float:
        return value if isinstance(value, int | float) else math.inf

    ids: dict[str, list[str]] = defaultdict(list)
    for item in sorted(component.items, key=lambda item: size(item.fields.get(field))):
        ids[plain(item.fields.get(field))].append(item.id)
    return dict(ids)


def effect_like(impact: Impact, other: Effect) -> Effect | None:
    """Its effect by the same cause and action as the other."""
    for effect in impact["effects"]:
        if effect["cause"] == other["cause"] and effect["action"] == other["action"]:
            return effect
    return None


def takes_a_copy(impact: Impact) -> float:
    """How often each of its copies was taken."""
    return impact["taken"] / max(impact["copies"], 1)


def _mark_seldom_taken(impacts: list[Impact]) -> None:
    if not impacts:
        return
    middle = statistics.median(map(takes_a_copy, impacts))
    for impact in impacts:
        expected = middle * impact["copies"]
        impact["seldom_taken"] = expected >= JUDGED_GAMES and impact["taken"] < _SELDOM * expected
