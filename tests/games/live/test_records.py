"""A game is its record: saving, resuming, undoing, reports on saved games, and pictures of the zones."""

import itertools
import json
import math
import threading
from typing import ClassVar

import pdfplumber
import pytest

import printkit
from printkit.core.errors import InputError
from printkit.faces.loading import load
from printkit.games.engine import Engine, Game, Outcome, leaders
from printkit.games.live.game import LiveGame
from printkit.games.live.record import Seat, new_record, read_record, replay, seat_players
from printkit.games.words import translated_words

DESIGN = """
[game]
name = "Ford"
players = [2, 3]
default_players = 2
[rules]
engine = "game.py"
rounds = 3
[components.cards]
shape = "rect"
size = [30, 30]
items = [{ name = "Ant", power = 1, note = "small", count = 5 }, { name = "Bear", power = 3, count = 5 }]
front = [{ type = "text", text = "{{ name }}" }]
[components.board]
shape = "rect"
size = [200, 100]
front = [{ type = "grid", columns = 2, layers = [
  { type = "text", text = "cell{{ index }}", valign = "center", align = "center" },
] }]
"""
RULES = """
def play(table):
    deck, scores = table.deck("cards"), [0] * table.players
    table.zone("Deck", deck)
    table.zone("Bank", {"gold": 7})
    table.zone("Camp", {(0, 1): table.pieces("cards")[0]}, on="board")
    for _ in range(table.rules["rounds"]):
        for seat in range(table.players):
            if table.choose(seat, ["draw", "rest"], about="What now?") == "draw":
                scores[seat] += table.show(deck.pop()).power
            else:
                scores[seat] += 1
    return scores
"""


@pytest.fixture
def ford(write_design):
    folder = write_design(DESIGN, {"game.py": RULES})
    printkit.simulate(folder, games=1, trust=True)
    return folder


def play(design, answers=1000, **options):
    """The story and the ending. The person leaves after so many answers."""
    story, left = [], iter(range(answers))

    def ask(question, words):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return 0

    try:
        return story, printkit.play(design, ask=ask, tell=story.append, **options)
    except KeyboardInterrupt:
        return story, None


@pytest.mark.parametrize("name", ["ford", "heckmeck", "hexged"])
def test_a_game_that_was_left_goes_on_and_is_then_told_again_exactly(ford, tmp_path, name):
    design, file = ford if name == "ford" else name, tmp_path / "game.json"
    begun, ending = play(design, 2, save=file, seed=5, players=2)
    assert ending is None and not read_record(file).finished
    whole, ending = play(design, resume=file)
    assert whole[: len(begun)] == begun and len(whole) > len(begun) and read_record(file).finished
    assert play(design, 0, resume=file) == (whole, ending)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("game.json", '"choices":[[0,0,2]', '"choices":[[0,5,2]', "choice 1 does not fit"),
        ("game.json", "]]}", "],[0,0,2]]}", "choice 7 does not fit"),
        ("game.json", "]]}", "", "is damaged"),
        ("game.json", '"format":1', '"format":2', "later printkit"),
        ("game.json", '"random"', '"nobody"', "cannot be used"),
        ("game/game.py", "+= 1", "+= 2", "have changed"),
        ("game/design.toml", "power = 3", "power = 4", "have changed"),
        ("game/design.toml", "rounds = 3", "rounds = 4", "have changed"),
    ],
)
def test_a_record_that_does_not_fit_is_refused_and_left_alone(run, ford, tmp_path, file, old, new, words):
    play(ford, save=tmp_path / "game.json", bots="random")
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    before = (tmp_path / "game.json").read_bytes()
    code, _, err = run("play", ford, "--resume", "game.json")
    assert code == 2 and "game.json" in err and words in err
    assert (tmp_path / "game.json").read_bytes() == before


def test_a_record_outlasts_what_is_only_printed_and_is_never_written_over(ford, tmp_path):
    file = tmp_path / "game.json"
    ending = play(ford, save=file, bots="random")[1]
    (ford / "design.toml").write_text(DESIGN.replace("small", "tiny").replace("[30, 30]", "[40, 40]"))
    (ford / "game.py").write_text("# A comment.\n" + RULES)
    assert play(ford, 0, resume=file)[1] == ending
    with pytest.raises(InputError, match="there already"):
        play(ford, save=file)


def test_the_report_counts_finished_games_and_names_the_others(run, ford, tmp_path):
    games = tmp_path / "games"
    endings = [play(ford, save=games / f"{seed}.json", seed=seed, bots="random")[1] for seed in range(4)]
    play(ford, 1, save=games / "left.json", bots="random")
    play(ford, save=games / "three.json", bots="random", players=3)
    play(load(ford, overrides=["rules.rounds=2"]), save=games / "other.json", bots="random")
    (games / "twin.json").write_bytes((games / "0.json").read_bytes())
    (games / "broken.json").write_text("{")
    report = json.loads(run("simulate", ford, "--records", games, "--json").out)
    assert report["games"] == 4 and report["bots"] == ["person", "random"]
    assert report["metrics"]["score_1"]["mean"] == sum(each["metrics"]["score_1"] for each in endings) / 4
    named = {warning.partition(".")[0] for warning in report["warnings"]}
    assert named == {"left", "three", "other", "twin", "broken"}
    assert run("simulate", ford, "--records", games, "--report", "report.html").code == 0
    assert "no new games" in run("simulate", ford, "--records", games, "--games", 5).err


def test_an_undo_is_marked_if_something_was_revealed_and_stops_at_another_persons_move(ford):
    changed = threading.Semaphore(0)
    lineup = seat_players(load(ford), None, ["person"] * 2, 1, trust=True)
    game = LiveGame(lineup, new_record(lineup, [Seat("person")] * 2), None, changed.release)
    game.start()

    def take(seat, index):
        assert changed.acquire(timeout=60) and game.answer(seat, 0, index)
        assert not game.answer(seat, 0, index)

    take(0, 0)
    take(1, 1)
    assert changed.acquire(timeout=60)
    game.stop()
    assert [game.can_undo(seat) for seat in (0, 1)] == [False, True]
    assert [game.without_last_choice(seat).undos[0].after_reveal for seat in (0, 1)] == [True, False]
    assert game.without_last_choice(1).choices == [(0, 0, 2)]


def test_an_engine_with_only_a_person_bot_gets_buttons_and_a_record(ford, monkeypatch):
    class Pick(Game):
        bots: ClassVar = {"any": lambda game: lambda rng: rng.randrange(100)}

        def person_bot(self, ask):
            return lambda rng: 100 * ask("How high?", ["low", "high"])

        def play(self, bots, rng, log=None):
            bids = [bot(rng) for bot in bots]
            return Outcome(leaders(bids), {"rival": bids[0]})

    monkeypatch.setattr("printkit.games.simulation.lineup.engine_of", lambda _: Engine({"standard": Pick}))
    design = load(ford, overrides=["rules.engine=heckmeck"])
    lineup = seat_players(design, None, ["any", "person"], 1, trust=False)
    changed = threading.Semaphore(0)
    game = LiveGame(lineup, new_record(lineup, [Seat("any"), Seat("person")]), None, changed.release)
    game.start()
    assert [option.words for option in game.moments[1].view.question.options] == [["low"], ["high"]]
    assert game.moments[None].view.question is None and game.answer(1, 0, 1)
    assert changed.acquire(timeout=60) and changed.acquire(timeout=60)
    assert game.moments[None].winners == replay(lineup, game.record).winners == (1,)


def test_a_picture_has_each_piece_in_its_zone_and_changes_no_figure(ford, tmp_path):
    drawn = printkit.simulate(ford, picture=tmp_path / "table.pdf", at=1, trace=True)
    with pdfplumber.open(tmp_path / "table.pdf") as pdf:
        page = pdf.pages[0]
        middles = {}
        for word in ("Ant", "cell0", "cell1"):
            letters = [letter for letter in page.chars if letter["text"] == word[-1]]
            middles[word] = letters[0]["x1"]
        text = "".join(letter["text"] for letter in page.chars)
    assert "Deck" in text and "gold 7" in text and "Bear" not in text and text.count("Ant") == 1
    assert abs(middles["Ant"] - middles["cell1"]) < 15 * 72 / 25.4 < middles["Ant"] - middles["cell0"]
    with pytest.raises(InputError, match="had 6 choices"):
        printkit.simulate(ford, picture=tmp_path / "late.png", at=7)
    (ford / "game.py").write_text(RULES.replace("table.zone", "# "))
    assert printkit.simulate(ford, trace=True) == drawn
    with pytest.raises(InputError, match=r"table\.zone"):
        printkit.simulate(ford, picture=tmp_path / "none.png")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ('{(4, 4): 1}, on="board"', "no cell .4, 4."),
        ('{}, on="bord"', 'Did you mean "board"'),
        ('{}, on="cards"', "no grid or track"),
        ('deck, grid="square"', "dict from each cell"),
        ("deck, seat=9", "no seat 9"),
        ("iter(deck)", "only once"),
    ],
)
def test_a_wrong_zone_is_named(ford, tmp_path, call, words):
    (ford / "game.py").write_text(RULES.replace('"Deck", deck', f'"Deck", {call}'))
    with pytest.raises(InputError, match=words):
        printkit.simulate(ford, picture=tmp_path / "table.png")


def test_translate_offers_the_words_of_the_screen(run, ford):
    assert run("translate", ford, "--lang", "de").code == 0
    po = ford / "languages" / "de.po"
    text = po.read_text("utf-8")
    for word in ("Deck", "gold", "draw", "What now?"):
        assert f'msgctxt "play"\nmsgid "{word}"' in text
    assert 'msgctxt "play"\nmsgid "rounds"' not in text
    po.write_text(text.replace('msgid "draw"\nmsgstr ""', 'msgid "draw"\nmsgstr "ziehen"'), "utf-8")
    assert translated_words(load(ford), "de") == {"draw": "ziehen"}


def test_pieces_on_an_open_hex_grid_touch_their_neighbours(write_design, tmp_path):
    design = """
        [game]
        players = 2
        [rules]
        engine = "game.py"
        [components.tiles]
        shape = "hex"
        size = 30
        items = [{ name = "X" }, { name = "Y" }, { name = "Z" }]
        front = [{ type = "fill", fill = "tan" }, { type = "text", text = "{{ name }}", at = "center" }]
    """
    rules = """
def play(table):
    tiles = [table.show(tile) for tile in sorted(table.deck("tiles"))]
    table.zone("Map", dict(zip([(0, 0), (1, 0), (0, 1)], tiles)), grid="hex")
    return [table.choose(0, [0, 1]), 0]
"""
    folder = write_design(design, {"game.py": rules})
    printkit.simulate(folder, picture=tmp_path / "map.pdf", trust=True)
    with pdfplumber.open(tmp_path / "map.pdf") as pdf:
        letters = [letter for letter in pdf.pages[0].chars if letter["text"] in "XYZ"]
    middles = [((letter["x0"] + letter["x1"]) / 2, letter["top"]) for letter in letters]
    gaps = [math.dist(*pair) * 25.4 / 72 for pair in itertools.combinations(middles, 2)]
    assert gaps == pytest.approx([30, 30, 30], abs=1.5)
