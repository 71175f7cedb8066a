"""A build's stacks and booklets as a list of whole things, each with its fingerprint."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit.building.history import WITHOUT_BACK, RecordedPiece, SetKey, joined
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout
from printkit.building.stacks import Stack
from printkit.core.errors import shorten
from printkit.faces.fingerprints import Fingerprints
from printkit.sheets.pieces import Piece, fingerprints_of

# These stacks make one thing, whose parts must all come from one build if they are to fit.
_ONE_THING = ("box", "tuckbox", "leaflet")
_LONGEST_NAME = 30


class Thing(NamedTuple):
    """What a player would call one piece, a box or a booklet, in however many parts it is printed.

    The first of the `fingerprints` is of the sides that get printed. An earlier print that has any of
    them is as good as a new one.
    """

    id: str
    copy: int
    name: str
    fingerprints: tuple[str, ...]


class Things(NamedTuple):
    """The things of one stack, or one booklet. A box or a booklet has no `component`."""

    kind: str
    component: str
    lang: str
    things: list[Thing]

    @property
    def key(self) -> SetKey:
        return self.kind, self.component, self.lang


def key_of(source: Stack | Printout) -> SetKey:
    """The kind, component and language under which the history records a stack or a booklet."""
    if isinstance(source, Printout):
        return "booklet", "", source.lang
    return source.kind, source.component.name if source.component else "", source.lang


def thing_of(stack: Stack, piece: Piece) -> tuple[str, int]:
    """The id and the copy of the thing that a piece belongs to."""
    return ("", 1) if stack.kind in _ONE_THING else (piece.id, piece.copy)


def inventory(build: BuildPlan, fingerprints: Fingerprints) -> list[Things]:
    """The things in the build's stacks and booklets. Its steps must have run."""
    found = [Things(*key_of(stack), _stack_things(build, stack, fingerprints)) for stack in build.stacks]
    for booklet in build.booklets:
        thing = Thing("", 1, "", tuple(build.fingerprints(booklet.path)))
        found.append(Things(*key_of(booklet), [thing]))
    return found


def as_printed(
    things: Sequence[Thing], source: Stack | Printout, number: int, folder: str = ""
) -> list[RecordedPiece]:
    """The things as build `number` prints them, in a booklet or on the sheets of a stack."""
    pages: dict[tuple[str, int], int] = {}
    if isinstance(source, Printout):
        path = f"{folder}{source.path}"
    else:
        path = f"{folder}{source.name}.pdf"
        for sheet in source.sheets:
            for piece in sheet.pieces:
                pages.setdefault(thing_of(source, piece), sheet.first_page)
    recorded = []
    for thing in things:
        page = pages.get((thing.id, thing.copy), 1)
        recorded.append(
            RecordedPiece(
                id=thing.id,
                copy=thing.copy,
                name=thing.name,
                fingerprint=thing.fingerprints[0],
                build=number,
                path=path,
                page=page,
            )
        )
    return recorded


def _stack_things(build: BuildPlan, stack: Stack, fingerprints: Fingerprints) -> list[Thing]:
    pieces = [piece for sheet in stack.sheets for piece in sheet.pieces] or list(stack.pieces)
    is_todays_method = fingerprints.METHOD == Fingerprints.METHOD
    whole = build.fingerprints(stack.name) if is_todays_method else fingerprints_of(pieces, fingerprints)
    lacks_backs = pieces[0].two_sided and stack.options.duplex == "none"
    fronts = fingerprints_of(pieces, fingerprints, sides=1) if lacks_backs else []

    parts: dict[tuple[str, int], list[int]] = {}
    for index, piece in enumerate(pieces):
        if not piece.is_spare:
            parts.setdefault(thing_of(stack, piece), []).append(index)

    show = build.design.language(stack.lang).show
    items = stack.component.items if stack.component else ()
    names = {item.id: shorten(show(item.name_in(stack.lang)), _LONGEST_NAME) for item in items}
    things = []
    for (piece_id, copy), indexes in parts.items():
        # Sheets hold the parts in whatever order saves paper.
        indexes.sort(key=lambda index: (pieces[index].id, pieces[index].part))
        both_sides = joined([whole[index] for index in indexes])
        accepted: tuple[str, ...] = (both_sides,)
        if lacks_backs:
            accepted = (joined([fronts[index] for index in indexes]), both_sides, both_sides + WITHOUT_BACK)
        things.append(Thing(piece_id, copy, names.get(piece_id, ""), accepted))
    return things
