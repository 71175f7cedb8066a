"""A game's record, from which it can be played again: its rules' digest, its seed and its choices."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from printkit.core import limits
from printkit.core.errors import InputError, counted, shorten
from printkit.core.files import read_text, write_file
from printkit.core.units import Words, split_words
from printkit.design.items import is_clerical
from printkit.design.model import Design
from printkit.games.analysis.differences import provenance
from printkit.games.engine import Log
from printkit.games.played import Played
from printkit.games.registry import has_installed_engine, script_name
from printkit.games.scripted.bots import SEARCH
from printkit.games.scripted.script import RulesFile, read_rules_file
from printkit.games.simulation.ladder import prepared
from printkit.games.simulation.lineup import Lineup, line_up
from printkit.games.simulation.runner import GameRunner, Progress
from printkit.games.view import Choice, Host

FORMAT = 1
# In a list of bots, a seat that a person has.
PERSON = "person"

Count = Annotated[int, Meta(ge=0)]


class Seat(Struct):
    """`player` is a bot's name, or `person`. `name` is what the page calls them, if they gave one."""

    player: Annotated[str, Meta(max_length=200)]
    name: Annotated[str, Meta(max_length=limits.PLAYER_NAME)] = ""


class Undo(Struct):
    """A seat took the game back to where it had `at` choices, perhaps `after_reveal` of a roll or a piece."""

    seat: Count
    at: Count
    after_reveal: bool


class Record(Struct):
    """Each choice is a seat, the index of its option, and the number of options. Seats count from 0."""

    format: int
    design: str
    digest: str
    variant: str
    seed: int
    seats: Annotated[list[Seat], Meta(min_length=1, max_length=limits.PLAYERS)]
    set: dict[str, Any] = {}
    finished: bool = False
    undos: list[Undo] = []
    choices: list[tuple[Count, Count, Count]] = []

    @property
    def people(self) -> list[int]:
        """The seats that people have."""
        return [number for number, seat in enumerate(self.seats) if seat.player == PERSON]


def rules_digest(design: Design, rules: RulesFile | None) -> str:
    """Changes with the rules, the rule values and the pieces' figures, and not with how the pieces look."""
    lines = [line.rstrip() for line in rules.source.splitlines()] if rules else []
    code = [line for line in lines if line and not line.lstrip().startswith("#")]
    values = _as_json(design.rules)
    mentioned = set(re.findall(r"\w+", " ".join([*code, values])))
    reads_any_text = has_installed_engine(design)
    pieces = {}
    for name, component in design.components.items():
        items = []
        for item in component.items:
            fields = {}
            for field, value in item.fields.items():
                # A text that the rules never name is only printed.
                is_read = reads_any_text or field in mentioned or not isinstance(value, str)
                if is_read and not is_clerical(field, design.languages):
                    fields[field] = value
            items.append([item.copies, fields])
        pieces[name] = [component.shape.faces, component.shape.cells, items]
    return hashlib.sha256(_as_json([code, values, pieces]).encode()).hexdigest()[:32]


def _as_json(value: Any) -> str:
    return json.dumps(
        value, sort_keys=True, default=lambda odd: dict(odd) if isinstance(odd, Mapping) else str(odd)
    )


def default_bot(design: Design, variant: str | int | None) -> str:
    """The rival that a person gets without asking."""
    return SEARCH if script_name(design) else line_up(design, variant, None, None, 0, trust=False).bots[0]


def planned_seats(
    design: Design, variant: str | int | None, players: int | None, bots: Words | None, seat: int
) -> list[Seat]:
    """A person in `seat`, from 1. `bots` names one player for all the other seats, or one for each."""
    names = [PERSON if name.lower() == PERSON else name for name in split_words(bots or ())]
    if len(names) > 1 and len(names) != players:
        names.insert(seat - 1, PERSON)
    if players is None and len(names) > 1:
        players = len(names)
    elif players is None:
        players = (
            design if script_name(design) else line_up(design, variant, None, None, 0, False).design
        ).players
    if len(names) <= 1:
        names = (names or [default_bot(design, variant)]) * min(players, limits.PLAYERS + 1)
    elif len(names) != players:
        raise InputError(
            "--bots",
            f"{len(names) - 1} bots cannot fill {counted(players - 1, 'seat')}. "
            "Name one for all, or one for each.",
        )
    if not 1 <= seat <= len(names):
        raise InputError(
            "--seat", f"there is no seat {seat} among {counted(players, 'player')}. Count from 1."
        )
    names[seat - 1] = PERSON
    return [Seat(name) for name in names]


def seat_players(
    design: Design,
    variant: str | int | None,
    players: Sequence[str],
    seed: int,
    trust: bool,
    progress: Progress | None = None,
) -> Lineup:
    """A lineup with its bots ready. A person's seat has the default bot, which is never asked."""
    default = line_up(design, variant, len(players), None, seed, trust)
    bots = [bot if player == PERSON else player for player, bot in zip(players, default.bots, strict=True)]
    if tuple(bots) == default.bots:
        return default
    lineup = line_up(default.design, variant, len(players), bots, seed, trust)
    with GameRunner(jobs=0, executor=None, scheduler=None, progress=progress) as runner:
        return prepared(runner, lineup)[0]


def new_record(lineup: Lineup, seats: Sequence[Seat]) -> Record:
    """Of a game that has not begun."""
    resolved = []
    for seat, bot in zip(seats, lineup.bots, strict=True):
        resolved.append(Seat(PERSON if seat.player == PERSON else bot, seat.name))
    design = lineup.design
    digest = rules_digest(design, lineup.rules)
    return Record(
        FORMAT, design.name, digest, lineup.variant, lineup.seed, resolved, provenance(design)["set"]
    )


def check_rules(design: Design, record: Record, file: object, trust: bool) -> None:
    """Raises `InputError` if the record is of other rules."""
    seated = design.for_players(len(record.seats))
    if rules_digest(seated, read_rules_file(seated, trust)) == record.digest:
        return
    if record.set != provenance(design)["set"]:
        given = " ".join(f"--set {key}={value}" for key, value in record.set.items()) or "no --set"
        cause = f"this game was played with {shorten(given, 200)}. Give the same."
    elif record.design != design.name:
        cause = f'this is a game of "{shorten(record.design)}", not of "{design.name}". Name that design.'
    else:
        cause = "the rules or the pieces have changed since this game. Use the design as it was then."
    raise InputError(str(file), cause)


def lineup_of(
    design: Design, record: Record, file: object, trust: bool, progress: Progress | None = None
) -> Lineup:
    """To go on with a saved game. Raises `InputError` unless the whole record can be played again."""
    check_rules(design, record, file, trust)
    players = [seat.player for seat in record.seats]
    try:
        lineup = seat_players(design, record.variant, players, record.seed, trust, progress)
    except InputError as error:
        if not error.where.startswith("--"):
            raise
        raise InputError(str(file), f"this record cannot be used: {error.message}") from None
    replay(lineup, record, file)
    return lineup


def read_record(path: Path) -> Record:
    """Raises `InputError` for a file that is no record, or is damaged."""
    text = read_text(path, str(path))
    try:
        document = json.loads(text)
        version = document.get("format") if isinstance(document, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                str(path), f"this record has format {version}, from a later printkit. Update it."
            )
        return msgspec.convert(document, Record)
    except (ValueError, RecursionError) as error:
        cause = shorten(error, 120)
        raise InputError(
            str(path), f"this is no record of a game, or is damaged ({cause}). Give a file that play wrote."
        ) from None


def write_record(path: Path, record: Record) -> None:
    """The file is replaced in one step, so a killed program leaves a whole record."""
    write_file(path, msgspec.json.encode(record) + b"\n")


def save_path(save: Path | None, resume: Path | None) -> Path | None:
    """Where a game is written: by default where it was read from. Another file is never written over."""
    if save is None:
        return resume
    if save.exists() and not (resume and resume.exists() and save.samefile(resume)):
        raise InputError(
            f"--save {save}", "this file is there already. Go on with it by --resume, or give another name."
        )
    return save


class Stop(BaseException):
    """Ends a game before its end. It passes through the rules, which must not take it for a fault."""


class Recorder(Host):
    """Gives the record's choices again, and then adds each new one to it and saves it."""

    def __init__(self, record: Record, path: Path | None, file: object = "") -> None:
        """`file` is what messages call the record."""
        self.record = record
        self.path = path
        self.people = record.people
        self.bot_random = Random(f"{record.seed}/bots/{len(record.choices)}")
        # The choices that have been played so far.
        self.position = 0
        self._file = str(file or path or "record")

    @property
    def is_replaying(self) -> bool:
        return self.position < len(self.record.choices)

    def play(self, lineup: Lineup, log: Log | None = None) -> Played:
        """The whole game."""
        played = lineup.play_hosted(self, log)
        if self.is_replaying:
            raise self._misfit()
        return played

    def choose(self, choice: Choice) -> int:
        if self.is_replaying:
            seat, index, count = self.record.choices[self.position]
            if (seat, count) != (choice.seat, choice.size) or index >= count:
                raise self._misfit()
        else:
            index = self.new_choice(choice)
        self.position += 1
        return index

    def new_choice(self, choice: Choice) -> int:
        """One that the record lacks."""
        index = super().choose(choice)
        self.record.choices.append((choice.seat, index, choice.size))
        self.save()
        return index

    def save(self) -> None:
        if self.path:
            write_record(self.path, self.record)

    def _misfit(self) -> InputError:
        return InputError(
            self._file,
            f"choice {self.position + 1} does not fit the game, so the record is damaged. Use a copy.",
        )


class _Replayer(Recorder):
    def new_choice(self, choice: Choice) -> int:
        raise Stop


def replay(lineup: Lineup, record: Record, file: object = "") -> Played | None:
    """How the recorded game ended. None if it has not."""
    try:
        return _Replayer(record, None, file).play(lineup._replace(seed=record.seed))
    except Stop:
        return None
