"""The table in a real browser: whole games by clicking, one screen and several, and what a seat is sent."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import printkit
from printkit.core import resources
from printkit.faces.loading import load
from printkit.games.live.record import lineup_of, read_record, replay
from tests.preview.serving import PATIENCE, Client, save
from tests.preview.tables import click_next, table

HONEY_HILL = Path(__file__).parents[2] / "examples" / "honey-hill"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}

DESIGN = """
[game]
name = "Ferry"
players = [2, 2]
[rules]
engine = "game.py"
[components.cards]
shape = "rect"
size = [40, 40]
items = [
  { name = "Ant" }, { name = "Bee" }, { name = "Cat" }, { name = "Dog" }, { name = "Eel" }, { name = "Fox" },
]
front = [{ type = "fill", fill = "#FF0000" }, { type = "text", text = "{{ name }}" }]
back = [{ type = "text", text = "{{ name }}" }]
"""
# The second seat is dealt Ant and Bee. The other four are shuffled, and the first seat has two of them.
RULES = """
def play(table):
    known = sorted(table.deck("cards"))
    deck = table.shuffle(known[2:])
    hands = [table.show([deck.pop(), deck.pop()], to=0), table.show(known[:2], to=1)]
    laid = {}
    table.zone("Deck", deck)
    table.zone("Hand", hands, seat="each")
    table.zone("Plan", {"first": hands[0][0].name}, seat=0, to=0)
    table.zone("River", laid, grid="square")
    for column in range(2):
        card = table.choose(0, hands[0], secret=True, about={"first": hands[0][0].name})
        hands[0].remove(card)
        laid[0, column] = card
        moves = [(card, (1, column), turn) for card in hands[1] for turn in range(2)]
        card, cell, card.turn = table.choose(1, moves)
        hands[1].remove(table.show(card))
        laid[cell] = card
    return [1, 2]
"""


@pytest.fixture
def ferry(write_design):
    return write_design(DESIGN, {"game.py": RULES})


@pytest.fixture
def open_page(browser):
    """A script error or a blocked resource fails the test."""
    contexts, faults = [], []

    def open_page(url, before=lambda page: None, **options):
        contexts.append(browser.new_context(**{"locale": "en", "reduced_motion": "reduce", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        before(page)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.mark.parametrize(
    ("design", "variant", "changes", "metric", "locale"),
    [
        (
            "hexged",
            "21",
            ["rules.target=4", "rules.parts_each=1", "rules.opening_cards=1"],
            "top_score",
            "en",
        ),
        ("hexged", "blitz", ["rules.target=4"], "top_score", "bg"),
        (
            "hexged",
            "pyramid",
            ["components.cards.arrangements=['red','red','red','blue','blue','blue']"],
            "rows",
            "fa",
        ),
        ("heckmeck", None, ["components.tiles.range=[21, 22]"], None, "fa"),
        ("honey-hill", None, ["rules.rounds=2"], "score_1", "bg"),
    ],
)
def test_a_bundled_game_is_clicked_to_the_end_that_its_record_has(
    open_page, tmp_path, design, variant, changes, metric, locale
):
    if design == "honey-hill":
        design = shutil.copytree(HONEY_HILL, tmp_path / design)
    file, players = tmp_path / "game.json", 1 if variant == "pyramid" else 2
    by_touch = locale == "fa"
    with table(design, changes, variant=variant, players=players, seed=3, save=file, trust=True) as (url, _):
        page = open_page(url, locale=locale, **(PHONE if by_touch else {}))
        while click_next(page, "tap" if by_touch else "click"):
            pass
        scores = [int(text) for text in page.locator(".score").all_inner_texts()]
        winners = page.locator(".seat").evaluate_all("all => all.map(seat => seat.matches('.winner'))")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if locale != "en":
            assert not re.search("[A-Za-z]{2}", page.locator("body").inner_text())
    record = read_record(file)
    played = replay(lineup_of(load(design, overrides=changes), record, file, trust=True), record)
    assert record.finished and winners == [seat in played.winners for seat in range(players)]
    if metric:
        assert played.metrics[metric] == (scores[0] if metric == "score_1" else max(scores))
    else:
        assert scores[played.winners[0]] == max(scores) > 0


def received_by_second_seat(open_page, ferry, seed, first_takes):
    """Every event and every response's body, and then the first seat's hand."""
    with table(ferry, seed=seed, share="127.0.0.1", trust=True) as (_, room):
        hand = [piece.item for piece in room.game.moments[0].view.zones[1].rows[0].things]
        events, responses = [], []

        def listen(page):
            tools = page.context.new_cdp_session(page)
            tools.send("Network.enable")
            tools.on("Network.eventSourceMessageReceived", lambda event: events.append(event["data"]))
            page.on("response", lambda response: responses.append(response))

        page = open_page(room.links[1], listen)
        for own_choices, index in enumerate([first_takes, 0]):
            expect(page.locator("#prompt")).to_contain_text("choosing in secret")
            assert room.choose(0, 1, own_choices, index)
            for selector in (".piece.target", ".cell.next i", ".rotate", ".place"):
                page.locator(selector).first.click()
        expect(page.locator(".ending")).to_have_text("Player 2 wins!")
        page.wait_for_function("() => [...document.images].every(image => image.complete)")
        bodies = {}
        for response in responses:
            if not response.url.endswith(("/events", "/icon.svg")):
                bodies[response.url.removeprefix(room.links[1])] = response.text()
        everything = json.dumps([events, sorted(bodies.items())]).replace(room.pictures.version, "")
        page.context.close()
    return everything, hand


def test_a_seat_receives_the_same_whatever_it_cannot_see(open_page, ferry):
    one, hand = received_by_second_seat(open_page, ferry, seed=1, first_takes=0)
    other, other_hand = received_by_second_seat(open_page, ferry, seed=7, first_takes=1)
    assert hand != other_hand and "item=1" in one and "<svg" in one and "River" in one
    assert one == other


def test_one_screen_is_covered_between_turns_and_played_by_keyboard(open_page, ferry):
    with table(ferry, trust=True) as (url, room):
        page = open_page(url)
        page.locator("#setup-seats select").nth(1).select_option("person")
        page.locator("#setup-seats input").nth(1).fill("<b>Ana</b>")
        page.keyboard.press("Tab")
        page.locator("#start").press("Enter")

        def press_on(selector):
            expect(page.locator(f"{selector}:focus")).to_have_count(1)
            page.keyboard.press("Enter")

        expect(page.locator("#uncover")).to_be_visible()
        expect(page.locator("img[src*='item=']")).to_have_count(0)
        page.keyboard.press("ArrowDown")
        press_on("#uncover")
        press_on(".piece.target")
        expect(page.locator("#prompt")).to_have_text("Pass the screen to <b>Ana</b>")
        expect(page.locator("img[src*='item=']")).to_have_count(0)
        press_on("#uncover")
        expect(page.locator(".piece.target:focus img")).to_have_attribute("alt", "cards: Ant")
        page.keyboard.press("ArrowRight")
        for selector in (".piece.target", ".cell.next", ".rotate"):
            press_on(selector)
        page.keyboard.press("ArrowRight")
        press_on(".place")
        expect(page.locator(".board img[alt='cards: Bee']")).to_have_css("rotate", "90deg")

        page.reload()
        page.locator("#undo").click()
        expect(page.locator("#log li").first).to_have_text("<b>Ana</b> took a move back")
        assert len(read_record(room.game.path).choices) == 1


def test_a_changed_face_shows_at_once_and_changed_rules_ask_for_a_new_game(open_page, ferry):
    with table(ferry, seat=2, bots="random", trust=True) as (url, room):
        page = open_page(url)
        card = page.locator("#own img").first
        before = card.get_attribute("src")
        save(ferry / "design.toml", DESIGN.replace("#FF0000", "#0000FF"))
        expect(card).not_to_have_attribute("src", before)
        assert "#0000ff" in page.request.get(page.url + card.get_attribute("src")).text().lower()
        assert len(room.game.record.choices) == 1 and page.locator("#trouble").is_hidden()
        save(ferry / "game.py", RULES.replace("[1, 2]", "[2, 1]"))
        expect(page.locator("#trouble")).to_contain_text("The rules have changed")


def test_a_game_without_zones_is_played_from_the_preview_once_it_is_trusted(visit, ferry):
    save(ferry / "game.py", re.sub(r" *table\.zone.*\n", "", RULES))
    page = visit(ferry)
    page.goto(page.locator("#play:visible").evaluate("link => link.href"))
    expect(page.locator("#setup-errors")).to_contain_text("--trust")
    expect(page.locator("#start")).to_be_hidden()
    printkit.simulate(ferry, games=1, trust=True)
    page.reload()
    page.locator("#start").click()
    page.locator(".tray .piece").first.click()
    page.reload()
    while click_next(page):
        pass
    expect(page.locator(".ending")).to_have_text("Bot 2 wins!")
    assert len(list(resources.config_folder().glob("games/*/*.json"))) == 1


def test_a_link_opens_its_seat_and_nothing_else(ferry):
    with table(ferry, share="127.0.0.1", trust=True) as (_, room):
        guest = Client(room.links[1])
        seat = "/" + room.links[1].split("/", 3)[3]

        def post(path, body):
            with guest._connect() as connection:
                connection.request("POST", seat + path, json.dumps(body))
                response = connection.getresponse()
                return response.status, response.read()

        assert guest.get(seat)[0] == guest.get(seat + "face?component=cards")[0] == 200
        for path in (
            "/",
            "/table/game/events",
            "/seat/wrong/events",
            seat + "offer",
            seat + "icon?word=../game.py",
        ):
            assert guest.get(path)[0] == 404
        assert post("start", {})[0] == post("uncover", {})[0] == 404
        # It is the other seat's turn.
        assert post("choose", {"serial": 1, "own_choices": 0, "index": 0}) == (200, b"false")
        assert post("choose", {"serial": 1, "own_choices": 0, "index": 0, "seat": 0})[0] == 400
        assert post("name", {"name": "x" * 31})[0] == 400 and post("name", {"name": "x" * 2000})[0] == 413
        assert room.game.record.choices == []
