"""Each design in the reference pages runs, in a folder made by `printkit new`."""

import pytest

from tests.docs.pages import examples

DESIGNS = [
    pytest.param(example, id=f"{page}, line {example.line}")
    for page in (
        "how-to/box.md",
        "reference/findings.md",
        "reference/format.md",
        "reference/layers.md",
        "reference/pieces.md",
        "reference/text.md",
    )
    for example in examples(page)
    if example.kind == "toml" and "[components." in example.text
]


@pytest.mark.parametrize("example", DESIGNS)
def test_an_example_is_valid_and_builds_with_no_warning(assert_builds_cleanly, example):
    assert_builds_cleanly(example.text)
