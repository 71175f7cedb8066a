import json
import tomllib

import pytest
from jsonschema import Draft202012Validator

from printkit.building import settings
from printkit.building.json_schema import json_schema
from printkit.building.outputs import registry
from printkit.core import resources
from printkit.sheets import options
from tests.docs.pages import text_of

SCHEMA = json_schema()
DESIGNS = [*resources.DESIGNS.glob("*/design.toml"), resources.TEMPLATES / "starter/design.toml"]
CARD = '[components.cards]\nshape = "rect"\nsize = "poker"\n'


def faults(toml):
    return [error.message for error in Draft202012Validator(SCHEMA).iter_errors(tomllib.loads(toml))]


def test_the_published_schema_is_current(run):
    Draft202012Validator.check_schema(SCHEMA)
    published = json.loads(text_of("design.schema.json"))
    assert published == json.loads(run("schema").out), "Run: printkit schema > docs/design.schema.json"


def test_every_key_has_a_description():
    tables = {"DesignFile": SCHEMA, **SCHEMA["$defs"]}
    found = {
        f"{name}.{key}": node.get("description")
        for name, table in tables.items()
        for key, node in table.get("properties", {}).items()
    }
    assert [key for key in found if not found[key]] == [], "Describe each with about()"


@pytest.mark.parametrize("path", DESIGNS, ids=lambda path: path.parent.name)
def test_what_ships_is_valid(path):
    assert faults(path.read_text("utf-8")) == []


@pytest.mark.parametrize(
    "slip",
    [
        CARD.replace("rect", "square"),
        CARD + "cuont = 2",
        CARD + 'front = [{ type = "text" }]',
        CARD + 'front = [{ type = "text", text = "a", align = "middle" }]',
        CARD + 'front = [{ type = "fill", radius = 2 }]',
        CARD + 'front = [{ type = "stack", layers = [{ type = "text", txet = "a" }] }]',
        CARD + 'front = [{ type = "fill", fill = { gradient = ["red", "blue"], angel = 3 } }]',
        CARD + "[styles.a]\nsiez = 9",
        CARD + '[groups.a]\nlayers = [{ type = "blob" }]',
        CARD + 'print.layout = "loose"',
        "format = 2\n" + CARD,
        "format = 1",
    ],
)
def test_a_slip_is_marked(slip):
    assert len(faults(slip)) == 1


def test_a_style_may_give_what_a_layer_needs():
    style = '[styles.a]\ntype = "text"\ntext = "a"\nsize = 9\n'
    assert faults(style + CARD + 'front = [{ type = "text", style = "a" }, { style = "a" }]') == []


def test_a_template_may_stand_for_a_choice():
    assert faults(CARD + 'front = [{ type = "text", text = "a", align = "{{ side }}" }]') == []


def test_the_choices_are_those_that_printkit_accepts():
    accepted = {
        "ComponentPrint.layout": options.LAYOUTS,
        "ComponentPrint.duplex": options.DUPLEX_MODES,
        "Print.marks": options.MARKS,
        "Print.ink": settings.INKS,
        "Print.format": registry.FORMATS,
        "ComponentPrint.paper": options.PAPERS,
    }
    for name, words in accepted.items():
        table, key = name.split(".")
        assert set(SCHEMA["$defs"][table]["properties"][key]["anyOf"][0]["enum"]) == set(words), name


def test_a_component_that_extends_another_needs_no_shape():
    assert faults(CARD + '[components.more]\nextends = "cards"') == []
    assert len(faults(CARD + "[components.more]\ncount = 2")) == 1
