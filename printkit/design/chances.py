"""Works out the exact chances of a draw from a deck or a throw of dice, for `odds` and `expect`."""

import math
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from printkit.core import limits, units
from printkit.core.errors import InputError, Where, as_place, faults_at, shorten
from printkit.core.fields import Truth
from printkit.core.templating.templates import Scope, Template, expression, holds
from printkit.core.units import Words, split_words
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design

T = TypeVar("T")


# Counts the hands or the throws that give each tally, in whole numbers, so that nothing is rounded.


# One number for each thing that is counted. A piece's own tally is what it adds.
Tally = tuple[int, ...]
# A number of ways, by tally and then by the number of pieces taken so far.
_Ways = dict[Tally, dict[int, int]]

# A step is one multiplication of numbers up to this wide.
_BITS_A_STEP = 200


class CountRange(NamedTuple):
    """The values that one number of a tally may end with. With no `least` it is only added up."""

    least: int | None = None
    most: int | None = None


class Counting:
    """Counts the hands or throws for one question. Raises `ValueError` before work past the limit."""

    def __init__(self, spans: Sequence[CountRange]) -> None:
        self._spans = spans
        self._steps = 0
        self._tally_steps = 10 + 3 * len(spans)

    def hands(self, pieces: Mapping[Tally, int], draws: Collection[int]) -> dict[int, Counter[Tally]]:
        """The hands of each tally, for each size in `draws`. The deck has so many `pieces` of each."""
        most = max(draws)
        total = sum(pieces.values())
        weight = 1 + math.comb(total, min(most, total // 2)).bit_length() // _BITS_A_STEP
        *groups, (last, spare) = sorted(pieces.items(), key=lambda group: group[1])
        ways: _Ways = {(0,) * len(self._spans): {0: 1}}
        for own, copies in groups:
            states = sum(map(len, ways.values()))
            self._spend((min(copies, most) + 1) * (states * weight + len(ways) * self._tally_steps))
            ways = self._with_group(ways, own, copies, most)

        # The largest group only fills each hand up.
        self._spend(sum(map(len, ways.values())) * len(draws) * (weight + self._tally_steps))
        fillings = _choices(spare, most)
        hands = {}
        for draw in draws:
            hands[draw] = Counter[Tally]()
            for tally, sizes in ways.items():
                for size, count in sizes.items():
                    if not 0 <= draw - size <= spare:
                        continue
                    full = self._added(tally, last, draw - size)
                    if full is not None and self._holds(full):
                        hands[draw][full] += count * fillings[draw - size]
        return hands

    def _with_group(self, ways: _Ways, own: Tally, copies: int, most: int) -> _Ways:
        """The ways once any number of `copies` equal pieces is taken too, up to `most` pieces in all."""
        grown: _Ways = {}
        for taken, choices in enumerate(_choices(copies, most)):
            for tally, sizes in ways.items():
                if min(sizes) + taken > most:
                    continue
                new = self._added(tally, own, taken)
                if new is None:
                    continue
                counts = grown.setdefault(new, {})
                for size, count in sizes.items():
                    if size + taken <= most:
                        counts[size + taken] = counts.get(size + taken, 0) + count * choices
        return grown

    def throws(self, dice: Sequence[Counter[Tally]]) -> Counter[Tally]:
        """Each die has so many faces of each tally."""
        ways = Counter({(0,) * len(self._spans): 1})
        for faces in dice:
            self._spend(len(ways) * len(faces) * self._tally_steps)
            grown = Counter[Tally]()
            for tally, count in ways.items():
                for own, sides in faces.items():
                    if (new := self._added(tally, own, 1)) is not None:
                        grown[new] += count * sides
            ways = grown
        return Counter({tally: count for tally, count in ways.items() if self._holds(tally)})

    def _added(self, tally: Tally, own: Tally, times: int) -> Tally | None:
        """None once a number is too high. One that is high enough, and has no upper end, stops there."""
        numbers = []
        for number, step, (least, most) in zip(tally, own, self._spans, strict=True):
            number += step * times
            if most is not None and number > most:
                return None
            numbers.append(least if most is None and least is not None and number > least else number)
        return tuple(numbers)

    def _holds(self, tally: Tally) -> bool:
        for number, span in zip(tally, self._spans, strict=True):
            if span.least is not None and number < span.least:
                return False
        return True

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.ODDS_STEPS:
            raise ValueError(
                f"this question is past the limit of {limits.ODDS_STEPS:,} steps. "
                "Ask about fewer pieces, fewer needs or fewer different values."
            )


def _choices(copies: int, most: int) -> list[int]:
    """The ways to take 0, 1, 2… of some copies."""
    choices = [1]
    for taken in range(min(copies, most)):
        choices.append(choices[-1] * (copies - taken) // (taken + 1))
    return choices


# Reading a question about a design's decks and dice, and answering it with those counts.


_NEED = re.compile(r"\s*(\d{1,9})\s*(?:(\+)|[-–]\s*(\d{1,9}))?\s*:\s*(\S.*)", re.S)


class Need(NamedTuple):
    """So many pieces must meet the `condition`."""

    text: str
    span: CountRange
    condition: str


def read_needs(texts: str | Iterable[str], where: Where) -> list[Need]:
    """Parse conditions such as `2+: cost < 3`."""
    if isinstance(texts, str):
        texts = [texts]
    needs = []
    for text in texts:
        if not (found := _NEED.fullmatch(str(text))):
            raise InputError(
                where,
                f'"{shorten(text)}" is not COUNT: EXPRESSION. Write 2, 2+ or 2-4, as in "2+: cost < 3".',
            )
        least = int(found[1])
        most = None if found[2] else int(found[3] or least)
        if most is not None and most < least:
            raise InputError(where, f"{least}-{most} runs backwards. Write {most}-{least}.")
        needs.append(Need(text.strip(), CountRange(least, most), found[4]))
    if len(needs) > limits.ODDS_NEEDS:
        raise InputError(where, f"{len(needs)} needs are past the limit of {limits.ODDS_NEEDS}. Give fewer.")
    return needs


def for_each(
    design: Design,
    pieces: Iterable[tuple[str, Scope]],
    source: str,
    where: Where,
    work_out: Callable[[Template, Scope], T],
) -> list[T]:
    """An expression's result for each piece, which is given by its place and its own names."""
    scope, place = design.scope(), where
    try:
        compiled, results = expression(source), []
        for name, own in pieces:
            place = as_place(where).with_detail(f" (for {name})")
            results.append(work_out(compiled, {**scope, **own}))
    except ValueError as error:
        raise InputError(place, str(error)) from None
    return results


class Experiment(ABC):
    """A draw or a throw, whose results are given by the number of pieces drawn or thrown."""

    # Were several sizes of hand asked for?
    is_range = False

    def __init__(self, design: Design, outcomes: list[tuple[str, Scope]]) -> None:
        """`outcomes` are the items that may be drawn, or the faces that may come up."""
        self._design, self._outcomes = design, outcomes

    def matches(self, condition: str, where: Where) -> list[bool]:
        return for_each(self._design, self._outcomes, condition, where, holds)

    def amounts(self, source: str, where: Where) -> list[Fraction]:
        return for_each(self._design, self._outcomes, source, where, _amount)

    def chances(self, needs: Sequence[Need], where: Where) -> dict[int, Fraction]:
        """That all the needs hold. One piece may serve several."""
        tallies = list(zip(*(self.matches(need.condition, where) for need in needs), strict=True))
        shares = self._shares([need.span for need in needs], tallies, where)
        return {size: Fraction(ways.total(), every) for size, (ways, every) in shares.items()}

    def totals(
        self, amounts: Sequence[Fraction | bool], where: Where
    ) -> dict[int, tuple[dict[Fraction, int], int]]:
        """The ways to each total, in order, and the number of all ways."""
        scale = math.lcm(*(amount.denominator for amount in amounts))
        shares = self._shares([CountRange()], [(int(amount * scale),) for amount in amounts], where)
        totals = {}
        for size, (ways, every) in shares.items():
            by_total = {Fraction(total, scale): count for (total,), count in sorted(ways.items())}
            totals[size] = (by_total, every)
        return totals

    def _shares(
        self, spans: Sequence[CountRange], tallies: Sequence[Tally], where: Where
    ) -> dict[int, tuple[Counter[Tally], int]]:
        with faults_at(where):
            return self._count(Counting(spans), tallies)

    @abstractmethod
    def matching(self, matches: Sequence[bool]) -> int:
        """How many of the deck's pieces, or of the dice's faces, these are."""

    @abstractmethod
    def _count(self, counting: Counting, tallies: Sequence[Tally]) -> dict[int, tuple[Counter[Tally], int]]:
        """The ways to each tally, given each outcome's own, and the number of all ways."""


class Drawing(Experiment):
    """Drawing pieces from a deck, without putting any back."""

    def __init__(
        self, design: Design, deck: Component, items: Sequence[Item], draw: Words, where: Where
    ) -> None:
        lang = design.languages[0]
        super().__init__(design, [(item.where, deck.item_scope(item, lang)) for item in items])
        self._copies = [item.copies for item in items]
        self.pieces = sum(self._copies)
        self.draws = _read_draws(draw, where)
        self.is_range = len(self.draws) > 1 or "-" in str(draw)
        if wrong := [size for size in self.draws if not 1 <= size <= self.pieces]:
            raise InputError(
                where, f"{wrong[-1]:,} cannot be drawn from {self.pieces:,} {deck.name}. Draw 1 to that many."
            )

    def matching(self, matches: Sequence[bool]) -> int:
        return sum(copies for copies, is_match in zip(self._copies, matches, strict=True) if is_match)

    def _count(self, counting: Counting, tallies: Sequence[Tally]) -> dict[int, tuple[Counter[Tally], int]]:
        pieces = Counter[Tally]()
        for tally, copies in zip(tallies, self._copies, strict=True):
            pieces[tally] += copies
        hands = counting.hands(pieces, self.draws)
        return {draw: (ways, math.comb(self.pieces, draw)) for draw, ways in hands.items()}


class Throwing(Experiment):
    """Throwing dice of one or more components."""

    def __init__(self, design: Design, roll: Words, where: Where) -> None:
        self.dice = _read_dice(design, roll, where)
        outcomes: list[tuple[str, Scope]] = []
        # For each component, each item's copies and the places of its faces among the outcomes.
        self._faces: dict[str, list[tuple[int, slice]]] = {name: [] for name in self.dice}
        for name in self.dice:
            part = design.components[name]
            for item in part.items:
                own = {"die": name, **part.item_scope(item, design.languages[0])}
                start = len(outcomes)
                outcomes += [(f'"{face}" on {name}', own | {"face": face}) for face in part.shape.faces]
                self._faces[name].append((item.copies, slice(start, len(outcomes))))
        super().__init__(design, outcomes)

    def matching(self, matches: Sequence[bool]) -> int:
        return sum(matches)

    def _count(self, counting: Counting, tallies: Sequence[Tally]) -> dict[int, tuple[Counter[Tally], int]]:
        dice: list[Counter[Tally]] = []
        for name, thrown in self.dice.items():
            owned = []
            for copies, values in self._faces[name]:
                owned += [Counter(tallies[values])] * copies
            if thrown != len(owned) and any(die != owned[0] for die in owned):
                raise ValueError(
                    f"the {len(owned)} {name} differ, so it matters which {thrown} are thrown. "
                    "Throw them all, or make each kind a component."
                )
            dice += owned if thrown == len(owned) else owned[:1] * thrown
        return {len(dice): (counting.throws(dice), math.prod(die.total() for die in dice))}


def _amount(compiled: Template, scope: Scope) -> Fraction:
    value: Any = compiled.value(scope)
    number = units.number(bool(value) if isinstance(value, Truth) else value)
    return Fraction(value if isinstance(value, int) else number).limit_denominator(10**9)


def _read_draws(draw: Words, where: Where) -> list[int]:
    draws: set[int] = set()
    for word in split_words(draw if isinstance(draw, Iterable) else str(draw)) or [""]:
        if not (found := re.fullmatch(r"(\d{1,9})(?:(?:-|\.\.)(\d{1,9}))?", word)):
            raise InputError(where, f'"{shorten(word)}" is not a number to draw. Write such as 7, or 7-12.')
        first, last = int(found[1]), int(found[2] or found[1])
        if first > last:
            raise InputError(where, f"{word} runs backwards. Write {last}-{first}.")
        if last > limits.DRAW:
            raise InputError(where, f"{last:,} is past the limit of {limits.DRAW:,}. Draw fewer.")
        draws.update(range(first, last + 1))
    return sorted(draws)


def _read_dice(design: Design, roll: Words, where: Where) -> dict[str, int]:
    dice = Counter[str]()
    for word in split_words(roll, spaces=False) or [""]:
        name, colon, number = (part.strip() for part in word.partition(":"))
        part = design.component(name, where)
        if not part.shape.faces or not part.pieces:
            raise InputError(where, f'"{name}" has no dice. Name a component with shape = "die".')
        if colon and not (re.fullmatch(r"\d{1,9}", number) and int(number)):
            raise InputError(where, f'"{shorten(number)}" is not a number of dice. Write such as {name}:3.')
        dice[name] += int(number) if colon else part.pieces
    if dice.total() > limits.ODDS_DICE:
        raise InputError(
            where, f"{dice.total():,} dice are past the limit of {limits.ODDS_DICE}. Throw fewer."
        )
    return dict(dice)
