import math
import shutil
from itertools import combinations, permutations

import pytest
from coloraide import Color
from shapely import affinity

import printkit
from tests.designs.pieces import PERSIAN_DIGITS, WHITE, Printed, difference, marks, silhouette, unlikeness

COLORS = {
    "white": WHITE,
    "red": (190, 70, 40),
    "yellow": (250, 190, 0),
    "sky": (70, 170, 240),
    "blue": (30, 70, 170),
    "black": (0, 0, 0),
}
GROUNDS = {"full": (140, 140, 140), "low": WHITE}
DECK = [("white", *rest) for rest in permutations(list(COLORS)[1:])]
both_inks = pytest.mark.parametrize("ink", GROUNDS)


def by_edge(edge, inwards, along=0.0, size=45):
    """A place on a card, measured from the middle of an edge."""
    sin, cos, out = math.sin(math.radians(60 * edge)), math.cos(math.radians(60 * edge)), size / 2 - inwards
    return out * sin + along * cos, -out * cos + along * sin


def edges_of(card, along=5.0):
    names = {color: name for name, color in COLORS.items()}
    return tuple(names.get(card.color(by_edge(edge, 1, along))) for edge in range(6))


def symbol_on(card, edge):
    return silhouette(card.patch(5, at=by_edge(edge, 4.3), turn=60 * edge))


def is_underlined(card):
    strip = card.patch(7, 0.8, at=by_edge(0, 5.95)).convert("L")
    rows = (strip.crop((0, y, strip.width, y + 1)) for y in range(strip.height))
    return any(sum(row.histogram()[:128]) >= 10 for row in rows)


@both_inks
def test_each_order_of_colours_is_printed_once_with_its_number_on_white(bundled, ink):
    cards = bundled("hexged", ink).pieces("cards")
    assert [edges_of(card) for card in cards] == DECK
    assert [card.text(by_edge(0, 0), within=7) for card in cards] == [str(n) for n in range(1, 121)]


@both_inks
def test_halves_are_centred_and_8_mm_so_that_they_meet_as_discs(bundled, ink):
    card = bundled("hexged", ink).pieces("cards")[0]
    assert edges_of(card, -7.6)[1:] == edges_of(card, 7.6)[1:] == DECK[0][1:]
    for edge in range(1, 6):
        assert {card.color(by_edge(edge, 1, along)) for along in (-8.45, 8.45)} == {GROUNDS[ink]}


@pytest.mark.parametrize("size", [30, 70])
def test_both_sides_grow_and_shrink_with_the_card(bundled, tmp_path, size):
    changes = {"components.cards.size": size, "components.parts.size": size + 1}
    printed, scale = Printed("hexged", tmp_path, overrides=changes, only="cards:1"), size / 45
    card = printed.pieces("cards")[0]
    assert printed.build.findings == ()
    for edge, name in enumerate(DECK[0]):
        inside, outside = (by_edge(edge, scale, along * scale, size) for along in (7.4, 8.7))
        assert (card.color(inside), card.color(outside)) == (COLORS[name], GROUNDS["full"])
    for side in ("front", "back"):
        usual = bundled("hexged", "full").pieces("cards", side)[0]
        assert unlikeness(printed.pieces("cards", side)[0], usual, (32, 32), scale) < 8


@pytest.mark.parametrize(("card", "stone"), [(30, 8), (45, 12), (54, 14)])
def test_one_value_resizes_cards_cells_and_stones(tmp_path, card, stone):
    only = ["cards:1", "parts", "stones:1"]
    printed = Printed("hexged", tmp_path, overrides={"values.card_mm": card}, only=only)
    for name, height in {"cards": card, "parts": 3 * (card + 1), "stones": stone}.items():
        left, top, right, bottom = printed.pieces(name)[0].outline.bounds
        assert pytest.approx(height, abs=0.01) in (right - left, bottom - top)
    assert printed.build.findings == ()


def test_stones_grow_with_their_size(bundled, tmp_path):
    stone = Printed("hexged", tmp_path, overrides={"components.stones.size": 24}, only="stones:1")
    usual = bundled("hexged", "full").pieces("stones")[0]
    assert unlikeness(stone.pieces("stones")[0], usual, (11, 11), 2) < 8


@pytest.mark.parametrize(
    ("changes", "place"),
    [
        ({"palette.white": "#202020"}, by_edge(0, 3.8)),
        ({"values.ground": "#202020", "components.cards.arrangements.0": "green"}, (0, 0)),
    ],
)
def test_the_number_turns_white_on_a_dark_colour(tmp_path, changes, place):
    card = Printed("hexged", tmp_path, overrides=changes, only="cards:1").pieces("cards")[0]
    assert card.patch(4, at=place).convert("L").getextrema() == pytest.approx((32, 255), abs=5)


@pytest.mark.parametrize(
    ("players", "changes", "cards"),
    [
        (5, {}, 120),
        (6, {}, 240),
        (6, {"rules.target": 15}, 120),
        (6, {"rules.target": 18}, 120),
        (6, {"rules.target": 19}, 240),
        (6, {"components.cards.items": [{"edges": edges} for edges in DECK * 2]}, 240),
    ],
)
def test_the_deck_is_doubled_only_if_six_players_need_it(players, changes, cards):
    assert printkit.load("hexged", players=players, overrides=changes).components["cards"].pieces == cards


@both_inks
def test_the_centre_is_free_for_a_stone(bundled, ink):
    centre = bundled("hexged", ink).pieces("cards")[0].patch(10)
    assert [color for _, color in centre.getcolors()] == [GROUNDS[ink]]


def test_low_ink_draws_an_arc_round_the_white_half(bundled):
    card = bundled("hexged", "low").pieces("cards")[0]
    for turn in map(math.radians, (-70, -30, 0, 30, 70)):
        assert max(card.color(by_edge(0, 7.8 * math.cos(turn), 7.8 * math.sin(turn)))) < 128


def test_numbers_that_read_as_another_when_turned_are_underlined(bundled):
    underlined = [int(card.id) for card in bundled("hexged", "full").pieces("cards") if is_underlined(card)]
    assert underlined == [6, 9, 16, 18, 19, 61, 66, 68, 81, 86, 89, 91, 98, 99, 106, 108, 109, 116, 118, 119]


def test_persian_cards_have_persian_digits(tmp_path):
    cards = Printed("hexged", tmp_path, lang="fa", only="cards:5-8,120").pieces("cards")
    assert [card.text() for card in cards] == [str(n).translate(PERSIAN_DIGITS) for n in (5, 6, 7, 8, 120)]
    assert [card.id for card in cards if is_underlined(card)] == ["7", "8"]


def test_symbols_tell_the_colours_apart_in_greyscale(bundled):
    cards = bundled("hexged", "full").pieces("cards")
    symbols = {DECK[0][edge]: symbol_on(cards[0], edge) for edge in range(1, 6)}
    assert min(difference(*pair) for pair in combinations(symbols.values(), 2)) > 25
    for card, edges in list(zip(cards, DECK, strict=True))[::7]:
        for edge in range(1, 6):
            assert difference(symbols[edges[edge]], symbol_on(card, edge)) < 15


@both_inks
def test_a_back_shows_neither_its_card_nor_its_way_up(bundled, ink):
    backs = bundled("hexged", ink).pieces("cards", "back")
    first = backs[0].patch(32).reduce(3)
    assert len(backs) == 120
    assert max(difference(first, back.patch(32).reduce(3)) for back in backs[::7]) < 3
    assert max(difference(first, backs[0].patch(32, turn=60 * n).reduce(3)) for n in range(6)) < 3
    assert difference(first, backs[0].patch(32, turn=30).reduce(3)) > 10


def test_a_deck_from_a_table_prints_with_repeats_other_colours_or_no_white(tmp_path):
    folder = shutil.copytree(printkit.load("hexged").folder, tmp_path / "own")
    lines = (folder / "design.toml").read_text("utf-8").splitlines()
    lines = ['table = "cards.csv"' if line.startswith("arrangements") else line for line in lines]
    (folder / "design.toml").write_text("\n".join(lines), "utf-8")
    rows = ["red red sky white blue white", "red sky red sky black black", "White Red green teal sky sky"]
    (folder / "cards.csv").write_text("\n".join(["edges", *rows]))
    changes = {"components.cards.expect": [], "components.cards.count": 40}
    printed = Printed(folder, tmp_path / "out", overrides=changes, only="cards")
    repeats, no_white, others = printed.pieces("cards")[::40]
    assert [" ".join(edges_of(card)) for card in (repeats, no_white)] == rows[:2]
    assert [repeats.text(by_edge(edge, 0), within=7) for edge in range(6)] == ["", "", "", "1", "", "1"]
    assert no_white.text(within=3) == "2"
    assert others.text(by_edge(0, 0), within=7) == "3"
    assert [bool(symbol_on(others, edge).getbbox()) for edge in (1, 2, 3)] == [True, True, False]


def test_the_booklets_figures_are_those_of_simulated_games():
    def simulated(players, variant):
        return printkit.simulate("hexged", players=players, variant=variant, games=300)

    assert simulated(2, "blitz")["wins"][0]["mean"] == pytest.approx(0.7, abs=0.05)
    rows = simulated(1, "pyramid")["spreads"]["rows"]
    assert rows["4"] > rows["3"] > 2 * rows["5"] > 0


@both_inks
def test_parts_show_seven_cells(bundled, ink):
    parts = bundled("hexged", ink).pieces("parts")
    assert len(parts) == 17
    cells = marks(parts[0].patch(134).reduce(2), lambda red, green, blue: red > 165)
    # A quarter of each cell's area, since the picture was halved.
    assert sum(350 < area < 420 for area in cells) == 7


def test_a_stone_fits_on_each_disc_and_in_the_centre(bundled):
    card, stone = (bundled("hexged", "full").pieces(name)[0].outline for name in ("cards", "stones"))
    stone = affinity.translate(stone, card.centroid.x - stone.centroid.x, card.centroid.y - stone.centroid.y)
    stones = [stone, *(affinity.translate(stone, *by_edge(edge, 0)) for edge in range(6))]
    assert card.contains(stone)
    assert min(one.distance(other) for one, other in combinations(stones, 2)) > 5


@both_inks
def test_six_seats_differ_by_symbol_and_by_colour_for_every_eye(tmp_path, ink):
    printed = Printed("hexged", tmp_path, players=6, ink=ink, only="stones")
    assert len(printed.pieces("stones")) == 6 * 21
    fronts = {stone.id: stone for stone in printed.pieces("stones")}
    assert list(fronts) == list("123456")
    symbols = [silhouette(stone.patch(6.4)) for stone in fronts.values()]
    assert min(difference(*pair) for pair in combinations(symbols, 2)) > 25
    inks = [*(stone.color((3.4, 0)) for stone in fronts.values()), GROUNDS["full"]]
    colors = [Color("srgb", [channel / 255 for channel in color]) for color in inks]
    for eye in (None, "protan", "deutan", "tritan"):
        seen = [color.filter(eye, method="machado") if eye else color for color in colors]
        assert min(one.delta_e(other, method="2000") for one, other in combinations(seen, 2)) > 20
