"""The rules of Hexged 21: build a board, claim cells, and grow a territory."""

from collections.abc import Collection, Sequence
from random import Random
from typing import Protocol

from printkit.games.engine import IllegalMove, Log, leaders
from printkit.games.hexged import story
from printkit.games.hexged.pieces import STEPS, Board, Deck, Hands, Layout, PartShape, Place
from printkit.games.hexged.settings import RuleValues

# A cell and a pose.
Move = tuple[int, int]
# A cell, and the poses of a hand that match there.
Option = tuple[int, int]


class TerritoryBot(Protocol):
    """The choices of one seat in Hexged 21."""

    def part(self, board: Board, places: list[Place], rng: Random) -> Place: ...

    def claim(self, state: "Territory", seat: int, rng: Random) -> Move:
        """An opening card, on any cell. At least one fits."""

    def grow(self, state: "Territory", seat: int, options: list[Option], rng: Random) -> Move: ...

    def discard(self, hand: list[int], rng: Random) -> int: ...


def starter(numbers: Sequence[float]) -> int:
    """Who drew the highest number. Seats are counted in playing order, from that player."""
    return numbers.index(max(numbers))


def build_board(
    shape: PartShape, settings: RuleValues, bots: Sequence[TerritoryBot], rng: Random, log: Log | None
) -> Board:
    """The seats take turns to add parts."""
    board = Board(shape, settings.contacts)
    for _ in range(settings.start_parts - 1):
        places = board.places()
        if places:
            board.add(rng.choice(places))
    if log:
        log(f"Seat 1 drew the highest number. Parts in the centre: {len(board.parts)}")
    for _ in range(settings.parts_each):
        for seat, bot in enumerate(bots):
            places = board.places()
            if places:
                place = bot.part(board, places, rng)
                if log:
                    log(f"  seat {seat + 1} {story.part_move(board, place)}")
                board.add(place)
    return board


class Territory:
    """`reach` holds, by seat, the empty cells beside its cards that some card of the design could fill."""

    def __init__(self, deck: Deck, board: Board, hands: Hands, settings: RuleValues) -> None:
        self.board = board
        self.layout = Layout(deck, board.cells)
        self.hands = hands
        self.settings = settings
        self.owners: dict[int, int] = {}
        self.scores = [0] * len(hands.held)
        self.reach: list[set[int]] = [set() for _ in hands.held]
        self.rounds = 0

    def options(self, seat: int, cells: Collection[int]) -> list[Option]:
        holes = self.layout.holes
        hand = self.hands.poses[seat]
        return [(cell, holes[cell] & hand) for cell in cells if holes[cell] & hand]

    def claim(self, seat: int, cell: int, pose: int) -> None:
        """Lay a card and a stone on any cell where the colours match."""
        self.layout.lay(cell, pose)
        self.hands.release(seat, pose // 6)
        self.owners[cell] = seat
        self.scores[seat] += 1
        holes = self.layout.holes
        own = self.reach[seat]
        closed = [cell]
        for step in STEPS:
            near = cell + step
            if near in holes:
                if holes[near]:
                    own.add(near)
                else:
                    closed.append(near)
        for cells in self.reach:
            cells.difference_update(closed)

    def grow(self, seat: int, cell: int, pose: int) -> None:
        if cell not in self.reach[seat]:
            raise IllegalMove("the cell is not beside one of the player's own cards")
        self.claim(seat, cell, pose)

    def over(self) -> bool:
        """Asked between rounds, so that everyone has had as many turns."""
        cards_left = self.hands.pile or any(self.hands.held)
        return max(self.scores) >= self.settings.target or not cards_left or not any(self.reach)

    def largest_group(self, seat: int) -> int:
        """The most of its cards that are joined edge to edge."""
        left = {cell for cell, owner in self.owners.items() if owner == seat}
        largest = 0
        while left:
            group = [left.pop()]
            for cell in group:
                joined = left.intersection(cell + step for step in STEPS)
                left -= joined
                group += joined
            largest = max(largest, len(group))
        return largest

    def winners(self, log: Log | None = None) -> tuple[int, ...]:
        tied = leaders(self.scores)
        if len(tied) == 1 or not self.settings.tie_break:
            return tied
        groups = [self.largest_group(seat) for seat in tied]
        if log:
            log(story.groups(tied, groups))
        return tuple(tied[place] for place in leaders(groups))

    def open(self, bots: Sequence[TerritoryBot], rng: Random, log: Log | None = None) -> None:
        """The rounds in which cards go anywhere and nobody draws."""
        if log:
            log("Opening")
        for _ in range(self.settings.opening_cards):
            for seat, bot in enumerate(bots):
                hand = self.hands.poses[seat]
                if any(poses & hand for poses in self.layout.holes.values()):
                    move = bot.claim(self, seat, rng)
                    self.claim(seat, *move)
                    if log:
                        self._tell(log, seat, move)
                else:
                    self._discard(seat, bot, rng, log)

    def play_round(self, bots: Sequence[TerritoryBot], rng: Random, log: Log | None = None) -> None:
        self.rounds += 1
        if log:
            log(f"Round {self.rounds}. Cards in the pile: {len(self.hands.pile)}")
        for seat, bot in enumerate(bots):
            self.hands.draw(seat)
            options = self.options(seat, self.reach[seat])
            if options:
                move = bot.grow(self, seat, options, rng)
                self.grow(seat, *move)
                if log:
                    self._tell(log, seat, move)
            elif self.hands.held[seat]:
                self._discard(seat, bot, rng, log)

    def _discard(self, seat: int, bot: TerritoryBot, rng: Random, log: Log | None) -> None:
        card = bot.discard(self.hands.held[seat], rng)
        self.hands.discard(seat, card)
        if log:
            log(f"  seat {seat + 1} {story.forced_discard(self.layout.deck, card)}")

    def _tell(self, log: Log, seat: int, move: Move) -> None:
        log(f"  seat {seat + 1} {story.card_move(self.layout.deck, *move)}: territory {self.scores[seat]}")
