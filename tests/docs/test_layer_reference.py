import pytest

from printkit.faces.layers.gradients import GradientTable
from printkit.faces.layers.registry import LAYER_TYPES
from printkit.faces.layers.shadows import ShadowTable
from tests.docs.pages import names


@pytest.mark.parametrize("kind", LAYER_TYPES)
def test_the_documented_keys_of_a_layer_are_the_schemas(kind):
    documented = names("reference/layers.md", "Layers", "Key")
    documented |= names("reference/text.md" if kind == "text" else "reference/layers.md", f"`{kind}`", "Key")
    if LAYER_TYPES[kind].holds:
        documented |= names("reference/layers.md", "Layers that hold layers", "Key")
    assert documented == {"type", *LAYER_TYPES[kind].__struct_encode_fields__}


@pytest.mark.parametrize(("heading", "table"), [("Gradients", GradientTable), ("Shadows", ShadowTable)])
def test_the_documented_keys_of_paint_are_the_schemas(heading, table):
    assert names("reference/layers.md", heading, "Key") == set(table.__struct_encode_fields__)
