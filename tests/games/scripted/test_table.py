import re

import pytest

import printkit
from tests.games.analysis.decks import answer
from tests.games.scripted import rulebooks
from tests.games.scripted.rulebooks import played, write_game

CARDS = """items = [{ name = "Ant", power = 1, count = 2 }, { name = "Bee", power = 3, sting = true }]
[components.die]
shape = "die"
size = 16
faces = [0, 0, 0, 0, 0, "hit"]
"""


def body(*lines):
    return "def play(table):\n" + "".join(f"    {line}\n" for line in lines)


def test_pieces_have_their_fields_and_each_game_has_new_ones(tmp_path):
    rules = body(
        "ant, twin, bee = row = table.pieces('cards')",
        "assert (ant.name, bee['power'], bee.sting, ant.sting + 1, bee.id) == ('Ant', 3, True, 1, 2)",
        "assert ant != twin and sorted(table.deck('cards')) == row and not hasattr(ant, 'tapped')",
        "ant.tapped = True",
        "assert table.shuffle(row) is not row and row == [ant, twin, bee]",
        "table.record('hit', table.roll('die') == 'hit')",
        "table.record('on_top', table.deck('cards')[0].name == 'Bee')",
        "return [table.rules['points'] * table.players, ant.sting]",
    )
    metrics = played(write_game(tmp_path, rules, CARDS, keys="points = 4"))["metrics"]
    assert (metrics["score_1"]["mean"], metrics["score_2"]["mean"]) == (8, 0)
    for name, chance in (("hit", 1 / 6), ("on_top", 1 / 3)):
        assert abs(metrics[name]["mean"] - chance) < 4 * metrics[name]["se"]


@pytest.mark.parametrize(
    ("scores", "wins"),
    [
        ("[1, 2.5]", [0, 1]),
        ("True, False", [1, 0]),
        ("[(1, 2), (1, 1)]", [1, 0]),
        ("{0: 3, 1: 3}", [0.5, 0.5]),
        ("[(2, [9, 4], 'a'), (2, [9, 5], 'a')]", [0, 1]),
        ("[(1, card) for card in table.pieces('cards')[:2]]", [0, 1]),
        ("[__import__('decimal').Decimal('2.5'), 2]", [1, 0]),
    ],
)
def test_the_highest_score_wins(tmp_path, scores, wins):
    result = played(write_game(tmp_path, body(f"return {scores}")), games=2)
    assert [share["mean"] for share in result["wins"]] == wins


def test_the_metrics_of_a_game(tmp_path):
    standings = "[[1, 0], [1, 1], [2, 1], [2, 3], [4, 3], [4, 5]]"
    rules = body(
        "table.choose(0, 'a b c'.split()); table.choose(1, [0])",
        f"for s in {standings}: table.standing(s)",
        "return s",
    )
    metrics = {
        name: figure["mean"]
        for name, figure in played(write_game(tmp_path, rules), games=2)["metrics"].items()
    }
    assert metrics == {
        "decisions": 2, "options": 2, "tie": 0, "lead_changes": 3, "comeback": 1, "score_1": 4, "score_2": 5,
    }  # fmt: skip


@pytest.mark.parametrize("bots", ["random", "search:5,random"])
def test_a_seed_gives_the_same_figures_however_it_is_run(tmp_path, bots):
    design = printkit.load(write_game(tmp_path, rulebooks.HIGH_CARD))
    traced = played(design, bots=bots, games=40, trace=True)
    assert "Scores: " in traced.pop("trace")[-2]
    assert traced == played(design, bots=bots, games=40, jobs=1 + (bots != "random"))
    assert traced["metrics"] != played(design, bots=bots, games=40, seed=-1)["metrics"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("table.deck('crads')", 'Did you mean "cards"?'),
        ("table.deck('cards')[0].powr", 'has no field "powr". Did you mean "power"?'),
        ("table.rules['pionts']", 'no rules.pionts. Did you mean "points"?'),
        ("table.rules['points'] = 1", "TypeError"),
        ("table.rules.points", 'Write table.rules["points"]'),
        ("table.chose(0, [1])", 'Did you mean "choose"?'),
        ("table.choose(2, [1])", "Seats are numbered 0 to 1"),
        ("table.show(1, to=-1)", "no seat -1"),
        ("table.show(1, to=[0, 2])", "no seat 2"),
        ("table.choose([0], [1])", "no seat [0]"),
        ("table.choose(0, [])", "has no options"),
        ("table.roll(6)", "as a list, not 6"),
        ("table.roll('cards')", "no faces to roll"),
        ("table.record('ending', 'sudden')", "cannot be averaged"),
        ("table.standing([1])", "each of the 2 seats"),
        ("import helpers_of_mine", "copy it into this one"),
        ("raise SystemExit", "Return the scores"),
        ("play(table)", "RecursionError"),
        ("if", "not valid Python"),
    ],
)
def test_a_fault_is_told_at_the_designers_line(run, tmp_path, line, words):
    write_game(tmp_path / "g", body("pass", line, "return [0, 0]"), CARDS, keys="points = 4")
    code, out, err = run("simulate", "g", "--trust")
    assert (code, out, err.count("\n")) == (2, "", 1) and words in err
    assert "game.py, line 3: " in err or "Recursion" in words


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (body("pass"), "line 1: at `def play(table):`, play() must return a score for each of the 2 seats"),
        (body("return [1, float('nan')]"), "must return"),
        (body("return [1, (1, 2)]"), "must return"),
        (body("return [(1, 2), (1, 'a')]"), "line 1: at `def play(table):`, TypeError"),
        (body("return [table.choose(0, [1]), 0]") + "BOTS = {'random': lambda x: 1}", "bot(view, options)"),
        (body("return [table.choose(0, [1]), 0]") + "BOTS = {'random': lambda x, y: -y}", "line 3: at `BOTS"),
        ("def game(table): pass", "def play(table)"),
        ("x = 1 / 0", "line 1: at `x = 1 / 0`, ZeroDivisionError"),
        (body("return [0, 0]") + "BOTS = [max]", "give each function a name"),
        (body("return [table.choose(0, [1]), 0]") + "BOTS = {'random': lambda *_: 7}", '"random" chose 7'),
    ],
)
def test_a_file_that_is_no_game_is_refused(run, tmp_path, rules, words):
    code, _, err = run("simulate", write_game(tmp_path / "g", rules), "--trust")
    assert code == 2 and words in err


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_rare_fault_names_the_seed_that_repeats_it(run, tmp_path, jobs):
    folder = write_game(tmp_path / "g", body("table.say('hello')", "return [1 / table.roll(range(90)), 0]"))
    first = run("simulate", folder, "--trust", "--jobs", jobs)
    again = run("simulate", folder, *re.search("simulate with (.*)", first.err)[1].split())
    assert "line 3" in first.err and "--seed 1 " not in first.err
    assert (again.code, again.err) == (2, first.err) and again.out.split()[-3:] == ["hello", "rolled:", "0"]


def test_a_fault_after_a_change_says_that_the_change_is_needed(run, tmp_path):
    folder = write_game(tmp_path / "g", body("return [1 / table.rules['n'], 0]"), keys="n = 1")
    assert "keep the changed values" in run("simulate", folder, "--trust", "--set", "rules.n=0").err


def test_a_bot_gets_the_very_option_that_it_returns(tmp_path):
    rules = (
        body("return [table.choose(0, [0, False]) is False, 0]") + "BOTS = {'last': lambda _, row: row[-1]}"
    )
    assert played(write_game(tmp_path, rules), bots="last", games=2)["wins"][0]["mean"] == 1


def test_the_file_finds_what_lies_beside_it(tmp_path):
    rules = "import pathlib\n" + body("return [pathlib.Path(__file__).with_name('design.toml').exists(), 0]")
    assert played(write_game(tmp_path, rules), games=2)["wins"][0]["mean"] == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("[('burn', table.pieces('cards')[2]), None]", ["burn, Bee (power: 3; sting: true)", "nothing"]),
        (
            "table.show(collections.deque(table.shuffle(table.pieces('cards')[2:])))",
            ["Bee (power: 3; sting: true)"],
        ),
        ("[type('Move', (), {'__str__': lambda _: 'fly'})()]", ["fly"]),
    ],
)
def test_a_person_is_told_what_each_option_is(tmp_path, options, words):
    rules, asked = "import collections\n" + body(f"table.choose(0, {options})", "return [0, 0]"), []
    folder = write_game(tmp_path, rules, CARDS)
    printkit.play(folder, ask=lambda _, row: asked.append(row) or 0, tell=len, bots="random", trust=True)
    assert asked == [words]


@pytest.mark.parametrize("bots", ["random", "search"])
@pytest.mark.parametrize(
    "loop",
    [
        "while True: table.choose(0, [1, 2])",
        "while True: pass",
        "for _ in iter(int, 1): pass",
        "any(False for _ in iter(int, 1))",
        "while True:\n        try: table.roll([1])\n        except BaseException: pass",
    ],
)
def test_an_endless_game_is_stopped(run, tmp_path, monkeypatch, loop, bots):
    monkeypatch.setattr("printkit.core.limits.GAME_STEPS", 300)
    monkeypatch.setattr("printkit.core.limits.GAME_LOOPS", 3000)
    code, _, err = run("simulate", write_game(tmp_path / "g", body(loop)), "--trust", "--bots", bots)
    assert code == 1 and "line 2" in err and "had not ended" in err and "--seed 1 " in err


@pytest.mark.parametrize("bots", ["random", "search"])
@pytest.mark.parametrize(
    "rules",
    [
        "import random\n" + body("return [table.choose(0, [0, 1]), random.random()]"),
        "from random import randrange\n" + body("return [randrange(8) == 0, False]"),
        "import random\n" + body("return [random.random() < 1e-9, False]"),
        "games = []\n" + body("games.append(1)", "return [len(games) % 2, table.choose(0, [0, 1])]"),
        "pile = [0, 0, 0]\n" + body("return [pile.pop(), table.choose(0, [0, 1])]"),
    ],
)
def test_rules_that_cannot_be_replayed_are_refused(run, tmp_path, rules, bots):
    code, _, err = run("simulate", write_game(tmp_path / "g", rules), "--trust", "--bots", bots)
    assert code == 2 and "`random`" in err and "no state" in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_runs_and_its_prints_keep_out_of_the_json(run, tmp_path, encoding):
    folder = write_game(tmp_path / "g", "")
    rules = body("print('ход')", "return [1, 0]").replace("\n", "\r\n")
    (folder / "game.py").write_bytes(rules.encode(encoding))
    outcome = run("simulate", folder, "--trust", "--json", "--games", 2)
    assert outcome.err == "ход\nход\n" and answer(outcome._replace(err=""))["games"] == 2
