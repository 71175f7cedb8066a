"""Changes the search bot's guess at the deal, so that it fits what was seen."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from random import Random
from typing import Any

from printkit.games.scripted.pieces import identity, parts
from printkit.games.scripted.replay import ANY_OPTION, Deal, Guess, Replay, within
from printkit.games.scripted.table import Draws, shuffled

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
    """Its deal, with each secret choice that has since been revealed fixed to what was chosen."""
    deal = replay.deal[: len(replay.unseen)]
    for step, (things, taken) in enumerate(replay.unseen):
        if taken is not None and deal[step][0] is ANY_OPTION and _seen_since(replay, step, things[taken]):
            alike = [identity(thing) == identity(things[taken]) for thing in things]
            deal[step] = Guess(identity(things[taken]), sum(alike[:taken]))
    return deal


def _seen_since(replay: Replay, step: int, thing: Any) -> bool:
    return any(replay.seen_after.get(id(part), 0) > step for part in within(thing))


def open_places(replay: Replay, step: int) -> list[int]:
    """The places in a shuffled pile whose pieces have not been seen since."""
    ids = list(map(id, replay.unseen[step].things))
    # Equal numbers or words are one object, and which of them was seen is not known.
    repeats = Counter(ids)
    seen_after = replay.seen_after
    return [place for place, key in enumerate(ids) if seen_after.get(key, 0) <= step or repeats[key] > 1]


def redealt(deal: Deal, spots: Iterable[Spot], draws: Draws) -> Deal:
    """A copy of the deal, with chance drawn anew at those spots."""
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
            new[step] = Guess(ANY_OPTION, next(draws))
    return new


# Changing a deal that does not fit what was seen into one that may.


def repaired(replay: Replay, rng: Random) -> Deal:
    """By changes aimed at what was wrong or, now and then and failing that, by any change."""
    replay.deal = settled(replay)
    if replay.wrong and rng.random() < 0.85:
        repair = _Repair(replay, rng)
        repair.aim(*replay.wrong)
        deal = repair.finished()
        if deal != replay.deal:
            return deal
    return _changed_at_random(replay, rng)


class _Repair:
    def __init__(self, replay: Replay, rng: Random) -> None:
        self._replay = replay
        self._rng = rng
        self._deal = replay.deal.copy()
        # By the step of a shuffle: the identity that each of some places must have.
        self._wanted: dict[int, dict[int, Hashable]] = defaultdict(dict)

    def aim(self, thing: Any, wanted: Any) -> None:
        """The thing came of an unseen choice, or from a pile, or else its parts did."""
        if (identity(thing) != wanted and self._choose(thing, wanted)) or self._place(thing, wanted):
            return
        inner = parts(thing)
        if inner is not None and type(wanted) is tuple and len(inner) == len(wanted):
            # A hand may have been sorted, and then the place of a card in it says nothing.
            for part, its_identity in zip(
                inner, wanted if self._rng.random() < 0.7 else _matched(inner, wanted), strict=True
            ):
                self.aim(part, its_identity)

    def _choose(self, thing: Any, wanted: Hashable) -> bool:
        for step, (options, taken) in reversed(list(enumerate(self._replay.unseen))):
            unchanged = self._deal[step] is self._replay.deal[step]
            if taken is not None and unchanged and any(part is thing for part in within(options[taken])):
                right = [option for option in options if wanted in map(identity, within(option))]
                # Several seats may have chosen the same word or number.
                if right and self._rng.random() < 0.8:
                    self._deal[step] = Guess(identity(self._rng.choice(right)), next(self._replay.draws))
                    return True
        return False

    def _place(self, thing: Any, wanted: Hashable) -> bool:
        for step, (pile, taken) in reversed(list(enumerate(self._replay.unseen))):
            if taken is None and id(thing) in map(id, pile):
                places = open_places(self._replay, step)
                here = [place for place in places if pile[place] is thing and place not in self._wanted[step]]
                if here and any(identity(pile[place]) == wanted for place in places):
                    self._wanted[step][self._rng.choice(here)] = wanted
                    return True
        return False

    def finished(self) -> Deal:
        """With the swaps that bring each wanted identity to its place."""
        for step, wanted in self._wanted.items():
            order = list[Any](self._deal[step])
            identities = list(map(identity, self._replay.unseen[step].things))
            free = [
                at
                for at in open_places(self._replay, step)
                if at not in wanted or identities[at] != wanted[at]
            ]
            for place, its_identity in wanted.items():
                there = [at for at in free if identities[at] == its_identity]
                if place in free and there:
                    origin = self._rng.choice(there)
                    swaps = [(place, origin)]
                    free.remove(place)
                    # Both may lie in one hand, where one forbids the other, as when a suit must be followed.
                    if origin != place and self._rng.random() < 0.5:
                        swaps.append((origin, self._rng.choice(free)))
                    for one, other in swaps:
                        order[one], order[other] = order[other], order[one]
                        identities[one], identities[other] = identities[other], identities[one]
            self._deal[step] = order
        return self._deal


def _matched(things: Sequence[Any], wanted: Sequence[Hashable]) -> list[Hashable]:
    """The wanted identities, in the order that leaves the most things as they are."""
    lacking = list(wanted)
    kept = {}
    for place, thing in enumerate(things):
        if identity(thing) in lacking:
            kept[place] = lacking.pop(lacking.index(identity(thing)))
    for place in range(len(things)):
        if place not in kept:
            kept[place] = lacking.pop(0)
    return [kept[place] for place in range(len(things))]


def _changed_at_random(replay: Replay, rng: Random) -> Deal:
    spots = open_spots(replay)
    if rng.random() < 0.2 or not spots:
        # What has been seen may still have come from the wrong place.
        spots = []
        for step, (things, taken) in enumerate(replay.unseen):
            places = len(things) if taken is None else 1
            spots += [(step, place) for place in range(places)]
    if not spots:
        return replay.deal.copy()
    # The fault is likeliest in a late step, and smaller changes spoil less.
    steps = sorted({step for step, _ in spots})
    step = steps[-1 - int(len(steps) * rng.random() ** 3)]
    near = spots if rng.random() < 0.2 else [spot for spot in spots if spot[0] == step]
    moved = rng.sample(near, min(len(near), 2 << int(6 * rng.random() ** 2)))
    return redealt(replay.deal, moved, replay.draws)
