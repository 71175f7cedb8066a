"""Which pieces `--only` and `--changed` pick."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from printkit.design.components import Component
from printkit.design.model import Design
from printkit.drawing.fingerprints import METHODS
from printkit.errors import InputError, shorten, suggest
from printkit.job.manifest import Discard, PrintedFile, PrintedPiece, StoredManifest
from printkit.job.stacks import Stack
from printkit.sheets.pieces import Piece

# The chosen ids of each chosen component.
Selection = dict[str, set[str]]


def parse_only(design: Design, requests: Sequence[str]) -> Selection:
    """Each request is `cards`, `cards:17,40-42`, or several of these with commas between."""
    selection: Selection = {}
    for request in requests:
        component = None
        name, _, whole = request.partition(":")
        # An id may hold a comma.
        if name in design.components and any(item.id == whole for item in design.components[name].items):
            selection.setdefault(name, set()).add(whole)
            continue
        # A stray comma is harmless, but a request of nothing else is a mistake.
        for word in list(filter(None, map(str.strip, re.split("[,،]", request)))) or [""]:
            name, colon, rest = (part.strip() for part in word.partition(":"))
            if component and any(item.id == word for item in component.items):
                selection[component.name].add(word)
            elif colon:
                component = design.component(name, "--only")
                selection.setdefault(name, set()).update(_ids(component, rest))
            elif component is None or word in design.components:
                selection[word] = {item.id for item in design.component(word, "--only").items}
                component = None
            else:
                selection[component.name].update(_ids(component, word))
    return selection


def _ids(component: Component, word: str) -> list[str]:
    ids = [item.id for item in component.items]
    if word in ids:
        return [word]
    numbered = {int(name): name for name in ids if re.fullmatch(r"\d{1,15}", name)}
    if found := re.fullmatch(r"(\d{1,15})(?:\s*[-–]\s*(\d{1,15}))?", word):
        first, last = int(found[1]), int(found[2] or found[1])
        if first > last:
            raise InputError("--only", f"the range {word} runs backwards. Write {last}-{first}.")
        if first in numbered and last in numbered:
            return [name for number, name in numbered.items() if first <= number <= last]
    if len(words := word.split()) > 1 and all(part[0].isdecimal() for part in words):
        raise InputError("--only", f"ids need commas between them. Write {shorten(','.join(words))}.")
    counted = ids and len(numbered) == len(ids)
    remedy = f"Its ids run from {min(numbered)} to {max(numbered)}." if counted else suggest(word, ids)
    raise InputError("--only", f'{component.name} has no piece "{shorten(word)}". {remedy}')


def selected(stack: Stack, selection: Selection | None) -> list[Piece]:
    """A reprint has no spares."""
    ids = None if selection is None else selection.get(stack.component.name if stack.component else "", set())
    return [
        piece
        for piece in stack.pieces
        if (ids is None or piece.id in ids) and not (piece.detail and piece.detail.get("spare"))
    ]


def changed_pieces(stack: Stack, earlier: StoredManifest) -> tuple[list[Piece], list[Discard]]:
    """The pieces that no earlier one looks like, and the earlier ones that are left over.

    Looks decide and ids only break ties, so a row added to the top of a table reprints just that row.
    """
    looks = METHODS[earlier.fingerprints]()
    file = next((file for file in earlier.files if PurePosixPath(file.path).stem == stack.name), None)
    printed = _fronts(file) if file else []
    unmatched = {(entry.id, entry.copy, entry.part, entry.look): entry for entry in printed}
    moved = []
    for piece in selected(stack, None):
        look = looks.of(piece.draw(), piece.outline)
        if unmatched.pop((piece.id, piece.copy, (piece.detail or {}).get("part"), look), None) is None:
            moved.append((piece, look))
    spare: dict[str | None, list[PrintedPiece]] = {}
    for entry in reversed(unmatched.values()):
        spare.setdefault(entry.look, []).append(entry)
    new = []
    for piece, look in moved:
        if spare.get(look):
            spare[look].pop()
        else:
            new.append(piece)
    left = {id(entry) for entries in spare.values() for entry in entries}
    return new, discards(file, [entry for entry in printed if id(entry) in left]) if file else []


def discards(file: PrintedFile, entries: Sequence[PrintedPiece] | None = None) -> list[Discard]:
    """Some of a file's pieces, or all of them, as things to throw away."""
    found: dict[tuple[str, int], Discard] = {}
    for each in _fronts(file) if entries is None else entries:
        # The parts of a board are one thing to throw away, and so are a die's stickers.
        found.setdefault(
            (each.id, each.copy), Discard(file.component, each.id, each.copy, file.path, each.page)
        )
    return list(found.values())


def _fronts(file: PrintedFile) -> list[PrintedPiece]:
    return [entry for entry in file.pieces if entry.side == "front" and not entry.spare]
