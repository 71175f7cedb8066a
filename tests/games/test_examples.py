"""The booklets' worked examples, judged from their pictures alone."""

import math
from itertools import combinations

import pytest

from printkit import CheckFailed, InputError, load
from printkit.design.tableau import Tableau
from printkit.games.registry import booklet_values
from tests.games.bundled import cards, design

HECKMECK = [
    (),
    ("components.dice.count=10",),
    ("components.dice.count=5",),
    ("rules.worm_value=7",),
    ('components.dice.faces=[2, 2, 4, 6, "worm", "worm"]',),
    ("components.tiles.range=[11, 18]", "components.dice.count=4"),
]


def shown(tableau):
    return [piece.face for piece in tableau.pieces]


@pytest.mark.parametrize("changes", HECKMECK)
def test_heckmeck_turns_add_up(changes):
    game = design("heckmeck", *changes)
    values = booklet_values(game)
    for name in ("turn", "lower", "steal", "bust"):
        left, kept = game.components["dice"].pieces, []
        for step in values[name]["steps"]:
            assert shown(step["roll"]) == step["rolled"] and len(step["rolled"]) == left
            assert step["face"] not in kept
            kept += [face for face in step["rolled"] if face == step["face"]]
            left -= step["count"]
            assert (shown(step["kept"]), step["left"]) == (kept, left)
            assert step["total"] == sum(game.rules["worm_value"] if face == "worm" else face for face in kept)
        assert "worm" in kept
    assert values["turn"]["tile"]["number"] == values["turn"]["total"]
    assert values["lower"]["tile"]["number"] == values["lower"]["total"] - 1
    steal, bust = values["steal"], values["bust"]
    assert steal["before"].pieces[-1].item == steal["tile"]["picture"].pieces[0].item
    assert steal["after"].pieces == steal["before"].pieces[:-1]
    assert set(bust["steps"][-1]["rolled"]) <= set(shown(bust["kept"]))
    assert (bust["tile"], bust["turned"]["number"]) == (None, values["highest"])
    assert len(bust["after"].pieces) == len(bust["before"].pieces) + 1


def test_heckmeck_groups_carry_the_solvers_odds():
    groups = booklet_values(design("heckmeck"))["groups"]
    assert [
        (group["worms"], group["first"], group["last"], round(group["chance"], 3)) for group in groups
    ] == [
        (1, 21, 24, 0.893),
        (2, 25, 28, 0.680),
        (3, 29, 32, 0.346),
        (4, 33, 36, 0.087),
    ]


def meetings(game, tableau):
    """The two colours at each edge where cards touch, from their places and turns."""
    component = game.components["cards"]
    edges = {item.id: item.fields["edges"] for item in component.items}
    found = []
    for one, other in combinations([piece for piece in tableau.pieces if piece.component == "cards"], 2):
        apart = math.dist((one.x, one.y), (other.x, other.y)) / component.shape.size
        assert apart >= 1
        if apart < 1.1:
            bearing = math.degrees(math.atan2(other.x - one.x, one.y - other.y))
            sides = ((one, bearing), (other, bearing + 180))
            found.append([edges[card.item][round((angle - card.turn) / 60) % 6] for card, angle in sides])
    return found


def clashes(game, tableau):
    return sum(one != other for one, other in meetings(game, tableau))


HEXGED = [
    (2, ()),
    (6, ("rules.target=15", "rules.contacts=3", "rules.bonus_colour=red")),
    (
        4,
        (
            'components.cards.arrangements=["white", "red", "red", "sky", "blue", "black"]',
            "components.cards.count=4",
        ),
    ),
    (3, ("components.parts.cells=[[0, 0], [1, 0], [2, 0], [2, 1], [0, 1]]",)),
]


@pytest.mark.parametrize(("players", "changes"), HEXGED)
def test_hexged_pictures_show_what_is_claimed(players, changes):
    game = design("hexged", *changes, players=players)
    values = booklet_values(game)
    assert [(match["legal"], clashes(game, match["picture"])) for match in values["matches"]] == [
        (True, 0),
        (False, 1),
    ]
    legal, illegal = values["contacts"]
    assert legal["count"] >= game.rules["contacts"] > illegal["count"] > 0
    for picture in (
        values["territory"]["after"],
        values["pyramid"]["picture"],
        values["blitz"][-1]["picture"],
    ):
        assert meetings(game, picture) and not clashes(game, picture)
    assert [move["stones"] for move in values["blitz"]] == [1, 2, 3]
    for move in values["blitz"]:
        assert move["bonus"] == (game.rules["bonus_colour"] in move["colours"])
        assert sum(piece.component == "stones" for piece in move["picture"].pieces) == move["stones"]
    rows = sorted(round(piece.y) for piece in values["pyramid"]["picture"].pieces)
    assert [rows.count(row) for row in sorted(set(rows))] == [1, 2, 3, 1]
    assert [need["stones"] for need in values["needs"]] == [game.rules["target"] * n for n in range(2, 7)]
    assert values == booklet_values(game)


@pytest.mark.parametrize(("players", "changes"), HEXGED)
def test_cards_lie_on_the_cells_of_the_parts(players, changes):
    game = design("hexged", *changes, players=players)
    shape, picture = game.components["parts"].shape, booklet_values(game)["territory"]["after"]
    centres = []
    for part in (piece for piece in picture.pieces if piece.component == "parts"):
        turn = complex(math.cos(math.radians(part.turn)), math.sin(math.radians(part.turn)))
        middle = complex(shape.width, shape.height) / 2
        centres += [
            complex(part.x, part.y) + (complex(*shape.cell_centre(cell)) - middle) * turn
            for cell in shape.cells
        ]
    assert min(abs(one - other) for one, other in combinations(centres, 2)) == pytest.approx(shape.size)
    for piece in (piece for piece in picture.pieces if piece.component != "parts"):
        assert min(abs(complex(piece.x, piece.y) - centre) for centre in centres) < 1e-6


def pictures(value):
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from pictures(inner)
    elif isinstance(value, Tableau):
        yield value


SMALL = {"rules.hand": 1, "rules.opening_cards": 1, "rules.target": 1}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("heckmeck", {"components.dice.count": 1, "components.tiles.range": [5, 5]}),
        ("heckmeck", {"components.dice.faces": ["worm"] * 6}),
        ("heckmeck", {"components.dice.count": 2, "components.tiles.range": [1, 3]}),
        ("hexged", SMALL | cards("aaaaaa", "aaaaaa")),
        ("hexged", SMALL | cards("abcdef", "aghijk", "lmnopq") | {"rules.parts_each": 0}),
        ("hexged", {"rules.contacts": 1, "rules.bonus_colour": "none", "components.cards.count": 30}),
    ],
)
def test_odd_but_playable_designs_use_only_their_own_pieces(name, changes):
    game = load(name, overrides=changes, players=2)
    placed = [piece for picture in pictures(booklet_values(game)) for piece in picture.pieces]
    assert placed
    for piece in placed:
        assert piece.item in [item.id for item in game.components[piece.component].items]


def test_an_unplayable_design_has_no_examples():
    with pytest.raises(CheckFailed, match="out of reach"):
        booklet_values(design("heckmeck", "components.dice.count=4"))


def test_a_design_without_an_engine_has_no_examples(write_design):
    assert (
        booklet_values(load(write_design("format = 1\n[components.coins]\nshape = 'circle'\nsize = 20")))
        == {}
    )


def test_a_limit_says_that_the_booklet_is_what_it_stops():
    with pytest.raises(InputError, match="booklet's examples cannot be played: 21 dice"):
        booklet_values(design("heckmeck", "components.dice.count=21"))
