"""Each language's guide leads to pieces and a box in that language, with no `--lang`."""

import pytest

import printkit
from tests import reading
from tests.sheets.box.designs import component, game

TILES = """
[components.tiles]
shape = "rect"
size = 30
range = [21, {last}]
front = [{{ type = "text", text = "{text}", box = [3, 3, 24, 24], size = 14, min_size = 14 }}]
"""


@pytest.fixture
def build(write_design, tmp_path):
    def build(last=22, text="{{ number }}", **options):
        toml = game(TILES.format(last=last, text=text) + component(count=1), languages=["en", "fa"])
        return printkit.build(write_design(toml), tmp_path / "out", **options)

    return build


def seen(result, name):
    pdf = result.folder / name
    return " ".join(
        line for page in range(len(reading.page_sizes(pdf))) for line in reading.seen_lines(pdf, page)
    )


def paths(result):
    return [printout.path for printout in result.printouts]


def test_the_persian_guide_leads_to_persian_digits_and_a_persian_box(build):
    result = build()
    assert paths(result) == ["tiles.pdf", "tiles-fa.pdf", "cards.pdf", "box.pdf", "box-fa.pdf"]
    assert "21" in seen(result, "tiles.pdf") and "۲۱" in seen(result, "tiles-fa.pdf")
    assert "players" in seen(result, "box.pdf") and "players" not in seen(result, "box-fa.pdf")
    english, persian = (seen(result, f"guide-{lang}.pdf") for lang in ("en", "fa"))
    assert [name for name in paths(result) if name in english] == ["tiles.pdf", "cards.pdf", "box.pdf"]
    assert [name for name in paths(result) if name in persian] == ["tiles-fa.pdf", "cards.pdf", "box-fa.pdf"]


def test_changed_keeps_to_the_languages_of_the_last_build(build):
    build(box=False)
    assert paths(build(changed=True)) == []
    assert paths(build(23, changed=True)) == ["tiles.pdf", "tiles-fa.pdf"]
    assert paths(build(only="tiles:1")) == ["tiles.pdf"]
    build(lang="en", box=False)
    assert paths(build(changed=True)) == []


@pytest.mark.parametrize("faulty", ["'w' * 90", "1 // 0"])
def test_a_fault_in_a_language_that_was_not_asked_for_stops_nothing(build, faulty):
    text = f"{{{{ {faulty} if lang == 'fa' else number }}}}"
    result = build(text=text)
    assert [finding.code for finding in result.findings] == ["language-left-out"]
    assert paths(result) == ["tiles.pdf", "cards.pdf", "box.pdf"]
    assert "tiles.pdf" in seen(result, "guide-fa.pdf")
    with pytest.raises((printkit.CheckFailed, printkit.InputError)):
        build(text=text, lang="fa")
