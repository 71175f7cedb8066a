import pytest

from printkit import compare
from tests.games.analysis.decks import answer
from tests.games.scripted import rulebooks
from tests.games.scripted.rulebooks import write_game

TOML = '[components.cards]\nshape = "rect"\nsize = "poker"\ntable = "cards.csv"\n'


def listed(entries):
    return [(entry["id"], entry["name"], entry.get("fields")) for entry in entries]


@pytest.fixture
def tables(write_design):
    return lambda *texts: [write_design(TOML, {"cards.csv": text}, f"v{n}") for n, text in enumerate(texts)]


def test_a_row_added_at_the_top_changes_no_other(run, tables):
    old = "name,cost,qty\nAnt,1,2\nBee,2.50,1\nCat,3,1\nDog,4,1\n"
    new = "name,cost,qty\nElk,9,3\nAnt,1,2\nBee,2.5,1\nCat,5,2\n"
    result = answer(run("compare", *tables(old, new), "--json"))
    assert (listed(result["added"]), listed(result["removed"])) == (
        [("1", "Elk", None)],
        [("4", "Dog", None)],
    )
    assert listed(result["changed"]) == [("4", "Cat", {"cost": [3, 5], "qty": [1, 2]})]
    assert result["spreads"]["cards"]["cost"]["9"] == [0, 3] and result["games"] == 0


@pytest.mark.parametrize("head", ["id", "kind"])
def test_a_renamed_card_is_the_same_card(tables, head):
    result = compare(
        *tables(f"{head},name,cost\na,Ant,1\nb,Bee,2\n", f"{head},name,cost\na,Ant,1\nb,Wasp,2\n")
    )
    assert [entry["fields"] for entry in result["changed"]] == [{"name": ["Bee", "Wasp"]}]
    assert result["added"] == result["removed"] == []


def test_only_a_real_gap_is_more_than_chance(tmp_path):
    result = compare(
        write_game(tmp_path, rulebooks.HIGH_CARD, keys="rounds = 2"), overrides="rules.rounds=3", trust=True
    )
    assert result["keys"] == {"rules.rounds": [2, 3]} and result["new"]["set"] == {"rules.rounds": 3}
    assert result["metrics"]["decisions"]["gap"] == 2 and result["metrics"]["score_1"]["beyond_chance"]
    assert [gap["beyond_chance"] for gap in result["wins"]] == [False, False]


def test_a_bundled_engine(run, tmp_path):
    out = run(
        "compare", "heckmeck", "--set", "components.dice.count=9", "--games", 150, "--report", "a.html"
    ).out
    assert "Turns that bust: down from" in out and "components.dice.count=9" in (
        tmp_path / "a.html"
    ).read_text("utf-8")


def test_a_change_that_few_games_miss_is_not_denied(run, tmp_path):
    rules = "def play(table):\n    return [table.roll(range(100)) < table.rules['edge'], 0.5]"
    folder = write_game(tmp_path / "g", rules, keys="edge = 50")
    options = ["compare", folder, "--trust", "--set", "rules.edge=60", "--games", 20]
    seat = answer(run(*options, "--json"))["wins"][0]
    assert not seat["beyond_chance"] and abs(seat["gap"] - 0.1) < seat["margin"]
    assert "20 games cannot tell whether any figure moved. They could hide a change of" in run(*options).out


PICK_ONE = """
def play(table):
    cards = [card for card in table.pieces("cards") if card.cost < 5]
    return [table.choose(seat, cards).points + table.roll(range(6)) for seat in range(2)]
"""


def test_the_figures_of_cards_are_compared_although_their_rows_move(run, tmp_path):
    sides = {
        "old": "name,cost,points\nAnt,1,1\nBee,1,1\nCat,1,1\nDog,1,1\n",
        "new": "name,cost,points\nElk,1,1\nAnt,1,1\nBee,1,4\nCat,9,1\nDog,1,1\n",
    }
    for name, table in sides.items():
        (write_game(tmp_path / name, PICK_ONE, 'table = "cards.csv"') / "cards.csv").write_text(table)
    result = compare(tmp_path / "old", tmp_path / "new", trust=True)
    cards = {card["name"]: card for card in result["impact"]["cards"].values()}
    assert [name for name, card in cards.items() if card["chosen"]["beyond_chance"]] == ["Cat"]
    assert cards["Bee"]["wins"]["old"]["mean"] == pytest.approx(0.5, abs=0.06)
    out = run("compare", "old", "new").out
    assert "Wins of the seats that chose Bee: up from" in out
    assert "Games in which Cat was chosen: down from" in out


def test_equal_games_on_other_dice_seldom_differ(tmp_path):
    """`burn` only shifts the rolls, so whatever is called a change is a false alarm."""
    rules = PICK_ONE.replace(
        "    cards =", "    [table.roll([0, 1]) for _ in range(table.rules['burn'])]\n    cards ="
    )
    cards = "range = [1, 8]\nfields = { cost = 1, points = 1 }"
    folder = write_game(tmp_path, rules, cards, keys="burn = 0")
    alarms = 0
    for seed in range(10):
        result = compare(folder, overrides="rules.burn=4", games=200, seed=seed, trust=True)
        items = result["impact"]["cards"].values()
        alarms += any(item[figure]["beyond_chance"] for item in items for figure in ("wins", "chosen"))
    assert alarms <= 1


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ("", 2, "nothing to compare"),
        ("--set components.dice.count=4", 1, "never ends"),
        ("heckmeck --games 0", 2, "too few"),
    ],
)
def test_what_cannot_be_compared_is_refused(run, options, code, words):
    outcome = run("compare", "heckmeck", *options.split())
    assert outcome.code == code and words in outcome.err


@pytest.mark.parametrize("command", ["simulate --games 2 --trust", "stats", "compare --games 2 --trust"])
def test_a_changed_key_that_nothing_reads_is_named(run, tmp_path, command):
    folder = write_game(tmp_path / "g", "def play(table):\n    return [0, 1]")
    code, _, err = run(*command.split(), folder, "--set", "rules.hnad=5")
    assert code == 0 and err.count('nothing in the design reads "hnad"') == 1
