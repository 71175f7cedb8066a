"""The page in a real Chromium."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from printkit.preview.review import Reviewer
from tests.preview.serving import DESIGN, previewing, save, table

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def face(page, number, side="front"):
    return page.get_by_alt_text(f"cards, #{number}, {side}", exact=True)


def colour(picture):
    image = Image.open(io.BytesIO(picture.screenshot())).convert("RGB")
    return image.getpixel((image.width // 2, image.height // 2))


def after(change, picture):
    """Make a change, and wait until it has replaced the picture."""
    before = picture.get_attribute("src")
    change()
    expect(picture).not_to_have_attribute("src", before)


@pytest.mark.reviewed
def test_every_view_shows_and_the_keyboard_reaches_it(visit, write_design):
    rules = {"rules/en.md": "# Aim\n\nPick apples.", "rules/fa.md": "# هدف\n\nسیب بچینید."}
    page = visit(write_design(DESIGN, {"cards.csv": table(), **rules}))
    assert (colour(face(page, 3)), colour(face(page, 3, "back"))) == (RED, BLUE)
    page.keyboard.press("Tab")
    expect(page.get_by_role("tab", name="Pieces", selected=True)).to_be_focused()
    for shown in (
        page.get_by_alt_text("cards.pdf, Sheet 1, back"),
        page.get_by_alt_text("rules-en.pdf, Page 2"),
        page.get_by_role("row", name="#FF0000 3 100.00%"),
        page.get_by_text("No errors and no warnings."),
    ):
        expect(shown).to_be_hidden()
        page.keyboard.press("ArrowRight")
        expect(shown).to_be_visible()
    page.get_by_role("tab", name="Booklet").click()
    page.get_by_label("Language").select_option("fa")
    first, second = (page.get_by_alt_text(f"rules-fa.pdf, Page {n}").bounding_box() for n in (1, 2))
    assert first["x"] > second["x"]
    page.reload()
    expect(page.get_by_alt_text("rules-fa.pdf, Page 1")).to_be_visible()


def test_lines_and_language_redraw_the_pieces(visit, orchard):
    page = visit(orchard)
    card = face(page, 1)
    plain = card.get_attribute("src")
    after(lambda: page.get_by_label("Trim lines").check(), card)
    assert "#E6007E" in page.request.get(card.evaluate("image => image.src")).text()
    after(lambda: page.get_by_label("Safe lines").press("Space"), card)
    assert "#008CE6" in page.request.get(card.evaluate("image => image.src")).text()
    page.get_by_label("Trim lines").uncheck()
    page.get_by_label("Safe lines").uncheck()
    expect(card).to_have_attribute("src", plain)
    after(lambda: page.get_by_label("Language").select_option("fa"), card)


def test_an_edit_deep_in_a_big_deck_shows_where_the_page_stands(visit, write_design):
    folder = write_design(DESIGN, {"cards.csv": table(1000)})
    page = visit(folder)
    expect(face(page, 1)).to_be_visible()
    page.evaluate("scrollTo(0, 40000)")
    expect(face(page, 1)).to_have_count(0)
    number = page.evaluate(
        "[...document.querySelectorAll('figure')].findIndex(tile => tile.getBoundingClientRect().top > 120)"
    )
    caption = page.locator("figcaption").nth(number)
    expect(caption).to_contain_text("#")
    number = int(caption.inner_text()[1:])
    edited = table(1000, **{f"row{number}": "Pear,گلابی,#00FF00"})
    after(lambda: save(folder / "cards.csv", edited), face(page, number))
    assert (number > 100, page.evaluate("scrollY"), colour(face(page, number))) == (True, 40000, GREEN)
    assert page.locator("figure").count() < 40

    # A table that is caught half saved, and a look at another view, lose nothing either.
    save(folder / "cards.csv", table(2))
    expect(face(page, 2)).to_be_visible()
    save(folder / "cards.csv", edited)
    expect(face(page, number)).to_be_visible()
    for name in ("Sheets", "Pieces"):
        page.get_by_role("tab", name=name).dispatch_event("click")
    assert page.evaluate("scrollY") == 40000


@pytest.mark.reviewed
def test_an_error_shows_over_the_last_good_view_until_it_is_mended(visit, orchard):
    page = visit(orchard)
    expect(face(page, 1)).to_be_visible()
    alert = page.get_by_role("alert")
    for fault, message in (
        (DESIGN.replace("shape", "shap"), 'Did you mean "shape"?'),
        (DESIGN.replace("{{ title }}", "{{ titel }}"), 'Did you mean "title"?'),
        (DESIGN + "expect = [{ count = 4 }]", "expected 4 pieces, but there are 3"),
    ):
        save(orchard / "design.toml", fault)
        expect(alert).to_contain_text(message)
        assert colour(face(page, 1)) == RED
        expect(page.locator("figure.stale")).to_have_count(0 if "expect" in fault else 3)
    save(orchard / "design.toml", DESIGN)
    expect(page.get_by_role("tab", name="Findings 0")).to_be_visible()
    expect(alert).to_be_hidden()


def test_a_design_that_is_broken_at_the_start_shows_once_mended(visit, write_design):
    folder = write_design(DESIGN)
    page = visit(folder)
    expect(page.get_by_role("alert")).to_contain_text('there is no file "cards.csv"')
    (folder / "cards.csv").write_text(table(), "utf-8")
    assert colour(face(page, 1)) == RED
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.reviewed
def test_a_users_text_stays_text(visit, write_design):
    typed = "<i id=x>{{ 7*7 }}</i> &amp;"
    cards = f"id,title,colour\n{typed},{typed},red\n2,Plum,red\n3,Plum,red\n"
    toml = (
        DESIGN.replace("Orchard", "<i id=x>A</i>")
        + "expect = [{ every = \"title != '<i id=x>' and id == 2\" }]"
    )
    page = visit(write_design(toml, {"cards.csv": cards}))
    expect(page.get_by_role("heading", level=1)).to_have_text("<i id=x>A</i>")
    expect(page.locator("figcaption").first).to_have_text(f"#{typed}")
    expect(page.get_by_role("alert")).to_contain_text("<i id=x>")
    expect(page.locator("#statistics")).to_contain_text(typed)
    expect(page.locator("#findings")).to_contain_text("<i id=x>")
    assert page.locator("#x").count() == 0


def test_the_page_says_when_the_preview_stops_and_carries_on_when_it_is_back(visit, orchard):
    page = visit.page
    with previewing(orchard) as client:
        page.goto(client.url)
        expect(face(page, 1)).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("Stopped")
    expect(page.get_by_text("printkit has stopped")).to_be_visible()
    expect(page.locator("figure.stale")).to_have_count(3)
    save(orchard / "cards.csv", table(4, row4="Pear,گلابی,#00FF00"))
    with previewing(orchard, port=client.port):
        assert colour(face(page, 4)) == GREEN
        expect(page.get_by_role("status")).to_have_text("Live")
        expect(page.locator("figure.stale")).to_have_count(0)


@pytest.mark.reviewed
def test_a_faulty_piece_is_marked_and_its_error_stands_until_a_new_check(visit, write_design, monkeypatch):
    faults = {"row2": "Pear,گلابی,#00FF00", "row90": f"Quince,{'میوهٔ به ' * 40},#FF0000"}
    folder = write_design(DESIGN, {"cards.csv": table(100, **faults)})
    page = visit(folder)
    alert = page.get_by_role("alert")
    alert.get_by_role("button", name="cards #90").click()
    expect(face(page, 90)).to_be_in_viewport()
    expect(page.locator("figure.error:not(.stale)")).to_have_text("#90")
    expect(page.get_by_label("Language")).to_have_value("fa")
    alert.locator("summary").click()
    expect(alert.get_by_role("listitem")).to_be_hidden()

    # With the check held back, the pictures follow the edit and the error stays.
    with monkeypatch.context() as patch:
        patch.setattr(Reviewer, "start", lambda *_: None)
        after(lambda: save(folder / "cards.csv", table(100)), face(page, 90))
        expect(alert).to_contain_text("Checking the latest change")
        page.reload()
        expect(alert).to_contain_text("does not fit")
    save(folder / "cards.csv", table(100, row90="Quince,به,gren"))
    expect(alert).to_contain_text('Did you mean "green"?')
    expect(page.locator("figure.failed")).to_have_text("#90")
    expect(face(page, 90)).to_have_count(0)
    save(folder / "cards.csv", table(100))
    expect(alert).to_be_hidden()
    expect(page.locator("figure.error, figure.failed")).to_have_count(0)


def test_a_piece_is_found_and_opened_and_the_place_outlasts_a_zoom_and_a_reload(visit, write_design):
    page = visit(write_design(DESIGN, {"cards.csv": table(300, row250="Quince,به,#00FF00")}))
    page.get_by_role("searchbox").fill("quin")
    expect(page.locator("figcaption")).to_have_text(["#250"])
    small = face(page, 250).bounding_box()["width"]
    face(page, 250).click()
    large = face(page.get_by_role("dialog"), 250)
    assert (colour(large), large.bounding_box()["width"] > 2 * small) == (GREEN, True)
    page.keyboard.press("Escape")
    page.get_by_role("searchbox").fill("")
    expect(face(page, 1)).to_be_visible()

    page.evaluate("scrollTo(0, 20000)")
    expect(face(page, 1)).to_have_count(0)
    third_down = (
        "[...document.querySelectorAll('figure')].find(tile => tile.getBoundingClientRect().bottom > 260)"
    )
    number = int(page.wait_for_function(f"() => {third_down}?.innerText").json_value().strip("#\n"))
    page.get_by_label("Size").fill("1")
    expect(face(page, number)).to_be_in_viewport()
    height = page.evaluate("scrollY")
    page.reload()
    expect(face(page, number)).to_be_in_viewport()
    assert page.evaluate("scrollY") == height > 40000
