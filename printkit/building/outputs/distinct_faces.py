"""A build's pieces as whole things, apart from sheets: which look alike, and names for their images."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from printkit.building.plan import BuildPlan
from printkit.core.colors import WHITE
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.shapes.base import PieceSide
from printkit.faces.drawing import Face, Faces
from printkit.faces.fingerprints import Fingerprints
from printkit.graphics import geometry
from printkit.graphics.geometry import Matrix, Path
from printkit.graphics.scene import Group, Page, Shape
from printkit.language.catalogues import Language

_NAME_BYTES = 80


class Variant(NamedTuple):
    """The `copies` of an item that look like copy number `copy`. There is a look for each side."""

    item: Item
    copy: int
    copies: int
    looks: tuple[str, ...]


class DistinctFaces(NamedTuple):
    """One component in one language. `name` is its stack's; with `one_back`, all backs look the same."""

    name: str
    lang: str
    component: Component
    faces: Faces
    kinds: list[Variant]
    one_back: bool
    language: Language

    @property
    def sides(self) -> list[PieceSide]:
        return self.component.shape.sides(bool(self.component.back))

    def draw(self, kind: Variant, side: int) -> Face:
        shown = self.sides[side]
        return self.faces.draw(kind.item, shown.layers, kind.copy, shown.face)

    def distinct(self) -> dict[str, tuple[Variant, int]]:
        """For each look, the first piece and side that has it."""
        found: dict[str, tuple[Variant, int]] = {}
        for kind in self.kinds:
            for side, look in enumerate(kind.looks):
                found.setdefault(look, (kind, side))
        return found

    def stem(self, kind: Variant, side: int) -> str:
        """What to call a side's image."""
        if side and self.one_back:
            return f"{self.name}-back"
        copy = f"-copy-{kind.copy}" if self.faces.differ_by_copy else ""
        return f"{self.name}-{_shortened(kind.item.id)}{copy}-{self.sides[side].name}"


def distinct_faces(build: BuildPlan) -> Iterator[DistinctFaces]:
    for stack in build.stacks:
        if stack.component is None or stack.kind not in ("pieces", "stickers"):
            continue
        faces, looks = build.context(stack.lang).faces(stack.component.name), Fingerprints()
        wanted = {(piece.id, piece.copy) for piece in stack.pieces}
        # A back may have the mirrored outline, and then it is no copy of a front with the same art.
        outlines = [side.outline for side in stack.component.shape.sides(bool(stack.component.back))]
        kinds = []
        for item in stack.component.items:
            copies = [copy for copy in range(1, item.copies + 1) if (item.id, copy) in wanted]
            alike: dict[tuple[str, ...], list[int]] = {}
            for group in [[copy] for copy in copies] if faces.differ_by_copy else filter(None, [copies]):
                sides = faces.draw_all(item, group[0])
                seen = tuple(looks.of([face], outline) for face, outline in zip(sides, outlines, strict=True))
                alike.setdefault(seen, []).extend(group)
            kinds += [Variant(item, group[0], len(group), seen) for seen, group in alike.items()]
        one_back = all(len(kind.looks) == 2 and kind.looks[1] == kinds[0].looks[1] for kind in kinds)
        yield DistinctFaces(
            stack.name,
            stack.lang,
            stack.component,
            faces,
            kinds,
            one_back,
            build.context(stack.lang).language,
        )


def face_page(face: Face, width: float, height: float, matrix: Matrix, clip: Path | None = None) -> Page:
    """A face on white paper, of which only `clip` is kept."""
    if clip is None:
        return Page(width, height, (Group(face, matrix),))
    paper = Shape(geometry.rect_path((-1, -1, width + 2, height + 2)), WHITE)
    return Page(width, height, (Group((paper, Group(face, matrix)), clip=geometry.moved_path(clip, matrix)),))


class FileNames:
    """Names that any system accepts, and that differ even where case and accents' forms are ignored."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._uses: dict[str, int] = {}

    def new(self, stem: str, suffix: str = ".png") -> str:
        safe = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFKC", stem))
        key = safe.upper().casefold() + suffix
        self._uses[key] = uses = self._uses.get(key, 0) + 1
        # No stem keeps a tilde, so this cannot make another's name.
        return f"{self._folder}/{safe}{f'~{uses}' if uses > 1 else ''}{suffix}"


def _shortened(text: str) -> str:
    return unicodedata.normalize("NFKC", text).encode(errors="replace")[:_NAME_BYTES].decode(errors="ignore")
