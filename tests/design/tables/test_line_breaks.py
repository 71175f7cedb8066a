"""A backslash and an n, typed in a cell."""

import pytest

import printkit
from tests.reading import page_texts


@pytest.mark.parametrize(
    ("cell", "markup", "lines", "is_named"),
    [
        (r"Take a fish.\nThen swim.", "", ["Take a fish.", "Then swim."], False),
        (r"Take a fish\n and swim.", ", markup = true", ["Take a fish", "and swim."], False),
        (r"Open art\newt", "", [r"Open art\newt"], True),
        (r"Say a\\nB", ", markup = true", [r"Say a\nB"], False),
        (r"Say a\nB", ", markup = false", [r"Say a\nB"], False),
    ],
)
def test_it_breaks_the_line_or_is_named(load, cell, markup, lines, is_named):
    front = f'front = [{{ type = "text", text = "{{{{ text }}}}", inset = 5{markup} }}]'
    design = load(f'table = "t"\n{front}', files={"t": f"text\n{cell}\n"})
    built = printkit.build(design, design.folder / "out", box=False)
    printed = [line.strip() for line in page_texts(built.folder / "cards.pdf")[0].splitlines()]
    assert set(lines) <= set(printed)
    assert [found.code for found in built.findings] == ["typed-line-break"] * is_named
