"""Each recipe runs in a folder made by `printkit new`, and keeps the page's promises."""

import re
import shutil
import tomllib

import jsonschema
import pytest

import printkit
from printkit.building.json_schema import json_schema
from tests.docs.pages import DOCS, examples, text_of

RECIPES = examples("cookbook.md")
POSITIONS = {"at", "box", "offset", "inset", "from", "to", "points", "d"}


def positions(value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from [inner] if key in POSITIONS else positions(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from positions(inner)


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: f"line {recipe.line}")
def test_a_recipe_builds_with_no_finding_and_no_position_formula(run, tmp_path, recipe):
    design = tomllib.loads(recipe.text)
    jsonschema.Draft202012Validator(json_schema()).validate(design)
    run("new", "game")
    shutil.rmtree(tmp_path / "game/rules")
    (tmp_path / "game/design.toml").write_text(recipe.text, "utf-8")
    assert printkit.check("game")["findings"] == []
    built = printkit.build("game", box=False)
    assert built.findings == ()
    assert {f"{name}.pdf" for name in design["components"]} <= set(built.files)
    placed = list(positions(design))
    assert placed
    assert "{{" not in str(placed)


def test_each_recipe_has_its_picture():
    pictures = re.findall(r"\]\((cookbook/.+?)\)", text_of("cookbook.md"))
    assert len(pictures) == len(RECIPES)
    assert {DOCS / picture for picture in pictures} == set((DOCS / "cookbook").iterdir())
