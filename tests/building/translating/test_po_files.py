import json
import re

import pytest
from python_calamine import CalamineWorkbook

import printkit
from printkit.building.translating.update import translate
from printkit.core.errors import CheckFailed, InputError
from tests.building.translating.translator import edit, entries, fill, give_phrases, printed, report


def by_text(folder):
    return {entry.id: entry for entry in entries(folder, "de")}


def test_each_text_has_its_places_wherever_the_command_is_run(run, starter, monkeypatch):
    outcome = run("translate", starter, "--lang", "DE", "--json")
    written, found = (starter / "languages/de.po").read_bytes(), by_text(starter)
    assert json.loads(outcome.out)["missing"] == len(entries(starter, "de"))
    assert found["Old Oak"].locations == [("cards.csv", 3)]
    assert found["Scoring"].locations == [("rules/en.md", 15)]
    assert found["Postcards"].auto_comments == ["design.toml, game.name"]
    assert "forest" not in found
    monkeypatch.chdir(starter)
    assert (
        run("translate", "--lang", "de").code == 0 and (starter / "languages/de.po").read_bytes() == written
    )


def test_new_rows_make_nothing_stale_and_removed_ones_come_back(starter):
    translate(starter, "de")
    fill(starter, "de", {"Old Oak": "Alte Eiche"})
    table = (starter / "cards.csv").read_text()
    edit(starter / "cards.csv", "Pine Trail,", "Swamp,forest,1,,1\nPine Trail,")
    progress = translate(starter, "de").progress
    assert (progress["missing"], progress["stale"]) == (1, 0)
    (starter / "cards.csv").write_text(
        "".join(line for line in table.splitlines(True) if "Old Oak" not in line)
    )
    translate(starter, "de")
    assert "Old Oak" not in by_text(starter)
    (starter / "cards.csv").write_text(table)
    assert (
        translate(starter, "de").progress["done"] == 1 and by_text(starter)["Old Oak"].string == "Alte Eiche"
    )


def test_a_stale_translation_is_not_printed(starter):
    translate(starter, "de")
    fill(starter, "de", {"Old Oak": "Alte Eiche"})
    edit(starter / "cards.csv", "Old Oak", "Swamp")
    translate(starter, "de")
    assert (by_text(starter)["Swamp"].string, by_text(starter)["Swamp"].fuzzy) == ("Alte Eiche", True)
    assert "Swamp" in printed(starter, "de") and "Eiche" not in printed(starter, "de")


def test_a_file_as_poedit_saves_it_keeps_its_header_and_comments(starter):
    path = starter / "languages/de.po"
    translate(starter, "de")
    edit(
        path,
        '"Language: de\\n"',
        '"Language: de_DE\\n"\n"X-Generator: Poedit 3.4\\n"\n"POT-Creation-Date: \\n"',
    )
    edit(path, "#. cards.csv, row 3\n", "# Ask the author\n#. cards.csv, row 3\n")
    edit(path, 'msgid "Old Oak"\nmsgstr ""', 'msgid "Old Oak"\nmsgstr ""\n"Größte "\n"\\"Eiche\\""')
    gone = '\n#, fuzzy\n#~| msgid "Was"\n#~ msgid "Gone"\n#~ msgstr "Weg"\n'
    path.write_text(path.read_text("utf-8") + gone, "utf-8-sig", newline="\r\n")
    assert 'Größte "Eiche"' in printed(starter, "de")
    translate(starter, "de")
    assert all(
        kept in path.read_text("utf-8") for kept in ("X-Generator: Poedit", "# Ask the author", '"Weg"')
    )


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('msgid "Old Oak"\nmsgstr ""', 'msgid "Old Oak"\nmsgstr "Eiche', "line"),
        ('msgid "Old Oak"\nmsgstr ""', 'msgid "Old Oak"\nmsgstr "Die "Eiche""', "line"),
        ('msgid "Old Oak"\nmsgstr ""', 'msgid "Old Oak"\nmsgstr „Eiche“', "straight quotes"),
        ('msgid "Old Oak"\nmsgstr ""', 'msgid "Old Oak"', "msgstr"),
        ('msgid "Old Oak"\nmsgstr ""', 'msgstr "Eiche"', "line"),
        ('msgid "Old Oak"\nmsgstr ""', 'msgid "Old Oak"\nmsgstr "A"\nmsgstr "B"', "line"),
        ('msgid "Old Oak"\nmsgstr ""', 'msgid "Oasis"\nmsgstr "Oase"', "twice"),
        ('msgid "Old Oak"\nmsgstr ""', 'msgid "Old Oak"\nmsgstr "B\\344r"', "no letter in UTF-8"),
        ("(n != 1)", "n + 5", "Plural-Forms"),
    ],
)
def test_a_broken_file_is_named_and_kept_and_stops_only_its_language(starter, old, new, told):
    path = starter / "languages/de.po"
    translate(starter, "de")
    edit(path, old, new)
    broken = path.read_bytes()
    with pytest.raises(InputError, match=f"languages/de.po.*{told}"):
        translate(starter, "de")
    with pytest.raises(CheckFailed, match=r"languages/de\.po"):
        printkit.rules(starter, starter / "out", lang="de")
    assert path.read_bytes() == broken and printkit.rules(starter, starter / "out", lang="en").files


def test_a_faulty_booklet_does_not_retire_its_translations(run, starter):
    translate(starter, "de")
    before = (starter / "languages/de.po").read_bytes()
    edit(starter / "rules/en.md", "{{ rules.hand }}", "{{ rules.hand }")
    outcome = run("translate", starter, "--lang", "de")
    assert outcome.code and "rules/en.md, line" in outcome.err
    assert (starter / "languages/de.po").read_bytes() == before


def test_an_unfilled_file_prints_the_source_with_any_plural_rules(starter):
    translate(starter, "pl")
    assert "3 journeys" in printed(starter, "pl", "rules")
    findings, figures = report(starter, "pl")
    assert figures["done"] == 0 and {finding.code for finding in findings} == {"translation-missing"}


@pytest.mark.parametrize(
    ("design", "lang", "told"), [("heckmeck", "de", "printkit new"), (None, "../x", "code")]
)
def test_nothing_is_written_outside_a_users_design(run, starter, design, lang, told):
    outcome = run("translate", design or starter, "--lang", lang)
    assert outcome.code == 2 and told in outcome.err


def test_all_that_was_typed_into_the_file_survives_a_merge(starter):
    path = starter / "languages/de.po"
    translate(starter, "de")
    edit(path, "# Keep each", "# Copyright Mara\n# Keep each")
    edit(path, "#: cards.csv:3\n", '#: cards.csv:3\n#. A tree\n#, max-length:40, regex:"a{1,2}"\n')
    edit(path, 'msgid "Old Oak"\nmsgstr ""', 'msgid "Old Oak"\nmsgstr "Alte Eiche"')
    edit(path, 'msgid "Oasis"\nmsgstr ""', 'msgid "Oasis"\nmsgstr "Oase"')
    edit(path, "#: cards.csv:2\n", "#: cards.csv:2\n#, max-length:12\n")
    ending = (
        '\n# Keep it\n#, fuzzy, read-only\n#~| msgid "Was"\n#~ msgid "Gone"\n#~ msgstr "Weg"\n'
        '\n#~ msgctxt "title"\n#~ msgid "Oasis"\n#~ msgstr "Wasserloch"\n\n#Go on from here\n'
    )
    path.write_text(path.read_text("utf-8") + ending, "utf-8")
    translate(starter, "de")
    once = path.read_text("utf-8")
    for kept in ("Copyright Mara", "A tree", 'max-length:40, regex:"a{1,2}"'):
        assert kept in once
    assert '# Keep it\n# Was: Was\n#, fuzzy, read-only\n#~ msgid "Gone"\n#~ msgstr "Weg"' in once
    assert by_text(starter)["Oasis"].user_comments == ["Wasserloch"] and once.endswith("#Go on from here\n")
    translate(starter, "de")
    assert path.read_text("utf-8") == once

    edit(starter / "cards.csv", "Old Oak", "Old Oaks")
    edit(starter / "cards.csv", "Pine Trail", "Pine Trails")
    translate(starter, "de")
    assert {"fuzzy", "max-length:40"} <= by_text(starter)["Old Oaks"].flags
    assert by_text(starter)["Pine Trails"].flags == {"max-length:12"}


@pytest.mark.parametrize(
    ("charset", "typed", "meant"),
    [
        ("UTF-8", r"Gr\303\266\303\237te", "Größte"),
        ("UTF-8", r"Gr\xc3\xb6\xC3" + '"\n"' + r"\x9Fte", "Größte"),
        ("ISO-8859-1", r"Gr\366\337te", "Größte"),
        ("UTF-8", r"\101\\101", "A\\101"),
    ],
)
def test_escapes_are_decoded(starter, charset, typed, meant):
    translate(starter, "de")
    edit(starter / "languages/de.po", "charset=UTF-8", f"charset={charset}")
    edit(starter / "languages/de.po", 'msgid "Old Oak"\nmsgstr ""', f'msgid "Old Oak"\nmsgstr "{typed}"')
    assert meant in printed(starter, "de")
    translate(starter, "de")
    assert by_text(starter)["Old Oak"].string == meant


def test_the_po_file_of_something_else_is_left_alone(starter):
    path = starter / "languages/de.po"
    path.parent.mkdir()
    path.write_text('msgid "Log in"\nmsgstr "Anmelden"\n')
    with pytest.raises(InputError, match=r"languages/de\.po.*left as it is"):
        translate(starter, "de")
    assert path.read_text() == 'msgid "Log in"\nmsgstr "Anmelden"\n'


@pytest.mark.parametrize("lang", ["fr", "es", "it", "pt", "ca"])
def test_the_plural_form_for_millions_is_labelled_and_may_stay_blank(starter, lang):
    (starter / "rules/en.md").write_text(
        '# Aim\n\n{% for n in [1, 3, 2000000] %}\nWin {{ count(n, "coin", "coins") }}.\n{% endfor %}\n'
    )
    give_phrases(starter, lang)
    forms = 'msgid_plural "Win {n} coins."\nmsgstr[0] "%s"\nmsgstr[1] ""\nmsgstr[2] "%s"'
    translate(starter, lang)
    edit(starter / f"languages/{lang}.po", forms % ("", ""), forms % ("{n} euro.", "{n} euros."))
    assert not translate(starter, lang, sheet=starter / "sheet.xlsx").findings
    assert re.search(r"1 euro\. 3 euros\. 2.?000.?000 euros\.", printed(starter, lang, "rules"))
    rows = CalamineWorkbook.from_path(starter / "sheet.xlsx").get_sheet_by_index(0).to_python()
    labels = [row[3].splitlines()[0] for row in rows if row[0].startswith("Win {n}")]
    assert labels[1] == "The form for whole millions, which may stay blank"


def test_a_booklet_need_not_give_the_plural_form_for_millions(starter):
    (starter / "rules/fr.md").write_text(
        '# But\n\n{{ count(3, "point", "points") }}, {{ plural(1000000, "point", "points") }}, '
        '{{ plural(1000000, "point", "de points", "points") }}.\n'
    )
    translate(starter, "fr")
    assert "3 points, points, de points." in printed(starter, "fr", "rules")


@pytest.mark.parametrize("saved_as", ["iso-8859-2", "utf-8"])
def test_the_charset_of_the_header_is_used_unless_the_file_is_utf8(starter, saved_as):
    path = starter / "languages/pl.po"
    path.parent.mkdir()
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-2\\n"\n'
    path.write_text(f'{header}\nmsgctxt "title"\nmsgid "Old Oak"\nmsgstr "Stary dąb"\n', saved_as)
    translate(starter, "pl")
    assert 'msgid "Old Oak"\nmsgstr "Stary dąb"' in path.read_text("utf-8")
