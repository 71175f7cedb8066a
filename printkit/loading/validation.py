"""A parsed TOML document → the schema's structs, or one message that names the key."""

import re
from typing import Any, TypeVar

import msgspec

from printkit.design import schema
from printkit.errors import InputError, shorten, suggest
from printkit.layers.base import Layer
from printkit.layers.registry import LAYER_TYPES

T = TypeVar("T", bound=msgspec.Struct)

# What other tools call our keys, where the spelling alone would suggest a wrong one or none.
_OTHER_NAMES = {
    **dict.fromkeys(["font_size", "fontsize"], ("size",)),
    **dict.fromkeys(["color", "colour", "background"], ("color", "fill")),
    **dict.fromkeys(["src", "source", "path", "image", "url"], ("file", "table", "d")),
    **dict.fromkeys(["csv", "data", "file"], ("table",)),
    **dict.fromkeys(["qty", "quantity", "copies"], ("count",)),
    **dict.fromkeys(["x", "y", "position"], ("at",)),
    **dict.fromkeys(["width", "height"], ("box", "size")),
    **dict.fromkeys(["if", "condition"], ("when", "where")),
    "title": ("name",),
    "angle": ("rotate",),
}
_TYPE_WORDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list in [ ]",
    "object": "a table",
}


def validate(raw: dict[str, Any], file: str) -> schema.DesignFile:
    version = raw.get("format", schema.FORMAT)
    if version != schema.FORMAT or isinstance(version, bool):
        raise InputError(
            f"{file}, format",
            f"this printkit reads format {schema.FORMAT}, not {shorten(repr(version))}. "
            f"Upgrade printkit, or write format = {schema.FORMAT}.",
        )
    # msgspec's path hides the keys of tables, so faults are looked for from the inside out.
    _find_fault(raw, file)
    return _convert(raw, schema.DesignFile, file, "")


def _find_fault(raw: dict[str, Any], file: str) -> None:
    for key, kind in (("game", schema.GameTable), ("print", schema.Print)):
        if key in raw:
            _convert(raw[key], kind, file, key)
    for name, color in _entries(raw.get("palette")):
        if not isinstance(color, str):
            raise InputError(f"{file}, palette.{name}", 'a colour is text in quotes, such as "#BE4628".')
    for name, component in _entries(raw.get("components")):
        path = f"components.{name}"
        for key, value in _entries(component):
            if key == "print":
                _convert(value, schema.ComponentPrint, file, f"{path}.print")
            elif key in ("front", "back", "expect") and isinstance(value, dict):
                raise InputError(f"{file}, {path}.{key}", f"this is a list. Write [[{path}.{key}]].")
            elif key in ("front", "back", "expect") and isinstance(value, list):
                for index, entry in enumerate(value):
                    place = f"{path}.{key}[{index}]"
                    if key == "expect":
                        _convert(entry, schema.Expectation, file, place)
                    else:
                        _convert(entry, _layer_type(entry, f"{file}, {place}"), file, place)
        _convert(component, schema.ComponentTable, file, path)


def _entries(table: object) -> list[tuple[str, Any]]:
    return list(table.items()) if isinstance(table, dict) else []


def _layer_type(layer: object, where: str) -> type[Layer]:
    if not isinstance(layer, dict):
        raise InputError(where, 'a layer is a table, such as { type = "fill", fill = "red" }.')
    if "type" not in layer:
        for key in layer:
            if suggest(key, ["type"], listed=0).startswith("Did"):
                raise InputError(where, f'unknown key "{key}". Did you mean "type"?')
        raise InputError(where, f'the key "type" is missing. Choose from: {", ".join(LAYER_TYPES)}.')
    name = layer["type"]
    if not isinstance(name, str) or name not in LAYER_TYPES:
        raise InputError(
            f"{where}.type", f'unknown layer type "{shorten(name)}". {suggest(name, LAYER_TYPES)}'
        )
    return LAYER_TYPES[name]


def _convert(raw: object, kind: type[T], file: str, path: str) -> T:
    try:
        return msgspec.convert(raw, kind)
    except msgspec.ValidationError as error:
        cause, _, inner = str(error).partition(" - at `$")
    key = (path + inner.rstrip("`").replace("[...]", "")).lstrip(".")
    where = f"{file}, {key}" if key else file
    if found := re.match(r"Object contains unknown field `(.*)`", cause, re.S):
        keys = kind.__struct_encode_fields__
        meant = [key for key in _OTHER_NAMES.get(found[1].lower().replace("-", "_"), ()) if key in keys]
        remedy = suggest(meant[0] if meant else found[1], keys, listed=30)
        raise InputError(where, f'unknown key "{shorten(found[1])}". {remedy}')
    if found := re.match(r"Object missing required field `(.*)`", cause):
        raise InputError(where, f'the key "{found[1]}" is missing. Add it.')
    if found := re.match(r"Expected `(.*)`, got `(.*)`", cause):
        wanted = " or ".join(_TYPE_WORDS.get(name, name) for name in found[1].split(" | ") if name != "null")
        raise InputError(where, f"found {_TYPE_WORDS.get(found[2], 'a ' + found[2])}. Write {wanted}.")
    raise InputError(where, f"{cause}. Correct this value.")
