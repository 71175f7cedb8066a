"""docs/reference/format.md names what the code accepts, and its examples run."""

import re

import pytest

import printkit
from printkit.core import resources
from printkit.core.templating import templates
from printkit.core.templating.templates import template
from printkit.design import schema
from printkit.faces.drawing import RenderContext
from tests.docs.pages import names, rows

PAGE = "reference/format.md"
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


def test_a_components_own_print_keys_are_documented():
    (meaning,) = [row[-1] for row in rows(PAGE, "Components", "Key") if row[0] == "`print`"]
    assert set(re.findall(r"`(\w+)`", meaning)) == set(schema.ComponentPrint.__struct_fields__)


def test_names_filters_and_functions_are_documented():
    assert names(PAGE, "Filters", "Filter") == {name for name in templates._SANDBOX.filters if name[0] != "_"}
    assert names(PAGE, "Functions", "Function") == set(templates._SANDBOX.globals)
    design = printkit.load(resources.TEMPLATES / "starter")
    cards = design.components["cards"]
    scope = RenderContext(design, "en").scope | cards.item_scope(cards.items[0], "en")
    known = scope.keys() - cards.items[0].fields.keys()
    assert names(PAGE, "Names", "Name") == known | {"copy", "serial", "face", "index", "value"}
    held = {row[0]: set(re.findall(r"`(\w+)`", row[1])) for row in rows(PAGE, "Names", "Name")}
    assert held["`components`"] == set(scope["components"]["cards"])
    assert held["`game`"] >= set(scope["game"])


@pytest.mark.parametrize(("source", "result"), rows(PAGE, "Functions", "Template"))
def test_a_template_gives_what_is_said(source, result):
    assert template(source.strip("`")).text({}) == result.strip("`")
