"""Each numbered rule of docs/reference/games.md, on a position built by hand."""

from collections import Counter
from random import Random

import pytest

from printkit.games.engine import IllegalMove
from printkit.games.heckmeck.game import Heckmeck
from printkit.games.heckmeck.pieces import Roll
from printkit.games.heckmeck.players import Optimal, Simple
from printkit.games.heckmeck.rules import Bust, TilePosition, play_turn
from tests.games.bundled import design

GAME = Heckmeck(design("heckmeck"))
TILES = {tile.number: tile for tile in GAME.tiles}
FACES = "w54321"


def table(grill=TILES, *stacks):
    built = TilePosition([TILES[number] for number in grill], 0)
    built.stacks = [[TILES[number] for number in stack] for stack in stacks or ([], [])]
    return built


def numbers(tiles):
    return [tile.number for tile in tiles]


def roll(text):
    return Roll(GAME.dice, [text.count(face) for face in FACES])


class Script:
    """Steps such as "www55321:w" give a roll and the face kept. It stops after the last."""

    def __init__(self, steps):
        self.steps = [step.split(":") for step in steps.split()]

    def begin(self, table, seat):
        pass

    def roll(self, count):
        shown, self.face = self.steps.pop(0)
        assert len(shown) == count
        return roll(shown)

    def keep(self, *_):
        return FACES.index(self.face)

    def stops(self, *_):
        return not self.steps


def play(position, steps):
    script = Script(steps)
    result = play_turn(GAME.dice, position, 0, script, script.roll)
    assert not script.steps
    return result


MAKES_25 = "www55321:w 55321:5"
BUSTS = "www55321:w wwwww:-"


def test_1_pieces_come_from_the_design():
    assert (GAME.dice.count, GAME.dice.points) == (8, (5, 5, 4, 3, 2, 1))
    assert [tile.worms for tile in GAME.tiles] == [1] * 4 + [2] * 4 + [3] * 4 + [4] * 4
    assert numbers(GAME.tiles) == list(range(21, 37))
    changed = design("heckmeck", 'components.dice.faces=[1, "1", 6, "Worm", 3, "worm"]', "rules.worm_value=9")
    dice = Heckmeck(changed).dice
    assert (dice.points, dice.sides, dice.best_total) == ((9, 6, 3, 1), (2, 1, 1, 2), 72)


def test_2_play_goes_round_the_seats():
    story = []
    GAME.play([Simple()] * 3, Random(1), story.append)
    seats = [line.split("seat ")[1][0] for line in story if line.startswith("Turn")]
    assert "".join(seats[:7]) == "1231231"


def test_3_all_dice_of_a_face_are_kept_and_the_rest_rolled():
    assert play(table(), MAKES_25) == (TILES[25], None)


@pytest.mark.parametrize("steps", ["www55321:w w5321:w", "www55321:4"])
def test_3_a_face_must_be_rolled_and_new(steps):
    with pytest.raises(IllegalMove):
        play(table(), steps)


@pytest.mark.parametrize(
    ("steps", "tile"),
    [("wwww4444:w 4444:4", 36), ("ww543211:w 543211:5 43211:4 3211:3 211:2 15:1", 25)],
    ids=["no dice", "no faces"],
)
def test_3_a_turn_ends_by_itself(steps, tile):
    script = Script(steps)
    script.stops = lambda *_: False
    assert play_turn(GAME.dice, table(), 0, script, script.roll) == (TILES[tile], None)


def test_4_the_tile_goes_on_top_of_the_stack():
    position = table([24, 25, 26], [30], [])
    play(position, MAKES_25)
    assert (numbers(position.stacks[0]), numbers(position.grill)) == ([30, 25], [24, 26])


def test_4_a_rivals_top_tile_is_stolen():
    position = table([24], [], [], [21, 25])
    assert play(position, MAKES_25) == (TILES[25], 2)
    assert [numbers(stack) for stack in position.stacks] == [[25], [], [21]]


@pytest.mark.parametrize("stacks", [([], []), ([25], []), ([], [25, 30]), ([], [24])])
def test_4_otherwise_the_next_lower_tile_on_the_grill(stacks):
    assert play(table([21, 23, 26], *stacks), MAKES_25) == (TILES[23], None)


@pytest.mark.parametrize(
    ("grill", "steps"),
    [([21, 30, 35], BUSTS), ([21, 30, 35], "55554444:5 4444:4"), ([30, 35], "wwww1111:w 1111:1")],
    ids=["only kept faces", "no worm", "no tile in reach"],
)
def test_5_a_bust_returns_the_top_tile_and_turns_the_highest(grill, steps):
    position = table(grill, [22, 27], [])
    assert play(position, steps) == Bust(TILES[27], TILES[35])
    assert numbers(position.grill) == sorted({*grill, 27} - {35})
    assert (numbers(position.stacks[0]), numbers(position.turned)) == ([22], [35])


def test_6_nothing_is_turned_if_the_returned_tile_is_highest():
    position = table([21, 30], [33], [])
    assert play(position, BUSTS) == Bust(TILES[33], None)
    assert numbers(position.grill) == [21, 30, 33]


def test_6_nothing_is_turned_without_a_tile_to_return():
    position = table([21, 30])
    assert play(position, BUSTS) == Bust(None, None)
    assert numbers(position.grill) == [21, 30]


def test_7_most_worms_wins_and_the_highest_tile_breaks_a_tie():
    assert table([], [36], [25, 26, 21]).winners() == (1,)
    assert table([], [25, 26], [29, 21], [22]).winners() == (1,)


@pytest.mark.parametrize("changes", [(), ("components.tiles.count=2", "components.dice.count=9")])
@pytest.mark.parametrize("players", range(2, 8))
def test_7_games_end_with_an_empty_grill_and_every_tile_somewhere(players, changes):
    game = Heckmeck(design("heckmeck", *changes))
    position, dice = TilePosition(game.tiles, players), game.dice.roller(Random(players).random)
    turns = 0
    while position.grill:
        play_turn(game.dice, position, turns % players, Simple(), dice)
        turns += 1
        assert sorted(sum(position.stacks, position.grill + position.turned)) == list(game.tiles)
    outcome = game.play([Simple()] * players, Random(players))
    assert (outcome.metrics["turns"], outcome.winners) == (turns, position.winners())


@pytest.mark.parametrize("count", [1, 4, 5, 8])
def test_the_dice_are_fair(count):
    throw = GAME.dice.roller(Random(1).random)
    seen = Counter(face for _ in range(3000) for face in throw(count).values())
    assert seen.total() == 3000 * count
    assert sum((seen[face] - 500 * count) ** 2 / (500 * count) for face in range(6)) < 20.5


@pytest.mark.parametrize(
    ("shown", "kept", "face"),
    [
        ("w4422", "", "4"),
        ("w5", "", "w"),
        ("422", "", "4"),
        ("w44", "5", "4"),
        ("w44", "53", "w"),
        ("551", "5", "1"),
    ],
)
def test_the_simple_bot_keeps(shown, kept, face):
    mask = sum(1 << FACES.index(each) for each in kept)
    assert FACES[Simple().keep(roll(shown), mask, len(shown), 0)] == face


def test_the_optimal_bot_rolls_on_only_when_it_pays():
    bot, worms = Optimal(GAME.dice), 1
    bot.begin(table(), 0)
    # Five worms kept, three dice left: only three worms bust, and any other roll adds points.
    assert not bot.stops((TILES[25], None), worms, 3, 25)
    bot.begin(table([25], [36], []), 0)
    assert bot.stops((TILES[25], None), worms, 3, 25)
