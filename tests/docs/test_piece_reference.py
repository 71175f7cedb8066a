from printkit.design.shapes.basic import NAMED_SIZES
from printkit.design.shapes.registry import KINDS
from tests.docs.pages import names, rows

PAGE = "reference/pieces.md"


def test_shapes_and_sizes_are_documented():
    assert names(PAGE, "Shapes", "Shape") == set(KINDS)
    sizes = {
        name.strip("`"): tuple(map(float, size.split("×"))) for name, size in rows(PAGE, "Shapes", "Size")
    }
    assert sizes == NAMED_SIZES
