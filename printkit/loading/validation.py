"""A parsed TOML document → the schema's structs, or one message that names the key."""

from typing import Any

from printkit.design import schema
from printkit.errors import InputError, shorten
from printkit.layers.checking import check_layers
from printkit.layers.written import check_tables
from printkit.values.conversion import convert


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
    document = convert(raw, schema.DesignFile, f"{file},")
    check_layers(document, file)
    return document


def _find_fault(raw: dict[str, Any], file: str) -> None:
    for key, kind in (("game", schema.GameTable), ("print", schema.Print)):
        if key in raw:
            convert(raw[key], kind, f"{file}, {key}")
    for name, color in _entries(raw.get("palette")):
        if not isinstance(color, str):
            raise InputError(f"{file}, palette.{name}", 'a colour is text in quotes, such as "#BE4628".')
    for key, example in (("styles", "size = 9"), ("groups", "layers = […]")):
        for name, table in _entries(raw.get(key)):
            if not isinstance(table, dict):
                message = f"this is a table. Write [{key}.{name}], with keys such as {example} under it."
                raise InputError(f"{file}, {key}.{name}", message)
    for name, component in _entries(raw.get("components")):
        path = f"components.{name}"
        for key, value in _entries(component):
            if key == "print":
                convert(value, schema.ComponentPrint, f"{file}, {path}.print")
            elif key in ("front", "back", "expect") and isinstance(value, dict):
                raise InputError(f"{file}, {path}.{key}", f"this is a list. Write [[{path}.{key}]].")
            elif key == "expect" and isinstance(value, list):
                for index, entry in enumerate(value):
                    convert(entry, schema.Expectation, f"{file}, {path}.expect[{index}]")
            elif key in ("front", "back") and isinstance(value, list):
                check_tables(value, f"{file}, {path}.{key}")
        convert(component, schema.ComponentTable, f"{file}, {path}")


def _entries(table: object) -> list[tuple[str, Any]]:
    return list(table.items()) if isinstance(table, dict) else []
