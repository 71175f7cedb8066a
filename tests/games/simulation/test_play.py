import io

import pytest

from printkit import play
from tests.games.scripted.rulebooks import write_game

NAMES = ["Ant", "Bee", "Cat", "Dog", "Elk", "Fox"]
CARDS = "items = [" + ", ".join(f'{{ name = "{name}", power = {n} }}' for n, name in enumerate(NAMES)) + "]"
RULES = """
def play(table):
    ant, bee, cat, dog, elk, fox = table.shuffle(table.pieces("cards")) and sorted(table.deck("cards"))
    hands = [table.show([ant, bee], to=0), table.show([cat, dog], to=1)]
    table.choose(1, hands[1])
    table.choose(1, ["ambush", "ambush"], secret=True)
    table.choose(0, [elk, fox], about="Take which?")
    table.standing([0, 777])
    return [table.choose(0, hands[0]).power, 0.5]
"""


@pytest.fixture
def typing(run, tmp_path, monkeypatch):
    def typing(keys, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO(keys))
        return run("play", write_game(tmp_path / "g", RULES, CARDS), "--trust", *options)

    return typing


def test_a_person_sees_only_what_their_seat_may(typing):
    code, out, err = typing("1\n9\nwhat\n۲\n")
    assert (code, err) == (0, "") and out.endswith("Seat 1 wins.\n") and "2. Bee (power: 1)" in out
    assert [word for word in [*NAMES, "ambush", "777", "Take which?"] if word in out] == [
        "Ant",
        "Bee",
        "Take which?",
    ]


def test_another_seat(typing):
    out = typing("2\n1\n", "--seat", 2, "--bots", "random").out
    assert [name for name in NAMES if name in out] == ["Cat", "Dog"]


@pytest.mark.parametrize(
    ("keys", "options", "code", "words"),
    [("q\n", [], 0, "You left"), ("1\n", [], 2, "input ended"), ("", ["--seat", 3], 2, "no seat 3")],
)
def test_leaving(typing, keys, options, code, words):
    outcome = typing(keys, *options)
    assert outcome.code == code and words in outcome.out + outcome.err and "game.py" not in outcome.err


@pytest.mark.parametrize(
    ("name", "variant"), [("heckmeck", None), ("hexged", "21"), ("hexged", "blitz"), ("hexged", "pyramid")]
)
def test_the_bundled_games(name, variant):
    def game(pick):
        players, lines = 1 if variant == "pyramid" else 2, []
        play(
            name,
            variant=variant,
            players=players,
            seed=3,
            tell=lines.append,
            ask=lambda _, texts: pick(range(len(texts))),
        )
        return lines

    assert game(min) == game(min) != game(max)


def test_a_face_up_row_stays_so_after_a_secret_choice_until_it_is_shuffled(tmp_path):
    rules = """
    def play(table):
        row = table.pieces("cards")[:2]
        table.choose(1, row, secret=True)
        row.append(table.deck("cards")[0])
        table.choose(0, row, secret=True)
        row[:] = table.shuffle(row)
        table.choose(0, row)
        return [0, 0]
    """
    known = []

    def ask(question, options):
        known.append(["face down" not in option for option in options])
        return 0

    play(write_game(tmp_path, rules, CARDS), ask=ask, tell=str, bots="random", trust=True)
    assert known == [[True, True, False], [False] * 3]
