"""Plays a `game.py` for a host, which shows its zones to people and takes their choices."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from printkit.core.errors import PrintkitError, shorten
from printkit.design.model import Design
from printkit.games.engine import Ask, Log
from printkit.games.played import Played
from printkit.games.scripted.match import ScriptedMatch, Seats
from printkit.games.scripted.pieces import EVERYONE, GamePiece, pieces_in
from printkit.games.scripted.referee import Picker, Referee
from printkit.games.scripted.script import FAULTS, Misuse, RulesFile, fault_in
from printkit.games.scripted.search import Search
from printkit.games.scripted.table import Draws, PlayTable, Supply
from printkit.games.scripted.trained import Weights
from printkit.games.scripted.zones import OPEN_GRIDS, Arrangement, Mask, ZoneCall
from printkit.games.view import Choice, Host, Phrase, Piece, Player, Row, Thing, View, Viewer, Zone, phrase

T = TypeVar("T")


class HostedTable(PlayTable):
    """A table that keeps its zones, and tells the host what each viewer sees happen."""

    def __init__(self, design: Design, supply: Supply, draws: Draws, referee: Referee, host: Host) -> None:
        super().__init__(supply, draws, referee)
        self._design = design
        self._onlookers = host
        self._zones: dict[tuple[str, int | str | None], ZoneCall] = {}
        self._is_secret = False
        # The latest rolls, and whether a choice has been made since.
        self._dice: list[Thing] = []
        self._are_dice_old = False
        # The seat and the option of an open choice, while that is the last entry in the log.
        self._last_choice: tuple[int, Any] | None = None

    def zone(
        self,
        name: str,
        things: Any,
        *,
        seat: int | str | None = None,
        to: int | Iterable[int] | None = None,
        on: str | None = None,
        grid: str | None = None,
        pile: bool = False,
        score: bool = False,
    ) -> None:
        if not isinstance(name, str):
            raise Misuse('a zone\'s name comes first, as in table.zone("Market", market).')
        if seat not in (None, "each", *range(self.players)):
            raise self._supply.no_seat(seat)
        if grid not in (None, *OPEN_GRIDS):
            raise Misuse(f'there is no grid {shorten(repr(grid))}. Give "square" or "hex".')
        if isinstance(things, Iterable) and iter(things) is things:
            raise Misuse(f'the zone "{name}" could be read only once. Write lambda: before its things.')
        audience = EVERYONE if to is None else self._supply.several(to)
        self._zones[name, seat] = ZoneCall(name, things, seat, audience, on, grid, pile, score)

    def show(self, piece: T, to: int | Iterable[int] | None = None) -> T:
        if isinstance(to, Iterable):
            to = list(to)
        known_to = piece._seen if isinstance(piece, GamePiece) else 0
        super().show(piece, to)
        audience = EVERYONE if to is None else self._supply.several(to)
        last_choice = self._last_choice
        self._last_choice = None
        if last_choice and to is None and _is_part_of(piece, last_choice[1]):
            # A card that is played from a hand is chosen and then shown, which people see as one move.
            move = partial(self._choice_news, *last_choice, False)
            self._onlookers.tell(move, reveals=True, known_to=known_to, replaces=True)
            return piece

        def news(viewer: Viewer) -> Phrase | None:
            mask = Mask(self._design, viewer)
            if not audience & mask.bit:
                return None
            return phrase("shown" if to is None else "shown_to_you", things=[mask.thing(piece)])

        self._onlookers.tell(news, reveals=True, known_to=known_to)
        return piece

    def roll(self, die: str | Iterable[Any]) -> Any:
        value = super().roll(die)
        if isinstance(die, str):
            shown: Thing = Piece(die, self._design.components[die].items[0].id, value)
        else:
            shown = Mask(self._design, None).thing(value)
        self._dice = [shown] if self._are_dice_old else [*self._dice, shown]
        self._are_dice_old = False
        self._last_choice = None
        self._onlookers.tell(lambda _: phrase("rolled", things=[shown]), reveals=True)
        return value

    def choose(self, seat: int, options: Iterable[T], secret: bool = False, about: Any = None) -> T:
        self._is_secret = secret
        return super().choose(seat, options, secret, about)

    def _tell_choice(self, seat: int, option: Any) -> None:
        self._are_dice_old = True
        self._last_choice = None if self._is_secret else (seat, option)
        self._onlookers.tell(partial(self._choice_news, seat, option, self._is_secret))

    def _choice_news(self, seat: int, option: Any, secret: bool, viewer: Viewer) -> Phrase | None:
        if secret and viewer != seat:
            return None
        thing = Mask(self._design, viewer).thing(option, is_own=viewer == seat)
        return phrase("chose_in_secret" if secret else "chose", player=Player(seat), things=thing)

    def _view(self, viewer: Viewer, options: Sequence[Any] = (), about: Any = None) -> View:
        arrangement = Arrangement(self._design, viewer, options)
        for call in self._zones.values():
            arrangement.add(call)
        question = arrangement.question(about) if options else None
        dice = [Zone(phrase("dice"), [Row(self._dice)])] if self._dice else []
        return View([*arrangement.zones, *dice], arrangement.scores, question=question)


def _is_part_of(piece: Any, option: Any) -> bool:
    """An option that can change, such as a list, may have gained a secret since it was chosen."""
    try:
        hash(option)
    except TypeError:
        return False
    return isinstance(piece, Hashable) and any(piece is other for other in pieces_in(option))


class HostedMatch(ScriptedMatch):
    """Every choice passes through the host, which may know it already."""

    _hosted: HostedTable

    def __init__(
        self,
        design: Design,
        rules: RulesFile,
        bots: Sequence[str],
        seed: int,
        policies: Mapping[str, Weights],
        host: Host,
    ) -> None:
        super().__init__(design, rules, bots, seed, policies)
        self._host = host

    def _table(self, draws: Draws, referee: Referee) -> PlayTable:
        self._hosted = HostedTable(self._design, self._supply, draws, referee, self._host)
        return self._hosted

    def _seat_everyone(self, seed: int, person: tuple[int, Ask] | None) -> Seats:
        seats = super()._seat_everyone(seed, person)
        searches = {search.memory.seats: search for search in seats.searches}
        for search in seats.searches:
            search.seconds = self._host.thinking_time
        for seat in range(self._design.players):
            pick = seats.pickers.get(1 << seat)
            if seat in self._host.people and not person:
                seats.add(seat, partial(self._pick, seat, None, None))
            else:
                own_pick = pick or self._pick_at_random
                seats.pickers[1 << seat] = partial(self._pick, seat, own_pick, searches.get(1 << seat))
        return seats

    def _pick_at_random(self, options: list[Any], about: Any) -> int:
        if self._host.bot_random:
            return self._host.bot_random.randrange(len(options))
        return next(self._hosted._draws) % len(options)

    def _pick(
        self, seat: int, pick: Picker | None, search: Search | None, options: list[Any], about: Any
    ) -> int:
        table = self._hosted
        was_asked = False

        def describe(viewer: Viewer) -> View:
            return table._view(viewer, options, about) if viewer == seat else table._view(viewer)

        def decide() -> int:
            nonlocal was_asked
            was_asked = True
            assert pick is not None
            return pick(options, about)

        choice = Choice(seat, len(options), describe, decide if pick else None, table._is_secret)
        index = self._host.choose(choice)
        if search and not was_asked:
            # The choice came from a record, and the search must still remember the question.
            search.memory.is_asked(options, about)
        table._tell_choice(seat, options[index])
        return index

    def _scores(self, table: PlayTable, again: Callable[[], str]) -> Sequence[Any]:
        # No seed repeats what people chose.
        return super()._scores(table, (lambda: "") if self._host.people else again)

    def _run(self, table: PlayTable, seed: int, log: Log | None) -> tuple[Played, Sequence[Any]]:
        played, scores = super()._run(table, seed, log)
        points = [score[0] if isinstance(score, tuple) else score for score in scores]

        def describe(viewer: Viewer) -> View:
            mask = Mask(self._design, viewer)
            return View(self._hosted._view(viewer).zones, [mask.thing(each) for each in points])

        try:
            self._host.finish(describe)
        except PrintkitError:
            raise
        except FAULTS as error:
            raise fault_in(*self.program.rules, error) from error
        return played, scores
