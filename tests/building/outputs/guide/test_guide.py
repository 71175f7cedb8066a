import re
import tomllib
from pathlib import Path

import pdfplumber
import pytest

from printkit.core import resources
from tests import reading
from tests.sheets.box.designs import BACK, DICE, FLOWER, component, game

ALL = ["en", "bg", "fa"]
RULES = {f"rules/{lang}.md": "# A\n\nB\n" for lang in ALL}


@pytest.fixture
def guide(run, write_design, tmp_path):
    """The text of one guide, with its white space made plain."""

    def guide(toml, *flags, lang="en", files=None):
        outcome = run("build", write_design(toml, files), *flags)
        assert (outcome.code, outcome.err) == (0, "")
        return " ".join(" ".join(reading.page_texts(tmp_path / f"output/game/guide-{lang}.pdf")).split())

    return guide


def catalogue(lang, table):
    return (resources.TEMPLATES / "languages" / lang / f"{table}.toml").read_text(encoding="utf-8")


def test_counts_are_those_of_the_files(guide, tmp_path):
    tiles = component("tiles", size=[60, 60], count=13, more='stock = "board"')
    text = guide(game(component(count=19, more=BACK) + tiles + DICE, languages=ALL[:2]), files=RULES)
    pages = {path.stem: len(reading.page_sizes(path)) for path in (tmp_path / "output/game").glob("*.pdf")}
    assert (pages["cards"], pages["tiles"]) == (6, 2)
    for words in (
        "cards.pdf 19 pieces card 3 both sides, flip on the long edge",
        "tiles.pdf 13 pieces paper, for board 2 one side",
        "dice.pdf 54 dice stickers sticker paper 1 one side",
        "dice-nets.pdf or 8 dice to fold card 1 one side",
        "rules-en-booklet.pdf the rules plain paper 1 both sides, flip on the short edge",
        f"{3 + pages['box']} sheets of white card",
        "3 sheets of plain paper",
        "2 sheets of grey board, at most 1.3 mm thick",
        "Either 8 blank 16 mm dice and 1 sheet of sticker paper, or 1 sheet of card",
        "100% (actual size)",
    ):
        assert words in text
    assert "rules-bg" not in text


@pytest.mark.parametrize(
    ("pieces", "flags", "said", "unsaid"),
    [
        (component(), [], "a pair of ticks", "Hold a two-sided sheet"),
        (component(), ["--marks", "guillotine"], "cut each strip", "--tool guillotine"),
        (component(), ["--marks", "silhouette"], "Silhouette Studio", "a pair of ticks"),
        (component(), ["--marks", "none"], "no cut marks", "a pair of ticks"),
        (component(shape="circle", size=30), [], "cards.pdf: cut with scissors", "a pair of ticks"),
        (
            component(more=BACK),
            ["--duplex", "short"],
            "card 3 both sides, flip on the short edge",
            "long edge",
        ),
        (component(more=BACK), ["--duplex", "fold"], "glue the halves together", "both sides"),
        (component(more=BACK + '\nstock = "board"'), [], "for board 6 one side", "both sides"),
        (component("map", "polyhex", 80, 1, FLOWER), [], "map.pdf: the pieces are larger", "blank"),
        (
            component("map", size=[320, 250], count=1),
            ["--tool", "cricut", "--dpi", "9"],
            "runs on.",
            "letter",
        ),
    ],
)
def test_the_advice_follows_the_build(guide, pieces, flags, said, unsaid):
    text = guide(game(pieces), "--no-box", *flags)
    assert said in text and unsaid not in text


@pytest.mark.parametrize("paper", ["letter", "a3", "100x150mm"])
def test_the_guide_is_on_the_builds_paper_within_its_margins(guide, tmp_path, paper):
    guide(game(component()), "--paper", paper, "--no-box")
    path = tmp_path / "output/game/guide-en.pdf"
    size = sorted(reading.page_sizes(path.with_name("cards.pdf"))[0])
    for page, (width, height) in enumerate(reading.page_sizes(path)):
        left, top, right, bottom = reading.ink_box(reading.render(path, page, 60), 60)
        assert [width, height] == pytest.approx(size, abs=0.01)
        assert min(left, top, width - right, height - bottom) > 6


def test_the_easier_ways_are_those_that_apply(guide):
    tiles = component("tiles", size=[24, 48], more=BACK) + component("mat", count=2, more='stock = "board"')
    dice = component("dice", "die", 16, 8, 'faces = [1, 2, 3, 4, 5, "worm"]')
    text = guide(game(tiles + dice))
    for words in (
        "build with --ink low",
        "tiles.pdf: if your printer cannot line up two sides",
        "mat.pdf: print on card and leave out the board",
        "tiles.pdf: doubled pieces",
        "build with --thickness 0.7mm",
        "take 8 ordinary dice, and count 6 as “worm”",
    ):
        assert words in text
    assert "Easier ways" not in guide(
        game(component(more=BACK)), "--ink", "low", "--duplex", "fold", "--no-box"
    )


@pytest.mark.parametrize(
    ("faces", "said"),
    [
        ('[0, 2, "hit", "hit", 5, 5]', "count 1 as , 3 as “hit” , 4 as “hit” , 6 as ."),
        (
            "[1, 2, 3, 4, 5, 6, 7, 8]",
            "If only the numbers matter, you need not make dice: take 2 ordinary dice with 8",
        ),
    ],
)
def test_ordinary_dice_keep_the_numbers_that_a_die_has(guide, faces, said):
    text = guide(game(component("dice", "die", 20, 2, f"faces = {faces}")), "--no-box")
    assert said.replace(" ", "") in text.replace(" ", "")


def test_the_packs_guide_names_only_the_packs_files(guide, tmp_path):
    pieces = component(count=10, more=BACK + '\nname = "Fruit"') + component(
        "coins", size=20, count=6, more=BACK
    )
    text = guide(game(pieces + DICE), "--pack", files={"rules/en.md": "# A\n\nB\n"})
    folder = tmp_path / "output/game"
    printed = {f"pack/{path.name}" for path in folder.glob("pack/*.pdf")}
    assert set(re.findall(r"[\w/-]+\.pdf", text)) == printed
    assert len(reading.page_sizes(folder / "pack/card-a4-long-edge.pdf")) == 4
    with pdfplumber.open(folder / "guide-en.pdf") as pdf:
        line = next(each for each in pdf.pages[0].extract_text().splitlines() if "card-a4-long-edge" in each)
    assert " card 2 " in line
    for words in (
        "Fruit: pages 1–4",
        "coins: pages 3–4",
        "along the solid grey lines",
        "dice (to fold): leave",
    ):
        assert words in text


def test_plurals_and_digits(guide):
    toml = game(component(count=100) + component("tiles", count=1, more='stock = "sticker"'), languages=ALL)
    bulgarian = guide(toml, "--no-box", lang="bg")
    for words in ("12 листа бял картон", "1 лист самозалепваща", "100 елемента", "1 елемент "):
        assert words in bulgarian
    persian = guide(toml, "--no-box", lang="fa")
    assert "۱۲" in persian and not re.search("[0-9]", re.sub("A4|4A", "", persian))


@pytest.mark.parametrize("table", ["box", "guide"])
@pytest.mark.parametrize("lang", ["bg", "fa"])
def test_each_catalogue_has_the_english_phrases_with_their_values_and_commands(lang, table):
    def fields(lang):
        phrases = tomllib.loads(catalogue(lang, table))[table]
        found = {
            key: phrase["other"] if isinstance(phrase, dict) else phrase for key, phrase in phrases.items()
        }
        return {key: set(re.findall(r"\{\w+\}|`[a-z-][^`]*`", text)) for key, text in found.items()}

    assert fields(lang) == fields("en")


def test_a_language_without_phrases_gets_a_warning_and_no_english(run, write_design, tmp_path):
    outcome = run("build", write_design(game(component(), languages=["de", "en"])))
    box, guide = outcome.err.splitlines()
    assert outcome.code == 0
    assert "languages/de.toml" in box and "box.pdf is left out" in box
    assert "languages/de.toml" in guide and "guide-de.pdf is left out" in guide
    assert sorted(path.name for path in (tmp_path / "output/game").glob("*.pdf")) == [
        "box-en.pdf",
        "cards.pdf",
        "guide-en.pdf",
    ]


def test_a_language_is_added_with_data_alone(guide):
    forms = (
        'sheets = { one = "{n} arkusz", few = "{n} arkusze", many = "{n} arkuszy", other = "{n} arkusza" }'
    )
    polish = re.sub("(?m)^sheets = .*", forms, catalogue("en", "guide")) + catalogue("en", "box")
    pieces = component(count=180) + component("tiles", count=40, more='stock = "sticker"')
    text = guide(game(pieces, languages=["pl"]), lang="pl", files={"languages/pl.toml": polish})
    assert re.search("2[2-4] arkusze of white card", text) and "5 arkuszy of sticker" in text


@pytest.mark.parametrize(
    ("phrase", "told"),
    [('"{gmae}"', 'Did you mean "game"?'), ("3", "text in quotes"), ('{ one = "x" }', "text in quotes")],
)
def test_a_faulty_phrase_is_named(run, write_design, phrase, told):
    outcome = run(
        "build", write_design(game(component()), {"languages/en.toml": f"[guide]\ntitle = {phrase}"})
    )
    assert outcome.code == 2 and "languages/en.toml, guide.title" in outcome.err and told in outcome.err


def test_a_users_text_stays_text(guide):
    title = "{n} `a b` **c**"
    assert f"{title}: make your own copy" in guide(game(component()).replace("Orchard", title))


@pytest.mark.parametrize(("pages", "stapled"), [(1, False), (5, True)])
def test_only_a_booklet_of_several_sheets_is_stapled(guide, pages, stapled):
    rules = {"rules/en.md": "\n\n{{ page_break() }}\n\n".join(["Words"] * pages)}
    text = guide(game(component()), "--no-box", files=rules)
    assert ["a stapler" in text, "staple the fold" in text] == [stapled] * 2
    assert ("fold the sheet in half" in text) is not stapled


def test_a_booklet_that_needs_larger_paper_is_bought_and_printed_apart(run, write_design, guide, tmp_path):
    toml = game(component())
    assert "exception" not in guide(toml, "--no-box", files=RULES)
    assert run("build", write_design(toml, RULES), "--no-box", "--paper", "a5").code == 0
    text = " ".join(" ".join(reading.page_texts(tmp_path / "output/game/guide-en.pdf")).split())
    assert "1 sheet of plain A4 paper, for the rules" in text and "sheet of plain paper" not in text
    assert "is the exception: it is set for A4 paper" in text and "Choose A5 paper" in text


def test_packing_opens_each_line_with_a_name_or_a_file(guide):
    pieces = component(more='name = "Fruit cards"') + component("coins", "circle", 20, 10)
    text = guide(game(pieces))
    assert re.search("bottom up: Fruit cards: in one pile coins.pdf: loose, (on top|alongside)", text)


def test_commands_are_bold_and_the_words_round_them_are_not(guide, tmp_path):
    guide(game(component(more=BACK)), "--no-box")
    with pdfplumber.open(tmp_path / "output/game/guide-en.pdf") as pdf:
        words = [word for page in pdf.pages for word in page.extract_words(extra_attrs=["fontname"])]
    bold = {word["text"]: "Bold" in word["fontname"] for word in words}
    assert [bold[word] for word in ("run", "printkit", "calibrate", "--tool")] == [False, True, True, True]


def test_the_warning_names_an_english_catalogue_that_can_be_opened(run, write_design):
    outcome = run("build", write_design(game(component(), languages=["de"])), "--no-box")
    assert "[guide]" in Path(re.search("Translate (.*) into", outcome.err)[1]).read_text("utf-8")
