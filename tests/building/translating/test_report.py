import pytest

from printkit.building.translating.update import translate
from tests.building.translating.translator import CARDS, edit, report

DESIGN = f'game.languages = ["en", "bg"]\nrules = {{ hand = 4, rounds = 3 }}\n{CARDS}'
ENGLISH = """\
# Setting up

Deal {{ rules.hand }} cards to each of the players.

# A turn

1. Draw.
2. Play.

# The end

Stop after {{ rules.rounds }} rounds.
"""
BULGARIAN = "# Начало\n\nРаздайте {{ rules.hand }}.\n\n# Ход\n\n1. Теглете.\n2. Играйте.\n\n"
BULGARIAN += "# Край\n\nСлед {{ rules.rounds }}.\n"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("# Ход\n\n1. Теглете.\n2. Играйте.\n", "", 'the section "A turn" (rules/en.md, line 5) is missing'),
        ("{{ rules.hand }}", "4", "does not use rules.hand"),
        ("{{ rules.rounds }}", "{{ rules.hand }}", "does not use rules.rounds and also uses rules.hand"),
        ("2. Играйте.\n", "", "has 1 list item in place of 2"),
        ("# Край", "# Съвети\n\nБез.\n\n# Край", '"Съвети" is not in rules/en.md'),
        (
            "Раздайте {{ rules.hand }}.",
            "Deal {{ rules.hand }} cards to each of the players.",
            "another language",
        ),
    ],
)
def test_booklets_are_compared_by_sections_and_values(write_design, old, new, told):
    folder = write_design(DESIGN, {"rules/en.md": ENGLISH, "rules/bg.md": BULGARIAN.replace(old, new)})
    (finding,), figures = report(folder, "bg")
    assert told in finding.message and finding.where.startswith("rules/bg.md")
    assert (figures["done"] < 1) == ("missing" in told)


def test_a_value_may_be_reached_by_another_name(write_design):
    own = "{% set n = rules.hand %}\n" + BULGARIAN.replace("rules.hand", "n")
    assert report(write_design(DESIGN, {"rules/en.md": ENGLISH, "rules/bg.md": own}), "bg")[0] == []


def test_texts_that_print_in_another_language_are_named_without_a_po_file(write_design):
    layers = [
        "{{ title }}",
        "{{ text }}",
        "Cost: {{ cost }}",
        "+{{ cost }}",
        "{{ 'Да' if lang == 'bg' else 'Yes' }}",
    ]
    front = ", ".join(f'{{ type = "text", text = "{text}" }}' for text in layers)
    table = "title,title_bg,text,cost,note\nOak,Дъб,Draw one.,1,Redraw\n"
    findings, figures = report(
        write_design(f'{DESIGN}table = "t.csv"\nfront = [{front}]', {"t.csv": table}), "bg"
    )
    assert sorted(finding.message.split('"')[1] for finding in findings) == ["Cost: {cost}", "Draw one."]
    assert "t.csv, row 2" in {finding.where for finding in findings} and figures["missing"] == 2


def test_a_column_that_repeats_the_source_is_named(write_design):
    design = f'game.name = "Oaks"\n{DESIGN}table = "t.csv"\n'
    design += 'front = [{ type = "text", text = "{{ text }}" }]'
    table = "text,text_bg\nDraw one card.,Draw one card.\nDJ,DJ\n"
    (finding,), _ = report(write_design(design, {"t.csv": table}), "bg")
    assert (finding.where, finding.code) == ("t.csv, row 2", "translation-missing")


def test_columns_texts_by_language_and_booklets_go_stale(write_design):
    def stale():
        findings, figures = report(folder, "bg")
        places = [found.where.rpartition("/")[2] for found in findings if found.code == "translation-stale"]
        assert figures["stale"] == len(places)
        return places

    layer = 'table = "c.csv"\nfront = [{ type = "text", text = "{{ text }}" }]'
    files = {"rules/en.md": ENGLISH, "rules/bg.md": BULGARIAN, "c.csv": "text,text_bg\nRun,Бягай\nGo,Върви\n"}
    folder = write_design(f'game.tagline = {{ en = "Be quick", bg = "Бързай" }}\n{DESIGN}{layer}', files)
    translate(folder, "bg")
    edit(folder / "c.csv", "Run,Бягай\nGo,Върви", "Go,Върви\nRun,Бягай\nFlee,Бягай")
    edit(folder / "rules/en.md", "cards to each", "cards\nto each")
    assert stale() == []
    edit(folder / "c.csv", "Go,", "Stop,")
    edit(folder / "rules/en.md", "2. Play.", "2. Play twice.")
    edit(folder / "design.toml", "quick", "slow")
    assert stale() == ["design.toml, game.tagline", "c.csv, row 2", "bg.md, line 5"]
    assert translate(folder, "bg").progress["stale"] == len(stale()) == 3
    edit(folder / "c.csv", "Върви", "Спри")
    edit(folder / "rules/bg.md", "Играйте", "Играйте два пъти")
    edit(
        folder / "languages/bg.po",
        '#~ msgctxt "translated elsewhere"\n#~ msgid "Be quick"\n#~ msgstr "Бързай"',
        "",
    )
    assert stale() == []


def test_booklets_too_long_to_compare_are_named(write_design):
    folder = write_design(DESIGN, {"rules/en.md": "# A\n" * 600, "rules/bg.md": BULGARIAN})
    (finding,), _ = report(folder, "bg")
    assert finding.code == "booklet-differs" and "is not compared" in finding.message


def test_a_number_that_differs_from_its_source_is_named(write_design):
    layer = 'table = "c.csv"\nfront = [{ type = "text", text = "{{ text }}" }]'
    table = "text;text_bg\nDraw 3;Тегли 2\nDraw 2;Тегли две\nPay 1,000 or 2.5;Плати 1 000 или ۲,۵\n"
    twice = "Stop after {{ rules.rounds }} rounds. All {{ rules.rounds }} count."
    files = {"rules/en.md": twice, "rules/bg.md": "След {{ rules.rounds }}. Всички 3.", "c.csv": table}
    cell, section = sorted(
        report(write_design(DESIGN + layer, files), "bg")[0], key=lambda found: found.where
    )
    assert (cell.where, cell.code) == (
        "c.csv, row 2",
        "translation-stale",
    ) and "2 in place of 3" in cell.message
    assert "types 3 and uses rules.rounds less often" in section.message
