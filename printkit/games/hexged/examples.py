"""Worked examples for the booklet. Positions are chosen here; the rules play and judge them."""

import math
from collections.abc import Collection, Iterator
from itertools import product
from random import Random
from typing import Any

from printkit.core.errors import InputError
from printkit.design.model import Design
from printkit.design.tableau import Mark, Placed, Tableau, Tone
from printkit.games.engine import for_players
from printkit.games.hexged import pictures
from printkit.games.hexged.blitz import Blitz
from printkit.games.hexged.pictures import Surface
from printkit.games.hexged.pieces import STEPS, Board, Deck, Hands, Layout, Place, colors_of, poses_in
from printkit.games.hexged.players import CarefulPyramid, GreedyTerritory
from printkit.games.hexged.pyramid import Pyramid
from printkit.games.hexged.settings import read_settings
from printkit.games.hexged.territory import Territory, build_board, starter
from printkit.games.hexged.variants import TerritoryGame

Example = dict[str, Any]

_CARDS = 240
_DEALS = 40
_PYRAMID_CARDS = 7


def examples(design: Design) -> Example:
    """The values that a booklet sees as `engine`."""
    game = TerritoryGame(design)
    # Different cards first, and no more than examples need.
    copies = range(min(_CARDS, max(card.item.copies for card in game.cards)))
    cards = []
    for copy in copies:
        cards += [card for card in game.cards[:_CARDS] if copy < card.item.copies]
    deck = Deck(cards[:_CARDS])
    colors = colors_of(game.cards)
    least, most = design.player_range
    return {
        "colours": colors,
        "bonus_colour": game.settings.bonus_colour if game.settings.bonus_colour in colors else None,
        "most_stones": len(STEPS) + (game.settings.bonus_colour in colors),
        "needs": list(_needs(design, range(least, most + 1))),
        "first": _first_player(design, deck),
        "board": _board(game),
        "contacts": _contacts(game),
        "matches": _matches(design, deck),
        "territory": _territory(game, deck),
        "blitz": _blitz(game, deck),
        "pyramid": _pyramid(design, deck),
    }


def _verdict(surface: Surface, cells: Collection[int], legal: bool, size: float) -> Mark:
    """A tick or a cross, `size` cells wide, on the free cell nearest the picture's bottom right."""
    corner = [max(along) for along in zip(*map(surface.centre, cells), strict=True)]
    free = [cell + step for cell, step in product(cells, STEPS) if cell + step not in cells]
    at = min(map(surface.centre, free), key=lambda point: round(math.dist(point, corner)))
    return Mark("badge", (at,), _tone(legal), surface.pitch * size / 2)


def _tone(legal: bool) -> Tone:
    return "good" if legal else "bad"


def _needs(design: Design, counts: range) -> Iterator[Example]:
    for players in counts:
        try:
            seated = for_players(design, players)
            settings = read_settings(seated)
        except InputError:
            # `check` tells of a player count that does not work; the booklet leaves it out.
            continue
        cards = seated.components["cards"]
        yield {
            "players": players,
            "cards": cards.pieces,
            "decks": cards.count,
            "parts": settings.parts(players),
            "start_parts": settings.start_parts,
            "stones": settings.target * players,
        }


def _first_player(design: Design, deck: Deck) -> Example:
    items = list(dict.fromkeys(deck.cards[card].item for card in deck.shuffled(Random(1))))[:3]
    numbers = []
    for item in items:
        number = item.fields.get("number")
        numbers.append(number if isinstance(number, int | float) else item.position)
    first = starter(numbers)
    size = design.components["cards"].shape.size
    frame = Mark("frame", Surface(design).corners(0, 1 + 3 / size), "good")
    cards = []
    for player, item in enumerate(items):
        marks = (frame,) if player == first else ()
        cards.append(Tableau((Placed("cards", item.id, 0.0, 0.0),), marks))
    return {"numbers": numbers, "highest": numbers[first], "cards": cards}


def _board(game: TerritoryGame) -> Example:
    """Of a few boards for the fewest players, the one that suits a page best."""
    surface = Surface(game.design, board=True)
    players = min(game.design.player_range[0], game.design.players)
    settings = read_settings(for_players(game.design, players))

    def height(board: Board) -> float:
        downs = [surface.centre(cell)[1] for cell in board.cells]
        return round(max(downs) - min(downs))

    bots = [GreedyTerritory()] * players
    board = min(
        (build_board(game.shape, settings, bots, Random(seed), None) for seed in range(_DEALS)), key=height
    )
    outlines = tuple(surface.outline(game.shape.cells_at(place)) for place in board.parts)
    return {
        "players": players,
        "parts": len(board.parts),
        "cells": len(board.cells),
        "picture": Tableau(tuple(surface.parts(board.parts)), outlines),
    }


def _contacts(game: TerritoryGame) -> list[Example]:
    """The legal and the illegal place that are nearest the limit."""
    surface = Surface(game.design, board=True)
    board = Board(game.shape, game.settings.contacts)

    def nearness(place: Place) -> tuple[int, int, int]:
        x, y = surface.centre(place // 6)
        return abs(board.contacts[place] - board.least_contacts), round(abs(y)), -round(x)

    found = []
    for legal in (True, False):
        places = [place for place in board.contacts if board.allows(place) == legal]
        if places:
            place = min(places, key=nearness)
            shared = []
            for cell in game.shape.cells_at(place):
                for edge, step in enumerate(STEPS):
                    if cell + step in board.cells:
                        shared.append(surface.edge_line(cell, edge, _tone(legal)))
            pieces = surface.parts([*board.parts, place])
            badge = _verdict(surface, board.cells + game.shape.cells_at(place), legal, 0.7)
            found.append(
                {"legal": legal, "count": len(shared), "picture": Tableau(tuple(pieces), (*shared, badge))}
            )
    return found


def _matches(design: Design, deck: Deck) -> list[Example]:
    """A card beside two others: one that matches both, and one that matches only the first."""
    surface = Surface(design)
    cell = STEPS[1]
    for seed in range(_DEALS):
        pile = deck.shuffled(Random(seed))
        layout = Layout(deck)
        layout.lay(0, 6 * pile.pop())
        one_edge = layout.holes[cell]
        second = _draw_for(layout, STEPS[2], pile)
        if second is None:
            continue
        layout.lay(STEPS[2], second)
        fitting = _draw_for(layout, cell, pile)
        if fitting is not None:
            clashing = poses_in(one_edge & ~layout.holes[cell] & deck.poses(pile[-_DEALS:] or [fitting // 6]))
            poses = [fitting, *list(clashing)[:1]]
            return [_judged(surface, layout, cell, pose) for pose in poses]
    return []


def _draw_for(layout: Layout, cell: int, pile: list[int]) -> int | None:
    """Take the first card that fits a cell out of the pile, and give its pose."""
    for card in reversed(pile):
        for pose in poses_in(layout.holes[cell] & layout.deck.poses_of[card]):
            pile.remove(card)
            return pose
    return None


def _judged(surface: Surface, layout: Layout, cell: int, pose: int) -> Example:
    legal = layout.fits(cell, pose)
    edge_colors = layout.deck.pose_colors[pose]
    edges = {edge: (edge_colors[edge], layout.shown_to(cell, edge)) for edge in layout.shared_edges(cell)}
    rings = [surface.edge_ring(cell, edge, _tone(own == other)) for edge, (own, other) in edges.items()]
    pieces = surface.cards(layout.deck, layout.cards | {cell: pose})
    return {
        "legal": legal,
        "edges": [{"colour": own, "other": other, "match": own == other} for own, other in edges.values()],
        "picture": Tableau(tuple(pieces), (*rings, _verdict(surface, [*layout.cards, cell], legal, 0.4))),
    }


def _territory(game: TerritoryGame, deck: Deck) -> Example | None:
    """Two seats on two parts, before and after the first grows beside its rival."""
    design = game.design
    surface = Surface(game.design, board=True)
    board = Board(game.shape, game.settings.contacts)
    places = board.places()
    if places and design.components["parts"].pieces > 1:
        board.add(min(places, key=lambda place: round(abs(surface.centre(place // 6)[1]))))
    bots = [GreedyTerritory()] * min(2, design.players)
    found = []
    settings = game.settings._replace(opening_cards=1)
    for seed in range(_DEALS):
        rng = Random(seed)
        hands = Hands(deck, deck.shuffled(rng), len(bots), min(settings.hand, len(deck.cards) // len(bots)))
        state = Territory(deck, board, hands, settings)
        state.open(bots, rng)
        if settings.target > 2:
            state.play_round(bots, rng)
        hands.draw(0)
        # A cell beside the territory that no card can fill would puzzle a reader.
        own = [cell for cell, seat in state.owners.items() if seat == 0]
        tidy = all(state.layout.holes.get(cell + step, 1) for cell, step in product(own, STEPS))
        for cell, poses in state.options(0, sorted(state.reach[0])):
            rival = any(state.owners.get(cell + step, 0) for step in STEPS)
            found.append(((rival, tidy), state, cell, next(poses_in(poses))))
        if any(all(merits) for merits, *_ in found):
            break
    if not found:
        return None
    (rival, _), state, cell, pose = max(found, key=lambda choice: choice[0])
    frames = tuple(surface.frame(near, "good", 0.8) for near in sorted(state.reach[0]))
    before = Tableau(pictures.territory_table(design, state).pieces, frames)
    state.grow(0, cell, pose)
    ring = Mark("ring", (surface.centre(cell),), "good", surface.pitch / 4)
    after = Tableau(pictures.territory_table(design, state).pieces, (ring,))
    return {"before": before, "after": after, "size": state.scores[0], "touches_rival": rival}


def _blitz(game: TerritoryGame, deck: Deck) -> list[Example]:
    """Three moves in a row: one colour, two colours, and two with the bonus if the deck allows it."""
    surface = Surface(game.design)
    best = list[Example]()
    players = min(2, game.design.players)
    # The example shows what moves earn, so the race must not end within it.
    settings = game.settings._replace(target=len(STEPS) * 3)
    for seed in range(_DEALS * 5 if len(deck.cards) > players else 0):
        state = Blitz(deck, deck.shuffled(Random(seed)), players, settings)
        moves = []
        for turn, cell in enumerate((STEPS[2], STEPS[1], STEPS[1] + STEPS[2])):
            seat = turn % players
            pile = state.hands.pile
            pose = _draw_for(state.layout, cell, pile)
            if pose is None:
                break
            pile.append(pose // 6)
            state.hands.draw(seat)
            spots = state.spots(cell)
            state.place(seat, cell, pose)
            stones = [surface.stone(stone) for stone in state.stones if stone.cell == cell]
            pieces = (*surface.cards(deck, state.layout.cards), *stones)
            moves.append(
                {
                    "seat": seat + 1,
                    "colours": [deck.pose_colors[pose][edge] for edge in spots if edge is not None],
                    "bonus": None in spots,
                    "stones": len(stones),
                    "score": state.scores[seat],
                    "picture": Tableau(pieces, (surface.rim(cell, state.layout.shared_edges(cell)),)),
                }
            )
        if [move["bonus"] for move in moves] == [False, False, True]:
            return moves
        best = max(best, moves, key=len)
    return best


def _pyramid(design: Design, deck: Deck) -> Example:
    """A game stopped part of the way through its fourth row, or as far as one got."""
    states = []
    for seed in range(_DEALS):
        rng = Random(seed)
        state = Pyramid(deck, deck.shuffled(rng))
        states.append(state)
        while not state.over() and len(state.layout.cards) < _PYRAMID_CARDS:
            state.play_card(CarefulPyramid(), rng)
        if not state.over():
            break
    state = max(states, key=lambda state: len(state.layout.cards))
    layout = state.layout
    cell = state.next_cell
    return {
        "rows": state.rows,
        "placed": len(layout.cards),
        "colours": [layout.shown_to(cell, edge) for edge in layout.shared_edges(cell)],
        "picture": pictures.pyramid_table(design, state),
    }
