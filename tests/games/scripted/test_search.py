import pytest

from printkit import load
from printkit.games.simulation.lineup import line_up
from tests.games.scripted import rulebooks
from tests.games.scripted.rulebooks import numbered, played, write_game

GAMES = 120
# Each sets `right` by a guess of seat 0, which one in four would be by luck.
SECRETS = {
    "the top card": "top = table.deck('cards')[0]; right = table.choose(0, NUMBERS) == top.number",
    "a rival's card": "own = table.show(table.deck('cards')[0], to=1); right = table.choose(0, row) == own",
    "face-down options": "right = table.choose(0, table.deck('cards')).number == 4",
    "the order of the options": (
        "deck = table.deck('cards'); right = table.choose(0, [c.number for c in deck]) == deck[0].number"
    ),
    "a shuffle": "right = table.choose(0, table.shuffle(table.show(row))).number == 4",
    "a shuffle of numbers": "top = table.shuffle(NUMBERS)[0]; right = table.choose(0, NUMBERS) == top",
    "a secret choice": "taken = table.choose(1, row, secret=True); right = table.choose(0, row) == taken",
    "a secret order": (
        "taken = table.choose(1, row, secret=True); at = row.index(taken); "
        "row[:] = row[at:] + row[:at]; right = table.choose(0, row).number == 4"
    ),
    "the place of a shown card": (
        "deck = table.deck('cards'); place = table.choose(1, range(4), secret=True); "
        "table.show(deck[place]); right = table.choose(0, range(4)) == place"
    ),
    "a card played face down": (
        "hand = table.show(sorted(table.deck('cards')), to=1); card = table.choose(1, hand); "
        "right = table.choose(0, NUMBERS) == card.number"
    ),
    "a standing": (
        "top = table.deck('cards')[0].number; table.standing([top, 0]); "
        "right = table.choose(0, NUMBERS) == top"
    ),
    "a global": "STATE[:] = table.deck('cards'); right = table.choose(0, NUMBERS) == STATE[0].number",
}
# Here all that is needed was seen.
CLUES = {
    "a shown card": "top = table.show(table.deck('cards')[0], to=0); right = table.choose(0, row) == top",
    "the rest": "top, *rest = table.deck('cards'); table.show(rest); right = table.choose(0, row) == top",
    "a fact": "top = table.deck('cards')[0]; table.say(top.number * 7); right = table.choose(0, row) == top",
    "the question": "top = table.shuffle(NUMBERS)[0]; right = table.choose(0, NUMBERS, about=top) == top",
    "an open choice": "taken = table.choose(1, row); right = table.choose(0, row) == taken",
    "a secret told": (
        "taken = table.say(table.choose(1, NUMBERS, secret=True)); right = table.choose(0, NUMBERS) == taken"
    ),
    "a card turned over": (
        "deck = table.deck('cards'); turned = table.show(table.choose(1, deck)); "
        "right = table.choose(0, deck) is turned"
    ),
    "a roll": "rolled = table.roll(NUMBERS); right = table.choose(0, NUMBERS) == rolled",
}


def guesses(folder, lines, games):
    rules = (
        "NUMBERS, STATE = [1, 2, 3, 4], []\n"
        f"def play(table):\n    row = table.pieces('cards')\n    {lines}\n    return [right, not right]"
    )
    return played(write_game(folder, rules, numbered(4)), bots="search:16,random", games=games)["wins"][0][
        "mean"
    ]


@pytest.mark.parametrize("secret", SECRETS)
def test_what_is_hidden_is_guessed_no_better_than_chance(tmp_path, secret):
    assert abs(guesses(tmp_path, SECRETS[secret], GAMES) - 1 / 4) < 4 * (3 / 16 / GAMES) ** 0.5


@pytest.mark.parametrize("clue", CLUES)
def test_what_was_seen_is_used(tmp_path, clue):
    assert guesses(tmp_path, CLUES[clue], 15) == 1


def test_every_game_of_a_trick_taker_is_finished_with_a_deal_that_fits(tmp_path):
    design = load(write_game(tmp_path, rulebooks.TRICKS, numbered(32), players=4))
    match = line_up(design, None, None, "search:4", 1, True).match()
    games = [match.play(number) for number in range(3)]
    assert [sum(game.metrics[f"score_{seat}"] for seat in range(1, 5)) for game in games] == [8] * 3
    assert sum(game.searched["choices", ""] for game in games) > 40
    assert sum(game.searched["lost", ""] for game in games) == 0


def test_it_beats_random_play_at_deduction(tmp_path):
    skill = played(
        write_game(tmp_path, rulebooks.DUEL, numbered(8, 2)), bots="search:20,random", skill=True, games=50
    )
    assert skill["skill"]["low"] > 0.5 and skill["warnings"] == []


@pytest.mark.parametrize(("players", "scores"), [(1, "n"), (1, "[(n, 0)]"), (1, "[(0, n)]"), (2, "[n, n]")])
def test_alone_or_together_it_raises_the_score(tmp_path, players, scores):
    rules = (
        f"def play(table):\n    n = table.choose(0, range(6))\n    table.record('n', n)\n    return {scores}"
    )
    result = played(write_game(tmp_path, rules, players=players), bots="search", games=5)
    assert result["metrics"]["n"]["mean"] == 5


@pytest.mark.parametrize(("players", "scores"), [(1, "[(n, 0)]"), (2, "[n, n]")])
def test_alone_or_together_skill_is_judged_by_the_score(run, tmp_path, players, scores):
    choices = f"n = sum(table.choose(seat, [0, 0, 0, 0, 9]) for seat in range({players}))"
    rules = f"def play(table):\n    {choices}\n    return {scores}"
    folder = write_game(tmp_path / "g", rules, players=players)
    out = run("simulate", folder, "--trust", "--skill", "--games", 16).out
    assert "Skill pays. Score of seat 1" in out and "hide a lead" not in out


def test_options_may_be_any_kind_of_move(tmp_path):
    rules = """
    from __future__ import annotations
    import dataclasses, enum

    Act = enum.Enum("Act", "KEEP BURN")

    @dataclasses.dataclass(frozen=True)
    class Move:
        act: Act
        card: object

    class Player:
        score = 0

    def play(table):
        deck, players = table.deck("cards"), [Player(), Player()]
        for seat in (0, 1):
            hand = table.show({deck.pop(), deck.pop()}, to=[seat])
            try:
                move = table.choose(seat, {Move(act, card) for act in Act for card in hand})
            except:
                continue
            table.choose(seat, players).score += table.show(move).card.number * (move.act is Act.KEEP)
        return [player.score for player in players]
    """
    result = played(write_game(tmp_path, rules), bots="random,search:40", games=16)
    assert result["wins"][1]["mean"] > 0.7 and result["warnings"] == []
