import io
import re

import pypdf
import pytest

from printkit.core import resources
from tests.booklet.reading import MM, bundled, image, texts

LANGUAGES = pytest.mark.parametrize("lang", ["en", "bg", "fa"])
GAMES = pytest.mark.parametrize(("game", "pages"), [("heckmeck", 8), ("hexged", 12)])
REPEATS = ["components.cards.arrangements.2=red", "components.cards.count=2", "components.cards.expect="]
WORDS = {
    ("heckmeck", "en"): ["Knizia", "swallowed", "model-written", "the grill", "8 dice", "16 tiles", "89%"],
    ("heckmeck", "bg"): ["Книция", "погълнати", "модел", "скарата", "8 зара", "16 плочки", "89%"],
    ("heckmeck", "fa"): ["کنیتسیا", "بلعیده", "مدل", "قاپیدن", "ستون", "ژتون", "۸۹"],
    ("hexged", "en"): ["Blitz", "Pyramid", "swallowed", "reconstruction", "120 cards", "105 stones"],
    ("hexged", "bg"): ["Блиц", "Пирамида", "погълнати", "реконструкция", "120 карти", "105 камъка"],
    ("hexged", "fa"): ["هرم", "بلعیده", "بازسازی", "قلمرو", "۱۲۰", "۱۰۵"],
}


@GAMES
@LANGUAGES
def test_booklet(game, pages, lang):
    reading, folding = bundled(game, lang)
    text = " ".join(texts(reading))
    assert [word for word in WORDS[game, lang] if word not in text] == []
    assert not re.search(r"[{}*|]|\[!" + ("|[0-9]" if lang == "fa" else ""), text)
    reader = pypdf.PdfReader(io.BytesIO(reading))
    assert (len(reader.pages), len(texts(folding))) == (pages, pages // 2)
    assert reader.root_object["/Lang"] == lang
    assert (reader.root_object["/ViewerPreferences"].get("/Direction") == "/R2L") == (lang == "fa")
    assert reader.metadata.title.split(" – ")[0] in texts(reading)[0]
    assert len(reader.outline) >= 7
    for at in range(pages):
        page = image(reading, at, 0.5)
        left, top, right, bottom = page.point(lambda value: 255 - value).getbbox()
        assert min(left, top, page.width - right, page.height - bottom) >= 6 * MM / 2 - 0.6


@GAMES
@LANGUAGES
def test_half_letter_needs_no_blank_page_either(game, pages, lang):
    assert len(texts(bundled(game, lang, paper="letter")[0])) == pages


def beside(pdf, number, *nouns):
    """How often a number stands next to one of these words. Readers differ on their order in Persian."""
    noun = "|".join(nouns)
    return len(re.findall(rf"(?<!\d){number} ?(?:{noun})|(?:{noun}) ?{number}(?!\d)", " ".join(texts(pdf))))


@pytest.mark.parametrize(
    ("lang", "old", "new", "noun"), [("en", 8, 10, "dice"), ("bg", 8, 10, "зара"), ("fa", "۸", "۱۰", "تاس")]
)
def test_more_dice(lang, old, new, noun):
    before, after = bundled("heckmeck", lang)[0], bundled("heckmeck", lang, "components.dice.count=10")[0]
    assert beside(before, old, noun) == beside(after, new, noun) == 3
    assert beside(after, old, noun) == 0
    assert not re.search("89|۸۹", " ".join(texts(after)))


@pytest.mark.parametrize(("lang", "old", "new"), [("en", "21", "15"), ("bg", "21", "15"), ("fa", "۲۱", "۱۵")])
def test_another_target_leaves_only_the_name(lang, old, new):
    def times(number, *overrides):
        return re.findall(r"\d+", " ".join(texts(bundled("hexged", lang, *overrides)[0]))).count(number)

    source = (resources.DESIGNS / "hexged" / "rules" / f"{lang}.md").read_text(encoding="utf-8")
    names = len(re.findall("(?:Hexged|Хексгед|هکس‌گد) 21", source))
    # The contents print the name once more, and the note on ties, which is for 21 alone, once less.
    assert times(old, "rules.target=15") == names
    assert times(new, "rules.target=15") - times(new) == times(old) - names - 1 > 8


@pytest.mark.parametrize(
    ("game", "overrides", "present", "absent"),
    [
        ("hexged", ["rules.equal_turns=true"], "Sudden death", "21 stones wins at once"),
        ("hexged", ["rules.bonus_colour=red"], "discs is red", "discs is white"),
        ("hexged", ["rules.bonus_colour=none"], "up to 6 stones", "Bonus"),
        ("hexged", ["rules.contacts=1"], "least 1 contact point", "2 contact points"),
        ("hexged", ["rules.hand=8"], "left with 5 cards", "10 cards"),
        ("hexged", [], "agree on our tie-break", "In a tie (our rule)"),
        ("hexged", ["rules.tie_break=true"], "In a tie (our rule)", "agree on our tie-break"),
        ("hexged", [], "240 (2 decks)", "needs a card that has that colour twice"),
        ("hexged", ["rules.target=15"], "4 a good one", "decks)"),
        ("hexged", ["rules.target=15"], "has the advantage. For", "7 in 10"),
        ("hexged", REPEATS, "needs a card that has that colour twice", "a colour twice"),
        ("hexged", REPEATS, "the top one included.", "a good one"),
        ("hexged", ["components.cards.size=30", "components.parts.size=31"], "about 70 cm", "100 cm"),
        ("heckmeck", ["rules.worm_value=6"], "worth 6 points", "worth 5 points"),
        ("heckmeck", ["components.tiles.range=[21, 28]"], "from 21 to 28", "36"),
    ],
)
def test_other_rules(game, overrides, present, absent):
    text = " ".join(texts(bundled(game, "en", *overrides)[0]))
    assert present in text
    assert absent not in text


@pytest.mark.parametrize(
    ("lang", "name", "old"),
    [("en", "green", "sky blue"), ("bg", "зелено", "светлосиньо"), ("fa", "سبز", "روشن")],
)
def test_every_colour_has_a_name(lang, name, old):
    changes = ("components.cards.arrangements.3=green", "components.cards.arrangements.4=teal")
    page = texts(bundled("hexged", lang, *changes)[0])[2]
    assert name in page and "teal" in page and old not in page


@pytest.mark.parametrize(
    ("lang", "reference", "ties"),
    [
        ("en", "step 1 (page 5)", "ties far more"),
        ("bg", "стъпка 1 (стр. 5)", "наравно"),
        ("fa", "۵", "مساوی"),
    ],
)
def test_hexged_has_references_and_owns_up_to_its_ties(lang, reference, ties):
    pages = texts(bundled("hexged", lang)[0])
    assert reference in pages[3] and ties in pages[10]


@LANGUAGES
def test_the_way_to_the_real_deck_is_given(lang):
    page = texts(bundled("hexged", lang)[0])[10]
    assert "facebook" in page and "hexged" in page


@pytest.mark.parametrize("change", ["palette.red=#00A000", "components.cards.arrangements.1=green"])
def test_a_cover_picture_of_other_cards_gives_way_to_the_real_ones(change):
    def is_night(*overrides):
        cover = image(bundled("hexged", "en", *overrides)[0], 0).convert("L")
        return cover.crop((40, 180, 380, 190)).resize((1, 1)).getpixel((0, 0)) < 128

    assert is_night() and not is_night(change)


def test_the_same_design_gives_the_same_bytes():
    assert bundled.__wrapped__("heckmeck", "fa") == bundled("heckmeck", "fa")
