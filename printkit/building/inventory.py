"""A build's stacks and booklets as a list of whole things, each with its fingerprint."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit.building.history import WITHOUT_BACK, RecordedPiece, SetKey, joined
from printkit.building.outputs.booklets import Booklet
from printkit.building.outputs.kit import Kit
from printkit.building.stacks import Stack
from printkit.core.errors import shorten
from printkit.faces.fingerprints import Fingerprints
from printkit.sheets.pieces import Piece, draw_pieces

# These stacks make one thing, whose parts must all come from one build if they are to fit.
_ONE_THING = ("box", "tuckbox", "leaflet")
_DRAWN_TOGETHER = 64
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


def key_of(source: Stack | Booklet) -> SetKey:
    if isinstance(source, Booklet):
        return "booklet", "", source.lang
    return source.kind, source.component.name if source.component else "", source.lang


def thing_of(stack: Stack, piece: Piece) -> tuple[str, int]:
    """The id and the copy of the thing that a piece belongs to."""
    return ("", 1) if stack.kind in _ONE_THING else (piece.id, piece.copy)


def inventory(build: Kit, fingerprints: Fingerprints) -> list[Things]:
    """Of `build.stacks` and `build.booklets`. Pieces are drawn unless their fingerprints are known."""
    found = [Things(*key_of(stack), _stack_things(build, stack, fingerprints)) for stack in build.stacks]
    for booklet in build.booklets:
        fingerprint = fingerprints.of(page.nodes for page in booklet.pages)
        found.append(Things(*key_of(booklet), [Thing("", 1, "", (fingerprint,))]))
    return found


def as_printed(
    things: Sequence[Thing], source: Stack | Booklet, number: int, folder: str = ""
) -> list[RecordedPiece]:
    """The things as build `number` prints them, in a booklet or on the sheets of a stack."""
    pages: dict[tuple[str, int], int] = {}
    if isinstance(source, Booklet):
        path = f"{folder}rules-{source.lang}-booklet.pdf"
    else:
        path = f"{folder}{source.name}.pdf"
        for sheet in source.sheets:
            for piece in sheet.pieces:
                pages.setdefault(thing_of(source, piece), sheet.first_page)
    return [
        RecordedPiece(piece_id, copy, name, fingerprints[0], number, path, pages.get((piece_id, copy), 1))
        for piece_id, copy, name, fingerprints in things
    ]


def _stack_things(build: Kit, stack: Stack, fingerprints: Fingerprints) -> list[Thing]:
    if stack.name in build.looks:
        pieces = [piece for sheet in stack.sheets for piece in sheet.pieces]
        whole = build.looks[stack.name]
    else:
        pieces = list(stack.pieces)
        whole = _drawn(pieces, fingerprints, sides=2)
    lacks_backs = pieces[0].two_sided and stack.options.duplex == "none"
    fronts = _drawn(pieces, fingerprints, sides=1) if lacks_backs else []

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


def _drawn(pieces: Sequence[Piece], fingerprints: Fingerprints, sides: int) -> list[str]:
    """Each piece's fingerprint, of its front alone or of both its sides."""
    found = []
    for start in range(0, len(pieces), _DRAWN_TOGETHER):
        some = pieces[start : start + _DRAWN_TOGETHER]
        for piece, faces in zip(some, draw_pieces(some), strict=True):
            found.append(fingerprints.of(faces[:sides], piece.outline))
    return found
