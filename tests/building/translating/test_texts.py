"""Which texts a translator is given, and how they print."""

import re

import pytest

import printkit
from printkit.building.translating.update import translate
from tests.building.translating.translator import (
    CARDS,
    catalog,
    fill,
    give_phrases,
    own_texts,
    printed,
    report,
)
from tests.reading import pixel, render

# A point in the first card of a sheet, below its texts.
CARD = (50, 80)
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9"/></svg>'


def text_layers(*texts):
    return "".join(
        f"[[components.cards.front]]\ntype = 'text'\nmarkup = true\nsize = 6\n"
        f"box = [4, {4 + 8 * at}, 55, 7]\ntext = '''{text}'''\n"
        for at, text in enumerate(texts)
    )


@pytest.fixture
def translated(write_design):
    """The design's own messages, and its folder once they are filled in."""

    def translated(toml, files=None, chosen=None, lang="de"):
        folder = write_design(toml, files)
        give_phrases(folder, lang)
        translate(folder, lang)
        offered = [text for text in own_texts(folder, lang) if text not in ("game", "cards")]
        fill(folder, lang, chosen)
        return offered, folder

    return translated


def test_cells_that_are_data_keep_working(translated):
    design = f"""
        palette = {{ land = "#00FF00" }}
        values = {{ points = {{ land = 7 }}, unused = "Never printed" }}
        {CARDS}table = "cards.csv"
        [[components.cards.front]]
        type = "fill"
        fill = "{{{{ kind }}}}"
        when = "kind == 'land' and title in ['Oak'] and kind.startswith('la')"
        [[components.cards.front]]
        type = "image"
        file = "art/{{{{ kind | lower }}}}-{{{{ art }}}}.svg"
        box = [4, 70, 5, 5]
    """ + text_layers(
        "{{ title | upper }} {{ values.points[kind] }}", "{{ kind | title }}/{{ [kind, title] | join('+') }}"
    )
    files = {"cards.csv": "id,title,kind,art,note\nc1,Oak,land,tree,Redraw\n", "art/land-tree.svg": SQUARE}
    offered, folder = translated(design, files, {"Oak": "Eiche", "land": "gebiet"})
    assert offered == ["Oak", "land"]
    assert "EICHE 7 Gebiet/gebiet+Eiche" in printed(folder, "de")
    assert pixel(render(next(folder.glob("out/*/cards*.pdf"))), *CARD) == (0, 255, 0)


@pytest.mark.parametrize(
    ("when", "color"),
    [
        ("type == 'Land'", (0, 128, 0)),
        ("type == 'Земя'", (0, 128, 0)),
        ("type | lower in values.kinds", (0, 128, 0)),
        ("type != 'Land'", (255, 255, 255)),
    ],
)
def test_a_cell_from_a_language_column_equals_its_original(write_design, when, color):
    design = f'game.languages = ["en", "bg"]\nvalues.kinds.land = 1\n{CARDS}table = "cards.csv"\n'
    design += f'[[components.cards.front]]\ntype = "fill"\nfill = "green"\nwhen = "{when}"\n'
    folder = write_design(design + text_layers("{{ type }}"), {"cards.csv": "Type,Type (bg)\nLand,Земя\n"})
    assert "Земя" in printed(folder, "bg")
    assert pixel(render(next(folder.glob("out/*/cards*.pdf"))), *CARD) == color


def test_a_language_column_may_still_name_another_picture(write_design):
    design = f'game.languages = ["en", "bg"]\n{CARDS}table = "cards.csv"\n'
    design += 'front = [{ type = "image", file = "pictures/{{ art }}.svg" }]'
    files = {"cards.csv": "Art,Art (bg)\none,two\n", "pictures/two.svg": SQUARE}
    folder = write_design(design, files)
    printed(folder, "bg")
    assert pixel(render(next(folder.glob("out/*/cards*.pdf"))), *CARD) == (0, 0, 0)


def test_logic_becomes_whole_sentences_and_plurals(translated):
    layers = text_layers(
        "Draw {{ n }} card{{ 's' if n != 1 }}.",
        "{% if n > 2 %}Costly{% else %}Cheap{% endif %} at {{ n * 2 }} gold",
        "{{ note | default('Nothing') }}",
    )
    draw = ("Draw {n} card.", "Draw {n} cards.")
    chosen = {
        draw: ["{n} kartę", "{n} karty", "{n} kart"],
        "Cheap at {n} gold": "{n} tanio",
        "Nothing": "Nic",
    }
    offered, folder = translated(
        f"{CARDS}items = [{{n = 1}}, {{n = 2}}, {{n = 5}}]\n{layers}", None, chosen, "pl"
    )
    assert offered == [draw, "Costly at {n} gold", "Cheap at {n} gold", "Nothing"]
    text = printed(folder, "pl")
    assert all(part in text for part in ("1 kartę", "2 karty", "5 kart ", "4 tanio", "Цостлъ ат 10", "Nic"))


def test_values_fields_lists_and_faces_are_translated(translated):
    design = f"""
        values = {{ kinds = {{ a = {{ label = "Alpha", color = "red" }} }}, steps = ["First"] }}
        [components.die]
        name = "Die"
        shape = "die"
        size = 20
        faces = [1, 2, 3, 4, 5, "Miss"]
        front = [{{ type = "text", text = "{{{{ face }}}}" }}]
        {CARDS}items = [{{ kind = "a", tags = "Fast, Loud", name = "Wolf" }}]
        fields = {{ line = "The {{{{ name }}}}" }}
        [[components.cards.front]]
        type = "text"
        each = "tags"
        at = [30, "{{{{ 50 + 9 * index }}}}"]
        text = "{{{{ value }}}}"
    """ + text_layers("{{ values.kinds[kind].label }} {{ values.steps[0] }} {{ line | upper }}")
    offered, folder = translated(design)
    assert sorted(offered) == ["Alpha", "Die", "Fast", "First", "Loud", "Miss", "The {name}", "Wolf"]
    assert all(word in printed(folder, "de") for word in ("Алпха Фирст ТХЕ ШОЛФ", "Фаст", "Лоуд"))
    assert "Мисс" in printed(folder, "de", "die(-stickers)?")


def test_a_translation_is_text_and_never_a_template(translated):
    chosen = {
        "Plain": "{{ 7 * 7 }} {% x %}",
        "No. {position}": "{{position}} {# c",
        "Aim": "1. {{ 6*6 }} | a",
    }
    files = {"rules/en.md": "Aim\n\n| Aim | {{ players }} |\n|-|-|\n"}
    _, folder = translated(CARDS + text_layers("Plain", "No. {{ position }}"), files, chosen)
    assert "{{ 7 * 7 }} {% x %} {1} {# c" in printed(folder, "de")
    assert printed(folder, "de", "rules").count("1. {{ 6*6 }} | a") == 2


def test_columns_booklets_and_catalogues_win(translated):
    design = f'{CARDS}table = "cards.csv"\n' + text_layers("{{ title }}")
    _, folder = translated(design, {"cards.csv": "title\nOak\nElm\n", "rules/en.md": "# Aim\n\nWin."})
    (folder / "cards.csv").write_text("title,Title (de)\nOak,Eiche\nElm,\n")
    (folder / "rules/de.md").write_text("# Ziel\n\nGewinnen.")
    (folder / "languages/de.toml").write_text('[booklet]\nrules = "Spielregeln"')
    assert "Eiche" in printed(folder, "de") and "Елм" in printed(folder, "de")
    assert all(word in printed(folder, "de", "rules") for word in ("Gewinnen", "Spielregeln"))
    assert report(folder, "de")[0] == []


@pytest.mark.parametrize(
    ("lang", "rtl", "number"), [("ar-EG", True, "١٢٫٥"), ("he", True, "12.5"), ("de", False, "12,5")]
)
def test_direction_and_digits_come_from_locale_data(translated, lang, rtl, number):
    language = printkit.load(translated(CARDS, lang=lang)[1]).language(lang)
    assert (language.rtl, language.show(12.5)) == (rtl, number)


@pytest.mark.parametrize(
    ("translation", "told", "is_printed"),
    [
        ("Nimm :coin::coin: **jetzt**", "loses the placeholder {players}", False),
        ("Nimm {spieler} :coin::coin: **jetzt**", "adds the placeholder {spieler}", False),
        ("Nimm {players} :coin: **jetzt**", "loses the icon :coin:", False),
        ("Nimm {players} :coin::geld: **jetzt**", "adds the icon :geld:", False),
        ("Nimm {players} :coin::coin: **jetzt*", "loses the style **…**", True),
    ],
)
def test_a_lost_or_altered_mark_is_named(translated, translation, told, is_printed):
    layers = text_layers("Take {{ players }} :coin::coin: **now**")
    chosen = {"Take {players} :coin::coin: **now**": translation}
    _, folder = translated(CARDS + layers, {"art/coin.svg": SQUARE}, chosen)
    (finding,), _ = report(folder, "de")
    assert finding.code == "translation-altered" and told in finding.message
    assert finding.where.startswith("languages/de.po, line ")
    assert ("Nimm" in printed(folder, "de")) == is_printed


def test_nested_layers_styles_tables_and_markup_are_translated(translated):
    design = f"""
        styles.burn = {{ color = "#FF0000", bold = true, size = 40 }}
        styles.label = {{ text = "From a style", markup = true }}
        markup = {{ "Burn" = "[Burn]{{burn}}", "{{T}}" = "Tap", "%n" = "\\n", "Unused" = "[Unused]{{burn}}" }}
        groups.top.layers = [{{ type = "stack", layers = [{{ type = "text", style = "label" }}] }}]
        {CARDS}
        [[components.cards.front]]
        type = "group"
        use = "top"
        box = [4, 4, 55, 10]
        [[components.cards.front]]
        type = "stack"
        box = [4, 16, 55, 68]
        layers = [
            {{ type = "table", rows = [["Roll", "1–{{{{ players }}}}"]] }},
            {{ type = "text", text = "{{T}}:%nBurn it", markup = true }},
        ]
    """
    chosen = {"Burn": "Brenne | brennen", "{T}:%nBurn it": "{T}: es brennen", "Tap": "Drehe"}
    offered, folder = translated(design, None, chosen)
    assert sorted(offered) == ["Burn", "From a style", "Roll", "Tap", "{T}:%nBurn it"]
    assert all(words in printed(folder, "de") for words in ("Фром а стъле", "Ролл", "Drehe: es brennen"))
    page = render(next(folder.glob("out/*/cards*.pdf")))
    assert (255, 0, 0) in {color for _, color in page.getcolors(10**6)}
    assert report(folder, "de")[0] == []


def test_the_source_may_be_any_language(translated):
    files = {"rules/fa.md": '# هدف\n\n{{ count(players, "کارت") }} بکشید.'}
    draw = ("{n} کارت بکشید.",) * 2
    chosen = {draw: ["Ziehe {n} Karte.", "Ziehe {n} Karten."], "راهنمای بازی": "Regeln"}
    offered, folder = translated(f'game.languages = ["fa"]\n{CARDS}', files, chosen | {"هدف": "Ziel"})
    assert offered == ["هدف", draw]
    assert all(words in printed(folder, "de", "rules") for words in ("Regeln", "Ziel Ziehe 4 Karten."))


BOOKLET = """\
---
title: Hidden
---
{% macro tip(what) %}Remember {{ what }}{% endmacro %}
{% set roles = ["Scout", "Chief"] %}
Setext title
============

A wrapped
line[^a] with a break\\
here. <!-- private --> {{ tip("this") }}

- [ ] First item
  goes on
{% for role in roles %}
- The {{ role | upper }}{% if loop.last %} leads{% endif %}, then {{ listed(roles, "or") }}
{% endfor %}

Left | Right
--- | ---
{% if players > 1 %}Many | Players{% else %}One | Player{% endif %} here

> [!TIP] Own title
> Quoted {{ values.motto }} by {{ components.cards.items[0].name }}.

```
Coded words
```

![A caption]({{ arrange(piece("cards"), mark("label", [9, 9], text="Label")) }})

[^a]: The note
"""


def test_every_kind_of_block_in_a_booklet_is_translated(translated):
    design = f'values.motto = "Be bold"\n{CARDS}items = [{{ name = "Wolf" }}]'
    offered, folder = translated(design, {"rules/en.md": BOOKLET})
    assert {"A wrapped line[^a] with a break\nhere. {tip}", "First item goes on", "Label"} < set(offered)
    text = printed(folder, "de", "rules")
    assert re.findall("[A-Za-z]+", text) == [] and "Тхе ЦХИЕФ леадс, тхен Сцоут ор Цхиеф" in text
    assert "Хидден" not in text and report(folder, "de")[0] == []


def test_each_of_several_po_files_gets_the_design_s_own_texts(write_design):
    folder = write_design(f'game.tagline = "Sail far"\n{CARDS}{text_layers("Ahoy")}')
    for lang, word in (("fr", "Salut"), ("de", "Moin"), ("it", "Ciao")):
        translate(folder, lang)
        assert {"Sail far", "Ahoy"} <= set(own_texts(folder, lang))
        fill(folder, lang, {"Ahoy": word, "Sail far": word})
    design = printkit.load(folder)
    taglines = [design.text(design.game.tagline, lang, "") for lang in ("en", "de", "fr", "it")]
    assert taglines == ["Sail far", "Moin", "Salut", "Ciao"]
    assert "Ciao" in printed(folder, "it")


def test_the_keys_that_a_loop_prints_are_translated(translated):
    loops = (
        "{% for good, n in values.price.items() %}{{ good | title }}={{ values.price[good] }} {% endfor %}",
        "{% for key, n in values.unseen | dictsort %}{{ n }}{% endfor %}",
        "{% for n in values.unseen.values() %}{{ n }}{% endfor %}",
        "{% for place in values.ports %}{{ place }}{% endfor %}",
    )
    head = "values = { price = { salt = 2 }, unseen = { secret = 1 }, ports = { north = 1 } }\n"
    offered, folder = translated(head + CARDS + text_layers(*loops), chosen={"salt": "salz", "north": "Nord"})
    assert offered == ["salt", "north"]
    assert {"Salz=2", "Nord"} <= set(printed(folder, "de").split())


def test_an_ending_is_offered_with_its_word_and_its_number(translated):
    text = "{{ count(2, 'card', 'cards') }} in {{ total }} round{{ 's' if total != 1 }}"
    rounds = ("{n} round", "{n} rounds")
    offered, folder = translated(CARDS + text_layers(text), chosen={rounds: ["{n} Runde", "{n} Runden"]})
    assert offered == [("{n} card", "{n} cards"), rounds, "{cards} in {rounds}"]
    assert "1 Runde " in printed(folder, "de")


@pytest.mark.parametrize(("lang", "singular"), [("de", "a card"), ("ru", "{n} cards"), ("ja", "{n} cards")])
def test_a_singular_has_its_number_where_its_form_serves_others(write_design, lang, singular):
    phrase = '[guide]\nown = { one = "a card", other = "{n} cards" }'
    folder = write_design(CARDS, {"languages/en.toml": phrase})
    translate(folder, lang)
    assert catalog(folder, lang).get(singular, "guide.own").id == (singular, "{n} cards")


def test_a_format_s_placeholder_must_be_kept(translated):
    design = CARDS + text_layers("{{ '%d gold' | format(3) }}", "100% sure")
    _, folder = translated(design, chosen={"%d gold": "%s Gold", "100% sure": "100%ig"})
    (finding,), _ = report(folder, "de")
    assert finding.code == "translation-altered" and "loses the placeholder %d" in finding.message
