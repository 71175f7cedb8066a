"""docs/format.md names what the code accepts, and its examples run."""

import re
import shutil
import tomllib

import jsonschema
import pytest

import printkit
from printkit import resources, shapes
from printkit.building.json_schema import json_schema
from printkit.design import schema
from printkit.drawing.edition import Edition
from printkit.loading.validation import LAYER_TYPES
from printkit.templating import sandbox
from printkit.templating.templates import template
from tests.docs.pages import examples, names, rows

PAGE = "format.md"
TABLES = {
    "Top level": schema.DesignFile,
    "Game": schema.GameTable,
    "Print": schema.Print,
    "Components": schema.ComponentTable,
    "Expect": schema.Expectation,
}


@pytest.mark.parametrize("heading", TABLES)
def test_the_documented_keys_are_the_schemas(heading):
    assert names(PAGE, heading, "Key") == set(TABLES[heading].__struct_encode_fields__)


@pytest.mark.parametrize("kind", LAYER_TYPES)
def test_the_documented_keys_of_a_layer_are_the_schemas(kind):
    documented = names(PAGE, "Layers", "Key") | names(PAGE, f"`{kind}`", "Key")
    assert documented == {"type", *LAYER_TYPES[kind].__struct_encode_fields__}


def test_a_components_own_print_keys_are_documented():
    (meaning,) = [row[-1] for row in rows(PAGE, "Components", "Key") if row[0] == "`print`"]
    assert set(re.findall(r"`(\w+)`", meaning)) == set(schema.ComponentPrint.__struct_fields__)


def test_shapes_and_sizes_are_documented():
    assert names(PAGE, "Shapes", "Shape") == set(shapes.KINDS)
    sizes = {
        name.strip("`"): tuple(map(float, size.split("×"))) for name, size in rows(PAGE, "Shapes", "Size")
    }
    assert sizes == shapes.NAMED_SIZES


def test_names_filters_and_functions_are_documented():
    assert names(PAGE, "Filters", "Filter") == {name for name in sandbox._SANDBOX.filters if name[0] != "_"}
    assert names(PAGE, "Functions", "Function") == set(sandbox._SANDBOX.globals)
    design = printkit.load(resources.TEMPLATES / "starter")
    cards = design.components["cards"]
    scope = Edition(design, "en").scope | cards.item_scope(cards.items[0], "en")
    known = scope.keys() - cards.items[0].fields.keys()
    assert names(PAGE, "Names", "Name") == known | {"copy", "serial", "face", "index", "value"}
    held = {row[0]: set(re.findall(r"`(\w+)`", row[1])) for row in rows(PAGE, "Names", "Name")}
    assert held["`components`"] == set(scope["components"]["cards"])
    assert held["`game`"] >= set(scope["game"])


@pytest.mark.parametrize(("source", "result"), rows(PAGE, "Functions", "Template"))
def test_a_template_gives_what_is_said(source, result):
    assert template(source.strip("`")).text({}) == result.strip("`")


@pytest.mark.parametrize("example", examples(PAGE), ids=lambda example: f"line {example.line}")
def test_an_example_is_valid_and_builds_with_no_warning(run, tmp_path, example):
    jsonschema.Draft202012Validator(json_schema()).validate(tomllib.loads(example.text))
    run("new", "game")
    shutil.rmtree(tmp_path / "game/rules")
    (tmp_path / "game/design.toml").write_text(example.text, "utf-8")
    assert printkit.check("game")["findings"] == []
    built = printkit.build("game", box=False)
    assert built.findings == ()
    assert {f"{name}.pdf" for name in tomllib.loads(example.text)["components"]} <= set(built.files)
