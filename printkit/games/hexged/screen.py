"""Shows a game of any variant to people at the screen, and passes each seat's choices through the host."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, TypeVar

from msgspec.structs import replace

from printkit.design.model import Design
from printkit.design.tableau import Point
from printkit.games import view
from printkit.games.hexged import pictures
from printkit.games.hexged.blitz import Blitz
from printkit.games.hexged.pieces import Board, Deck, Place, axial, poses_in
from printkit.games.hexged.pyramid import TILT, Pyramid
from printkit.games.hexged.settings import RuleValues
from printkit.games.hexged.territory import Move, Option, Territory
from printkit.games.view import Choice, Host, Piece, Player, Question, Row, View, Viewer, Zone, phrase

T = TypeVar("T")

_PART_KEY = "part"
# On a screen the board is small, and its stones must still show whose land is whose.
_STONE_SCALE = 1.6
# A solitaire discards most of its cards, so each passes quickly.
_DISCARD_BEATS = 0.4


class Screen:
    """One game. `state` is the board while that is being built, and then the variant's own."""

    state: Board | Territory | Blitz | Pyramid

    def __init__(self, design: Design, deck: Deck, settings: RuleValues, host: Host) -> None:
        self.host = host
        self._design = design
        self._deck = deck
        self._settings = settings
        # The card of a solitaire that has just been turned up.
        self.drawn: int | None = None

    def card(self, card: int, turn: float = 0.0) -> Piece:
        return Piece("cards", self._deck.cards[card].item.id, turn=turn, key=f"card{card}")

    def surface(self) -> pictures.Surface:
        if isinstance(self.state, Pyramid):
            return pictures.Surface(self._design, tilt=TILT)
        return pictures.Surface(self._design, board=not isinstance(self.state, Blitz))

    def choose(
        self,
        seat: int,
        moves: Sequence[T],
        question: Callable[[], Question],
        cells: Sequence[int],
        decide: Callable[[], T] | None,
    ) -> T:
        """`question` lists the moves in the same order. `cells` are those that they name."""

        def describe(viewer: Viewer) -> View:
            return self.view(viewer, question(), cells) if viewer == seat else self.view(viewer)

        index_of_move = (lambda: moves.index(decide())) if decide else None
        return moves[self.host.choose(Choice(seat, len(moves), describe, index_of_move))]

    def tell(self, key: str, seat: int, **values: view.Thing) -> None:
        self.host.tell(lambda _: phrase(key, player=Player(seat), **values))

    def show_discard(self, card: int) -> None:
        """In a solitaire, a card that fits nowhere."""
        self.drawn = card
        self.host.tell(lambda _: phrase("hexged_no_fit", things=[self.card(card)]), reveals=True)
        self.host.pause(self.view, 0, _DISCARD_BEATS)
        self.drawn = None

    def view(self, viewer: Viewer, question: Question | None = None, cells: Sequence[int] = ()) -> View:
        state = self.state
        surface = self.surface()
        outlines: dict[str, Sequence[Point]] = {cell_key(cell): surface.corners(cell) for cell in cells}
        if isinstance(state, Pyramid):
            return self._pyramid_view(state, question)
        markers = [Piece("stones", item.id) for item in self._design.components["stones"].items]
        if isinstance(state, Board):
            board = view.Board(list(map(Piece.of, surface.parts(state.parts))), outlines)
            note = phrase(
                "hexged_building", n=len(state.parts), all=self._settings.parts(self._design.players)
            )
            return View([Zone(phrase("board"), board=board)], markers=markers, note=note, question=question)

        if isinstance(state, Territory):
            tableau = pictures.territory_table(self._design, state)
        else:
            tableau = pictures.blitz_table(self._design, state)
        pieces = []
        for piece in map(Piece.of, tableau.pieces):
            is_claim = piece.component == "stones" and isinstance(state, Territory)
            pieces.append(replace(piece, scale=_STONE_SCALE) if is_claim else piece)
        zones = [Zone(phrase("board"), board=view.Board(pieces, outlines))]
        zones += _piles(len(state.hands.pile), len(state.hands.discards))
        for seat, hand in enumerate(state.hands.held):
            cards: list[view.Thing] = [self.card(card) for card in hand]
            if viewer != seat:
                cards = [Piece("cards", count=len(hand))] if hand else []
            zones.append(Zone(phrase("hand"), [Row(cards)], seat))
        note = phrase("hexged_target", n=self._settings.target)
        return View(zones, list(state.scores), markers, note, question)

    def _pyramid_view(self, state: Pyramid, question: Question | None) -> View:
        pieces = list(map(Piece.of, pictures.pyramid_table(self._design, state).pieces))
        board = view.Board(pieces, {cell_key(state.next_cell): self.surface().corners(state.next_cell)})
        drawn: list[view.Thing] = [] if self.drawn is None else [self.card(self.drawn, TILT)]
        zones = [
            Zone(phrase("board"), board=board),
            *_piles(len(state.pile), len(state.discards)),
            Zone(phrase("hexged_drawn"), [Row(drawn)], seat=0),
        ]
        return View(zones, [state.rows], note=phrase("hexged_rows"), question=question)


def cell_key(cell: int) -> str:
    return "{},{}".format(*axial(cell))


def _piles(pile: int, discards: int) -> list[Zone]:
    zones = []
    for name, count in (("pile", pile), ("discards", discards)):
        zones.append(Zone(phrase(name), [Row([Piece("cards", count=count)] if count else [])]))
    return zones


class ScreenSeat:
    """Stands in for a seat's `player`, which is None for a person at a page."""

    def __init__(self, screen: Screen, seat: int, player: Any) -> None:
        self._screen = screen
        self._seat = seat
        self._player = player
        self._known_cards: set[int] = set()

    def _asking(self, method: str, rng: Random, *arguments: Any) -> Callable[[], Any] | None:
        if self._player is None:
            return None
        return lambda: getattr(self._player, method)(*arguments, self._screen.host.bot_random or rng)

    def _note_draws(self, hand: list[int]) -> None:
        cards = [self._screen.card(card) for card in hand if card not in self._known_cards]
        self._known_cards.update(hand)
        if cards:
            news = phrase("drew", things=list(cards))
            self._screen.host.tell(lambda viewer: news if viewer == self._seat else None, reveals=True)

    def part(self, board: Board, places: list[Place], rng: Random) -> Place:
        screen = self._screen
        screen.state = board
        moves = sorted(places)

        def question() -> Question:
            surface = screen.surface()
            options = []
            for place in moves:
                part = surface.parts([*board.parts, place])[-1]
                cells = [cell_key(place // 6)]
                options.append(view.Option([_PART_KEY], cells, part.turn, at=(part.x, part.y)))
            return Question(
                phrase("hexged_add_part"), options, tray=[Piece("parts", part.item, key=_PART_KEY)]
            )

        cells = [place // 6 for place in moves]
        place = screen.choose(self._seat, moves, question, cells, self._asking("part", rng, board, places))
        screen.tell("hexged_added_part", self._seat)
        return place

    def claim(self, state: Territory, seat: int, rng: Random) -> Move:
        options = state.options(seat, state.layout.holes)
        return self._lay(state, "hexged_claim", options, self._asking("claim", rng, state, seat))

    def grow(self, state: Territory, seat: int, options: list[Option], rng: Random) -> Move:
        return self._lay(state, "hexged_grow", options, self._asking("grow", rng, state, seat, options))

    def move(self, state: Blitz, options: list[Option], rng: Random) -> Move:
        return self._lay(state, "hexged_blitz", options, self._asking("move", rng, state, options))

    def _lay(
        self, state: Territory | Blitz, prompt: str, options: list[Option], decide: Callable[[], Move] | None
    ) -> Move:
        self._note_draws(state.hands.held[self._seat])
        # A record holds indices into this list, so its order must never change.
        moves = [(cell, pose) for cell, poses in sorted(options) for pose in poses_in(poses)]

        def question() -> Question:
            keys = {cell: [cell_key(cell)] for cell, _ in options}
            earnings = {}
            if isinstance(state, Blitz):
                earnings = {cell: [phrase("plus", n=len(state.spots(cell)))] for cell in keys}
            listed = []
            for cell, pose in moves:
                card, turns = divmod(pose, 6)
                listed.append(view.Option([f"card{card}"], keys[cell], 60 * turns, earnings.get(cell, ())))
            return Question(phrase(prompt), listed)

        move = self._screen.choose(self._seat, moves, question, [cell for cell, _ in options], decide)
        card, turns = divmod(move[1], 6)
        self._screen.tell("hexged_laid", self._seat, card=self._screen.card(card, 60 * turns))
        return move

    def discard(self, hand: list[int], rng: Random) -> int:
        self._note_draws(hand)

        def question() -> Question:
            return Question(phrase("hexged_discard"), [view.Option([f"card{card}"]) for card in hand])

        card: int = self._screen.choose(self._seat, hand, question, (), self._asking("discard", rng, hand))
        self._screen.tell("hexged_discarded", self._seat, card=self._screen.card(card))
        return card

    def pose(self, state: Pyramid, poses: int, rng: Random) -> int | None:
        screen = self._screen
        fitting = list(poses_in(poses))
        card = screen.drawn = fitting[0] // 6
        self._note_draws([card])

        def question() -> Question:
            cells = [cell_key(state.next_cell)]
            options = [view.Option([f"card{card}"], cells, 60 * (pose % 6) + TILT) for pose in fitting]
            return Question(
                phrase("hexged_pyramid"), [*options, view.Option(words=[phrase("hexged_decline")])]
            )

        pose = screen.choose(0, [*fitting, None], question, (), self._asking("pose", rng, state, poses))
        screen.drawn = None
        screen.tell("hexged_discarded" if pose is None else "hexged_laid", 0, card=screen.card(card, TILT))
        return pose
