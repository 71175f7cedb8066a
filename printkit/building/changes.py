"""What must be printed, and what thrown away, to turn any copy that may be on the table into today's."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from printkit.building.history import RULES, Record, RecordedPiece, SetKey
from printkit.building.inventory import Thing, Things


class Discard(NamedTuple):
    """An old piece to throw away. It was printed on that `page` of `path`, by the build of that number.

    Where reprints may or may not have been printed, it has any of the `names`. `keep` counts the pieces
    that look the same and stay.
    """

    component: str
    id: str
    copy: int
    path: str
    page: int
    kind: str
    lang: str
    build: int
    names: tuple[str, ...]
    keep: int


class SetChange(NamedTuple):
    """For one set: the old pieces that stay, the things to print, and the old pieces that go."""

    kept: list[RecordedPiece]
    new: list[Thing]
    discard: list[Discard]


def compare_copies(
    today: Sequence[Things], copies: Sequence[Record], languages: Sequence[str]
) -> dict[SetKey, SetChange]:
    """The changes to each set. `languages` are those of today's pieces, and `copies` start with the oldest.

    There is one copy of the game for each language. It shares the first language's pieces unless it has
    its own.
    """
    copies = [_with_todays_names(copy, today) for copy in copies]
    things_today = {each.key: each.things for each in today}
    keys = [*things_today, *(each.key for copy in copies for each in copy.sets)]
    booklet_languages = [each.lang for each in today if each.kind == "booklet"]
    changes: dict[SetKey, SetChange] = {}
    for kind, component in dict.fromkeys(key[:2] for key in keys):
        first = (kind, component, languages[0])
        for lang in booklet_languages if kind in RULES else languages:
            key = (kind, component, lang)
            is_shared = kind not in RULES and key != first and key not in things_today
            if key not in keys and (is_shared or kind in RULES):
                continue
            things = things_today.get(first if is_shared else key, [])
            earlier = [copy.pieces(key) for copy in copies if _may_hold(copy, lang, copies[0])]
            change = _compare_set(key, things, earlier)
            if not (is_shared and _is_same_work(change, changes[first])):
                changes[key] = change
    return changes


def _with_todays_names(copy: Record, today: Sequence[Things]) -> Record:
    """A component that is gone has only been renamed, if a new one has pieces that look like its own."""
    printed: dict[str, set[str]] = {}
    for recorded in copy.sets:
        if recorded.component and recorded.pieces:
            fingerprints = printed.setdefault(recorded.component, set())
            fingerprints.update(piece.fingerprint for piece in recorded.pieces)
    components_today = {each.component for each in today}
    gone = [name for name in printed if name not in components_today]

    new_names: dict[str, str] = {}
    for each in today:
        if not gone or not each.component or each.component in (*printed, *new_names.values()):
            continue
        wanted = {fingerprint for thing in each.things for fingerprint in thing.fingerprints}
        shared = {name: len(wanted & printed[name]) for name in gone}
        likeliest = max(shared, key=shared.__getitem__)
        if shared[likeliest]:
            new_names[likeliest] = each.component
            gone.remove(likeliest)

    sets = []
    for recorded in copy.sets:
        # An earlier reprint may have left an empty set under the new name.
        if recorded.component not in new_names.values():
            sets.append(replace(recorded, component=new_names.get(recorded.component, recorded.component)))
    return replace(copy, sets=sets)


def _may_hold(copy: Record, lang: str, oldest: Record) -> bool:
    """A reprint for some of a build's languages leaves the other languages' copies as they were."""
    return copy is oldest or lang in copy.languages or not set(copy.languages) <= set(oldest.languages)


def _is_same_work(one: SetChange, other: SetChange) -> bool:
    """Do the two changes print the same things, and discard the same pieces?"""
    discarded_by_one = [(piece.id, piece.copy) for piece in one.discard]
    discarded_by_other = [(piece.id, piece.copy) for piece in other.discard]
    return one.new == other.new and discarded_by_one == discarded_by_other


def _compare_set(key: SetKey, things: list[Thing], earlier: list[list[RecordedPiece]]) -> SetChange:
    """A thing needs no printing only if every possible copy has it."""
    staying = things
    for pieces in earlier:
        staying = [thing for thing, _ in _pair(staying, pieces)]
    oldest = _pair(staying, earlier[0])
    kept = [piece for _, piece in oldest]

    # Of several pieces that look alike, the same ones must stay in every possible copy.
    as_printed = [thing._replace(id=piece.id, copy=piece.copy) for thing, piece in oldest]
    leaving = []
    for pieces in earlier:
        paired = {id(piece) for _, piece in _pair(as_printed, pieces)}
        leaving += [piece for piece in pieces if id(piece) not in paired]

    stays = {(thing.id, thing.copy) for thing in staying}
    new = [thing for thing in things if (thing.id, thing.copy) not in stays]
    return SetChange(kept, new, _discards(key, leaving, kept))


def _pair(things: Sequence[Thing], pieces: Sequence[RecordedPiece]) -> list[tuple[Thing, RecordedPiece]]:
    """Each thing that has a printed piece like it, with that piece.

    Fingerprints decide and ids only break ties, so a row added to the top of a table reprints just that row.
    """
    unpaired: dict[str, dict[int, RecordedPiece]] = {}
    by_id: dict[tuple[str, int, str], list[int]] = {}
    for index, piece in enumerate(pieces):
        unpaired.setdefault(piece.fingerprint, {})[index] = piece
        by_id.setdefault((piece.id, piece.copy, piece.fingerprint), []).append(index)

    partners: dict[int, RecordedPiece] = {}
    for position, thing in enumerate(things):
        for fingerprint in thing.fingerprints:
            indexes = by_id.get((thing.id, thing.copy, fingerprint))
            if indexes:
                partners[position] = unpaired[fingerprint].pop(indexes.pop(0))
                break
    for position, thing in enumerate(things):
        for fingerprint in thing.fingerprints:
            alike = unpaired.get(fingerprint)
            if alike and position not in partners:
                partners[position] = alike.pop(next(iter(alike)))
    return [(things[position], partners[position]) for position in sorted(partners)]


def _discards(key: SetKey, leaving: Sequence[RecordedPiece], kept: Sequence[RecordedPiece]) -> list[Discard]:
    """One for each id and copy, although the possible copies may hold different prints of it."""
    kind, component, lang = key
    staying = Counter(piece.fingerprint for piece in kept)
    prints: dict[tuple[str, int], list[RecordedPiece]] = {}
    for piece in leaving:
        prints.setdefault((piece.id, piece.copy), []).append(piece)
    discards = []
    for first, *later in prints.values():
        names = tuple(dict.fromkeys(piece.name for piece in (first, *later) if piece.name))
        keep = max(staying[piece.fingerprint] for piece in (first, *later))
        discard = Discard(
            component=component,
            id=first.id,
            copy=first.copy,
            path=first.path,
            page=first.page,
            kind=kind,
            lang=lang,
            build=first.build,
            names=names,
            keep=keep,
        )
        discards.append(discard)
    return discards
