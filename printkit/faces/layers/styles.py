"""`[styles]`: the tables that give a layer its keys, in the order in which they apply."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from printkit.core import limits
from printkit.core.errors import InputError, Place, shorten, suggest
from printkit.core.templating.templates import is_template
from printkit.design.schema import LayerTable


class Given(NamedTuple):
    """A key's raw value, and the place of the table that gives it."""

    value: Any
    table: Place


GivenKeys = dict[str, Given]
# Keys that say the same thing in two ways.
_RIVALS = {"box": "at", "at": "box", "use": "layers", "layers": "use"}


def given(table: Mapping[str, Any], where: Place) -> GivenKeys:
    """A table's keys, each with that table's place."""
    return {key: Given(value, where) for key, value in table.items()}


def style_names(value: object) -> list[str]:
    """The names in a `style` key, less any that a template has yet to give."""
    names = value if isinstance(value, list | tuple) else [value]
    return [str(name) for name in names if name is not None and name != "" and not is_template(name)]


class Styles:
    """A design's styles, each merged with those that it takes."""

    def __init__(self, tables: Mapping[str, LayerTable], file: str) -> None:
        self.tables = tables
        self._file = file
        self._known: dict[str, GivenKeys] = {}

    def keys(self, name: str, where: Place, within: tuple[str, ...] = ()) -> GivenKeys:
        """A style's keys, over those of the styles that it takes. `where` asks for it."""
        if name not in self.tables:
            remedy = suggest(name, self.tables) if self.tables else f"Add [styles.{shorten(name)}]."
            raise InputError(where, f'there is no style "{shorten(name)}". {remedy}')
        if name in within:
            circle = " → ".join([*within[within.index(name) :], name])
            raise InputError(where, f'the style "{name}" takes itself ({circle}). Break the circle.')
        if len(within) >= limits.LAYER_DEPTH:
            raise InputError(
                where, f"styles take styles past the limit of {limits.LAYER_DEPTH} deep. Merge some."
            )
        if name not in self._known:
            table, place = self.tables[name], Place(self._file).at("styles", name)
            keys: GivenKeys = {}
            for other in style_names(table.get("style")):
                keys = over(self.keys(other, place.at("style"), (*within, name)), keys)
            self._known[name] = over(given(table, place), keys)
        return self._known[name]


def over(upper: GivenKeys, lower: GivenKeys) -> GivenKeys:
    """The keys of both. `upper` wins, also where it says the same thing with another key."""
    keys = dict(lower)
    for key, rival in _RIVALS.items():
        if key in upper:
            keys.pop(rival, None)
    return keys | upper
