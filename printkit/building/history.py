"""The record of what may be on the user's table: earlier builds, their options, and what each printed.

Every record describes one whole copy of the game. A full build's is what it printed. A reprint's is the
copy as it stands once the reprint has been printed and the old pieces have been thrown away. Nobody tells
us what was really printed, so a new reprint must suit the last full build and each reprint after it.
"""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from printkit.building import manifest
from printkit.building.manifest import PrintedFile, StoredManifest
from printkit.core.errors import InputError, shorten
from printkit.design.model import Design

FORMAT = 1
NAME = ".printkit-history.json"
# The oldest builds are forgotten past either limit, but the newest few never are.
_MOST_BUILDS = 200
_MOST_PIECES = 50_000
_LEAST_BUILDS = 5
# Ends the fingerprint of a piece that an earlier release printed without its back.
WITHOUT_BACK = "/front"
RULES = ("booklet", "leaflet")

# One copy of the game has a set of things for each kind, component and language.
SetKey = tuple[str, str, str]


class RecordedPiece(Struct, frozen=True, array_like=True):
    """One whole thing: a card, a die with all its stickers, a board in parts, a box or a booklet.

    `build` is the number of the build that printed it, as `id` and `copy`, on that `page` of `path`.
    """

    id: str
    copy: int
    name: str
    fingerprint: str
    build: int
    path: str
    page: int


class RecordedSet(Struct, frozen=True):
    """The things of one kind and one component, in one language. A box or a booklet has no component."""

    kind: str
    component: str
    lang: str
    pieces: list[RecordedPiece]

    @property
    def key(self) -> SetKey:
        return self.kind, self.component, self.lang


class Basis(Struct, frozen=True):
    """How fingerprints are taken. A reprint inherits it, so that all the records of one copy compare.

    Another version number or another paper changes a fingerprint, but spoils nothing that was printed.
    """

    method: Literal[1, 2]
    version: str | int | float | None
    layout: dict[str, Any]


class Record(Struct, frozen=True):
    """One build. `since` holds the builds that a reprint was compared with, and is empty for a full build.

    `languages` are the booklets', `piece_languages` the pieces', and `asked_languages` those of `--lang`.
    """

    number: int
    since: list[int]
    version: str
    players: int
    languages: list[str]
    piece_languages: list[str]
    asked_languages: list[str]
    options: dict[str, Any]
    overrides: list[tuple[str, Any]]
    basis: Basis
    sets: list[RecordedSet]
    # A record that was made from a manifest knows no booklet, box, ink or `--set`.
    only_pieces: bool = False

    def fingerprints(self) -> dict[SetKey, list[str]]:
        """What the copy consists of, whatever the pages and the ids."""
        filled = [each for each in self.sets if each.pieces]
        return {each.key: sorted(piece.fingerprint for piece in each.pieces) for each in filled}

    def pieces(self, key: SetKey) -> list[RecordedPiece]:
        """A language with no set of its own uses the first language's, except for the rules."""
        kind, component, _ = key
        sets = {each.key: each.pieces for each in self.sets}
        if key in sets or kind in RULES or not self.piece_languages:
            return sets.get(key, [])
        return sets.get((kind, component, self.piece_languages[0]), [])

    def __str__(self) -> str:
        facts = [f"version {self.version}"] if self.version else []
        facts += [str(self.options["paper"]), ", ".join(self.languages), f"{self.players} players"]
        if self.options.get("ink") == "low":
            facts.append("low ink")
        facts += [f"--set {key}={shorten(value, 20)}" for key, value in self.overrides]
        return f"{'reprint' if self.since else 'build'} {self.number} ({'; '.join(facts)})"


class History(Struct, frozen=True):
    """The builds of one output folder, the oldest first."""

    format: int
    records: list[Record]

    @property
    def next_number(self) -> int:
        return self.records[-1].number + 1 if self.records else 1

    @property
    def full_builds(self) -> list[Record]:
        """The records that are not reprints."""
        return [record for record in self.records if not record.since]

    def possible_copies(self, languages: Sequence[str] = ()) -> list[Record]:
        """The last full build, or the one that `--since` last named, and the reprints that follow it.

        A build in other languages is passed over, if an earlier one has these `languages`.
        """
        for record in reversed(self.records):
            chain = self._chain(record)
            if set(languages) <= set(chain[0].languages):
                return chain
        return self._chain(self.records[-1])

    def named(self, since: str) -> list[Record]:
        """What `--since` names: a build by its number, or the last builds of a version."""
        word = since.strip()
        number = word.lower().removeprefix("build").strip("-# ")
        by_number = [each for each in self.records if str(each.number) == number]
        by_version = self._of_version(word) or self._of_version(word.removeprefix("v"))
        if by_number and by_version and by_number != by_version:
            message = f"{word} is both a build's number and a version. Write build-{word} or v{word}."
            raise InputError("--since", message)
        if not by_number and not by_version:
            known = ", ".join(map(str, self.records[-8:]))
            message = f'no build here has the number or the version "{shorten(word)}". Choose from: {known}.'
            raise InputError("--since", message)
        return by_number or by_version

    def since_value(self, record: Record) -> str:
        """What to type after `--since` for that record."""
        is_also_a_version = any(each.version == str(record.number) for each in self.records)
        return f"build-{record.number}" if is_also_a_version else str(record.number)

    def with_record(self, record: Record) -> "History":
        """With this as the newest, in place of any that has its number, and the oldest ones forgotten."""
        kept, pieces = [record], 0
        for each in reversed(self.records):
            if each.number == record.number:
                continue
            pieces += sum(len(found.pieces) for found in each.sets)
            has_room = len(kept) < _LEAST_BUILDS or (len(kept) < _MOST_BUILDS and pieces < _MOST_PIECES)
            is_last_of_version = all(each.version != later.version for later in kept)
            if has_room or is_last_of_version or any(each.number in later.since for later in kept):
                kept.append(each)
        return History(FORMAT, sorted(kept, key=lambda each: each.number))

    def encoded(self) -> bytes:
        return msgspec.json.encode(self, enc_hook=str)

    def _chain(self, record: Record) -> list[Record]:
        return [each for each in self.records if each.number in record.since] + [record]

    def _of_version(self, version: str) -> list[Record]:
        alike = [each for each in self.records if version and each.version == version]
        return [each for each in self._chain(alike[-1]) if each.version == version] if alike else []


def joined(fingerprints: Sequence[str]) -> str:
    """The fingerprint of a thing that is printed in these parts."""
    if len(fingerprints) == 1:
        return fingerprints[0]
    return blake2b(",".join(fingerprints).encode(), digest_size=8).hexdigest()


def read_history(home: Path, design: Design, *, or_export: bool = False) -> History:
    """The history of the builds into `home`.

    An earlier release kept none, so it is then made from the manifests. With `or_export`, the manifest
    of a folder that holds no PDFs counts too.
    """
    history = manifest.read_record(home / NAME, History, FORMAT)
    if history is not None:
        return history
    full = manifest.read_manifest(home)
    if full is None or not (full.describes_pdfs or or_export):
        return History(FORMAT, [])
    records = [_from_manifest(full, design)]
    reprint = manifest.read_manifest(home / "reprint")
    if reprint is not None and reprint.describes_pdfs and (reprint.files or reprint.discard):
        records.append(_from_reprint_manifest(reprint, records[0], design))
    return History(FORMAT, records)


def _from_manifest(stored: StoredManifest, design: Design) -> Record:
    files = stored.files + stored.guided_files
    languages = stored.languages or list(dict.fromkeys(file.lang for file in files))
    options: dict[str, Any] = {"paper": stored.paper}
    two_sided = [file for file in files if _has_back(file, design)]
    if two_sided:
        modes = {file.duplex for file in two_sided}
        # One mode for all may have come from a flag. Different ones can only have come from the design.
        if len(modes) == 1 and modes != {"long"}:
            options["duplex"] = modes.pop()
    return Record(
        number=1,
        since=[],
        version="" if stored.version is None else str(stored.version),
        players=stored.players,
        languages=languages,
        piece_languages=languages,
        asked_languages=list(dict.fromkeys(file.lang for file in stored.files)),
        options=options,
        overrides=[],
        basis=Basis(stored.fingerprints, stored.version, {"paper": stored.paper}),
        sets=[_from_file(file, design, 1, file.path) for file in files],
        only_pieces=True,
    )


def _from_reprint_manifest(stored: StoredManifest, full: Record, design: Design) -> Record:
    printed = [
        _from_file(file, design, 2, f"reprint/{file.path}") for file in stored.files + stored.guided_files
    ]
    thrown = {(each.path, each.id, each.copy) for each in stored.discard}
    sets = []
    for old in full.sets:
        new = [piece for each in printed if each.key == old.key for piece in each.pieces]
        replaced = {(piece.id, piece.copy) for piece in new}
        kept = [
            piece
            for piece in old.pieces
            if (piece.id, piece.copy) not in replaced and (piece.path, piece.id, piece.copy) not in thrown
        ]
        sets.append(replace(old, pieces=kept + new))
    return replace(full, number=2, since=[1], sets=sets)


def _from_file(file: PrintedFile, design: Design, number: int, path: str) -> RecordedSet:
    ending = WITHOUT_BACK if file.duplex == "none" and _has_back(file, design) else ""
    parts: dict[tuple[str, int], list[manifest.PrintedPiece]] = {}
    for entry in file.pieces:
        if entry.side == "front" and not entry.spare:
            parts.setdefault((entry.id, entry.copy), []).append(entry)
    pieces = []
    for (name, copy), entries in parts.items():
        in_order = sorted(entries, key=lambda entry: entry.part or 0)
        fingerprint = joined([entry.look or "" for entry in in_order]) + ending
        pieces.append(RecordedPiece(name, copy, "", fingerprint, number, path, entries[0].page))
    return RecordedSet(file.kind, file.component, file.lang, pieces)


def _has_back(file: PrintedFile, design: Design) -> bool:
    component = design.components.get(file.component)
    return bool(component and component.back and not component.shape.net)
