import shlex

import pytest

import printkit
from printkit import tune
from printkit.games.simulation.goals import candidates
from tests.games.analysis.decks import answer
from tests.games.scripted.rulebooks import HIGH_CARD, numbered, write_game

RACE = """
def play(table):
    table.record("length", sum(table.roll(range(3)) for _ in range(table.rules["laps"])))
    return [table.roll(range(10)) + 12 // table.rules["laps"], table.roll(range(10)) + table.rules["start"]]
"""


def test_the_best_is_found_cheaply_and_confirmed_on_fresh_games(run, tmp_path):
    folder = write_game(tmp_path / "race", RACE, keys="laps = 1\nstart = 0")
    before = (folder / "design.toml").read_bytes()
    result = tune(
        folder, vary={"rules.laps": range(7), "rules.start": [0, 3, 6]}, goal=["length=4", "fair"], trust=True
    )
    assert result["best"]["values"] == {"rules.laps": 4, "rules.start": 3}
    assert len(result["tried"]) == 21 and sum(tried["games"] for tried in result["tried"]) < 21 * 1000 / 4
    assert ["ZeroDivisionError" in tried["skipped"] for tried in result["tried"] if "skipped" in tried] == [
        True
    ] * 3
    again = answer(
        run("simulate", folder, *shlex.split(result["line"]), "--seed", result["fresh_seed"], "--json")
    )
    assert again["metrics"] == result["best"]["metrics"] != result["tried"][0]["metrics"]
    assert (folder / "design.toml").read_bytes() == before


def test_a_bundled_engine_with_unplayable_values(run):
    goal = printkit.simulate(
        printkit.load("heckmeck", overrides="components.dice.count=9"), players=2, games=200
    )
    aim = f"--goal bust_rate={goal['metrics']['bust_rate']['mean']:.1%}"
    out = run(
        "tune", "heckmeck", *f"--players 2 --games 100 --vary components.dice.count=4,7..10 {aim}".split()
    ).out
    assert "Nearest the goals: --set components.dice.count=9\n" in out and "never ends" in out


@pytest.mark.parametrize(("turns", "missed"), [(29, False), (90, True)])
def test_a_goal_out_of_reach_is_said_to_be(run, turns, missed):
    options = f"--players 2 --games 32 --vary rules.worm_value=5 --goal turns={turns}"
    assert ("short of the goals" in run("tune", "heckmeck", *options.split()).out) == missed


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("-1..2", [-1, 0, 1, 2]),
        ("0.1..0.3:0.1, 9", [0.1, 0.2, 0.3, 9]),
        ("red, true, 4,4", ["red", True, 4]),
        ("[21, 36], [22, 37]", [[21, 36], [22, 37]]),
    ],
)
def test_values_as_they_are_typed(text, values):
    assert candidates(f"a.b={text}") == [{"a.b": value} for value in values]


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ("--goal fair", 2, "--vary: this option is missing"),
        ("--vary rules.worm_value=4", 2, "--goal: this option is missing"),
        ("--vary rules.worm_value --goal fair", 2, "write KEY=VALUES"),
        ("--vary rules.worm_value=6..4 --goal fair", 2, "holds no values"),
        ("--vary rules.worm_value=1..999999999 --goal fair", 2, "past the limit"),
        ("--vary rules.worm_value=4 --goal turns", 2, "write METRIC=NUMBER"),
        ("--vary rules.worm_value=4 --goal turn=3", 2, 'Did you mean "turns"?'),
        ("--vary rules.worm_valu=4,5 --goal fair", 2, 'Did you mean "worm_value"?'),
        ("--vary components.dice.count=3,4 --goal fair", 1, "no candidate can be played"),
    ],
)
def test_what_cannot_be_tuned_is_refused(run, options, code, words):
    outcome = run("tune", "heckmeck", *options.split())
    assert outcome.code == code and words in outcome.err


def test_chance_alone_is_not_called_a_missed_goal(tmp_path):
    folder = write_game(tmp_path, HIGH_CARD, numbered(18), players=4, keys="rounds = 2")
    found = printkit.tune(folder, vary="rules.rounds=1", goal="fair", games=16, trust=True)
    assert found["best"]["miss"] > 0.15 and not found["missed"]


def test_the_nearest_to_fair_is_not_passed_off_as_fair(run, tmp_path):
    rules = "def play(table):\n    return [table.roll(range(100)) < table.rules['edge'], 0.5]"
    folder = write_game(tmp_path / "g", rules, keys="edge = 50")
    out = run("tune", folder, "--trust", "--vary", "rules.edge=59,80", "--goal", "fair").out
    assert "--set rules.edge=59" in out and "The game favours seat 1" in out


def test_a_rare_event_that_has_not_come_up_yet_is_not_ruled_out(tmp_path):
    rules = """
    def play(table):
        table.record("storm", table.roll(range(100)) < table.rules["risk"])
        return [0, 1]
    """
    folder = write_game(tmp_path, rules, keys="risk = 1")
    for seed in range(8):
        found = printkit.tune(folder, vary="rules.risk=2,6", goal="storm=2%", seed=seed, trust=True)
        assert found["best"]["values"] == {"rules.risk": 2}


def test_equal_candidates_in_a_crowd_are_all_counted_as_close(tmp_path):
    rules = "def play(table):\n    return [table.roll(range(6)), table.roll(range(6)) + 0 * table.rules['n']]"
    folder = write_game(tmp_path, rules, keys="n = 1")
    assert printkit.tune(folder, vary="rules.n=1..24", goal="fair", games=64, trust=True)["close"] == 23
