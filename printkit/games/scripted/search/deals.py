"""Changing a deal at random, where nothing was seen."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from printkit.games.scripted.draws import Draws, shuffled
from printkit.games.scripted.search.replay import ANY_FACE, Deal, Guess, Replay, within
from printkit.games.scripted.sight import face

# A step of a deal, and a place in its pile. A choice has the one place 0.
Spot = tuple[int, int]


def open_spots(replay: Replay) -> list[Spot]:
    """Where the deal could be otherwise, as nothing that lay there has been seen since."""
    spots: list[Spot] = []
    for step, (things, taken) in enumerate(replay.unseen):
        if taken is None:
            places = open_places(replay, step)
            spots += [(step, place) for place in places if len(places) > 1]
        elif len(things) > 1 and not _seen_since(replay, step, things[taken]):
            spots.append((step, 0))
    return spots


def settled(replay: Replay) -> Deal:
    """Its deal, in which each choice that came to light is held to its face, whatever the other options."""
    deal = replay.deal[: len(replay.unseen)]
    for step, (things, taken) in enumerate(replay.unseen):
        if taken is not None and deal[step][0] is ANY_FACE and _seen_since(replay, step, things[taken]):
            alike = [face(thing) == face(things[taken]) for thing in things]
            deal[step] = Guess(face(things[taken]), sum(alike[:taken]))
    return deal


def _seen_since(replay: Replay, step: int, thing: Any) -> bool:
    return any(replay.seen_after.get(id(part), 0) > step for part in within(thing))


def open_places(replay: Replay, step: int) -> list[int]:
    ids = list(map(id, replay.unseen[step].things))
    # Equal numbers or words are one object, and which of them was seen is not known.
    repeats, seen_after = Counter(ids), replay.seen_after
    return [place for place, key in enumerate(ids) if seen_after.get(key, 0) <= step or repeats[key] > 1]


def redealt(deal: Deal, spots: Iterable[Spot], draws: Draws) -> Deal:
    places: dict[int, list[int]] = defaultdict(list)
    for step, place in spots:
        places[step].append(place)
    new = deal.copy()
    for step, moved in places.items():
        order = deal[step]
        if isinstance(order, list):
            new[step] = mixed = order.copy()
            for origin, target in zip(shuffled(moved.copy(), draws), moved, strict=True):
                mixed[target] = order[origin]
        else:
            new[step] = Guess(ANY_FACE, next(draws))
    return new
