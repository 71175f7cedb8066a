"""Keeping one's place, the large view, search and errors, in a real Chromium, wide and narrow."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.preview.serving import DESIGN, save, table

HONEY_HILL = Path(__file__).parents[2] / "examples/honey-hill"
WIDTHS = [1200, 390]


def face(holder, number, side="front"):
    return holder.get_by_alt_text(f"cards, #{number}, {side}", exact=True)


def opened(page, number):
    face(page, number).click()
    dialog = page.get_by_role("dialog")
    expect(face(dialog, number)).to_be_visible()
    return dialog


def with_row_above(text):
    header, _, rows = text.partition("\n")
    return f"{header}\nFig,انجیر,#0000FF\n{rows}"


@pytest.mark.parametrize("width", WIDTHS)
def test_the_booklet_keeps_its_page_through_another_language_and_a_zoom(visit, write_design, width):
    pages = "\n\n{{ page_break() }}\n\n".join(f"# {number}\n\n1 2 3" for number in range(18))
    visit.page.set_viewport_size({"width": width, "height": 800})
    page = visit(write_design(DESIGN, {"cards.csv": table(), "rules/en.md": pages, "rules/fa.md": pages}))
    page.get_by_role("tab", name="Booklet").click()
    expect(page.get_by_alt_text("rules-en.pdf, Page 1", exact=True)).to_be_visible()
    seventh = page.get_by_alt_text("rules-en.pdf, Page 7")
    while not seventh.count():
        page.evaluate("scrollBy(0, 100)")
        page.wait_for_function("() => !document.querySelector('#booklet .pictures:empty')")
    seventh.evaluate("image => scrollBy(0, image.getBoundingClientRect().top - 150)")
    page.get_by_label("Language").select_option("fa")
    seventh = page.get_by_alt_text("rules-fa.pdf, Page 7")
    expect(seventh).to_be_in_viewport()
    page.get_by_label("Size").fill("1.5")
    expect(seventh).to_be_in_viewport()


def test_an_open_card_stays_open_when_rows_come_and_go_or_it_is_edited(visit, orchard):
    dialog = opened(visit(orchard), 2)
    picture = face(dialog, 2).get_attribute("src")
    save(orchard / "cards.csv", with_row_above(table()))
    expect(face(dialog, 3)).to_have_attribute("src", picture)
    save(orchard / "cards.csv", with_row_above(table(row2="Pear,گلابی,#00FF00")))
    expect(face(dialog, 3)).not_to_have_attribute("src", picture)
    picture = face(dialog, 3).get_attribute("src")
    save(orchard / "cards.csv", table(row2="Pear,گلابی,#00FF00"))
    expect(face(dialog, 2)).to_have_attribute("src", picture)


def test_a_tick_stays_on_its_card_when_a_row_is_added_above(visit, orchard):
    page = visit(orchard)
    with page.expect_response("**/rows?*"):
        page.get_by_label("cards, #2").and_(page.get_by_role("checkbox")).check()
    save(orchard / "cards.csv", with_row_above(table()))
    expect(page.locator("figure:has(.pick:checked)")).to_have_text("#3")


@pytest.mark.parametrize("width", WIDTHS)
def test_an_error_is_seen_while_a_card_is_open(visit, orchard, width):
    visit.page.set_viewport_size({"width": width, "height": 800})
    dialog = opened(visit(orchard), 1)
    save(orchard / "design.toml", DESIGN.replace("shape", "shap"))
    error = dialog.get_by_text('Did you mean "shape"?')
    expect(error).to_be_in_viewport(ratio=1)
    save(orchard / "design.toml", DESIGN)
    expect(error).to_have_count(0)


def test_search_finds_words_on_a_curve_and_a_components_names(visit, write_design):
    tokens = """
[components.tokens]
name = { en = "Harvest coins", fa = "سکه" }
shape = "circle"
size = 50
front = [{ type = "text", text = { en = "Golden crown", fa = "تاج زرین" }, arc = 18 }]
"""
    page = visit(write_design(DESIGN + tokens, {"cards.csv": table()}))
    shown = page.locator("#pieces section:visible h2 bdi")

    def finds(words, titles):
        page.get_by_role("searchbox").fill("nothing")
        expect(shown).to_have_count(0)
        page.get_by_role("searchbox").fill(words)
        expect(shown).to_have_text(titles)

    for words in ("golden crown", "tokens", "harvest"):
        finds(words, ["Harvest coins"])
    finds("cards apple", ["cards"])
    page.get_by_label("Language").select_option("fa")
    finds("تاج زرین", ["سکه"])


@pytest.mark.reviewed
def test_one_missing_file_is_one_error(visit, tmp_path):
    folder = shutil.copytree(HONEY_HILL, tmp_path / "honey-hill")
    (folder / "art/cover.svg").unlink()
    page = visit(folder, lang="en")
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("game.cover")
    expect(alert.get_by_role("button").first).to_be_visible()
    expect(page.get_by_role("tab", name="Findings")).to_have_text("Findings 1")


@pytest.mark.reviewed
def test_an_overflow_names_its_language_and_its_column(visit, write_design):
    page = visit(write_design(DESIGN, {"cards.csv": table(row2=f"Quince,{'میوهٔ به ' * 40},#FF0000")}))
    expect(page.get_by_label("Language")).to_have_value("en")
    expect(page.get_by_role("alert")).to_contain_text('This is the "fa" text, from "title_fa".')


@pytest.mark.parametrize(("width", "locale"), [(1200, "en"), (390, "en"), (1200, "fa")])
def test_a_click_magnifies_that_spot_and_the_keys_go_on(visit, orchard, width, locale):
    visit.page.set_viewport_size({"width": width, "height": 800})
    page = visit(orchard)
    page.locator("#words").select_option(locale)
    expect(page.locator("html")).to_have_attribute("lang", locale)
    page.locator("#pieces figure img[alt*='#1']").first.click()
    picture = page.locator("#large img").last
    before = picture.bounding_box()
    x, y = before["x"] + 0.6 * before["width"], before["y"] + 0.7 * before["height"]
    page.mouse.click(x, y)
    after = picture.bounding_box()
    assert after["width"] > 2 * before["width"]
    assert (after["x"] + 0.6 * after["width"], after["y"] + 0.7 * after["height"]) == pytest.approx(
        (x, y), abs=4
    )
    onward, back = ("ArrowLeft", "ArrowRight") if locale == "fa" else ("ArrowRight", "ArrowLeft")
    for key, number in ((onward, 2), (onward, 3), (back, 2)):
        page.keyboard.press(key)
        expect(page.locator("#large-title")).to_contain_text(f"#{number}")
