"""The numbers by which `trained` judges an option. They are the same few kinds for every game.

An option is taken apart into terms: its first word, its other words, its numbers, its pieces' fields and
its cells. A `Situation` holds what the seat was told, and gives named numbers for each term: how many of
that word the seat has, say. A policy has a weight for each pair of a term's role and such a name.

Options are read from their `appearance` to the seat, so a face-down piece gives nothing away.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from printkit.core.fields import Numeral
from printkit.design.components import Component
from printkit.design.items import is_clerical
from printkit.design.model import Design
from printkit.games.played import item_key
from printkit.games.scripted.pieces import GamePiece, identity, parts

Numbers = dict[str, float]
Cell = tuple[int, int]

# A text field with more values than this is a name or a description, and no kind or suit.
_MOST_KINDS = 16
# The numbers of a longer list are not told apart by their place.
_SHORT_LIST = 8
_NUMBER_TYPES = (int, float, Numeral)
_DEEPEST = 4
# Past this many numbers, their weights would be more noise than use, and only the main ones count.
_MOST_NUMBERS = 24
_MOST_CACHED_OPTIONS = 50_000
_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
# Starts the role of a term that stands for one item or one value.
SPECIFIC = "\0just "
_OWN = "\0own"


class Traits(NamedTuple):
    """An item's fields as features. `version` changes with them, so an edited card is learnt afresh."""

    numbers: tuple[tuple[str, float], ...]
    words: tuple[tuple[str, str], ...]
    version: int


def item_traits(design: Design) -> dict[str, Traits]:
    """By item key."""
    found = {}
    for component in design.components.values():
        kinds = _kind_fields(component)
        for item in component.items:
            numbers = []
            words = []
            for field, value in item.fields.items():
                if field == "id" or is_clerical(field, design.languages):
                    continue
                if _is_number(value):
                    numbers += [(field, float(value))] if value else []
                elif field in kinds:
                    words += [(field, word) for word in _words_of(value)]
            version = zlib.crc32(repr((numbers, words)).encode())
            found[item_key(component.name, item.id)] = Traits(tuple(numbers), tuple(words), version)
    return found


def _kind_fields(component: Component) -> set[str]:
    """The text fields with few values, such as a suit. Of fields that say the same, only the first."""
    columns: dict[str, list[str]] = defaultdict(list)
    for item in component.items:
        for field, value in item.fields.items():
            columns[field] += _words_of(value)
    first_fields: dict[tuple[str, ...], str] = {}
    for field, words in columns.items():
        if len(set(words)) <= _MOST_KINDS:
            first_fields.setdefault(tuple(words), field)
    return set(first_fields.values())


def _words_of(value: Any) -> list[str]:
    values = value if isinstance(value, tuple | list) else [value]
    return [word.casefold() for word in values if isinstance(word, str) and word]


def _is_number(value: Any) -> bool:
    return isinstance(value, _NUMBER_TYPES) and abs(value) < 1e15


def _is_cell(value: Any) -> bool:
    return type(value) is tuple and len(value) == 2 and type(value[0]) is int and type(value[1]) is int


# What a term asks of the situation: a method of `Situation`, which is given the term's subject.
Reading = Callable[["Situation", Any], Numbers]


class Term:
    """One part of an option. Terms of one `role` share their weights."""

    __slots__ = ("reading", "role", "subject")

    def __init__(self, role: str, reading: Reading, subject: Any = None) -> None:
        self.role = role
        self.reading = reading
        self.subject = subject


Terms = list[tuple[Term, float]]


class OptionReader:
    """Takes options apart into terms with their amounts. One serves many games, and remembers its answers."""

    def __init__(self, design: Design) -> None:
        self.traits = item_traits(design)
        self._terms: dict[tuple[str, Reading, Any], Term] = {}
        self._options: dict[Hashable, Terms] = {}

    def term(self, role: str, reading: Reading, subject: Any = None) -> Term:
        """Equal terms are one object, so that each is valued once for all the options of a choice."""
        key = role, reading, subject
        if key not in self._terms:
            self._terms[key] = Term(role, reading, subject)
        return self._terms[key]

    def read(self, option: Hashable) -> Terms:
        """`option` is an option's appearance."""
        if option not in self._options:
            if len(self._options) > _MOST_CACHED_OPTIONS:
                self._options.clear()
                self._terms.clear()
            self._options[option] = self._take_apart(option)
        return self._options[option]

    def _take_apart(self, option: Hashable) -> Terms:
        rest = list(option) if type(option) is tuple else [option]
        action = ""
        if rest and isinstance(rest[0], str | bool | None) and rest[0] not in self.traits:
            action = str(rest.pop(0))
        terms = [(self.term(action, Situation.all_numbers), 1.0)]
        if action:
            terms.append((self.term("first word", Situation.tallies, action.casefold()), 1.0))
        cells: list[Cell] = []
        words: list[str] = [action.casefold()]
        self._add_parts(action, rest, terms, cells, words)
        for cell in cells:
            terms.append((self.term(f"{action} cell", Situation.neighbours, (cell, frozenset(words))), 1.0))
        return terms

    def _add_parts(
        self, role: str, things: Sequence[Any], terms: Terms, cells: list[Cell], words: list[str]
    ) -> None:
        whole_numbers = tuple(thing for thing in things if type(thing) is int)
        if _is_cell(whole_numbers):
            cells.append((whole_numbers[0], whole_numbers[1]))
        for place, thing in enumerate(things):
            if type(thing) is tuple:
                self._add_parts(f"{role} {place}", thing, terms, cells, words)
            elif thing in self.traits:
                self._add_piece(role, thing, terms, words)
            elif _is_number(thing):
                self._add_number(f"{role} {place}", "", thing, terms)
                if type(thing) is int:
                    terms.append((self.term(f"{SPECIFIC}{role} {place}={thing}", Situation.constant), 1.0))
            else:
                self._add_word(f"{role} word", str(thing).casefold(), terms, words)

    def _add_piece(self, role: str, item: str, terms: Terms, words: list[str]) -> None:
        traits = self.traits[item]
        terms.append((self.term(f"{SPECIFIC}{role} {item} {traits.version}", Situation.constant), 1.0))
        for field, number in traits.numbers:
            self._add_number(f"{role} {field}", field, number, terms)
            # All fields share these weights: to be short of wood is much like being short of stone.
            terms.append((self.term(f"{role} shortfall", Situation.shortfalls, (field, number)), 1.0))
        for field, word in traits.words:
            self._add_word(f"{role} {field}", word, terms, words)

    def _add_number(self, role: str, field: str, number: float, terms: Terms) -> None:
        terms.append((self.term(role, Situation.main_numbers, field), float(number)))
        terms.append((self.term(f"{role} beside", Situation.comparisons, (field, number)), 1.0))

    def _add_word(self, role: str, word: str, terms: Terms, words: list[str]) -> None:
        words.append(word)
        terms.append((self.term(f"{SPECIFIC}{role}={word}", Situation.constant), 1.0))
        terms.append((self.term(f"{role} tally", Situation.tallies, word), 1.0))


_CONSTANT: Numbers = {"": 1.0}
_NOTHING: Numbers = {}


class Situation:
    """What a seat knows at a choice, as numbers that are named by their place in what it was told."""

    def __init__(self, traits: Mapping[str, Traits], seat: int) -> None:
        self._traits = traits
        self._seat = seat
        # Every number; and the few that are left when each tally is given only by its total.
        self.numbers: Numbers = {"": 1.0}
        self._main: Numbers = {"": 1.0}
        # By a word or a number: how much of it each part of the situation has.
        self._tallies: dict[Hashable, Numbers] = defaultdict(dict)
        # By a field, or "" for plain numbers: its highest value in each part of the situation.
        self._highest: dict[str, Numbers] = defaultdict(dict)
        # By a word: its count in each dictionary of counters, such as a seat's goods.
        self._counters: dict[Hashable, Numbers] = defaultdict(dict)
        # Each dictionary of counters, or the sum of those that lie side by side; and each group of pieces.
        self._purses: dict[str, dict[Hashable, float]] = {}
        self._groups: dict[str, Sequence[str]] = {}
        self._boards: dict[str, dict[Cell, Any]] = {}

    def add(self, name: str, thing: Any, depth: int = 0) -> None:
        """Take in something that the seat may see."""
        if _is_number(thing):
            self.numbers[name] = self._main[name] = self._highest[""][name] = float(thing)
        elif isinstance(thing, GamePiece):
            self._add_piece(name, thing._item)
        elif thing is None or depth > _DEEPEST:
            return
        elif isinstance(thing, dict):
            self._add_mapping(name, thing, depth)
        elif (inner := parts(thing)) is not None:
            self._add_list(name, inner, depth, is_record=isinstance(thing, tuple))
        elif type(shown := identity(thing)) is tuple:
            self._add_list(name, shown, depth, is_record=True)
        else:
            self.numbers[f"{name}={shown}"] = self._main[f"{name}={shown}"] = 1.0
            self._tallies[str(shown).casefold()][name] = 1.0

    def _add_piece(self, name: str, item: str) -> None:
        self.add_items(name, [item])
        for field, number in self._traits[item].numbers:
            self._main[f"{name} {field}"] = number

    def add_items(self, name: str, items: Sequence[str]) -> None:
        """Take in a group of known pieces, by their item keys."""
        if not items:
            return
        self._groups[name] = items
        sums: Numbers = {}
        highest: Numbers = {}
        counts: dict[tuple[str, str], float] = {}
        for item in items:
            traits = self._traits[item]
            for field, number in traits.numbers:
                sums[field] = sums.get(field, 0.0) + number
                if number > highest.get(field, -math.inf):
                    highest[field] = number
            for word in traits.words:
                counts[word] = counts.get(word, 0.0) + 1
        for field, total in sums.items():
            self.numbers[f"{name} {field}"] = self._tallies[field][f"{name} sum"] = total
            self._highest[field][name] = highest[field]
        for (field, word_counted), count in counts.items():
            self._tallies[word_counted][f"{name} {field}"] = count

    def _add_mapping(self, name: str, mapping: dict[Any, Any], depth: int) -> None:
        if mapping and _is_cell(next(iter(mapping))):
            self._boards[name] = mapping
            return
        if depth > 0 and all(map(_is_number, mapping.values())):
            owner = name.rpartition(".")[0] if depth > 1 else name
            self._add_counters(name, mapping, self._purses.setdefault(owner, {}))
            return
        for key, value in mapping.items():
            shown = identity(key)
            word = shown.casefold() if isinstance(shown, str) else shown
            self.add(f"{name}.{word}", value, depth + 1)
            if _is_number(value):
                self._tallies[word][name] = float(value)
            elif isinstance(value, list):
                self._tallies[word][f"{name} size"] = len(value)

    def _add_counters(self, name: str, counters: dict[Any, Any], purse: dict[Hashable, float]) -> None:
        total = 0.0
        for key, value in counters.items():
            word = key.casefold() if type(key) is str else identity(key)
            count = float(value)
            self.numbers[f"{name}.{word}"] = self._tallies[word][name] = self._counters[word][name] = count
            purse[word] = purse.get(word, 0.0) + count
            total += count
        self.numbers[name] = self._main[name] = total

    def _add_list(self, name: str, things: Sequence[Any], depth: int, is_record: bool) -> None:
        """In a record, such as a tuple, each place has a meaning of its own."""
        if not is_record:
            self.numbers[f"{name} size"] = self._main[f"{name} size"] = len(things)
        if things and all(map(_is_cell, things)):
            self._boards[name] = dict.fromkeys(things, True)
            return
        if _is_grid(things):
            self._boards[name] = _cells_of(things)
        items = []
        for place, thing in enumerate(things):
            if isinstance(thing, GamePiece) and not is_record:
                items.append(thing._item)
                continue
            if len(things) <= _SHORT_LIST and (is_record or not isinstance(thing, str)):
                self.add(f"{name}.{place}", thing, depth + 1)
            # An option's number may be a place in this list, and its word or number may be in the list.
            if _is_number(thing):
                self._tallies[place][f"{name} at"] = float(thing)
            elif isinstance(thing, list):
                self._tallies[place][f"{name} size at"] = len(thing)
            if isinstance(thing, str | int):
                tally = self._tallies[thing.casefold() if isinstance(thing, str) else thing]
                tally[name] = tally.get(name, 0) + 1
        self.add_items(name, items)

    def add_wants(self) -> None:
        """Where pieces cost counters: what each purse lacks for them, with most weight on the nearest."""
        for owner, purse in self._purses.items():
            for word, count in purse.items():
                self._counters[word][owner] = count
            for name, items in self._groups.items():
                wants: Numbers = defaultdict(float)
                for item in items:
                    lacking = []
                    total = 0.0
                    for field, number in self._traits[item].numbers:
                        if field in purse and number > purse[field]:
                            lacking.append(field)
                            total += number - purse[field]
                    for field in lacking:
                        wants[field] += 1 / (1 + total)
                label = f"{owner} lacks for {name}"
                for field, want in wants.items():
                    self._tallies[field][label] = want

    def constant(self, _subject: None) -> Numbers:
        """For a term whose worth depends on nothing."""
        return _CONSTANT

    def all_numbers(self, _subject: None) -> Numbers:
        """For an option's first word."""
        return self.numbers if len(self.numbers) <= _MOST_NUMBERS else self._main

    def main_numbers(self, field: str) -> Numbers:
        """For a number. A field that names a counter is a cost or a gain, which `shortfalls` covers."""
        return _CONSTANT if field in self._counters else self._main

    def tallies(self, word: Hashable) -> Numbers:
        """How much of the word each part of the situation has, or wants."""
        return self._tallies.get(word, _NOTHING)

    def comparisons(self, subject: tuple[str, float]) -> Numbers:
        """Is the number above the others of its field? A plain number may also be a key of some tally."""
        field, number = subject
        if field in self._counters:
            return _NOTHING
        found = {} if field else dict(self._tallies.get(number, _NOTHING))
        for name, highest in self._highest.get(field, _NOTHING).items():
            if number > highest:
                found[f"above {name}"] = 1.0
        return found

    def shortfalls(self, subject: tuple[str, float]) -> Numbers:
        """By how much each counter of that name falls short of the number."""
        field, number = subject
        found = {}
        for name, count in self._counters.get(field, _NOTHING).items():
            if number > count:
                found[name] = number - count
        return found

    def neighbours(self, subject: tuple[Cell, frozenset[str]]) -> Numbers:
        """On each board: what the cell holds, and its neighbours that are filled, alike or the seat's own."""
        cell, words = subject
        found: Numbers = defaultdict(float)
        for name, board in self._boards.items():
            content = board.get(cell)
            if _is_number(content):
                found[f"{name} here"] = float(content or 0)
            elif content is not None and words & self._words_in(content):
                found[f"{name} here, alike"] = 1
            for down, across in _STEPS:
                neighbour = board.get((cell[0] + down, cell[1] + across))
                if neighbour is None or neighbour == "":
                    continue
                its_words = self._words_in(neighbour)
                found[f"{name} beside"] += 1
                found[f"{name} beside, alike"] += bool(words & its_words)
                found[f"{name} beside, own"] += _OWN in its_words
        return found

    def _words_in(self, content: Any) -> set[str]:
        if isinstance(content, GamePiece):
            return {word for _, word in self._traits[content._item].words}
        if isinstance(content, str):
            return {content.casefold()}
        if type(content) is int and content == self._seat:
            return {_OWN}
        words: set[str] = set()
        for part in parts(content) or ():
            words |= self._words_in(part)
        return words


def _is_grid(rows: Sequence[Any]) -> bool:
    return len(rows) > 1 and all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows)


def _cells_of(rows: Sequence[Sequence[Any]]) -> dict[Cell, Any]:
    cells = {}
    for down, row in enumerate(rows):
        for across, content in enumerate(row):
            cells[down, across] = content
    return cells
