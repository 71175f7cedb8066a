import itertools
from collections import Counter
from random import Random

import pytest

import printkit
from printkit.games.engine import Engine, Game, Outcome
from printkit.games.reports.balance import verdict_lines
from printkit.games.simulation.balance import judge_seats
from printkit.games.simulation.tally import GameTally
from tests.games.scripted import rulebooks
from tests.games.scripted.rulebooks import numbered, played, write_game

# `turns` lets the leader choose more often, as many games do.
DRAFT = """
def play(table):
    deck, scores = table.deck("cards"), [0] * table.players
    for seat in [*range(table.players)] * 2:
        card = table.show(table.choose(seat, table.show([deck.pop(), deck.pop()], to=seat)))
        scores[seat] += table.roll(range(6)) + table.rules["planted"] * (card.number == 7)
    for _ in range(table.rules["turns"]):
        table.choose(scores.index(max(scores)), deck)
    return scores
"""


def verdict(result):
    return " ".join(verdict_lines(result))


def standing_out(folder, planted, turns=0, **options):
    design = write_game(folder, DRAFT, numbered(20), 3, f"planted = {planted}\nturns = {turns}")
    result = played(design, **options)
    return [key for key, item in result["impact"]["cards"].items() if item["stands_out"]], result


@pytest.mark.parametrize("planted", [8, -8])
def test_a_planted_card_is_found_and_no_other(tmp_path, planted):
    found, result = standing_out(tmp_path, planted, games=3000)
    assert found == ["7"] and result["impact"]["cards"]["7"]["mean"] * planted > 0
    assert f"too {'strong' if planted > 0 else 'weak'}: cards 7" in verdict(result)


@pytest.mark.parametrize(("seed", "turns", "games"), [(1, 0, 1000), (2, 0, 120), (3, 0, 5), (4, 3, 1000)])
def test_no_card_stands_out_among_equals(tmp_path, seed, turns, games):
    assert standing_out(tmp_path, 0, turns, seed=seed, games=games)[0] == []


def test_impact_is_the_choosers_share_less_the_even_one(tmp_path):
    rules = "def play(t):\n    return [t.choose(s, t.pieces('cards')[s:s + 1]).number for s in (0, 1)]"
    impact = played(write_game(tmp_path, rules), games=40)["impact"]["cards"]
    assert {key: (item["mean"], item["games"]) for key, item in impact.items()} == {
        "1": (-0.5, 40),
        "2": (0.5, 40),
        **dict.fromkeys("345678", (0, 0)),
    }


def test_intervals_stay_honest_at_none_of_five(tmp_path):
    result = played(write_game(tmp_path, "def play(table): return [0, 1]"), games=5)
    assert [result["wins"][0][key] for key in ("mean", "low", "high")] == pytest.approx(
        [0, 0, 0.4345], abs=1e-4
    )
    assert verdict(result).startswith("5 games are too few")


@pytest.mark.parametrize(
    ("rules", "options", "words"),
    [
        (rulebooks.TIC_TAC_TOE, {}, "The game favours seat 1"),
        (rulebooks.HIGH_CARD, {}, "The seats look fair"),
        (rulebooks.HIGH_CARD, {"games": 20}, "20 games could hide a lead"),
        (rulebooks.PIG, {"bots": "twenty,random", "games": 20}, "do not tell whether the seats are fair"),
        ("def play(table):\n    table.standing([1, 0])\n    return [1, 0]", {}, "The leader runs away"),
    ],
)
def test_the_verdict(tmp_path, rules, options, words):
    assert words in verdict(played(write_game(tmp_path, rules), **options))


def lottery(folder, tickets):
    """A game that each seat wins in proportion to its tickets."""
    rules = f"""
    POT = [seat for seat, count in enumerate({tickets}) for _ in range(count)]

    def play(table):
        winner = table.roll(POT)
        return [seat == winner for seat in range(table.players)]
    """
    return write_game(folder, rules, players=len(tickets))


@pytest.mark.parametrize(
    ("tickets", "expected", "words"),
    [
        ([297, 271, 228, 204], "unfair", "works against seat 4"),
        ([25, 25, 25, 25], "fair", "The seats look fair"),
        ([1] * 30, "unknown", "cannot tell whether the seats are fair: 16,000 games could hide"),
    ],
)
def test_it_plays_on_until_it_can_tell_whether_the_seats_are_fair(tmp_path, tickets, expected, words):
    result = played(lottery(tmp_path, tickets))
    assert result["fairness"]["verdict"] == expected and words in verdict(result)
    assert (result["games"] == 16_000) == (expected == "unknown")
    for count, low, high in zip(tickets, result["fairness"]["low"], result["fairness"]["high"], strict=True):
        assert low < count / sum(tickets) < high


def test_a_given_number_of_games_is_kept_though_it_cannot_tell(tmp_path):
    result = played(lottery(tmp_path, [25, 25, 25, 25]), games=1000)
    assert result["games"] == 1000 and "cannot tell whether the seats are fair" in verdict(result)


@pytest.mark.parametrize(("share", "wrong"), [(0.5, "unfair"), (0.551, "fair")])
def test_repeated_looks_seldom_give_a_wrong_verdict(share, wrong):
    rng, verdicts = Random(1), Counter()
    for _ in range(300):
        tally = GameTally()
        for games in (100, 200, 400, 800, 1600):
            tally.winners.update(rng.choices([(0,), (1,)], [share, 1 - share], k=games - tally.games))
            tally.games = games
            found = judge_seats(tally, ("random", "random"), looks=5)["verdict"]
            if found != "unknown":
                break
        verdicts[found] += 1
    assert verdicts[wrong] <= 0.05 * 300 and verdicts["unknown"] < 150


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("option", ["card", "('buy', card)", "{'buy': [card]}"])
def test_cards_that_nobody_can_have_or_wants_are_named(tmp_path, players, option):
    rules = f"""
    def play(table):
        offers = [{option} for card in table.pieces("cards") if card.cost < 9]
        for seat in range(table.players):
            table.choose(seat, offers)
        return [table.roll(range(6)) for _ in range(table.players)]

    BOTS = {{"picky": lambda view, options: view.random.choice(options[1:])}}
    """
    cards = """items = [
      { name = "Ash", cost = 1 }, { name = "Oak", cost = 2 }, { name = "Elm", cost = 3 },
      { name = "Yew", cost = 50 }, { name = "Cut", cost = 1, count = 0 },
    ]
    [components.coins]
    shape = "circle"
    size = 20"""
    result = played(write_game(tmp_path, rules, cards, players), games=50, bots="picky")
    assert [(item["name"], item["offered"]) for item in result["unused"]] == [("Ash", 50), ("Yew", 0)]
    assert "Never offered to any seat in 50 games: Yew." in verdict(result)
    assert "never chosen in 50 games: Ash." in verdict(result)


def test_a_strong_card_that_few_games_miss_is_not_denied(tmp_path):
    found, result = standing_out(tmp_path, 1, games=150)
    assert found == [] and "these games could hide an effect of" in verdict(result)


@pytest.mark.parametrize(
    "command", ["simulate", "compare --set rules.n=2", "tune --vary rules.n=1,2 --goal discards=1"]
)
def test_a_designers_metric_keeps_its_own_name(run, tmp_path, command):
    rules = """
    def play(table):
        for name in ("discards", "bust_rate", "options"):
            table.record(name, 4 * table.rules["n"])
        return [table.choose(seat, [0, 1]) for seat in range(2)]
    """
    out = run(*command.split(), write_game(tmp_path / "g", rules, keys="n = 1"), "--trust", "--games", 20).out
    assert "Discards" in out
    for borrowed in ("Cards discarded", "Turns that bust", "400%", "Options at a decision", "A decision has"):
        assert borrowed not in out


@pytest.mark.parametrize(("luck", "words"), [(0, "Skill pays"), (1, "do not show that skill pays")])
def test_skill_is_measured_in_every_seat(tmp_path, luck, words):
    rules = f"""
    def play(table):
        good = [table.choose(seat, ["fumble", "stumble", "tumble", "aim"]) == "aim" for seat in range(3)]
        return [0, 0, 1] if {luck} else good
    """
    result = played(write_game(tmp_path, rules, players=3), bots="search:12", skill=True, games=29)
    assert result["skill"]["games"] == 30 and words in verdict(result)
    if luck:
        assert result["skill"]["mean"] == pytest.approx(1 / 3)
    assert len(result["never_taken"]) == (0 if luck else 3)


def test_skill_in_the_bundled_games(run):
    assert (
        "Skill pays. Complete rows"
        in run("simulate", "hexged", "--variant", "pyramid", "--skill", "--games", 50).out
    )
    assert "no strong and weak bot" in run("simulate", "hexged", "--variant", "blitz", "--skill").err


def test_seconds_stop_a_run_that_its_count_repeats(monkeypatch):
    design, clock = printkit.load("heckmeck"), itertools.count()
    with monkeypatch.context() as patch:
        patch.setattr("time.monotonic", lambda: next(clock))
        timed = printkit.simulate(design, seconds=30)
    assert 20 < timed["games"] <= 30 and timed == printkit.simulate(design, games=timed["games"])


def test_a_report_states_its_design_and_no_raw_name(run, tmp_path):
    changes = ["--set", "game.version=0.3b", "--set", "components.dice.count=9"]
    out = run("simulate", "heckmeck", "--games", 20, "--report", "a.html", *changes).out
    for text in (out, (tmp_path / "a.html").read_text("utf-8")):
        assert all(words in text for words in ("version 0.3b", "components.dice.count=9", "Bots: simple"))
        assert "bust_rate" not in text and text.index("Verdict") < text.index("Wins by seat")


@pytest.mark.parametrize(
    ("outcome", "code"), [(Outcome([0], {}), 0), (Outcome(0, {}), 2), (Outcome((0,), {"a": ""}), 2)]
)
def test_an_engines_outcome_gives_no_traceback(run, monkeypatch, outcome, code):
    game = type("Odd", (Game,), {"bots": {"any": lambda game: None}, "play": lambda *_: outcome})
    monkeypatch.setattr("printkit.games.heckmeck.engine.ENGINE", Engine({"standard": game}))
    assert run("simulate", "heckmeck", "--games", 3).code == code
