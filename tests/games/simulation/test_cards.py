"""The figures of single cards, and the hunt for one that is too strong."""

import base64
import io
import re
import shlex

import pytest
from PIL import Image

import printkit
from tests.games.analysis.decks import answer
from tests.games.scripted.rulebooks import numbered, played, write_game

# Ways for a leader to come by card 1, which does nothing.
TROPHIES = {
    "bought": """
        offer = [card for card in table.pieces("cards") if card.number > 1 or seat == leader]
        table.choose(seat, offer)""",
    "picked out of the pile": """
        wanted = [card for card in deck if (card.number == 1) == (seat == leader)]
        table.choose(seat, table.show(wanted[:1], to=seat))""",
    "drawn from the seat's own pile": """
        own = [card for card in table.pieces("cards") if card.number > 1 or seat == leader]
        table.choose(seat, [table.show(table.shuffle(own).pop(), to=seat)])""",
}
MARKET = """
def play(table):
    deck, coins, scores = table.deck("cards"), [6] * table.players, [0] * table.players
    for seat in [*range(table.players)] * 2:
        row = table.show([deck.pop(), deck.pop()], to=seat)
        options = [("buy", card) for card in row if card.cost <= coins[seat]] + [("burn", row[0])]
        action, card = table.choose(seat, options)
        if action == "buy":
            coins[seat] -= card.cost
            scores[seat] += card.points
    return [score + left + table.roll(range(5)) for score, left in zip(scores, coins)]

def buyer(view, options):
    gains = [option for option in options if option[0] == "buy" and option[1].points >= option[1].cost]
    view.random.shuffle(gains)
    return max(gains, key=lambda option: option[1].points - option[1].cost, default=options[-1])

BOTS = {"buyer": buyer}
"""


def market(folder):
    rows = [f'{{ id = "c{n}", kind = "{"ab"[n % 2]}", total = 9, cost = 3, points = 4 }}' for n in range(9)]
    rows.append('{ id = "bear", name = "<Bear>", kind = "c", total = 1, cost = 1, points = 6 }')
    front = "front = [{ type = \"fill\", fill = \"{{ '#ff0000' if id == 'bear' else '#0000ff' }}\" }]"
    return write_game(folder, MARKET, f"items = [{', '.join(rows)}]\n{front}")


def named(result):
    return [key for key, item in result["impact"]["cards"].items() if item["stands_out"]]


@pytest.mark.parametrize("way", TROPHIES)
def test_a_trophy_that_only_the_leader_gets_is_not_named(tmp_path, way):
    rules = f"""
def play(table):
    deck, leader = table.deck("cards"), table.roll([0, 1])
    for seat in (0, 1):{TROPHIES[way]}
    return [seat == leader for seat in (0, 1)]
"""
    result = played(write_game(tmp_path, rules, numbered(6)), games=600)
    assert result["impact"]["cards"]["1"]["mean"] == 0.5 and named(result) == []


@pytest.mark.parametrize(("players", "effect"), [(1, 5 * 9 / 10), (2, 0.5)])
def test_a_strong_card_that_is_only_dealt_is_named_with_its_true_effect(tmp_path, players, effect):
    rules = """
    def play(table):
        deck = table.deck("cards")
        cards = [table.show(deck.pop(), to=seat) for seat in range(table.players)]
        return [5 * (card.number == 7) + table.roll(range(4)) for card in cards]
    """
    result = played(write_game(tmp_path, rules, numbered(10), players), games=1000)
    found = result["impact"]["cards"]["7"]["effect"]
    assert named(result) == ["7"] and found["cause"] == "dealt"
    # Beside any other card, it is worth 5 points, or a sure win for a little less than an even chance.
    assert abs(found["mean"] - effect * 10 / 9) < 3 * found["se"]


def test_a_card_that_ends_the_game_at_once_is_named(tmp_path):
    rules = """
    def play(table):
        for turn, card in enumerate(table.deck("cards")[:8]):
            if table.show(card, to=turn % 2).number == 7:
                return [turn % 2 == 0, turn % 2 == 1]
        return [table.roll(range(9)), table.roll(range(9))]
    """
    assert named(played(write_game(tmp_path, rules, numbered(12)), games=600)) == ["7"]


def test_offers_and_takes_are_counted_by_action_and_by_field(tmp_path):
    rules = """
    def play(table):
        ash, oak, elm = table.pieces("cards")
        for _ in range(3):
            table.choose(0, [("buy", ash, 1), ("buy", ash, 2), ("keep", ash), ("keep", oak)])
        return [0, 1]

    BOTS = {"first": lambda view, options: options[0]}
    """
    cards = 'items = [{ id = "ash", kind = "a" }, { id = "oak", kind = "a" }, { id = "elm", kind = "b" }]'
    result = played(write_game(tmp_path, rules, cards), bots="first", games=10, by="kind")

    def counts(figures):
        return {key: (each["offered"], each["taken"]) for key, each in figures.items()}

    assert counts(result["impact"]["cards"]) == {"ash": (30, 30), "oak": (30, 0), "elm": (0, 0)}
    assert counts(result["impact"]["cards"]["ash"]["actions"]) == {"buy": (30, 30), "keep": (30, 0)}
    assert counts(result["groups"]["cards"]["kind"]) == {"a": (60, 30), "b": (0, 0)}
    with pytest.raises(printkit.InputError, match='Did you mean "kind"'):
        played(tmp_path, by="knid")


def test_the_suggested_command_brings_the_cheap_card_back(run, tmp_path):
    folder = market(tmp_path)
    before = played(folder, bots="buyer", games=800, by="kind")
    assert named(before) == ["bear"]
    assert [value for value, group in before["groups"]["cards"]["kind"].items() if group["stands_out"]] == [
        "c"
    ]
    command = shlex.split(before["suggestions"][0]["command"])
    assert command[:5] == ["printkit", "tune", ".", "--vary", "cards:bear.cost=0..5"]
    tuned = answer(run(*command[1:], "--games", 250, "--json"))
    assert tuned["line"] in ("--set cards:bear.cost=4", "--set cards:bear.cost=5")
    assert not tuned["best"]["cards"]["cards:bear"]["stands_out"]
    change = printkit.compare(folder, overrides="cards:bear.cost=5", bots="buyer", games=800)
    bear = change["impact"]["cards"]["bear"]
    assert bear["stands_out"] == [True, False] and bear["effect"]["beyond_chance"]


def test_a_trained_bot_adapts_to_each_side_of_a_change(tmp_path):
    change = printkit.compare(
        market(tmp_path), overrides="cards:bear.points=-9", bots="trained:500", games=200, trust=True
    )
    old, new = change["impact"]["cards"]["bear"]["taken"]
    assert old > 1.3 * new


def test_the_page_leads_with_a_command_and_shows_each_face(run, tmp_path):
    run(
        "simulate", market(tmp_path / "g"), "--trust", "--bots", "buyer", "--games", 500, "--report", "a.html"
    )
    page = (tmp_path / "a.html").read_text("utf-8")
    assert page.index("<code>printkit tune") < page.index("Verdict") and "<Bear>" not in page
    pictures = re.findall(r'<img src="data:image/webp;base64,([^"]+)"', page)
    colors = []
    for picture in pictures:
        image = Image.open(io.BytesIO(base64.b64decode(picture)))
        red, _, blue, *_ = image.getpixel((image.width // 2, image.height // 2))
        colors.append("red" if red > blue else "blue")
    assert colors == ["red"] + ["blue"] * 9 and page.count('class="dot') == 10


def test_a_face_that_cannot_be_drawn_does_not_cost_the_report(run, tmp_path):
    cards = numbered(10) + '\nfront = [{ type = "image", file = "{{ number }}.png" }]'
    rules = "def play(table):\n    return [table.choose(0, table.pieces('cards')).number, 5]"
    outcome = run(
        "simulate", write_game(tmp_path / "g", rules, cards), "--trust", "--games", 20, "--report", "a.html"
    )
    assert outcome.code == 0 and (tmp_path / "a.html").read_text("utf-8").count("<article") == 10


def test_hexged_counts_the_cards_that_were_held_and_laid():
    result = printkit.simulate("hexged", variant="blitz", players=2, games=100)
    cards = result["impact"]["cards"].values()
    laid = sum(card["taken"] for card in cards)
    assert 0.9 * result["metrics"]["turns"]["mean"] < laid / 100 <= result["metrics"]["turns"]["mean"]
    assert len(cards) == 120 and laid < sum(card["offered"] for card in cards) and named(result) == []


@pytest.mark.parametrize(("aim", "seldom"), [("card.worth", ["3"]), ("0", [])])
def test_a_card_is_called_seldom_taken_only_if_the_rules_tell_it_from_the_others(tmp_path, aim, seldom):
    rules = f"""
    def play(table):
        cards = [table.choose(seat, table.pieces("cards")) for seat in (0, 1)]
        return [{aim} for card in cards]

    BOTS = {{"picky": lambda view, options: view.random.choice(options[:2])}}
    """
    cards = "items = [{ worth = 2 }, { worth = 2 }, { worth = 1 }]"
    impact = played(write_game(tmp_path, rules, cards), bots="picky", games=50)["impact"]["cards"]
    assert [key for key, item in impact.items() if item["seldom_taken"]] == seldom


def test_equal_cards_raise_no_alarm_with_a_trained_bot(tmp_path):
    cards = "range = [1, 12]\nfields = { cost = 3, points = 4 }"
    result = played(write_game(tmp_path, MARKET, cards), bots="trained:600", games=600)
    assert named(result) == [] and all(item["effect"] for item in result["impact"]["cards"].values())
    assert not any(item["seldom_taken"] for item in result["impact"]["cards"].values())
