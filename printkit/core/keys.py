"""Declares the keys of a TOML table, and checks a table against its declaration."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

import msgspec
import msgspec.inspect
from msgspec import Meta, Struct
from msgspec.structs import replace

from printkit.core.errors import InputError, Place, shorten, suggest
from printkit.core.toml_lines import steps_of

T = TypeVar("T", bound=msgspec.Struct)


# What the tables of a TOML file are declared with. Values are still raw: any may be a template.


Length = float | str
Number = float | str
Flag = bool | str
Text = str | float | dict[str, str]
Lengths = list[Length] | str


class Keys(Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    """A TOML table whose keys are all known."""


def about(description: str, choices: Iterable[str] = (), suggestions: Iterable[str] = ()) -> Meta:
    """A key's help in an editor. It takes only `choices`, or a template; or `suggestions` among others."""
    offered = {"choices": list(choices), "suggestions": list(suggestions)}
    extra = {key: words for key, words in offered.items() if words}
    return Meta(description=description, extra_json_schema=extra)


# Checking a raw table gives the struct that declares its keys, or one message that names the key.


# What other tools call our keys, where the spelling alone would suggest a wrong one or none.
_OTHER_NAMES = {
    **dict.fromkeys(["font_size", "fontsize"], ("size",)),
    **dict.fromkeys(["color", "colour", "background"], ("color", "fill")),
    **dict.fromkeys(["src", "source", "path", "image", "url"], ("file", "table", "d")),
    **dict.fromkeys(["csv", "data", "file"], ("table",)),
    **dict.fromkeys(["qty", "quantity", "copies"], ("count",)),
    **dict.fromkeys(["x", "y", "position"], ("at",)),
    "offset": ("at",),
    **dict.fromkeys(["width", "height"], ("box", "size")),
    **dict.fromkeys(["if", "condition"], ("when", "where")),
    "title": ("name",),
    "angle": ("rotate",),
    **dict.fromkeys(["children", "items"], ("layers",)),
    **dict.fromkeys(["weight", "font_weight"], ("bold",)),
    "spacing": ("gap",),
    "cols": ("columns",),
}
_TYPE_WORDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list in [ ]",
    "object": "a table",
}


def convert(raw: object, kind: type[T], where: Place, origins: Mapping[str, Place] | None = None) -> T:
    """A raw table as the struct `kind`. Raises `InputError` at the key that is wrong.

    `where` is the table's place, and `origins` has the places of keys that were inherited from elsewhere.
    """
    try:
        return msgspec.convert(raw, kind)
    except msgspec.ValidationError as error:
        cause, _, inner = str(error).partition(" - at `$")
    path = inner.rstrip("`").replace("[...]", "")
    keys = re.findall(r"\.(\w+)", path)
    table = (origins or {}).get(keys[0], where) if keys else where
    where = table.at(*steps_of(path))
    if found := re.match(r"Object contains unknown field `(.*)`", cause, re.S):
        where = replace(where, unknown_key=found[1])
        raise InputError(where, unknown_key(found[1], _keys_at(msgspec.inspect.type_info(kind), keys)))
    if found := re.match(r"Object missing required field `(.*)`", cause):
        raise InputError(where, f'the key "{found[1]}" is missing. Add it.')
    if found := re.match(r"Expected `(.*)`, got `(.*)`", cause):
        kinds = [name for name in found[1].split(" | ") if name != "null"]
        wanted = " or ".join(_TYPE_WORDS.get(name, name) for name in kinds)
        raise InputError(where, f"found {_TYPE_WORDS.get(found[2], 'a ' + found[2])}. Write {wanted}.")
    raise InputError(where, f"{cause}. Correct this value.")


def unknown_key(key: str, known: Collection[str]) -> str:
    """The message for a key that is not among the `known`, with the one that was probably meant."""
    other_names = _OTHER_NAMES.get(key.lower().replace("-", "_"), ())
    meant = next((name for name in other_names if name in known), key)
    return f'unknown key "{shorten(key)}". {suggest(meant, known, listed=40)}'


def _keys_at(kind: msgspec.inspect.Type, path: list[str]) -> list[str]:
    """The keys of the table that lies down a path of keys."""
    keys: list[str] = []
    match kind:
        case msgspec.inspect.StructType(fields=fields) if path:
            for field in fields:
                if field.encode_name == path[0]:
                    keys += _keys_at(field.type, path[1:])
        case msgspec.inspect.StructType(fields=fields):
            keys = [field.encode_name for field in fields]
        case msgspec.inspect.UnionType(types=types):
            for member in types:
                keys += _keys_at(member, path)
        case (
            msgspec.inspect.Metadata(type=inner)
            | msgspec.inspect.ListType(item_type=inner)
            | msgspec.inspect.DictType(value_type=inner)
        ):
            keys = _keys_at(inner, path)
    return keys
