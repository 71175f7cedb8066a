"""`manifest.json`: where each piece is on the sheets, and its fingerprint."""

import codecs
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from printkit.building.plan import BuildPlan
from printkit.building.stacks import Stack
from printkit.core.errors import InputError
from printkit.faces.fingerprints import Fingerprints
from printkit.graphics.geometry import Point
from printkit.sheets.sheet import Form

T = TypeVar("T")

FORMAT = 1
NAME = "manifest.json"
_SIDES: tuple[Literal["front", "back"], ...] = ("front", "back")


class PrintedPiece(msgspec.Struct, omit_defaults=True):
    """One side of a piece. The front carries the `look`, which is the fingerprint of all its sides."""

    id: str
    copy: int
    page: int
    side: Literal["front", "back"]
    outline: msgspec.Raw
    look: str | None = None
    part: int | None = None
    face: int | float | str | None = None
    spare: bool = False
    holes: list[list[Point]] = []


class PrintedFile(msgspec.Struct):
    """One PDF of a component's pieces."""

    path: str
    component: str
    pages: int
    pieces: list[PrintedPiece]
    kind: str = "pieces"
    lang: str = ""
    sheets: int = 0
    duplex: str = "none"
    paper: str = ""


def describe_stack(stack: Stack, fingerprints: Sequence[str]) -> PrintedFile:
    """A stack's entry in the manifest. `fingerprints` are in the order of the pieces on the sheets."""
    assert stack.component is not None
    entries: list[PrintedPiece] = []
    unread = iter(fingerprints)
    # Most sheets share a form, so its outlines are encoded only once.
    encoded: dict[tuple[Form, str], list[msgspec.Raw]] = {}
    for sheet in stack.sheets:
        form = sheet.form
        for side in _SIDES:
            is_front = side == "front"
            slots = form.fronts if is_front else form.backs
            page = sheet.first_page if is_front else sheet.last_page
            if (form, side) not in encoded:
                encoded[form, side] = [msgspec.Raw(msgspec.json.encode(slot.outline)) for slot in slots]
            for piece, slot, outline in zip(sheet.pieces, slots, encoded[form, side], strict=False):
                entry = PrintedPiece(piece.id, piece.copy, page, side, outline, **(piece.detail or {}))
                entry.holes = slot.loops[1:]
                if is_front:
                    entry.look = next(unread)
                entries.append(entry)
    return PrintedFile(
        path=f"{stack.name}.pdf",
        component=stack.component.name,
        pages=sum(sheet.page_count for sheet in stack.sheets),
        pieces=entries,
        kind=stack.kind,
        lang=stack.lang,
        sheets=len(stack.sheets),
        duplex=stack.duplex,
        paper=stack.paper,
    )


def encode_manifest(
    build: BuildPlan, files: list[PrintedFile], discard: Sequence[Mapping[str, Any]] | None
) -> bytes:
    """The manifest as JSON.

    Its `files` hold one set of pieces for each language asked for, so that a program can count them.
    """
    design = build.design
    manifest: dict[str, Any] = {
        "format": FORMAT,
        # A folder's name may hold bytes that are not text.
        "design": design.name.encode(errors="replace").decode(),
        "players": design.players,
        "paper": build.settings.paper.name,
        "version": design.game.version,
        "fingerprints": Fingerprints.METHOD,
        "languages": build.piece_languages,
        "formats": build.settings.formats,
    }
    if discard is not None:
        manifest["discard"] = discard
    manifest["files"] = [file for file in files if file.lang in build.asked_languages]
    manifest["guided_files"] = [file for file in files if file.lang not in build.asked_languages]
    return msgspec.json.encode(manifest) + b"\n"


class _Version(msgspec.Struct):
    format: int


class _StoredDiscard(msgspec.Struct):
    id: str
    copy: int
    path: str


class StoredManifest(msgspec.Struct):
    """A manifest as it is read back. `version` is the game's, and `fingerprints` their method."""

    files: list[PrintedFile]
    players: int
    paper: str
    version: str | int | float | None = None
    fingerprints: Literal[1, 2] = 1
    languages: list[str] = []
    guided_files: list[PrintedFile] = []
    discard: list[_StoredDiscard] = []
    formats: list[str] = msgspec.field(default_factory=lambda: ["pdf"])

    @property
    def describes_pdfs(self) -> bool:
        return "pdf" in self.formats


def read_manifest(folder: Path) -> StoredManifest | None:
    """The manifest in an output folder, or None if it has none."""
    return read_record(folder / NAME, StoredManifest, FORMAT)


def describes_pdfs(folder: Path) -> bool:
    """Is there a manifest that an export must leave alone?"""
    stored = read_manifest(folder)
    return stored is not None and stored.describes_pdfs


def read_record(path: Path, kind: type[T], newest_format: int) -> T | None:
    """A JSON file that a build wrote, or None if it is not there."""
    try:
        data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        version = msgspec.json.decode(data, type=_Version).format
        if version > newest_format:
            message = f"a newer printkit wrote this, in format {version}. Upgrade printkit."
            raise InputError(str(path), message)
        return msgspec.json.decode(data, type=kind)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, msgspec.MsgspecError, RecursionError) as error:
        message = f"this record of earlier builds cannot be read ({error}). Delete it, and run a full build."
        raise InputError(str(path), message) from None
