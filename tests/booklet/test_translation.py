"""References and the parts made from the design, in a language that a PO file gives."""

import re

import printkit
from printkit.sheets.options import PAPERS
from tests.booklet.reading import booklet_files, texts, words
from tests.booklet.test_parts import ART, DESIGN
from tests.building.translating.translator import fill, made_up, own_texts

TEXT = """
Read on:
{{ contents() }}

# Scoring in {{ title }}

Count your {{ plural(2, "card", "cards") }}: see [the end](#finish) and [scoring](#scoring-in-game).

![A map](art/coin.svg){width=20% .end}

{{ legend(coin="One gold, for [the end](#finish)", big_gem=none, seal=none) }}
{{ anatomy("cards", 1, side="front", cost="What you pay") }}
{{ reference("cards", text="effect") }}

{{ page_break() }}

# The end {#finish}

Bust
: You lose. See [zest](#zest).

Crown
: You win.

Zest
: You care.
"""


def translated_booklet(folder):
    files, findings = booklet_files(printkit.load(folder), "ru", PAPERS["a4"], "full")
    assert findings == []
    return files["rules-ru.pdf"]


def test_a_translator_sees_only_words_and_every_link_still_leads(run, write_design):
    folder = write_design(DESIGN, {**ART, "rules/en.md": TEXT + '{% set _ = sample("cards") %}'})
    assert run("translate", folder, "--lang", "ru").code == 0
    offered = own_texts(folder, "ru")
    assert {"Read on:", "The end", "Bust", "What you pay", "One gold, for [the end]{link}"} <= set(offered)
    hidden = r"#|finish|width|contents|legend|anatomy|reference|^(cards|front|effect|cost)$"
    assert [text for text in offered if re.search(hidden, str(text))] == []
    fill(folder, "ru", {"Bust": "Я", "Crown": "А", "Zest": "Б", "page {page}": "стр. {page}"})
    pdf = translated_booklet(folder)
    pages = texts(pdf)
    end = next(number for number, text in enumerate(pages, 1) if made_up("You win") in text)
    whole = " ".join(pages)
    assert whole.count(f"{made_up('the end')} (стр. {end})") == 2
    assert f"{made_up('scoring')} (стр. 2)" in whole and f"{made_up('zest')} (стр. {end})" in whole
    assert made_up("What you pay") in whole and made_up("Heron") in whole
    assert not re.search("You|Scoring|page|[#{]", whole)


def test_a_glossary_stays_alphabetical(run, write_design):
    folder = write_design(DESIGN, {**ART, "rules/en.md": TEXT[TEXT.index("Bust") :]})
    run("translate", folder, "--lang", "ru")
    alphabet = " ".join("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    fill(folder, "ru", {"Bust": "Яма", "Crown": "Ёж", "Zest": "Жар", alphabet: "Е Ё Ж Я"})
    found = words(translated_booklet(folder), 2)
    assert found["Ёж"]["top"] < found["Жар"]["top"] < found["Яма"]["top"]


def test_a_translation_that_holds_the_targets_themselves_is_kept(run, write_design):
    old = 'msgid "See [the end](#the-end)."\nmsgstr "Смотри [конец](#конец)."\n'
    files = {**ART, "rules/en.md": "See [the end](#the-end).\n\n# The end\n\nx", "languages/ru.po": old}
    folder = write_design(DESIGN, files)
    assert "Смотри конец (page 3)." in texts(translated_booklet(folder))[2]
    run("translate", folder, "--lang", "ru")
    assert 'msgstr "Смотри [конец]{link}."' in (folder / "languages/ru.po").read_text("utf-8")
