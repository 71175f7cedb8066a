import pytest

import printkit
from tests.reading import page_texts

VERSIONED = 'range = [1, 3]\nfront = [{ type = "text", text = "{{ number %s }} v{{ game.version }}" }]'
RING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
<clipPath id="c"><path clip-rule="%s" d="M1 1H8V8H1zM3 3H6V6H3z"/></clipPath>
<rect width="9" height="9" clip-path="url(#c)"/></svg>"""


@pytest.mark.parametrize("first", ["", "version = 1"])
def test_a_new_version_alone_reprints_nothing(load, tmp_path, first):
    printkit.build(load(VERSIONED % "", f"[game]\n{first}"), tmp_path, box=False)
    same = printkit.build(load(VERSIONED % "", '[game]\nversion = "1.1"'), tmp_path, changed=True)
    assert (same.printouts, same.discard) == ((), ())
    edited = printkit.build(load(VERSIONED % "% 3", '[game]\nversion = "1.1"'), tmp_path, changed=True)
    assert [piece.id for piece in edited.discard] == ["3"]
    assert "0 v1.1" in page_texts(edited.folder / "cards.pdf")[0]


def test_art_that_differs_only_in_its_clip_rule_is_another_look(load, tmp_path):
    keys = 'range = [1, 2]\nfront = [{ type = "image", file = "{{ number }}.svg", inset = 5 }]'
    files = {"1.svg": RING % "nonzero", "2.svg": RING % "evenodd"}
    built = printkit.build(load(keys, files=files), tmp_path, format="png", dpi=20, box=False)
    assert sum(name.endswith(".png") for name in built.files) == 2
    edited = printkit.build(load(keys, files=files | {"1.svg": RING % "evenodd"}), tmp_path, changed=True)
    assert [piece.id for piece in edited.discard] == ["1"]
