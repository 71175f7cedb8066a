"""Choices, downloads and searches, without a browser."""

import io
import json
import re
import tempfile
import tomllib
import zipfile

import pytest

from printkit.cli import build, preview
from printkit.core import resources
from tests.preview.serving import DESIGN, previewing, save, table
from tests.reading import page_texts

LETTER = {"key": "paper", "value": "Letter"}


def test_only_its_own_page_can_make_it_act(serve, orchard):
    client = serve(orchard)
    for headers in (
        {"X-Printkit-Token": ""},
        {"X-Printkit-Token": "guess"},
        {"Origin": "https://shop.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{client.port + 1}"},
        {"Host": "shop.example", "Origin": "http://shop.example"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert [client.post(path, LETTER, headers)[0] for path in ("/choose", "/make")] == [403, 403]
    assert client.get("/choose?key=paper&value=Letter")[0] == client.get("/make")[0] == 405
    assert client.get("/events", {"Origin": "https://shop.example"})[0] == 403
    assert client.get("/")[1]["X-Frame-Options"] == "DENY"
    assert client.chosen("paper") == ["A4"]
    assert (client.post("/choose", LETTER)[0], client.chosen("paper")) == (200, ["Letter"])


def test_only_what_is_offered_can_be_ordered(serve, orchard):
    client = serve(orchard)
    assert client.post("/choose", {"key": "printer", "value": "x"})[0] == 404
    assert client.post("/choose", {"key": "paper", "value": "b9"})[0] == 404
    assert client.post("/make", {"only": "cards"})[0] == 400
    assert "url" not in json.loads(client.post("/make", {"file": "../../design.toml"})[1])


def test_preview_takes_every_print_flag_of_build():
    wanted = {flag for option in build.command.params for flag in option.opts if flag.startswith("--")}
    taken = {flag for option in preview.command.params for flag in option.opts}
    assert wanted - taken <= {"--json", "--strict"}


def test_a_download_is_what_build_writes_and_follows_edits(run, orchard, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    flags = "--lang fa --pack --paper letter --bleed 1mm --layout straight --marks guillotine"
    assert run("build", orchard, *flags.split()).code == 0
    with previewing(orchard, flags={"bleed": "1mm"}) as client:
        client.post("/choose", LETTER)
        client.post("/choose", {"key": "tool", "value": "guillotine"})
        built = (tmp_path / "output/game/pack/game.zip").read_bytes()
        assert client.download(lang="fa") == ("game-fa-letter-guillotine.zip", built)
        save(orchard / "cards.csv", table(row2="Pear,گلابی,#00FF00"))
        client.until(lambda state: state["version"] > 3)
        assert "Pear" in page_texts(client.download(lang="en", file="cards.pdf")[1])[0]
    assert list(temporary.glob("printkit-preview-*")) == []


def test_changed_shows_and_makes_only_what_differs_from_the_last_build(run, serve, orchard, tmp_path):
    assert run("build", orchard, "--no-box").code == 0
    save(orchard / "cards.csv", table(row2="Pear,گلابی,#00FF00"))
    client = serve(orchard, flags={"changed": True}, output=str(tmp_path / "output"))
    sheet = client.picture(tab="sheets", name="cards.pdf")
    assert ("#00FF00" in sheet, "#FF0000" in sheet) == (True, False)
    front = page_texts(client.download()[1])[0]
    assert ("Pear" in front, "Apple" in front) == (True, False)


def test_the_rules_are_offered_as_a_web_page_too(serve, write_design):
    rules = {"rules/en.md": "# Aim\n\nPick apples.", "rules/fa.md": "# هدف\n\nسیب بچینید."}
    client = serve(write_design(DESIGN, {"cards.csv": table(), **rules}), flags={"box": False})
    offered = client.json("/galleries", tab="make", lang="fa")["files"][-1]["name"]
    name, page = client.download(lang="fa", file=offered)
    assert (name.endswith("-rules-fa.html"), "سیب بچینید" in page.decode()) == (True, True)


def test_a_design_with_an_error_gives_no_file(serve, write_design):
    client = serve(write_design(DESIGN + "expect = [{ count = 4 }]", {"cards.csv": table()}))
    answer = json.loads(client.post("/make", {})[1])
    assert (list(answer), "expected 4 pieces" in answer["errors"][0]["message"]) == (["errors"], True)


def test_reprints_on_two_kinds_of_paper_come_as_a_zip(serve, write_design):
    toml = DESIGN + '[components.mats]\nshape = "hex"\nsize = 40\nstock = "board"\nitems = [{ id = "a, b" }]'
    client = serve(write_design(toml, {"cards.csv": table()}))
    name, data = client.download(only=[["cards", "2"], ["mats", "a, b"]])
    assert (name, len(zipfile.ZipFile(io.BytesIO(data)).namelist())) == ("game-en-a4-knife-reprint.zip", 2)


def test_pieces_are_found_by_id_by_field_and_by_what_is_printed(serve, write_design):
    toml = DESIGN.replace("{{ title }}", "{{ title }} {{ 100 + id }}g")
    client = serve(write_design(toml, {"cards.csv": table(12, row3="Crème,کیوی,#00FF00")}))
    for lang, query, places in (
        ("en", "#1", [0]),
        ("en", "CREME", [2]),
        ("en", "00ff00", [2]),
        ("en", "apple 105g", [4]),
        ("fa", "كيوي", [2]),
        ("fa", "۱۰۷", [6]),
        ("en", "plum", []),
    ):
        assert client.json("/galleries", tab="pieces", lang=lang, find=query)["found"] == {"cards": places}


@pytest.mark.reviewed
def test_a_finding_leads_to_its_own_component_though_two_share_a_table(serve, write_design):
    toml = DESIGN + '[components.chips]\nshape = "hex"\nsize = 40\ntable = "cards.csv"'
    rows = {f"row{row}": f"{'Quince ' * 40 * row},به,red" for row in (1, 3)}
    client = serve(write_design(toml, {"cards.csv": table(**rows)}))
    client.until(lambda state: state["reviewed"])
    (error,) = (found for found in client.json("/review")["findings"] if found["level"] == "error")
    assert [(target["name"], target["id"]) for target in error["targets"]] == [("cards", "1"), ("cards", "3")]


@pytest.mark.parametrize("code", ["bg", "fa"])
def test_every_phrase_of_the_page_is_translated_with_its_values(code):
    def values(code):
        text = (resources.TEMPLATES / "languages" / code / "preview.toml").read_text("utf-8")
        return {
            key: set(re.findall(r"\{(\w+)\}", str(each)))
            for key, each in tomllib.loads(text)["preview"].items()
        }

    assert values(code) == values("en")
    page = "".join(path.read_text("utf-8") for path in (resources.TEMPLATES / "preview").iterdir())
    assert set(re.findall(r'(?:data-say=|data-label=|data-title=|say\()"(\w+)"', page)) <= values(code).keys()


def test_players_are_offered_only_where_the_design_speaks_of_them(serve, orchard):
    assert serve(orchard).chosen("players") == [None]
    assert serve(orchard, overrides=("components.cards.count={{ players }}",)).chosen("players") == ["4"]
