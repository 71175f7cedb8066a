"""From dropped files to a design on the shelf, and on to a copy."""

import io
import json
import tempfile
import zipfile
from urllib.parse import urlencode

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

import printkit
from printkit.core import limits
from printkit.importing.messages import MESSAGES
from printkit.language.catalogues import load_language
from tests.preview.serving import downloaded, previewing
from tests.reading import render

RED, GREEN, BLUE = (255, 0, 0), (0, 160, 0), (0, 0, 255)
DPI = 254
DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def sheets(*pages, **options):
    """A PDF whose pages each list cards, as a colour and a box in millimetres from the top left."""
    canvas = Canvas(file := io.BytesIO(), A4, **options)
    for cards in pages:
        for colour, (x, y, width, height) in cards:
            canvas.setFillColorRGB(*(part / 255 for part in colour))
            canvas.rect(x * mm, (297 - y - height) * mm, width * mm, height * mm, fill=1, stroke=0)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def row(*colours, height=88):
    return [(colour, (6 + 67.5 * at, 20, 63, height)) for at, colour in enumerate(colours)]


def picture(colour):
    Image.new("RGB", (744, 1039), colour).save(file := io.BytesIO(), "PNG", dpi=(300, 300))
    return file.getvalue()


def size_of(colour, image):
    """In millimetres, of all that has this colour."""
    difference = ImageChops.difference(image.convert("RGB"), Image.new("RGB", image.size, colour))
    bands = [band.point(lambda value: 255 * (value < 60)) for band in difference.split()]
    left, top, right, bottom = ImageChops.darker(ImageChops.darker(*bands[:2]), bands[2]).getbbox()
    return sorted([(right - left) * 25.4 / DPI, (bottom - top) * 25.4 / DPI])


def step(client, name, **body):
    return json.loads(client.post(f"/import/{name}", body)[1])


def drop(client, files, words="en"):
    """The upload's key, and the first refusal or else what was found."""
    upload = step(client, "start", files=0, size=0)["upload"]
    for name, data in files.items():
        query = urlencode({"upload": upload, "name": name, "words": words})
        if answer := json.loads(client.post(f"/import/file?{query}", data)[1]):
            return upload, answer
    return upload, step(client, "find", upload=upload, words=words)


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_a_dropped_pdf_with_one_cut_corrected_gives_a_zip_whose_pieces_measure_right(visit, tmp_path):
    # Each card's colour runs on below it, so its cut is found 12 mm too long.
    pdf = sheets(row(RED, GREEN, BLUE, height=100))
    page = visit(None, flags={"bleed": "0mm", "box": False})
    expect(page.get_by_role("button", name="Choose files")).to_be_visible()
    page.evaluate(DROP, ["Orchard.pdf", list(pdf)])
    page.get_by_role("button", name="Add a cut").wait_for()
    totals = page.locator("#import-totals")
    expect(totals).to_contain_text("Pieces: 3 (63 × 100 mm)")

    cut = page.get_by_role("option", name="Cut 3")
    cut.click()
    page.get_by_label("Whole page").check()
    box = cut.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.88, steps=3)
    page.mouse.up()
    expect(totals).to_contain_text("Pieces: 3 (63 × 88 mm)")
    page.reload()
    page.get_by_label("A new folder").fill(str(tmp_path / "orchard"))
    page.get_by_role("button", name="Keep, and make a copy").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Orchard")
    download = downloaded(page, page.get_by_role("button", name="Download everything"))
    with zipfile.ZipFile(download.path()) as archive:
        (name,) = (name for name in archive.namelist() if name[0].isdigit())
        printed = render(archive.read(name), dpi=DPI)
    for colour in (RED, GREEN, BLUE):
        assert size_of(colour, printed) == pytest.approx([63, 88], abs=0.3)
    page.go_back()
    expect(page.locator(".imported")).to_contain_text("3 pieces")


def test_cuts_are_corrected_by_keys_and_typing_and_pages_are_marked(visit, tmp_path):
    other = (255, 0, 255)
    pdf = sheets(row(RED, GREEN), row(other, (0, 255, 255), (255, 255, 0)), row(BLUE))
    page = visit(None)
    page.locator("#file-input").set_input_files(
        {"name": "a.pdf", "mimeType": "application/pdf", "buffer": pdf}
    )
    for number, role in ((2, "Skip"), (3, "Backs"), (1, "Fronts")):
        page.locator("#import-pages input").nth(number - 1).check()
        page.locator("#page-role").get_by_label(role).check()
    page.get_by_role("option", name="Cut 1").focus()
    for key in ("PageDown", "Delete", "Control+z", "ArrowRight", "ArrowRight", "Shift+ArrowUp"):
        page.keyboard.press(key)
    expect(page.get_by_label("Left, mm", exact=True)).to_have_value("74")
    expect(page.get_by_label("Height", exact=True)).to_have_value("87.75")
    page.get_by_label("Every page").check()
    page.get_by_label("Width", exact=True).fill("60")
    page.get_by_label("A new folder").fill(str(tmp_path / "kept"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("The design is kept in")).to_be_visible()
    (cards,) = printkit.load(tmp_path / "kept").components.values()
    assert (cards.pieces, cards.shape.width) == (2, 60)
    (back,) = {item.fields["back"] for item in cards.items}
    with Image.open(tmp_path / "kept" / back) as image:
        assert image.convert("RGB").getpixel((image.width // 2,) * 2) == pytest.approx(BLUE, abs=4)


def test_pictures_and_a_spreadsheet_stay_on_the_shelf_until_they_are_taken_off(serve, tmp_path, temporary):
    pictures = {"fox.png": picture(RED), "../../owl.png": picture(GREEN), "back.png": picture(BLUE)}
    table = {"Herbs/cards.csv": b"name,art\nSage,sage.png\nMint,sage.png\n", "Herbs/sage.png": picture(GREEN)}
    with previewing(None) as client:
        for name, files in (("animals", pictures), ("herbs", table)):
            upload, answer = drop(client, files)
            kept = step(client, "keep", upload=upload, plan=answer.get("plan"), folder=str(tmp_path / name))
            assert list(temporary.iterdir()) == []
    client = serve(None)
    games = [game for game in client.json("/shelf")["games"] if "folder" in game]
    assert (games[0]["title"], games[0]["facts"]) == ("Herbs", ["2 pieces"])
    assert (games[1]["facts"], client.get(games[1]["cover"])[0]) == (["2 pieces"], 200)
    client.post("/forget", {"game": kept["game"]})
    assert kept["game"] not in client.state()["games"]
    assert (tmp_path / "herbs/design.toml").is_file()


def test_a_design_imported_on_the_persian_page_has_a_persian_guide(serve, tmp_path):
    client = serve(None, flags={"box": False})
    upload, answer = drop(client, {"fox.png": picture(RED)})
    kept = step(client, "keep", upload=upload, plan=answer["plan"], folder=str(tmp_path / "fox"), words="fa")
    files = client.json("/galleries", tab="make", game=kept["game"], words="fa")["files"]
    assert (files[0]["name"], "کارت‌ها" in files[1]["title"]) == ("guide-fa.pdf", True)


def test_bad_files_get_a_message_in_the_pages_language_and_leave_nothing(tmp_path, temporary, monkeypatch):
    good = sheets(row(RED, GREEN))
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 2_000_000)
    with previewing(None) as client:
        for files, words, expected in (
            ({"a.pdf": sheets(row(RED), encrypt="secret")}, "bg", "защитен с парола"),
            ({"a.pdf": good[:300]}, "fa", "خراب یا ناقص"),
            ({"a.xlsx": b"PK\x03\x04"}, "bg", "не могат да се направят карти"),
            ({"a.csv": b"a", "b.csv": b"b"}, "en", "several spreadsheets"),
            ({"a.png": bytes(1_500_000), "b.png": bytes(600_000)}, "en", "limit of 2 MB"),
        ):
            assert expected in drop(client, files, words)[1]["refusal"]["message"]
        assert step(client, "start", files=1, size=2_000_001)["refusal"]["code"] == "too-large"

        upload, answer = drop(client, {"a.pdf": good})
        (tmp_path / "used").mkdir()
        (tmp_path / "used/notes.txt").write_text("mine")
        before = sorted(tmp_path.glob("[!t]*/**/*"))
        for plan, folder, code in (
            (answer["plan"], "used", "folder-in-use"),
            (answer["plan"], "used/notes.txt/game", "not-written"),
            ({**answer["plan"], "skipped": [1]}, "new", "no-fronts"),
        ):
            refusal = step(client, "keep", upload=upload, plan=plan, folder=str(tmp_path / folder))["refusal"]
            assert refusal["code"] == code
        assert (sorted(tmp_path.glob("[!t]*/**/*")), (tmp_path / "new").exists()) == (before, False)
        assert client.post("/import/file?name=a.pdf", good, {"X-Printkit-Token": "guess"})[0] == 403
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("code", ["en", "bg", "fa"])
def test_every_message_of_an_import_has_the_pages_own_words(code):
    phrases = load_language(code).phrases["importing"]
    assert set(MESSAGES) - set(phrases) == set()
    assert [phrase for phrase in phrases.values() if "--" in phrase] == []
