"""Each recipe runs in a folder made by `printkit new`, and keeps the page's promises."""

import re
import tomllib

import pytest

from tests.docs.pages import DOCS, examples, text_of

RECIPES = examples("how-to/cookbook.md")
POSITIONS = {"at", "box", "offset", "inset", "from", "to", "points", "d"}


def positions(value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from [inner] if key in POSITIONS else positions(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from positions(inner)


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: f"line {recipe.line}")
def test_a_recipe_builds_with_no_finding_and_no_position_formula(assert_builds_cleanly, recipe):
    assert_builds_cleanly(recipe.text)
    placed = list(positions(tomllib.loads(recipe.text)))
    assert placed
    assert "{{" not in str(placed)


def test_each_recipe_has_its_picture():
    pictures = re.findall(r"\]\((cookbook/.+?)\)", text_of("how-to/cookbook.md"))
    assert len(pictures) == len(RECIPES)
    assert {DOCS / "how-to" / picture for picture in pictures} == set((DOCS / "how-to/cookbook").iterdir())
