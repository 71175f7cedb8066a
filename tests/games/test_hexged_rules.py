"""Each numbered rule of docs/reference/games.md, on a position built by hand."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest

from printkit.design.items import Item
from printkit.games.engine import IllegalMove, leaders
from printkit.games.hexged.blitz import Blitz, Stone
from printkit.games.hexged.pieces import STEPS, Board, Card, Deck, Hands, Layout, PartShape, cell_at
from printkit.games.hexged.players import (
    CarefulPyramid,
    GreedyBlitz,
    GreedyTerritory,
    PlainPyramid,
    RandomTerritory,
)
from printkit.games.hexged.pyramid import Pyramid, pyramid_cell
from printkit.games.hexged.territory import Territory, starter
from printkit.games.hexged.variants import TerritoryGame
from tests.games.bundled import design

GAME = TerritoryGame(design("hexged", players=2))
SETTINGS = GAME.settings._replace(bonus_colour="w")
BOTS = [RandomTerritory()] * 2
UP, DOWN = STEPS[0], STEPS[3]


def deck(*rings):
    """Each letter is a colour, clockwise from the top."""
    return Deck([Card(Item(str(n), n, 1, {}, ""), tuple(ring)) for n, ring in enumerate(rings)])


def in_order(cards):
    return list(reversed(range(len(cards.cards))))


def territory(rings, hand, **changes):
    """Two seats on one part, dealt in order."""
    cards = deck(*(ring * 6 if len(ring) == 1 else ring for ring in rings))
    hands = Hands(cards, in_order(cards), 2, hand)
    return Territory(cards, Board(GAME.shape, 2), hands, SETTINGS._replace(**changes))


def test_cards_turn_but_never_flip():
    layout = Layout(deck("abcdef", "xxxxxx", "abcdef"))
    layout.lay(0, 0)
    assert layout.deck.pose_colors[13] == tuple("fabcde")
    assert [pose for pose in range(6, 18) if layout.fits(UP, pose)] == [15]
    assert tuple("afedcb") not in layout.deck.pose_colors


def test_every_shared_edge_must_match():
    layout = Layout(deck("aaaaaa", "aabbbb", "bbbaba", "aaaaaa"))
    layout.lay(0, 0)
    layout.lay(UP, 6 + 3)
    assert layout.shared_edges(STEPS[1]) == [4, 5]
    with pytest.raises(IllegalMove):
        layout.lay(STEPS[1], 18)
    assert [layout.deck.pose_colors[pose][4:] for pose in range(12, 18) if layout.fits(STEPS[1], pose)] == [
        ("a", "b")
    ] * 2


def test_21_rule_1_the_highest_number_starts():
    assert starter([40, 7, 99, 12]) == 2


@pytest.mark.parametrize(("players", "parts"), [(2, 7), (4, 13), (5, 17), (6, 20)])
def test_21_rule_2_set_up(players, parts):
    game = TerritoryGame(design("hexged", players=players))
    state = game.set_up([RandomTerritory()] * players, Random(1))
    assert (len(state.board.parts), len(set(state.board.cells))) == (parts, 7 * parts)
    assert [len(hand) for hand in state.hands.held] == [10] * players
    assert len(state.hands.pile) == (240 if players == 6 else 120) - 10 * players


def test_21_rule_3_a_part_needs_two_shared_edges():
    board = Board(GAME.shape, 2)
    assert Counter(board.contacts.values()) == {1: 6, 3: 12}
    for q, r in [(3, 0), (2, 0), (9, 9)]:
        with pytest.raises(IllegalMove):
            board.add(6 * cell_at(q, r))
    board.add(6 * cell_at(2, 1))
    assert len(set(board.cells)) == 14


@pytest.mark.parametrize(
    "cells",
    [
        [(0, 0)],
        [(0, 0), (1, 0)],
        [(0, 0), (1, 0), (2, 0), (2, 1)],
        GAME.design.components["parts"].shape.cells,
    ],
)
def test_21_rule_3_contacts_are_counted_for_any_shape(cells):
    board, rng = Board(PartShape(cells), 1), Random(1)
    for _ in range(5):
        board.add(rng.choice(board.places()))
    outlines = set()
    for place, contacts in board.contacts.items():
        own = board.shape.cells_at(place)
        outlines.add(frozenset(own))
        assert not set(own) & set(board.cells)
        assert contacts == sum(cell + step in board.cells for cell in own for step in STEPS)
    assert len(outlines) == len(board.contacts)


def test_21_rule_4_opening_cards_go_anywhere_and_nobody_draws():
    state = territory("a" * 22, 10)
    state.open(BOTS, Random(1))
    assert ([len(hand) for hand in state.hands.held], len(state.hands.pile), state.scores) == (
        [7, 7],
        2,
        [3, 3],
    )
    with pytest.raises(IllegalMove):
        state.claim(0, cell_at(9, 9), 6 * state.hands.held[0][0])


def test_21_rule_5_a_card_goes_beside_ones_own_and_matches_rivals_too():
    state = territory(["a", "a", "aaabbb", "b", "b", "b"], 3)
    state.claim(0, UP, 0)
    state.claim(1, DOWN, 18)
    for cell, pose in [(STEPS[2], 12 + 1), (0, 6)]:
        with pytest.raises(IllegalMove):
            state.grow(0, cell, pose)
    state.grow(0, 0, 12)
    assert (state.owners[0], state.scores) == (0, [2, 1])


def test_21_rule_5_draw_then_place_if_possible_or_else_discard():
    state = territory("axbyaz", 2)
    state.claim(0, UP, 0)
    state.claim(1, DOWN, 12)
    state.play_round(BOTS, Random(1))
    assert (state.scores, state.hands.held[0], state.hands.pile) == ([2, 1], [1], [])
    assert sorted(state.hands.held[1] + state.hands.discards) == [3, 5]
    assert len(state.hands.discards) == 1


def test_21_rule_6_hands_are_played_out_and_the_blocked_discard():
    state = territory("aabx", 2)
    state.claim(0, UP, 0)
    state.claim(1, DOWN, 12)
    assert not state.over()
    state.play_round(BOTS, Random(1))
    assert (state.scores, state.hands.discards, state.over()) == ([2, 1], [3], True)


def test_21_rule_7_the_round_is_finished_and_a_tie_is_shared():
    state = territory("a" * 10, 2, target=2, opening_cards=1)
    state.claim(0, UP, 0)
    state.claim(1, DOWN, 12)
    assert not state.over()
    state.play_round(BOTS, Random(1))
    assert (state.over(), leaders(state.scores)) == (True, (0, 1))


def test_21_rule_7_the_game_ends_when_nobody_can_ever_place():
    state = territory("aaabbb" + "ab", 3)
    for seat, cell, card in [(0, STEPS[0], 0), (1, STEPS[2], 3)]:
        state.claim(seat, cell, 6 * card)
    assert not state.over()
    state = territory("acxbxx" + "ab", 3)
    for seat, cell, card in [(0, STEPS[0], 0), (1, STEPS[2], 3), (0, STEPS[4], 1)]:
        state.claim(seat, cell, 6 * card)
    assert (state.over(), leaders(state.scores), len(state.hands.pile)) == (True, (0,), 2)


def test_the_random_bot_is_uniform_over_moves():
    state, rng = territory(["aaaaaa", "aaaaab", "abbbbb", "b", "b", "b"], 3), Random(1)
    state.claim(0, UP, 0)
    for cells, choose in [
        (state.reach[0], lambda options: BOTS[0].grow(state, 0, options, rng)),
        (state.layout.holes, lambda _: BOTS[0].claim(state, 0, rng)),
    ]:
        legal = {(cell, pose) for cell in cells for pose in range(6, 18) if state.layout.fits(cell, pose)}
        seen = Counter(choose(state.options(0, cells)) for _ in range(200 * len(legal)))
        assert set(seen) == legal
        assert 145 < min(seen.values()) < max(seen.values()) < 255


def blitz(rings, **changes):
    cards = deck(*rings)
    return Blitz(cards, in_order(cards), 2, SETTINGS._replace(**changes))


def test_blitz_rules_1_and_2_hold_one_draw_one_play_one():
    state = blitz(["xxxxxx", "yyyyyy", "aaaaaa", "aaaaaa", "zzzzzz"])
    assert (state.hands.held, state.layout.cards) == ([[0], [1]], {0: 12})
    with pytest.raises(IllegalMove):
        state.layout.lay(2 * UP, 18)
    for _ in range(2):
        state.play_turn([GreedyBlitz()] * 2, Random(1))
    assert (state.hands.held[0], state.scores, len(state.hands.discards)) == ([0], [1, 0], 1)


@pytest.mark.parametrize(
    ("colour", "bonus", "stones"), [("a", "w", 1), ("w", "w", 2), ("a", "a", 2), ("w", "", 1)]
)
def test_blitz_rules_3_and_5_a_stone_a_colour_and_one_for_the_bonus(colour, bonus, stones):
    state = blitz([f"www{colour}ww", "xxxxxx", colour * 6], bonus_colour=bonus)
    state.place(0, UP, 0)
    assert state.stones == [Stone(0, UP, 3), Stone(0, UP, None)][:stones]


def test_blitz_rule_3_seven_stones_at_most_and_greedy_takes_them():
    state = blitz(["wwwwww"] * 9)
    around = [UP + step for step in STEPS[4:] + STEPS[:3]]
    for cell, card in zip(around, range(3, 8), strict=True):
        state.layout.lay(cell, 6 * card)
    state.play_turn([GreedyBlitz()] * 2, Random(1))
    assert (state.scores, {stone.cell for stone in state.stones}) == ([7, 0], {UP})


@pytest.mark.parametrize(("equal_turns", "scores"), [(False, [1, 0]), (True, [1, 1])])
def test_blitz_rule_4_the_first_to_the_target_wins_at_once(equal_turns, scores):
    state = blitz(["wwwwww"] * 9, target=1, equal_turns=equal_turns)
    while not state.over():
        state.play_turn([GreedyBlitz()] * 2, Random(1))
    assert state.scores == scores


def solitaire(cards, pile, bot):
    state = Pyramid(cards, pile)
    while not state.over():
        state.play_card(bot, Random(1))
    return state


def test_pyramid_rules_1_and_2_rows_fill_in_order_in_one_pass():
    cards = deck(*(colour * 6 for colour in "aabaaa"))
    state = solitaire(cards, in_order(cards), PlainPyramid())
    assert list(state.layout.cards) == [pyramid_cell(*at) for at in [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1)]]
    assert (state.rows, state.discards, state.pile) == (2, [2], [])
    assert state.layout.shared_edges(state.next_cell) == [0, 5]


def test_pyramid_rule_2_a_card_that_fits_may_be_declined():
    def ends_at_once(bot, second):
        state = Pyramid(GAME.deck, [0, second, 0])
        for _ in range(2):
            state.play_card(bot, Random(1))
        return state.over(), bool(state.discards)

    assert Counter(ends_at_once(PlainPyramid(), card) for card in range(1, 120))[True, False] == 24
    careful = Counter(ends_at_once(CarefulPyramid(), card) for card in range(1, 120))
    assert careful == {(False, True): 24, (False, False): 95}


@pytest.mark.parametrize(("fixed", "cards"), [*enumerate([120, 24, 6, 2, 1, 1], 1)])
def test_cards_that_fit_a_hole(fixed, cards):
    colours = GAME.cards[0].edges
    for shown in list(permutations(colours, fixed))[:: fixed**3]:
        assert sum(face[:fixed] == shown for face in GAME.deck.pose_colors) == cards


def assert_sound(layout, *heaps):
    laid = [pose // 6 for pose in layout.cards.values()]
    assert sorted(sum(heaps, laid)) == list(range(len(layout.deck.cards)))
    for cell, pose in layout.cards.items():
        assert all(
            layout.deck.pose_colors[pose][edge] == layout.shown_to(cell, edge)
            for edge in layout.shared_edges(cell)
        )


DECKS = [
    (),
    (
        'components.cards.arrangements=["white", "white", "red", "sky", "blue", "black"]',
        "components.cards.count=4",
    ),
]


@pytest.mark.parametrize("changes", DECKS)
@pytest.mark.parametrize("players", range(2, 7))
def test_no_card_or_stone_appears_or_vanishes(players, changes):
    game, rng = TerritoryGame(design("hexged", *changes, players=players)), Random(players)
    bots = [GreedyTerritory()] + [RandomTerritory()] * (players - 1)
    state = game.set_up(bots, rng)
    state.open(bots, rng)
    while not state.over():
        state.play_round(bots, rng)
        assert_sound(state.layout, state.hands.pile, state.hands.discards, *state.hands.held)
        assert state.owners.keys() == state.layout.cards.keys() <= set(state.board.cells)
        assert [Counter(state.owners.values())[seat] for seat in range(players)] == state.scores
        assert max(state.scores) <= 21

    race = Blitz(game.deck, game.deck.shuffled(rng), players, game.settings)
    while not race.over():
        race.play_turn([GreedyBlitz()] * players, rng)
        assert_sound(race.layout, race.hands.pile, race.hands.discards, *race.hands.held)
        assert [sum(stone.seat == seat for stone in race.stones) for seat in range(players)] == race.scores
        assert max(race.scores) <= 21

    alone = solitaire(game.deck, game.deck.shuffled(rng), CarefulPyramid())
    assert_sound(alone.layout, alone.pile, alone.discards)


@pytest.mark.parametrize(
    ("tie_break", "extra", "winners"), [(False, 0, (0, 1)), (True, 0, (1,)), (True, 1, (0,))]
)
def test_the_tie_break_goes_to_the_largest_joined_group(tie_break, extra, winners):
    state = GAME.set_up([RandomTerritory()] * 3, Random(1))
    state.settings = state.settings._replace(tie_break=tie_break)
    # Seat 1 has two pairs, parted by seat 2's row of three. Seat 3 has a row as long, but is not tied.
    rows = {
        0: [(0, 0), (0, 1), (0, 5), (0, 6)],
        1: [(0, 2), (0, 3), (0, 4), (5, 5)],
        2: [(2, 0), (3, 0), (4, 0)],
    }
    state.owners = {cell_at(*cell): seat for seat, cells in rows.items() for cell in cells}
    state.scores = [4 + extra, 4, 3]
    assert [state.largest_group(seat) for seat in range(3)] == [2, 3, 3] and state.winners() == winners
