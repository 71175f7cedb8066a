import pytest

from printkit.graphics.text.fonts import FontLibrary, MissingGlyph
from tests.graphics.text.setting import bar_font, block, printed
from tests.reading import ink_box, page_texts, render


@pytest.fixture
def fonts(write_design):
    return lambda files: write_design("", {f"fonts/{name}": data for name, data in files.items()})


def bar(folder, text="H", **style):
    """The printed bar's width and height, in thousandths of the font size."""
    left, top, right, bottom = ink_box(render(printed(text, folder=folder, size=50, **style)))
    return pytest.approx(((right - left) * 20, (bottom - top) * 20), abs=8)


@pytest.mark.parametrize("kind", ["ttf", "otf", "variable"])
def test_each_kind_of_font_is_printed_and_searchable(fonts, kind):
    folder = fonts({"x.otf" if kind == "otf" else "x.ttf": bar_font("Bars", kind=kind)})
    assert bar(folder, font="Bars") == (200, 700)
    assert page_texts(printed("H H", folder=folder, font="Bars")) == ["H H"]


@pytest.mark.parametrize(
    "name", ["Tall Bars", "tall-bars", "My Font", "fonts/My Font.TTF", "fonts\\My Font.TTF"]
)
def test_ways_to_name_a_font(fonts, name):
    folder = fonts({"My Font.TTF": bar_font("Tall Bars"), "._My Font.TTF": b"\0", "OFL.txt": "Licence"})
    assert bar(folder, font=name) == (200, 700)


def test_bold_comes_from_the_family(fonts):
    weights = {"light.ttf": (300, 100), "plain.ttf": (400, 200), "heavy.ttf": (700, 500)}
    folder = fonts(
        {name: bar_font("Bars", weight=weight, stem=stem) for name, (weight, stem) in weights.items()}
    )
    assert bar(folder, font="Bars") == (200, 700)
    assert bar(folder, font="light") == (100, 700)
    assert bar(folder, "**H**", font="light") == (500, 700)


def test_bold_comes_from_a_weight_axis(fonts):
    assert bar(fonts({"x.ttf": bar_font("Bars", kind="variable")}), font="Bars", bold=True) == (400, 700)


@pytest.mark.parametrize("kind", ["ttf", "otf"])
def test_a_style_that_the_family_lacks_is_imitated(fonts, kind):
    folder = fonts({"x.ttf": bar_font("Bars", kind=kind)})
    assert bar(folder, font="Bars", bold=True) == (230, 715)
    assert bar(folder, font="Bars", italic=True) == (340, 700)


def test_fallbacks(fonts):
    folder = fonts({"x.ttf": bar_font("Bars", "H龍")})
    names = [run.font.name for run in block("Hя♠", folder=folder, font="Bars").runs(0, 0)]
    assert names == ["Bars-400", "FiraGO-Regular", "NotoSansSymbols2-Regular"]
    assert bar(folder, "龍") == (200, 700)
    assert len(block("龍龍龍", folder=folder, width=7).lines) == 2


def test_a_blank_glyph_counts_as_missing(fonts):
    (run,) = block("?", folder=fonts({"x.ttf": bar_font("Bars")}), font="Bars").runs(0, 0)
    assert run.font.name == "FiraGO-Regular"


def test_a_missing_glyph_is_named():
    with pytest.raises(MissingGlyph) as caught:
        block("a 龍")
    assert str(caught.value) == 'no font has "龍" (U+9F8D). Add one under fonts/.'


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Tal Bar", 'Did you mean "Tall Bars"'),
        ("Comic Sans", "under fonts/, or choose from: FiraGO, Tall Bars"),
        ("fonts/bar.ttf", 'Did you mean "bars.ttf"'),
        ("../bars.ttf", "outside the design's folder"),
        ("web.woff2", "is a web font"),
    ],
)
def test_an_unknown_font_gets_a_remedy(fonts, name, message):
    with pytest.raises(ValueError, match=message):
        FontLibrary(fonts({"bars.ttf": bar_font("Tall Bars"), "web.woff2": b"wOF2"})).font(name)


@pytest.mark.parametrize(
    "data", [b"", b"<html>Not found</html>", bar_font("Bars")[:-40]], ids=["empty", "page", "cut"]
)
def test_a_damaged_font_is_named(fonts, data):
    with pytest.raises(ValueError, match=r'"fonts/x\.ttf" is damaged'):
        FontLibrary(fonts({"x.ttf": data})).font("x")


def test_damage_that_shows_only_in_the_outlines_is_named(fonts):
    data = bytearray(bar_font("Bars", kind="variable"))
    units = data.index(bytes.fromhex("5f0f3cf5")) + 6
    data[units : units + 2] = (16).to_bytes(2)
    with pytest.raises(ValueError, match=r'"fonts/x\.ttf" is damaged: it cannot draw'):
        block("H", folder=fonts({"x.ttf": bytes(data)}), font="x")


@pytest.mark.parametrize("tag", [b"head", b"wght"])
def test_a_garbled_tag_is_named(fonts, tag):
    with pytest.raises(ValueError, match="is damaged"):
        FontLibrary(fonts({"x.ttf": bar_font("Bars", kind="variable").replace(tag, b"\xff" * 4)})).font("x")


def test_a_link_cannot_leave_the_folder(fonts, tmp_path):
    folder = fonts({"OFL.txt": ""})
    (tmp_path / "other.ttf").write_bytes(bar_font("Bars"))
    (folder / "fonts/x.ttf").symlink_to(tmp_path / "other.ttf")
    with pytest.raises(ValueError, match="outside the design's folder"):
        FontLibrary(folder).font("Bars")


def test_a_changed_font_file_changes_the_fingerprint(write_design):
    folders = [
        write_design("", {"fonts/x.ttf": bar_font("Bars", stem=stem)}, f"d{stem}") for stem in (200, 201)
    ]
    first, second = (block("H", folder=folder, font="x").runs(0, 0)[0].fingerprint() for folder in folders)
    assert first != second
