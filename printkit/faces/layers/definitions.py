"""Reads a layer's table: finds its type, merges in its styles, and looks up the group that it uses."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from printkit.core import limits
from printkit.core.errors import InputError, Place, nearest, shorten, suggest
from printkit.core.keys import convert
from printkit.core.templating.templates import is_template
from printkit.design.schema import DesignFile, check_tables
from printkit.faces.layers.base import Layer
from printkit.faces.layers.registry import LAYER_TYPES
from printkit.faces.layers.styles import Given, GivenKeys, Styles, given, over, style_names
from printkit.faces.layers.types.text import Lettering

LETTERING = frozenset(Lettering.__struct_encode_fields__) - frozenset(Layer.__struct_encode_fields__)


class WrittenLayer(Struct, frozen=True, eq=False):
    """A layer as the design describes it, before any template is worked out."""

    kind: type[Layer]
    place: Place
    # Its own keys, and then all that apply to it.
    table: GivenKeys
    keys: GivenKeys
    # The keys that it hands on to the texts inside it.
    passed: GivenKeys
    # The layer that holds it, how deep it lies, and the names of the groups that it lies in.
    outer: "WrittenLayer | None"
    depth: int
    groups: tuple[str, ...]

    @property
    def choices(self) -> list[str]:
        """The keys whose templates choose a style or a group for each piece."""
        return [key for key in ("style", "use") if key in self.keys and has_template(self.keys[key].value)]


class LayerBook:
    """A design's styles and groups. A mistake raises `InputError`, at the key that holds it."""

    def __init__(self, styles: Mapping[str, Any], groups: Mapping[str, Any], file: str) -> None:
        self.styles = Styles(styles, file)
        self.groups = groups
        self.file = file

    @classmethod
    def of(cls, document: DesignFile, file: str) -> "LayerBook":
        return cls(document.styles, document.groups, file)

    def read_all(
        self, tables: Sequence[Any], where: Place, outer: WrittenLayer | None = None
    ) -> list[WrittenLayer]:
        """The layers of a list, such as a component's `front`."""
        check_tables(tables, where)
        layers = []
        for index, table in enumerate(tables):
            place = where.at(index)
            layers.append(self.read(given(table, place), place, outer))
        return layers

    def read(self, table: GivenKeys, where: Place, outer: WrittenLayer | None) -> WrittenLayer:
        """One layer, within `outer` if another holds it."""
        styled: GivenKeys = {}
        if "style" in table:
            convert({"style": table["style"].value}, Layer, where)
            for name in style_names(table["style"].value):
                styled = over(self.styles.keys(name, where.at("style")), styled)
        kind = _kind(over(table, styled), where)
        keys, passed = _kept_and_passed(kind, table, styled, outer.passed if outer else {})
        depth = outer.depth + 1 if outer else 1
        groups = outer.groups if outer else ()
        if depth > limits.LAYER_DEPTH:
            raise InputError(where, f"layers nest past the limit of {limits.LAYER_DEPTH} deep. Nest less.")
        used = _used(keys)
        if used and "use" in kind.__struct_encode_fields__:
            self._check_group(used, groups, keys["use"].table.at("use"))
            groups += (used,)
        layer = WrittenLayer(kind, where, table, keys, passed, outer, depth, groups)
        _check_keys(layer)
        return layer

    def chosen(self, layer: WrittenLayer, choices: Mapping[str, Any]) -> WrittenLayer:
        """The layer with the style or the group that its templates gave."""
        picked = {key: Given(value, layer.keys[key].table) for key, value in choices.items()}
        return self.read(layer.table | picked, layer.place, layer.outer)

    def inner(self, layer: WrittenLayer) -> list[WrittenLayer]:
        """The layers that a layer holds."""
        name = _used(layer.keys)
        if name:
            return self.read_all(
                self.groups[name]["layers"], Place(self.file).at("groups", name, "layers"), layer
            )
        if "layers" in layer.keys:
            tables, place = layer.keys["layers"]
            return self.read_all(tables, place.at("layers"), layer)
        return [self.read(given(table, layer.place), layer.place, layer) for table in layer.kind.parts]

    def walk(self, layers: Iterable[WrittenLayer]) -> Iterator[WrittenLayer]:
        """Each layer and all inside it, outermost first."""
        for layer in layers:
            yield layer
            yield from self.walk(self.inner(layer))

    def _check_group(self, name: str, within: tuple[str, ...], where: Place) -> None:
        if name not in self.groups:
            remedy = suggest(name, self.groups) if self.groups else f"Add [groups.{shorten(name)}]."
            raise InputError(where, f'there is no group "{shorten(name)}". {remedy}')
        if name in within:
            circle = " → ".join([*within[within.index(name) :], name])
            raise InputError(where, f'the group "{name}" uses itself ({circle}). Break the circle.')


def has_template(value: Any) -> bool:
    """Whether a value, or an entry of a list, is a template."""
    return any(map(is_template, value if isinstance(value, list) else [value]))


def _used(keys: GivenKeys) -> str:
    """The group that `use` names, unless a template has yet to give it."""
    name = keys["use"].value if "use" in keys else ""
    return name if isinstance(name, str) and not is_template(name) else ""


def _kind(keys: GivenKeys, where: Place) -> type[Layer]:
    if "type" not in keys:
        for key in keys.keys() - {"style"}:
            if nearest(key, ["type"]):
                raise InputError(
                    replace(where, unknown_key=key), f'unknown key "{key}". Did you mean "type"?'
                )
        raise InputError(where, f'the key "type" is missing. Choose from: {", ".join(LAYER_TYPES)}.')
    return named_type(*keys["type"])


def named_type(name: object, where: Place) -> type[Layer]:
    """The class for a `type` key."""
    if not isinstance(name, str) or name not in LAYER_TYPES:
        remedy = suggest(name, LAYER_TYPES, listed=len(LAYER_TYPES))
        raise InputError(where.at("type"), f'unknown layer type "{shorten(name)}". {remedy}')
    return LAYER_TYPES[name]


def _kept_and_passed(
    kind: type[Layer], own: GivenKeys, styled: GivenKeys, inherited: GivenKeys
) -> tuple[GivenKeys, GivenKeys]:
    """A layer's keys, and those that it passes on. A style's keys that suit neither are left out."""
    fields = kind.__struct_encode_fields__
    suitable = {key: entry for key, entry in styled.items() if key in fields and key != "style"}
    keys = over(own, suitable)
    if kind.is_text:
        if "size" not in own and "size" in keys and isinstance(keys["size"].value, list):
            del keys["size"]
        return inherited | keys, {}

    if "size" in keys and not _sizes_the_layer(kind, own, keys):
        del keys["size"]
    if not kind.holds:
        return keys, {}

    passed = dict(inherited)
    # How a stack aligns its layers is nothing to the texts in a box or a cell of their own.
    if keys.keys() & {"box", "size"} or "index" in kind.binds:
        passed.pop("align", None)
    for table in (styled, own):
        for key in LETTERING & table.keys():
            entry = table[key]
            is_layer_size = key == "size" and (entry is keys.get("size") or isinstance(entry.value, list))
            if not is_layer_size:
                passed[key] = entry
    return keys, passed


def _sizes_the_layer(kind: type[Layer], own: GivenKeys, keys: GivenKeys) -> bool:
    """Whether `size` is the layer's own size. In a style, or on a table, it may be a type size instead."""
    if "at" in keys or "size" in kind.required_keys():
        return True
    is_pair = isinstance(keys["size"].value, list)
    if "size" in own and (is_pair or not issubclass(kind, Lettering)):
        return True
    return "box" not in keys and (is_pair or not kind.holds)


def _check_keys(layer: WrittenLayer) -> None:
    raw: dict[str, Any] = {}
    if "style" in layer.choices:
        # A style that is yet to be chosen may supply what is missing.
        raw = dict.fromkeys(layer.kind.required_keys(), "")
    origins = {}
    for key, entry in layer.keys.items():
        origins[key] = entry.table
        if key != "type":
            raw[key] = entry.value
    convert(raw, layer.kind, layer.place, origins)
