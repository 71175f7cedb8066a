"""All that the search knows: what its seat saw, in a form that holds no piece of the real game."""

from collections.abc import Hashable
from typing import Any, Literal

from printkit.games.scripted.referee import Onlooker
from printkit.games.scripted.sight import face, glimpse, is_private, own_names

# ("shown", face), ("rolled", face), ("asked", the options' names, the name chosen), or
# ("chose", chooser, what the option looked like, its place among those that looked the same if that showed).
Event = tuple[Literal["shown", "rolled", "asked", "chose"], *tuple[Any, ...]]


class Memory(Onlooker):
    def __init__(self, seat: int) -> None:
        self.seats = 1 << seat
        self.events: list[Event] = []

    def sees(self, thing: Any, audience: int) -> None:
        self.events.append(("shown", face(thing)))

    def sees_roll(self, value: Any) -> None:
        self.events.append(("rolled", face(value)))

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        if chooser == self.seats:
            self.events[-1] = ("asked", self.events[-1][1], own_names(options)[index])
            return
        look = glimpse(options[index], self.seats, chooser)
        # A card's place among those that a rival may play would tell how many there are.
        alike = [glimpse(option, self.seats, chooser) for option in options[:index]].count(look)
        self.events.append(("chose", chooser, look, None if is_private(look) else alike))

    def is_asked(self, options: list[Any], about: Any) -> list[Hashable]:
        """Notes the question, and names its options."""
        if about is not None:
            self.sees(about, self.seats)
        names = own_names(options)
        self.events.append(("asked", frozenset(names), None))
        return names
