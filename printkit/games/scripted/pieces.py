"""The design's pieces as the rules hold them."""

from collections.abc import Mapping
from functools import total_ordering
from typing import Any, ClassVar

from printkit.design.components import Component
from printkit.design.model import Design
from printkit.design.naming import item_details, item_name

# A set of seats is a bit mask.
EVERYONE = -1


def item_marks(design: Design) -> dict[tuple[str, str], int]:
    """A number for each component and id, whose lowest bits are left free for a set of seats."""
    keys = [(name, item.id) for name, component in design.components.items() for item in component.items]
    return {key: index << design.players for index, key in enumerate(keys)}


@total_ordering
class GamePiece:
    """One piece. Its item's fields are its attributes, so all else is named with an underscore.

    Each copy is a class, whose instances are that copy in one game each: making those costs next to nothing.
    """

    # Unlike any word that the rules would use. It is a text, since a text keeps its hash.
    _item: ClassVar[str]
    _mark: ClassVar[int]
    _component: ClassVar[str]
    _fields: ClassVar[Mapping[str, Any]]
    _name: ClassVar[str]
    _details: ClassVar[str]
    # Its place among all the pieces of the design.
    _place: ClassVar[int]
    # The seats that know which piece this is.
    _seen = 0
    # The list in which it lay face up, when a secret choice was last made from that.
    _row: object = None

    def __getitem__(self, field: str) -> Any:
        return getattr(self, field)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other)

    def __lt__(self, other: "GamePiece") -> bool:
        return self._place < other._place if isinstance(other, GamePiece) else NotImplemented

    def __hash__(self) -> int:
        # Not by address, or a set of pieces would come in another order in each run.
        return self._place

    def __repr__(self) -> str:
        return self._name

    __iter__ = None


def piece_classes(design: Design, component: Component, first_place: int) -> list[type[GamePiece]]:
    languages, marks = design.languages, item_marks(design)
    classes: list[type[GamePiece]] = []
    for item in component.items:
        scope = component.item_scope(item, languages[0])
        fields = {name: value for name, value in scope.items() if not name.startswith("_")}
        names = {
            "_item": f"\0{component.name}\0{item.id}",
            "_mark": marks[component.name, item.id],
            "_fields": fields,
            "_component": component.name,
            "_name": item_name(component.name, item),
            "_details": item_details(item, languages),
        }
        kind = type("piece", (GamePiece,), {**fields, **names})
        for _ in range(item.copies):
            classes.append(type("piece", (kind,), {"_place": first_place + len(classes)}))
    return classes
