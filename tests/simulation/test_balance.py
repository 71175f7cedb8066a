import itertools

import pytest

import printkit
from printkit.games.engine import Engine, Game, Outcome
from printkit.reports.verdict import verdict_lines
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
