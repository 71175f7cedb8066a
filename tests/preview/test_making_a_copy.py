"""From opening the page to a downloaded file, in a real Chromium."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.preview.serving import DESIGN, downloaded, save, table
from tests.reading import page_sizes, page_texts, reader

# Whatever sticks out of the window, or holds a word that has been broken over two lines.
CRAMPED = """() => [...document.querySelectorAll('th, button, legend, label, h1, h2')].filter(each => {
  if (!each.checkVisibility()) return false;
  const { left, right } = each.getBoundingClientRect();
  if (!each.closest('.table') && (left < 0 || right > innerWidth)) return true;
  const text = each.firstChild?.firstChild ?? each.firstChild, word = new Range();
  return text?.data && [...text.data.matchAll(/\\p{L}+/gu)].some(({ 0: letters, index }) => {
    word.setStart(text, index);
    word.setEnd(text, index + letters.length);
    return new Set([...word.getClientRects()].map(box => box.top)).size > 1;
  });
}).map(each => each.textContent)"""


def test_a_builder_picks_a_game_chooses_and_downloads_its_pack(visit):
    page = visit(None)
    page.get_by_role("button", name="Heckmeck").click()
    needs = page.locator("#shopping")
    expect(needs).to_contain_text("white card")
    expect(needs).not_to_contain_text("light card")
    for choice in ("Български", "Letter", "Folded", "Low ink"):
        page.get_by_role("radio", name=choice).check()
    expect(needs).to_contain_text("1 sheet of light card")
    expect(page.locator('#make img[alt^="01-light-card-letter-one-side.pdf, Sheet 1"]')).to_be_visible()

    download = downloaded(page, page.get_by_role("button", name="Download everything"))
    assert download.suggested_filename == "heckmeck-bg-7p-letter-low-ink-fold-knife.zip"
    with zipfile.ZipFile(download.path()) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert "Хекмек" in page_texts(files["guide-bg.pdf"])[0]
    assert "Хекмек" in page_texts(files["rules-bg.pdf"])[0]
    listed = page.locator("#files li", has_text="Letter")
    packed = {name: data for name, data in files.items() if name[0].isdigit()}
    expect(listed).to_have_count(len(packed))
    for name, data in packed.items():
        assert sorted(page_sizes(data)[0]) == pytest.approx([215.9, 279.4], abs=0.01)
        sheets = len(page_sizes(data)) // (1 if "one-side" in name else 2)
        expect(listed.filter(has=page.get_by_title(name))).to_contain_text(f" {sheets} sheet")

    guide = downloaded(page, page.get_by_title("guide-bg.pdf"))
    assert guide.path().read_bytes() == files["guide-bg.pdf"]
    one = downloaded(page, listed.get_by_title("02-sticker-letter-one-side.pdf"))
    assert one.path().read_bytes() == files["02-sticker-letter-one-side.pdf"]


def test_ticked_pieces_are_reprinted_alone(visit, write_design):
    page = visit(write_design(DESIGN, {"cards.csv": table(12)}), flags={"box": False})
    for number in (2, 5):
        page.get_by_label(f"Reprint: cards, #{number}", exact=True).check()
    page.reload()
    pdf = downloaded(page, page.get_by_role("button", name="Download these")).path()
    front, _ = page_texts(pdf)
    assert [number for number in range(1, 13) if f"Apple {number}" in front] == [2, 5]
    assert reader(pdf).trailer["/Root"]["/ViewerPreferences"]["/Duplex"] == "/DuplexFlipLongEdge"


def test_the_reprint_lists_its_pieces_is_a_key_away_and_forgets_one_that_has_gone(visit, write_design):
    rows = [f"{name},{name},red,{count}" for name, count in (("fig", 3), ("pear", 1), ("plum", 1))]
    folder = write_design(DESIGN, {"cards.csv": "\n".join(["id,title,colour,count", *rows])})
    page = visit(folder)
    for name in ("fig", "plum"):
        page.get_by_label(f"Reprint: cards, #{name}").press("Space")
    expect(page.locator("#pick-list li")).to_contain_text(["#plum× 1", "#fig× 3"])
    expect(page.locator("#pick-count")).to_have_text("4")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Download these")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_label("Reprint: cards, #plum")).to_be_focused()

    address = page.url
    page.goto("about:blank")
    save(folder / "cards.csv", "\n".join(["id,title,colour,count", *rows[:2]]))
    page.goto(address)
    expect(page.locator("#pick-count")).to_have_text("3")
    page.get_by_role("button", name="Clear").press("Enter")
    expect(page.locator("#pieces")).to_be_focused()


def test_the_focus_is_never_under_a_bar_and_outlasts_an_edit(visit, write_design):
    folder = write_design(DESIGN, {"cards.csv": table(30)})
    visit.page.set_viewport_size({"width": 390, "height": 700})
    page = visit(folder)
    page.get_by_label("Reprint: cards, #1", exact=True).press("Space")
    is_on_top = """() => {
      const { x, y, width, height } = document.activeElement.getBoundingClientRect();
      return document.activeElement.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    for key in ["Tab"] * 10 + ["Shift+Tab"] * 8:
        page.wait_for_function("() => !document.querySelector('.pictures:empty')")
        page.keyboard.press(key)
        assert page.evaluate(is_on_top)
    save(folder / "cards.csv", table(31))
    expect(page.get_by_text("31 pieces")).to_be_attached()
    expect(page.locator("figure.stale")).to_have_count(0)
    expect(page.get_by_label("Reprint: cards, #2", exact=True)).to_be_focused()


@pytest.mark.reviewed
def test_the_page_speaks_three_languages_and_fits_a_narrow_window(visit, orchard):
    page = visit(orchard)
    page.set_viewport_size({"width": 640, "height": 800})
    for code, make, need in (
        ("bg", "Изработка", "картон"),
        ("fa", "ساخت بازی", "مقوا"),
        ("en", "Make a copy", "card"),
    ):
        page.locator("#words").select_option(code)
        page.get_by_role("tab", name=make).click()
        expect(page.locator("#shopping")).to_contain_text(need)
        first, second = (tab.bounding_box()["x"] for tab in page.get_by_role("tab").all()[:2])
        assert (first > second) == (code == "fa")
        assert page.evaluate(CRAMPED) == []
        for view, content in (("pieces", "img"), ("statistics", "th")):
            page.locator(f"#tab-{view}").click()
            expect(page.locator(f"#{view} {content}").first).to_be_visible()
            assert page.evaluate(CRAMPED) == []
