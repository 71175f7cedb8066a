"""`trained`, `search` on top of another bot, the solver and `PLAY_FOR`."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import printkit
from printkit import InputError
from printkit.games.reports.balance import verdict_lines
from tests.games.scripted import rulebooks
from tests.games.scripted.rulebooks import numbered, played, write_game
from tests.games.scripted.test_search import SECRETS

# Each seat takes the better or the worse of two cards.
PICK = """
def play(table):
    deck = table.deck("cards")
    seats = range(table.players)
    picks = [table.choose(seat, table.show([deck.pop(), deck.pop()], to=seat)) for seat in seats]
    scores = [card.number * table.rules["sign"] for card in picks]
    table.record("picked", picks[0].number)
    return [sum(scores)] * table.players if table.rules["team"] else scores
"""
# No built-in feature tells a multiple of three.
RIDDLE = """
def play(table):
    numbers = [table.roll(range(1000)) * 3 + offset for offset in table.shuffle(range(3))]
    right = table.choose(0, numbers) % 3 == 0
    table.record("right", right)
    return [right]
"""


def pick(folder, players=2, sign=1, team=False):
    return write_game(folder, PICK, numbered(20), players, f"sign = {sign}\nteam = {str(team).lower()}")


@pytest.mark.parametrize(
    ("players", "sign", "team"), [(1, 1, False), (2, -1, False), (6, 1, False), (3, -1, True)]
)
def test_trained_learns_alone_together_and_against_others(tmp_path, players, sign, team):
    result = played(pick(tmp_path, players, sign, team), bots="trained:300", games=200)
    # Of two cards the higher averages 14, and a random one 10.5.
    assert (result["metrics"]["picked"]["mean"] - 10.5) * sign > 2.3
    assert result["ladder"][0]["clearly_better"] and result["training"]["trained:300"]["games"] == 300


def test_trained_learns_from_the_figures_in_about(tmp_path):
    rules = """
    def play(table):
        stock = {"wood": table.roll(range(9)), "clay": table.roll(range(9))}
        _, good = table.choose(0, [("sell", "wood"), ("sell", "clay")], about={"stock": stock})
        return [stock[good] == max(stock.values())]
    """
    result = played(write_game(tmp_path, rules, players=1), bots="trained:400", games=200)
    assert result["metrics"]["score_1"]["mean"] > 0.85


def test_hints_teach_what_it_cannot_see_and_the_report_lists_their_weights(run, tmp_path):
    plain = played(write_game(tmp_path / "plain", RIDDLE, players=1), bots="trained:200", games=150)
    assert plain["metrics"]["right"]["mean"] < 0.5
    assert "about={...}" in " ".join(verdict_lines(plain))
    hints = "\ndef hints(view, option):\n    return {'third': option % 3 == 0, 'odd': option % 2}"
    folder = write_game(tmp_path / "hinted", RIDDLE + hints, players=1)
    hinted = played(folder, bots="trained:200", games=150)
    weights = hinted["training"]["trained:200"]["hints"]
    assert hinted["metrics"]["right"]["mean"] > 0.9 and weights["third"] > 2 * abs(weights["odd"])
    assert f"{weights['third']:+.2f}" in run("simulate", folder, "--bots", "trained:200", "--games", 20).out


@pytest.mark.parametrize(
    ("addition", "bots", "words"),
    [
        ("def hints(view, option): return 3", "trained:9", "Return named numbers"),
        ("def hints(view, option): return {'a': 'b'}", "trained:9", 'for "a"'),
        ("def hints(option): return {}", "trained:9", "def hints(view, option)"),
        ("def hints(view, option): return {'a': 1 / 0}", "trained:9", "line 7"),
        ("PLAY_FOR = 'fun'", "random", '"wins" or "points"'),
        ("", "trained:0", "trained:5000"),
        ("", "search+trainde", 'Did you mean "trained"'),
        ("", "search+search", "cannot start from a search"),
    ],
)
def test_a_mistake_gets_one_clear_message(tmp_path, addition, bots, words):
    with pytest.raises(InputError) as caught:
        played(write_game(tmp_path, f"{RIDDLE}\n{addition}", players=1), bots=bots, games=5)
    assert words in str(caught.value)


def test_training_is_the_same_anywhere_and_is_cached_by_the_game(tmp_path, monkeypatch):
    folder = pick(tmp_path / "game")

    def train(cache, design=folder, **how):
        monkeypatch.setenv("PRINTKIT_CACHE", str(tmp_path / cache))
        counts = []
        result = played(
            design, bots="trained:60", games=20, progress=lambda done, _: counts.append(done), **how
        )
        return result, counts[-1]

    first, games = train("one")
    with ThreadPoolExecutor(2) as threads:
        assert train("two", executor=threads) == (first, games)
    assert games > 60 and train("one") == (first, 20)
    assert train("one", printkit.load(folder, overrides="cards:3.number=30"))[1] == games


def test_an_interrupted_training_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("PRINTKIT_CACHE", str(tmp_path / "cache"))

    def interrupt(done, total):
        if done > 30:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        played(pick(tmp_path / "game"), bots="trained:60", progress=interrupt)
    assert list((tmp_path / "cache").glob("*")) == []


@pytest.mark.parametrize("bot", ["trained:150", "search:16+first"])
@pytest.mark.parametrize(
    "secret",
    ["the top card", "face-down options", "the order of the options", "a shuffle", "a standing"],
)
def test_neither_bot_can_peek(tmp_path, bot, secret):
    rules = (
        "NUMBERS = [1, 2, 3, 4]\nBOTS = {'first': lambda view, options: view.random.choice(options)}\n"
        f"def play(table):\n    row = table.pieces('cards')\n    {SECRETS[secret]}\n"
        "    return [right, not right]"
    )
    result = played(write_game(tmp_path, rules, numbered(4)), bots=[bot, "random"], games=80)
    assert abs(result["wins"][0]["mean"] - 1 / 4) < 4 * (3 / 16 / 80) ** 0.5


def test_search_overrules_its_bot_on_evidence_and_not_on_noise(tmp_path):
    rules = """
    def play(table):
        table.deck("cards")
        pick = table.choose(0, ["usual", "other"])
        table.record("departed", pick == "other")
        luck = [table.roll(range(100)), table.roll(range(100))][pick == "other"]
        return [luck + table.rules["gain"] * (pick == "other"), 50]

    BOTS = {"habit": lambda view, options: "usual"}
    """

    def departures(gain):
        folder = write_game(tmp_path, rules, keys=f"gain = {gain}")
        return played(folder, bots="search+habit,random", games=40)["metrics"]["departed"]["mean"]

    assert departures(40) > 0.8 and departures(0) < 0.25 and departures(-20) < 0.06


@pytest.mark.parametrize("bot", ["search:4", "search:4+worst"])
def test_any_search_solves_a_small_tree(tmp_path, bot):
    """Who leaves a multiple of three wins, so the first seat must find the one good move each time."""
    rules = """
    def play(table):
        left, seat = 10, 0
        while True:
            left -= table.choose(seat, [1, 2][:left], about=left)
            if not left:
                return [seat == 0, seat == 1]
            seat = 1 - seat

    BOTS = {"perfect": lambda view, options: view.about % 3 or 1, "worst": lambda view, options: options[-1]}
    """
    assert played(write_game(tmp_path, rules), bots=[bot, "perfect"], games=10)["wins"][0]["mean"] == 1


def test_the_solver_averages_over_rolls(tmp_path):
    rules = """
    def play(table):
        die = table.choose(0, [(0, 0, 0, 0, 0, 31), (5, 5, 5, 5, 5, 5)])
        table.record("gambled", die[0] == 0)
        return [table.roll(die)]
    """
    result = played(write_game(tmp_path, rules, players=1), bots="search:2", games=20)
    assert result["metrics"]["gambled"]["mean"] == 1


@pytest.mark.parametrize("bot", ["search", "trained:400", "search+safe"])
@pytest.mark.parametrize("aim", ["wins", "points"])
def test_bots_play_for_what_the_file_says(tmp_path, bot, aim):
    rules = f"""
    PLAY_FOR = "{aim}"

    def play(table):
        bold = table.choose(0, ["safe", "bold"]) == "bold"
        table.record("bold", bold)
        gain = table.roll([-1, -1, 9]) if bold else 1
        return [gain, -gain] if PLAY_FOR == "points" else [gain > 0, gain < 0]

    BOTS = {{"safe": lambda view, options: "safe"}}
    """
    result = played(write_game(tmp_path, rules), bots=bot, games=30)
    assert round(result["metrics"]["bold"]["mean"]) == (aim == "points")
    assert verdict_lines(result)[0].startswith("The mean score") == (aim == "points")


def test_the_ladder_names_the_strongest_and_best_takes_it(tmp_path):
    bots = """
BOTS = {
    "timid": lambda view, options: max(options) if view.random.random() < 0.7 else min(options),
    "high": lambda view, options: max(options),
    "low": lambda view, options: min(options),
    "trained": lambda view, options: min(options),
    "search": lambda view, options: min(options),
}"""
    folder = write_game(tmp_path, rulebooks.HIGH_CARD + bots, numbered(30), keys="rounds = 1")
    result = played(folder, skill=True, games=200)
    rungs = {(rung["bot"], rung["against"]): rung for rung in result["skill"]["ladder"]}
    assert rungs["low", "random"]["wins"]["high"] < 0.5 < rungs["high", "random"]["wins"]["low"]
    assert "The strongest bot is high." in verdict_lines(result)
    best = played(folder, bots="best", games=20)
    assert best["bots"] == ["high", "high"] and "rest on the high bot, which wins" in " ".join(
        verdict_lines(best)
    )


def test_a_default_run_is_shorter_where_a_game_is_more_work(tmp_path, monkeypatch):
    monkeypatch.setattr("printkit.games.simulation.effort.affordable_games.__defaults__", (60,))
    folder = write_game(tmp_path, rulebooks.HIGH_CARD, numbered(18))
    assert played(folder, bots="search:10")["games"] < 100 < played(folder)["games"]
    slow = printkit.simulate("hexged", players=4)["games"]
    assert slow < 5 < printkit.simulate("hexged", players=4, bots="random")["games"]
