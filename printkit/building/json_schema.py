"""The design format as a JSON Schema, with which editors complete, explain and check keys."""

import json
from typing import Any, Union

import msgspec

from printkit.building.key_help import CHOICES, DESCRIPTIONS, SUGGESTIONS
from printkit.design import schema
from printkit.layers.registry import LAYER_TYPES

_TEMPLATE = {"type": "string", "pattern": r"\{[{%]"}


def json_schema() -> dict[str, Any]:
    any_layer: Any = Union[*LAYER_TYPES.values()]
    (_, layer), tables = msgspec.json.schema_components([schema.DesignFile, any_layer])
    sides = tables["ComponentTable"]["properties"]
    sides["front"]["items"] = sides["back"]["anyOf"][0]["items"] = layer
    for name, table in tables.items():
        owners = [kind.__name__ for kind in getattr(schema, name, object).__mro__]
        if "type" in table["properties"]:
            table["properties"]["type"]["description"] = table["description"]
        for key, node in table["properties"].items():
            table["properties"][key] = _explained(node, [f"{owner}.{key}" for owner in owners])
    tables["DesignFile"]["properties"]["format"]["const"] = schema.FORMAT
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **tables.pop("DesignFile"),
        "title": "printkit design",
        "required": ["components"],
        "$defs": tables,
    }


def schema_text() -> str:
    return json.dumps(json_schema(), indent=1) + "\n"


def _explained(node: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """`names` are the key's under its own table, and then under those that the table inherits from."""
    name = next((name for name in names if name in DESCRIPTIONS), "")
    node = _for_toml(node)
    description = node.pop("description", DESCRIPTIONS.get(name))
    choices, suggestions = (
        node.pop("choices", CHOICES.get(name)),
        node.pop("suggestions", SUGGESTIONS.get(name)),
    )
    forms = node.pop("anyOf", None) or [node]
    if choices:
        forms = [{"enum": list(choices)}, _TEMPLATE]
    elif suggestions:
        forms = [{"enum": list(suggestions)}, *forms]
    described = {"description": description} if description else {}
    return described | (forms[0] if len(forms) == 1 else {"anyOf": forms})


def _for_toml(node: Any) -> Any:
    """TOML has no null, and `discriminator` is OpenAPI's word. Descriptions give the real defaults."""
    if isinstance(node, list):
        return [_for_toml(entry) for entry in node if entry != {"type": "null"}]
    if isinstance(node, dict):
        if node.get("type") == "object":
            # Tombi takes a table to be closed unless it is said to be open.
            node = {"additionalProperties": True, **node}
        return {
            key: _for_toml(value) for key, value in node.items() if key not in ("default", "discriminator")
        }
    return node
