import pytest

from printkit.building.outputs.booklets import has_booklet, set_booklet
from printkit.faces.loading import load
from printkit.sheets.options import PAPERS
from tests.booklet.reading import DESIGN, booklet_files, texts, words

MOTTO = "**1. <b>a|b</b>** :coin: {{ 7*7 }} `x` [a](b)"
RUSSIAN = DESIGN.replace('["en", "bg", "fa"]', '["ru"]').replace('en = "Trial"', 'ru = "Проба"')
PHRASES = '[booklet]\nrules = "Правила"\nbox = "Состав"\nplayers = "Игроков: {{ game.max_players }}"\n'


@pytest.mark.parametrize(
    "place",
    ["{}", "# {}", "- {}", "| a |\n|---|\n| {} |", "`{}`", "**{}**", '![{}]({{{{ piece("cards") }}}})'],
)
def test_an_inserted_value_stays_text(booklet, place):
    assert MOTTO in texts(booklet(place.format("{{ rules.motto }}")))[1]


def test_markdown_is_read_where_asked_for(booklet):
    assert "a bold word" in texts(booklet('{{ markdown("a **bold** word") }}'))[1]


def test_marks_as_word_processors_leave_them(booklet):
    clean = booklet("# A\n\n1. b\n   - c\n2. d\n")
    assert booklet("\ufeff\u200f#\xa0A\r\n\r\n1.\xa0b\r\n\xa0\xa0\xa0• c\r\n\u200f۲. d\r\n") == clean


def test_persian_digits(booklet):
    found = words(booklet("دست {{ rules.hand }} از 12 روی A4\n\n۷. هفت\n۸. هشت", "fa"), 1)
    assert {"۵", "۱۲", "۷", "۸", "A4"} <= set(found)


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", '{{ count(1, "die", "dice") }}, {{ count(21, "die", "dice") }}', "1 die, 21 dice"),
        ("en", '{{ count(1.0, other="dice", one="die") }}, {{ count(0, "die", "dice") }}', "1 die, 0 dice"),
        ("bg", '{{ count(1, "зар", "зара") }}, {{ count(21, "зар", "зара") }}', "1 зар, 21 зара"),
        ("bg", '"Ход" {{ percent(0.1234, 1) }} {{ listed([1, 2, 3]) }}', "„Ход“ 12,3% 1, 2 и 3"),
        ("en", "{{ percent(0.9996) }} {{ percent(0.002) }} {{ percent(1) }}", "99.96% 0.2% 100%"),
        ("en", r"at 12:30:45 write \:coin: <!-- not this --> <3", "at 12:30:45 write :coin: <3"),
    ],
)
def test_wording(booklet, lang, text, expected):
    assert expected in texts(booklet(text, lang))[1]


def test_a_language_is_added_with_data_files_alone(booklet):
    text = '{% for n in (1, 3, 5, 21) %}{{ count(n, "карта", "карты", "карт", "карты") }} {% endfor %}'
    pages = texts(booklet(text, "ru", design=RUSSIAN, files={"languages/ru.toml": PHRASES}))
    assert "Правила Игроков: 4" in pages[0]
    assert "1 карта 3 карты 5 карт 21 карта" in pages[1]


def test_a_design_overrides_phrases_and_plurals(booklet):
    own = '[booklet]\ntip = "Psst"\n[plurals]\none = "n = 0..1"'
    pdf = booklet('> [!TIP]\n> {{ count(0, "die", "dice") }}', files={"languages/en.toml": own})
    assert "Psst 0 die" in texts(pdf)[1]


def test_a_missing_phrase_never_falls_back_to_english(attempt):
    files, (finding,) = attempt("> [!TIP]\n> Да", "ru", design=RUSSIAN, files={"languages/ru.toml": PHRASES})
    assert (files, finding.level, finding.where) == ({}, "error", "languages/ru.toml, booklet.tip")


def test_a_missing_translation_is_an_error(write_design):
    design = load(write_design(DESIGN, {"rules/en.md": "Play."}))
    findings = [f for lang in ("en", "fa") for f in set_booklet(design, lang, PAPERS["a4"])[1]]
    assert [(f.level, f.where) for f in findings] == [("error", "rules/fa.md")]


def test_no_rules_folder_is_no_booklet(write_design):
    design = load(write_design(DESIGN))
    assert not has_booklet(design)
    assert booklet_files(design, "en", PAPERS["a4"], "full") == ({}, [])


# Six lines of source that make many more, and then fewer, lines of Markdown.
PREAMBLE = "{% for n in range(9) %}\n- {{ n }}\n{% endfor %}\n{# a\nremark #}\n\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("{{ rules.hnad }}", 7, 'Did you mean "hand"'),
        ("a\n{% if %}", 8, "cannot be read"),
        ("{% if false %}\nx\n{% endif %}\nA 龍", 10, "龍"),
        ("{% if true %}A 龍{% endif %}\n\n\nmore", 7, "龍"),
        ("one\ntwo\nPay :coin:", 9, "art/coin.svg"),
        ("{{ 10 }}:{{ 30 }}:00\n+1:coin::coin:", 8, "art/coin.svg"),
        ("Roll :6:", 7, "art/6.svg"),
        ("one\ntwo\n龍", 9, "龍"),
        ("![a](art/none.png)", 7, "art/none.png"),
        ("![a](../secret.png)", 7, "outside"),
        ('{{ piece("card") }}', 7, 'Did you mean "cards"'),
        ('{{ piece("cards", 9) }}', 7, 'no piece with the id "9"'),
        ('{{ piece("cards", side="back") }}', 7, "has no back"),
        ('{{ count("x", "a", "b") }}', 7, "not a number"),
        ('{{ count(1, "a", "b", "c") }}', 7, "one, other"),
        ("> [!TIPP]\n> x", 7, 'Did you mean "tip"'),
        ("| a |\n|---|\n| b |\n| c | d |", 10, "more cells"),
        ("W" * 90, 7, "wider than its column"),
        ("| a |\n|---|\n| " + "word " * 900 + "|", 9, "taller than a page"),
        ("{{ back_cover() }}\n\n" + "word\n\n" * 90, 9, "one page"),
        ("a {{ page_break() }} b", 7, "stand alone"),
        (">" * 60 + " deep", 7, "limit"),
        ('{% for n in range(9000) %}{{ pieces("cards") }}{% endfor %}', 7, "limit"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_names_its_line(attempt, text, line, cause):
    files, (finding,) = attempt(PREAMBLE + text)
    assert (files, finding.level, finding.where) == ({}, "error", f"rules/en.md, line {line}")
    assert cause in finding.message


@pytest.mark.parametrize(
    "text", ['{{ "word " * 50000 }}', "{% for n in range(300) %}\na\n\n{{ page_break() }}\n\n{% endfor %}"]
)
def test_limits(attempt, text):
    assert "limit" in attempt(text)[1][0].message


def test_a_booklet_reads_any_phrase_in_either_syntax(booklet):
    own = '[booklet]\nmine = "{players} and {{ players }}, {as_typed}"\n'
    text = '{{ phrase("guide.title") }}. {{ phrase("box.minutes", n=1) }}. {{ phrase("mine") }}'
    printed = " ".join(texts(booklet(text, files={"languages/en.toml": own})))
    assert "{game}" not in printed and ": make your own copy. 1 minute. 4 and 4, {as_typed}" in printed


@pytest.mark.parametrize(
    ("tagged", "plain"),
    [
        ("Deal {% if true %}five{% endif %}\ncards.", "Deal five\ncards."),
        ("Deal {% if true %}five{% endif %}\n\nPlay.", "Deal five\n\nPlay."),
        ("- a\n{% if true %}- b{% endif %}\n- c", "- a\n- b\n- c"),
        ("| a |\n|---|\n{% if false %}| b |{% endif %}\n| c |", "| a |\n|---|\n| c |"),
        ("Deal\n{% if true %}\nfive\n{% endif %}\ncards.", "Deal\nfive\ncards."),
        ("Deal {% if true %}fi{% endif -%}\nve.", "Deal five."),
    ],
)
def test_a_line_that_ends_in_a_tag_keeps_its_end(booklet, tagged, plain):
    assert booklet(tagged) == booklet(plain)
