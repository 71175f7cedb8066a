"""Moves told in words, for `--trace`."""

from printkit.games.hexged.pieces import Board, Deck, Place, axial


def card_name(deck: Deck, card: int) -> str:
    return f"card {deck.cards[card].item.id}"


def forced_discard(deck: Deck, card: int) -> str:
    return f"cannot place, and discards {card_name(deck, card)}"


def card_move(deck: Deck, cell: int, pose: int) -> str:
    return f"lays {card_name(deck, pose // 6)} on {axial(cell)}, showing {' '.join(deck.pose_colors[pose])}"


def part_move(board: Board, place: Place) -> str:
    turned = f", turned {place % 6 * 60} degrees" if place % 6 else ""
    return f"adds a part at {axial(place // 6)}{turned}: shared edges {board.contacts[place]}"


def standings(scores: list[int]) -> str:
    return "Stones placed, by seat: " + ", ".join(map(str, scores))


def groups(seats: tuple[int, ...], sizes: list[int]) -> str:
    told = (f"seat {seat + 1} has {size}" for seat, size in zip(seats, sizes, strict=True))
    return f"Largest groups: {', '.join(told)}"
