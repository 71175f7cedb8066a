"""One design's table: the game at it, who may see what, and what happens when the design is edited."""

import contextlib
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from printkit.core import resources
from printkit.core.errors import InputError, PrintkitError
from printkit.design.model import Design
from printkit.games.live.game import USUAL_PACE, LiveGame
from printkit.games.live.record import (
    Record,
    Seat,
    check_rules,
    default_bot,
    lineup_of,
    new_record,
    read_record,
    seat_players,
)
from printkit.games.registry import engine_of
from printkit.games.scripted.bots import RANDOM, SEARCH
from printkit.games.scripted.script import Program, read_rules_file
from printkit.games.simulation.lineup import Lineup
from printkit.games.view import Viewer
from printkit.preview.snapshot import DRAWING
from printkit.preview.subject import findings_of
from printkit.preview.table.pictures import Pictures
from printkit.preview.watching import changes

# Too many for a player to try them all against the cards that they can see.
_SEED_BITS = 53


class Room:
    """The host is whoever sits at this computer. A guest has a link, to one seat or to watching."""

    def __init__(
        self,
        load: Callable[[], Design],
        announce: Callable[[], None],
        *,
        trust: bool = False,
        save: Path | None = None,
    ) -> None:
        """Raises `InputError` if the design cannot be read. Without `save`, games are kept for the user."""
        self._load = load
        self._announce = announce
        self._trust = trust
        self._save = save
        with DRAWING:
            self.design = load()
        self.pictures = Pictures(self.design)
        self.game: LiveGame | None = None
        self.pace = USUAL_PACE
        # While the table is shared: the guests' links by viewer, and the host's own seat.
        self.links: dict[Viewer, str] = {}
        self._own_seat: Viewer = None
        # Who is in front of the host's screen, when several people take turns at it.
        self._at_screen: Viewer = None
        # Counts new games and undos, so that a click meant for an earlier table does nothing.
        self._serial = 0
        self._games = 0
        self._is_outdated = False
        self._errors: list[str] = []
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._follow_edits, daemon=True)
        self._watcher.start()

    def close(self) -> None:
        self._closing.set()
        self._watcher.join()
        if self.game:
            self.game.stop()

    # Starting a game.

    def start(
        self, variant: str | None, seats: Sequence[Seat], seed: int | None = None, own_seat: Viewer = None
    ) -> None:
        """A new game. Raises `PrintkitError` if it cannot be played. The last one stays in its file."""
        seed = secrets.randbits(_SEED_BITS) if seed is None else seed
        lineup = seat_players(self.design, variant, [seat.player for seat in seats], seed, self._trust)
        self._begin(lineup, new_record(lineup, seats), self._free_path(), own_seat)

    def resume(self, source: Path, target: Path, own_seat: Viewer = None) -> None:
        """Go on with a saved game. Raises `PrintkitError` if the record does not fit."""
        record = read_record(source)
        self._begin(lineup_of(self.design, record, source, self._trust), record, target, own_seat)

    def _begin(self, lineup: Lineup, record: Record, path: Path, own_seat: Viewer) -> None:
        with self._lock:
            people = record.people
            self._own_seat = own_seat if own_seat in people else next(iter(people), None)
            self._at_screen = people[0] if len(people) == 1 else None
            self._is_outdated = False
            self._games += 1
            self.pictures = Pictures(lineup.design)
            game = self._play(lineup, record, path)
            if self._save:
                game.save()

    def _play(self, lineup: Lineup, record: Record, path: Path | None) -> LiveGame:
        if self.game:
            self.game.stop()
        game = LiveGame(lineup, record, path, self._announce)
        game.pace = self.pace
        game.start()
        self.game = game
        self._serial += 1
        self._announce()
        return game

    def _kept_games(self) -> Path:
        return resources.config_folder() / "games" / self.design.name

    def _free_path(self) -> Path:
        first = self._save or self._kept_games() / time.strftime("%Y-%m-%d-%H%M%S.json")
        numbered = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
        return next(path for path in numbered if not path.exists()) if first.exists() else first

    def unfinished_game(self) -> Path | None:
        """The game that was kept last, if it can go on."""
        with contextlib.suppress(PrintkitError, OSError, ValueError):
            path = max(self._kept_games().glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
            record = read_record(path)
            check_rules(self.design, record, path, self._trust)
            if not record.finished and not (self.game and self.game.path == path):
                return path
        return None

    def offer(self) -> dict[str, Any]:
        """What a new game can be. Raises `PrintkitError` if there are no rules that may be run."""
        design = self.design
        variants = []
        rules = read_rules_file(design, self._trust)
        if rules:
            bots = dict.fromkeys(
                [default_bot(design, None), *Program(rules, quiet=True).bots, SEARCH, RANDOM]
            )
            variants.append({"name": "standard", "bots": list(bots), "range": design.player_range})
        for name, game in engine_of(design).variants.items():
            least, most = game.seats or design.player_range
            seats = (least, max(least, min(most, design.player_range[1])))
            variants.append({"name": name, "bots": list(game.bots), "range": seats})
        return {"variants": variants, "can_continue": self.unfinished_game() is not None}

    # What people do. Each returns False if it no longer applies.

    def choose(self, seat: Viewer, serial: int, own_choices: int, index: int) -> bool:
        with self._lock:
            if self.game is None or seat is None or serial != self._serial:
                return False
            return self.game.answer(seat, own_choices, index)

    def undo(self, seat: Viewer, serial: int) -> bool:
        """Take back that seat's last choice, and all that came after it."""
        with self._lock:
            game = self.game
            if game is None or seat is None or serial != self._serial or not game.can_undo(seat):
                return False
            game.stop()
            self._play(game.lineup, game.without_last_choice(seat), game.path).save()
            return True

    def rename(self, seat: Viewer, name: str) -> bool:
        with self._lock:
            if self.game is None or seat is None or seat not in self.game.people:
                return False
            self.game.record.seats[seat].name = name.strip()
            self.game.save()
        self._announce()
        return True

    def set_pace(self, seconds: float) -> None:
        self.pace = seconds
        if self.game:
            self.game.pace = seconds
        self._announce()

    def uncover(self) -> None:
        """The person whose turn it is now has the host's screen."""
        self._at_screen = self.game.asked_seat() if self.game else None
        self._announce()

    # What each screen sees.

    def host_seat(self) -> Viewer:
        """Whose view the host's screen has. Between two people's turns it is a watcher's."""
        if self.links or self.game is None:
            return self._own_seat
        asked = self.game.asked_seat()
        if asked is not None and asked != self._at_screen:
            self._at_screen = None if self.game.has_secrets(asked) else asked
        return self._at_screen

    def host_undoer(self) -> Viewer:
        """On one screen, Undo takes back the last move of whoever made it."""
        return self._own_seat if self.links or self.game is None else self.game.latest_chooser()

    def guest_state(self, viewer: Viewer) -> dict[str, Any]:
        """All that a link is sent. A seat that a bot has now only watches."""
        with self._lock:
            game = self.game
            state: dict[str, Any] = {
                "version": self.pictures.version,
                "serial": self._serial,
                "game": self._games,
            }
            if game is None:
                return state
            state["seats"] = msgspec.to_builtins(game.record.seats)
            state["outdated"] = self._is_outdated
            # The fault's own words may name a hidden piece, or a path on this computer.
            state["broken"] = game.fault is not None
        moments = game.moments
        state["seat"] = viewer if viewer in moments else None
        if moments:
            state |= msgspec.to_builtins(moments[state["seat"]]._asdict())
        return state

    def host_state(self) -> dict[str, Any]:
        with self._lock:
            seat = self.host_seat()
            state = self.guest_state(seat)
            state |= {"is_host": True, "pace": self.pace, "errors": list(self._errors)}
            game = self.game
            if game is None:
                return state
            for fault in (game.fault, game.save_fault):
                state["errors"] += messages_of(fault) if fault else []
            undoer = self.host_undoer()
            state["can_undo"] = undoer is not None and game.can_undo(undoer)
            state["cover"] = game.asked_seat() if seat is None and not self.links else None
            state["links"] = self.guest_links()
            state["file"] = str(game.path)
            return state

    def guest_links(self) -> list[tuple[Viewer, str]]:
        """For each other person in this game, and for watchers."""
        people = self.game.people if self.game else ()
        guests = [*(seat for seat in people if seat != self._own_seat), None]
        return [(viewer, self.links[viewer]) for viewer in guests if viewer in self.links]

    # Edits.

    def _follow_edits(self) -> None:
        edits = changes(self.design.folder, self._closing)
        next(edits, None)
        for changed in edits:
            # A game may be saved in the design's own folder.
            if not changed or any(path.suffix != ".json" and not path.is_dir() for path in changed):
                self.reload()

    def reload(self) -> None:
        """Read the design again. A game of the same rules goes on with the new faces."""
        try:
            with DRAWING:
                design = self._load()
            with self._lock:
                self.design = design
                self._errors = []
                self._show_edit(design)
        except Exception as error:
            self._errors = messages_of(error)
        self._announce()

    def _show_edit(self, design: Design) -> None:
        game = self.game
        if game is None:
            self.pictures = Pictures(design)
            return
        try:
            check_rules(design, game.record, "", self._trust)
        except InputError:
            self._is_outdated = True
            return
        self._is_outdated = False
        lineup = game.lineup._replace(design=design.for_players(len(game.record.seats)))
        game.stop()
        self.pictures = Pictures(lineup.design)
        self._play(lineup, replace(game.record, choices=list(game.record.choices)), game.path)


def messages_of(error: Exception) -> list[str]:
    """For the host's page."""
    return [str(finding) for finding in findings_of(error) if finding.level == "error"]
