"""Choices, calibration and windows, across games and restarts."""

import json

import pytest
from playwright.sync_api import expect

from tests.preview.serving import DESIGN, downloaded, previewing, table
from tests.reading import page_texts

READINGS = {"name": "Den", "flip": "long", "across": "149,2", "down": "۲۰۱", "gauges": ["23"] * 8}


def test_choices_outlast_a_restart_and_serve_the_next_game_but_yield_to_a_flag(serve, write_design):
    toml = DESIGN + 'count = "{{ players }}"'
    first, second = (write_design(toml, {"cards.csv": table()}, name) for name in ("first", "second"))
    with previewing(first) as client:
        for key, value in (("paper", "Letter"), ("tool", "scissors"), ("players", "2"), ("lang", "fa")):
            assert client.post("/choose", {"key": key, "value": value})[0] == 200
    assert serve(first).chosen("paper", "tool", "players") == ["Letter", "scissors", "2"]
    client = serve(second, flags={"paper": "a3"})
    assert client.chosen("paper", "tool", "players") == ["A3", "scissors", "4"]
    assert client.state()["lang"] == "fa"
    assert "A3" in client.json("/galleries", tab="sheets")["galleries"][0]["note"]


def test_a_remembered_choice_that_a_design_cannot_take_can_be_changed(serve, orchard):
    serve(orchard).post("/choose", {"key": "paper", "value": "Letter"})
    client = serve(orchard, overrides=("print.paper=a3", "print.margin=110mm"))
    assert "Letter" in client.state()["errors"][0]["message"]
    client.post("/choose", {"key": "paper", "value": "A3"})
    assert client.state()["errors"] == []


def test_a_reprint_of_changes_keeps_the_paper_of_its_build(run, serve, orchard, tmp_path):
    assert run("build", orchard, "--lang", "en", "--no-box").code == 0
    serve(orchard).post("/choose", {"key": "paper", "value": "Letter"})
    assert serve(orchard, flags={"changed": True}, output=str(tmp_path / "output")).chosen("paper") == ["A4"]


@pytest.mark.parametrize("stored", [b"{", b'{"choices": 3}', b'{"format": 99}', b"\xff\xfe\x00"])
def test_unreadable_preferences_are_set_aside(serve, orchard, config, stored):
    config.mkdir()
    (config / "preview.json").write_bytes(stored)
    assert serve(orchard).post("/choose", {"key": "ink", "value": "low"})[0] == 200
    assert json.loads((config / "preview.json").read_text())["choices"] == {"ink": "low"}
    assert (config / "preview.bak").read_bytes() == stored


def test_readings_on_the_page_correct_later_files_as_the_command_does(run, serve, orchard, tmp_path):
    with previewing(orchard) as client:
        assert json.loads(client.post("/calibrate", READINGS)[1]) == {}
    flags = ["--across", 149.2, "--down", 201, "--gauges", ",".join(READINGS["gauges"])]
    assert run("calibrate", "--save", "typed", *flags).code == 0
    assert run("build", orchard, "--lang", "en", "--no-box", "--printer", "typed").code == 0
    client = serve(orchard, flags={"box": False})
    assert (
        client.download(lang="en", file="cards.pdf")[1] == (tmp_path / "output/game/cards.pdf").read_bytes()
    )

    client.post("/choose", {"key": "duplex", "value": "short"})
    assert (client.state()["unmeasured"], client.state()["errors"]) == (True, [])
    client.post("/calibrate", {**READINGS, "flip": "short"})
    assert client.state()["unmeasured"] is False


def test_a_wrong_reading_is_named_in_the_pages_language_and_nothing_is_saved(serve, orchard, config):
    client = serve(orchard)
    for field, value, words in (
        ("name", "a/b", "40 букви"),
        ("across", "15", "150 мм"),
        ("down", "", "200 мм"),
        ("gauges", ["20"] * 7 + [""], "осемте скали"),
        ("gauges", ["20"] * 7 + ["35"], "осемте скали"),
    ):
        answer = json.loads(client.post("/calibrate", {**READINGS, field: value, "words": "bg"})[1])
        assert (answer["field"], words in answer["message"]) == (field, True)
    assert list(config.glob("printer-*")) == []


def test_a_printer_is_calibrated_in_the_browser(visit, orchard):
    page = visit(orchard)
    page.locator("#words").select_option("bg")
    page.locator("#tab-make").click()
    page.get_by_role("button", name="Калибриране").click()
    front, _ = page_texts(downloaded(page, page.locator("#test-sheet")).path())
    assert ("Пробен лист" in front, "--" in front) == (True, False)
    page.get_by_label("По ширина").fill("149,5")
    page.keyboard.press("Enter")
    expect(page.get_by_label("По височина")).to_be_focused()
    page.keyboard.type("200\n")
    expect(page.get_by_role("radio", name="моят принтер")).to_be_checked()
    expect(page.get_by_role("button", name="Калибриране")).to_be_focused()


def test_back_returns_to_the_shelf_and_two_windows_keep_their_own_games(visit):
    page = visit(None, flags={"box": False})
    other = page.context.new_page()
    other.goto(page.url)
    page.get_by_role("button", name="Heckmeck").press("Enter")
    expect(page.locator("#make")).to_be_focused()
    other.get_by_role("button", name="Hexged").click()
    other.get_by_role("radio", name="Letter").check()
    expect(page.get_by_role("radio", name="Letter")).to_be_checked()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Heckmeck")
    expect(other.get_by_role("heading", level=1)).to_contain_text("Hexged")
    other.close()
    page.go_back()
    expect(page.get_by_text("Which game will you make?")).to_be_visible()
    page.go_forward()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Heckmeck")
