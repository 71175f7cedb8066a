"""The design format as a JSON Schema, with which editors complete, explain and check keys."""

import json
from typing import Any, Union

import msgspec

from printkit.design import schema
from printkit.faces.layers.checking import GroupTable
from printkit.faces.layers.registry import LAYER_TYPES

_TEMPLATE = {"type": "string", "pattern": r"\{[{%]"}
# A layer whose style gives its type.
_UNTYPED = {"$ref": "#/$defs/Style", "required": ["style"], "not": {"required": ["type"]}}


def json_schema() -> dict[str, Any]:
    """The schema, made from the structs that validate a design."""
    any_layer: Any = Union[*LAYER_TYPES.values()]
    (_, layer, _), tables = msgspec.json.schema_components([schema.DesignFile, any_layer, GroupTable])
    for table in tables.values():
        if "type" in table["properties"]:
            table["properties"]["type"]["description"] = table["description"]
        table["properties"] = {key: _explained(node) for key, node in table["properties"].items()}
    _add_layers(tables, [form["$ref"].rpartition("/")[2] for form in layer["anyOf"]])
    _require_unless(tables["ComponentTable"], "extends")
    tables["DesignFile"]["properties"]["format"]["const"] = schema.FORMAT
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **tables.pop("DesignFile"),
        "title": "printkit design",
        "required": ["components"],
        "$defs": tables,
    }


def schema_text() -> str:
    """The schema as `printkit schema` prints it."""
    return json.dumps(json_schema(), indent=1) + "\n"


def _add_layers(tables: dict[str, Any], types: list[str]) -> None:
    """The structs hold layers and styles as plain tables, since a style may complete a layer."""
    for table in tables.values():
        for key in table["properties"].keys() & {"front", "back", "layers"}:
            node = table["properties"][key]
            node.get("anyOf", [node])[0]["items"] = _ref("Layer")
    for node in tables["BoxTable"]["properties"].values():
        node["items"] = _ref("Layer")
    forms: dict[str, list[Any]] = {}
    for name in types:
        for key, node in tables[name]["properties"].items():
            forms.setdefault(key, [])
            if node not in forms[key]:
                forms[key].append(node)
        if len(tables[name]["required"]) > 1:
            _require_unless(tables[name], "style")
            tables[name]["required"] = ["type"]
    keys = {key: {"description": nodes[0]["description"], "anyOf": nodes} for key, nodes in forms.items()}
    keys["type"] = {"description": "The kind of layer.", "enum": list(LAYER_TYPES)}
    tables["Style"] = {"type": "object", "properties": keys, "additionalProperties": False}
    tables["Layer"] = {"anyOf": [*map(_ref, types), _UNTYPED]}
    for key, name in (("styles", "Style"), ("groups", "GroupTable")):
        tables["DesignFile"]["properties"][key]["additionalProperties"] = _ref(name)


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _require_unless(table: dict[str, Any], key: str) -> None:
    """Require the table's keys only where it lacks `key`, which may supply them."""
    table["anyOf"] = [{"required": table.pop("required")}, {"required": [key]}]


def _explained(node: dict[str, Any]) -> dict[str, Any]:
    """One key's schema, with the words that `about` offers turned into enums for editors."""
    node = _for_toml(node)
    description = node.pop("description", None)
    choices = node.pop("choices", None)
    suggestions = node.pop("suggestions", None)
    forms = node.pop("anyOf", None) or [node]
    if choices:
        forms = [{"enum": choices}, _TEMPLATE]
    elif suggestions:
        forms = [{"enum": suggestions}, *forms]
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
