"""Moves told in words, for `--trace`."""

from printkit.games.hexged.pieces import Board, Deck, Place, axial


def card_name(deck: Deck, card: int) -> str:
    """What a game's story calls a card."""
    return f"card {deck.cards[card].item.id}"


def forced_discard(deck: Deck, card: int) -> str:
    """The words for a seat that can lay nothing."""
    return f"cannot place, and discards {card_name(deck, card)}"


def card_move(deck: Deck, cell: int, pose: int) -> str:
    """The words for laying a card."""
    return f"lays {card_name(deck, pose // 6)} on {axial(cell)}, showing {' '.join(deck.pose_colors[pose])}"


def part_move(board: Board, place: Place) -> str:
    """The words for adding a part to the board."""
    turned = f", turned {place % 6 * 60} degrees" if place % 6 else ""
    return f"adds a part at {axial(place // 6)}{turned}: shared edges {board.contacts[place]}"


def standings(scores: list[int]) -> str:
    """The line of the final scores."""
    return "Stones placed, by seat: " + ", ".join(map(str, scores))


def groups(seats: tuple[int, ...], sizes: list[int]) -> str:
    """The line of the tie-break."""
    told = (f"seat {seat + 1} has {size}" for seat, size in zip(seats, sizes, strict=True))
    return f"Largest groups: {', '.join(told)}"
