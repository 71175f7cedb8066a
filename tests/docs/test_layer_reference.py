import pytest

from printkit.layers.registry import LAYER_TYPES
from tests.docs.pages import names


@pytest.mark.parametrize("kind", LAYER_TYPES)
def test_the_documented_keys_of_a_layer_are_the_schemas(kind):
    documented = names("layers.md", "Layers", "Key") | names(
        "text.md" if kind == "text" else "layers.md", f"`{kind}`", "Key"
    )
    assert documented == {"type", *LAYER_TYPES[kind].__struct_encode_fields__}
