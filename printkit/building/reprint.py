"""`--changed` and `--only`: which stacks and booklets a reprint has, and the record that it leaves."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from printkit.building.changes import Discard, SetChange, compare_copies
from printkit.building.history import Basis, History, Record, RecordedSet, SetKey, read_history
from printkit.building.inventory import Thing, Things, as_printed, inventory, key_of
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout
from printkit.building.runner import Runner
from printkit.building.selection import parse_only
from printkit.building.sequence import make_boxes, make_pieces_and_booklets, remake_pieces
from printkit.building.settings import Settings
from printkit.building.stacks import PIECE_KINDS, Stack
from printkit.core.errors import InputError
from printkit.design.model import Design, assemble
from printkit.faces.fingerprints import METHODS, Fingerprints
from printkit.faces.loading import reloaded

FOLDER = "reprint"


class Baseline(NamedTuple):
    """What `--changed` compares with: each copy that may be on the table, the oldest first."""

    history: History
    copies: list[Record]

    @property
    def build(self) -> Record:
        """The one whose options a reprint keeps."""
        return self.copies[0]

    def as_built(self, design: Design) -> Design:
        """The design with that build's players and `--set`, unless it was loaded with its own."""
        least, most = design.player_range
        keeps_players = not design.players_given and least <= self.build.players <= most
        players = self.build.players if keeps_players else design.players
        given = {key for key, _ in design.overrides}
        kept = [(key, value) for key, value in self.build.overrides if key not in given]
        if not kept and players == design.players:
            return design
        try:
            return reloaded(design, players, [*kept, *design.overrides])
        except InputError as error:
            message = f"{error.message} That comes from {self.build}. Run a full build to start afresh."
            raise InputError(error.place, message) from None


class Reprint(NamedTuple):
    """`record` is None if the reprint changes nothing on the table."""

    record: Record | None
    compared_with: Sequence[Record] = ()
    discard: Sequence[Discard] = ()
    # The files of old booklets and boxes.
    replaced: Sequence[str] = ()
    # Other builds that might be the one on the table, and that differ from today's game.
    differing: Sequence[Record] = ()


def find_baseline(
    home: Path, design: Design, settings: Settings, lang: str | Sequence[str] | None
) -> Baseline | None:
    """The builds to compare with: those that `--since` names, or else the last and its reprints."""
    if not settings.changed and "pdf" not in settings.formats:
        return None
    history = read_history(home, design, or_export=settings.changed)
    if not history.records:
        if not settings.changed:
            return None
        message = f"{home} holds no earlier build to compare with. Run a full build first, without --changed."
        raise InputError("--changed", message)
    if settings.since is not None:
        return Baseline(history, history.named(settings.since))
    return Baseline(history, history.possible_copies(design.pick_languages(lang) if lang else ()))


def full_record(build: BuildPlan, history: History) -> Record:
    """The record of a full build, once it is drawn. The same build once more keeps its number."""
    basis = Basis(Fingerprints.METHOD, build.design.game.version, build.settings.sheet_layout())
    sources: list[Stack | Printout] = [*build.stacks, *build.booklets]
    found = inventory(build, Fingerprints())

    def numbered(number: int) -> Record:
        sets = [
            RecordedSet(*each.key, as_printed(each.things, source, number))
            for each, source in zip(found, sources, strict=True)
        ]
        return _record(build, number, [], basis, sets)

    if history.records:
        last = history.records[-1]
        if _as_stored(numbered(last.number)) == _as_stored(last):
            return last
    return numbered(history.next_number)


def only_record(build: BuildPlan, runner: Runner, history: History) -> Record | None:
    """The record of an `--only` reprint, in which its pieces replace those of the same id or name.

    It is None if they look the same as those.
    """
    if not history.records or not build.stacks:
        return None
    copies = history.possible_copies(build.piece_languages)
    newest = copies[-1]
    number = history.next_number
    comparable = _comparable_plan(build, newest.basis)
    if comparable is not build:
        with runner.for_plan(comparable) as other:
            make_pieces_and_booklets(comparable, other, booklets=False, must_fit=False, writes=False)
    stacks = {key_of(stack): stack for stack in build.stacks}
    sets = {each.key: each for each in newest.sets}
    for found in inventory(comparable, METHODS[newest.basis.method]()):
        printed = newest.pieces(found.key)
        known = {piece.fingerprint for piece in printed}
        new = [thing for thing in found.things if known.isdisjoint(thing.fingerprints)]
        if new and found.key in stacks:
            ids = {thing.id for thing in new}
            names = {thing.name for thing in new if thing.name}
            kept = [piece for piece in printed if piece.id not in ids and piece.name not in names]
            added = as_printed(new, stacks[found.key], number, f"{FOLDER}/")
            sets[found.key] = RecordedSet(*found.key, kept + added)
    if list(sets.values()) == newest.sets:
        return None
    return replace(newest, number=number, since=[copy.number for copy in copies], sets=list(sets.values()))


def plan_changed(build: BuildPlan, runner: Runner, baseline: Baseline) -> Reprint:
    """Fill `build.stacks` and `build.booklets` with what some copy that may be on the table lacks."""
    history, copies = baseline
    is_whole = "pdf" in build.settings.formats and not build.settings.only and not baseline.build.only_pieces
    _make_everything(build, runner, is_whole, writes=True)
    comparable = _comparable_plan(build, baseline.build.basis)
    if comparable is not build:
        with runner.for_plan(comparable) as other:
            _make_everything(comparable, other, is_whole, writes=False)
    today = inventory(comparable, METHODS[baseline.build.basis.method]())
    kinds = _compared_kinds(build, comparable, is_whole)

    def compare(copies: Sequence[Record]) -> dict[SetKey, SetChange]:
        changes = compare_copies(today, copies, build.piece_languages)
        return _only_selected(build, {key: change for key, change in changes.items() if key[0] in kinds})

    # Running the command again, perhaps with --skip, makes the same reprint and not a further one.
    number = history.next_number
    last = history.records[-1]
    before_last = [copy for copy in copies if copy is not last]
    has_same_baseline = last.since == [copy.number for copy in before_last]
    if last.since and has_same_baseline and _is_as_recorded(compare(before_last), last):
        number, copies = last.number, before_last
    changes = compare(copies)

    sets = _narrow(build, changes, number)
    remake_pieces(build, runner, [stack for stack in build.stacks if stack.is_pieces])
    sets += [each for each in copies[-1].sets if each.kind not in kinds]
    leaving = [old for change in changes.values() for old in change.discard]
    discard = [old for old in leaving if old.kind in PIECE_KINDS]
    replaced = dict.fromkeys(old.path for old in leaving if old.kind not in PIECE_KINDS)
    record = _record(build, number, [copy.number for copy in copies], baseline.build.basis, sets)
    record = replace(record, only_pieces=baseline.build.only_pieces)
    compared = {number, *record.since}
    others = [each for each in history.records if each.number not in compared]
    differing = [each for each in others if _differs(today, each, build.piece_languages, kinds)]
    has_work = bool(build.stacks or build.booklets or leaving)
    return Reprint(record if has_work else None, copies, discard, list(replaced), differing)


def _make_everything(build: BuildPlan, runner: Runner, is_whole: bool, writes: bool) -> None:
    """The steps of a full build, of which most are cached. Only what is reprinted must fit the paper."""
    make_pieces_and_booklets(build, runner, booklets=is_whole, must_fit=False, writes=writes)
    if is_whole:
        make_boxes(build, runner, writes=writes)


def _compared_kinds(build: BuildPlan, comparable: BuildPlan, is_whole: bool) -> set[str]:
    """The kinds of thing to compare. A kind that this build does not make is not thrown away either."""
    kinds = {*PIECE_KINDS, "booklet", "tuckbox"} if is_whole else set(PIECE_KINDS)
    if all(any(stack.kind == "box" for stack in each.stacks) for each in (build, comparable)):
        kinds |= {"box", "leaflet"}
    return kinds


def _comparable_plan(build: BuildPlan, basis: Basis) -> BuildPlan:
    """A plan of today's game with an earlier build's version and paper, so that fingerprints compare.

    A new version number or paper changes the fingerprints, but is no reason to reprint.
    """
    design, settings = build.design, build.settings
    same_version = str(basis.version) == str(design.game.version)
    if same_version and _as_stored(basis.layout) == _as_stored(settings.sheet_layout()):
        return build
    if not same_version:
        source = replace(design.source, game=replace(design.source.game, version=basis.version))
        design = assemble(
            design.name,
            design.folder,
            design.file,
            source,
            design.players,
            design.po_files,
            design.cell_changes,
        )
    comparable = BuildPlan(design, settings.with_sheet_layout(design, basis.layout), build.languages)
    comparable.asked_languages = build.asked_languages
    return comparable


def _only_selected(build: BuildPlan, changes: dict[SetKey, SetChange]) -> dict[SetKey, SetChange]:
    """With `--only` too, other pieces are not printed, and other components are not thrown away."""
    if not build.settings.only:
        return changes
    selection = parse_only(build.design, build.settings.only)
    narrowed = {}
    for key, change in changes.items():
        ids = selection.get(key[1], set())
        is_whole = bool(ids) and ids == {item.id for item in build.design.components[key[1]].items}
        new = [thing for thing in change.new if thing.id in ids]
        discard = [piece for piece in change.discard if is_whole or piece.id in ids]
        narrowed[key] = SetChange(change.kept, new, discard)
    return narrowed


def _is_as_recorded(changes: dict[SetKey, SetChange], record: Record) -> bool:
    for key, change in changes.items():
        if key[2] not in record.languages and not change.new:
            continue
        after = [piece.fingerprint for piece in change.kept] + [thing.fingerprints[0] for thing in change.new]
        if sorted(after) != sorted(piece.fingerprint for piece in record.pieces(key)):
            return False
    return True


def _differs(today: Sequence[Things], record: Record, languages: Sequence[str], kinds: set[str]) -> bool:
    kinds = set(PIECE_KINDS) if record.only_pieces else kinds
    changes = compare_copies(today, [record], languages)
    return any(change.new or change.discard for key, change in changes.items() if key[0] in kinds)


def _narrow(build: BuildPlan, changes: dict[SetKey, SetChange], number: int) -> list[RecordedSet]:
    """Leave in `build` only what must be printed, and give the sets of the copy that results."""
    everything: list[Stack | Printout] = [*build.stacks, *build.booklets]
    sources = {key_of(source): source for source in everything}
    printed: list[Stack | Printout] = []
    sets = []
    for key, change in changes.items():
        pieces = list(change.kept)
        source = _source_of(build, key, sources) if change.new else None
        if source is not None:
            if isinstance(source, Stack) and source.is_pieces:
                source = _stack_of(build, source, change.new)
            if not any(source is each for each in printed):
                printed.append(source)
            pieces += as_printed(change.new, source, number, f"{FOLDER}/")
        sets.append(RecordedSet(*key, pieces))
    build.stacks = [source for source in printed if isinstance(source, Stack)]
    build.booklets = [source for source in printed if isinstance(source, Printout)]
    return sets


def _source_of(
    build: BuildPlan, key: SetKey, sources: dict[SetKey, Stack | Printout]
) -> Stack | Printout | None:
    """A language whose pieces have become the first language's still needs its own file of them."""
    kind, component, lang = key
    shared = sources.get((kind, component, build.piece_languages[0]))
    if key in sources or not isinstance(shared, Stack):
        return sources.get(key)
    # A box or a tuck box is simply printed from the first language's file.
    return shared._replace(lang=lang) if shared.is_pieces else shared


def _stack_of(build: BuildPlan, stack: Stack, things: Sequence[Thing]) -> Stack:
    """A stack of just these things, on the grid of the whole set."""
    assert stack.component is not None
    stacks = build.component_stacks(stack.component, stack.lang)
    whole = next(each for each in stacks if each.kind == stack.kind)
    return whole.planned(whole.pieces_of((thing.id, thing.copy) for thing in things))


def _record(build: BuildPlan, number: int, since: list[int], basis: Basis, sets: list[RecordedSet]) -> Record:
    design = build.design
    return Record(
        number=number,
        since=since,
        version="" if design.game.version is None else str(design.game.version),
        players=design.players,
        languages=list(build.languages),
        piece_languages=list(build.piece_languages),
        asked_languages=list(build.asked_languages),
        options=build.settings.to_keep(),
        overrides=list(design.overrides),
        basis=basis,
        sets=sets,
    )


def _as_stored(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=str, order="sorted")
