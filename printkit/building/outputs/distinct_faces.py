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
    """The `copies` of an item that look like copy number `copy`. There is a fingerprint for each side."""

    item: Item
    copy: int
    copies: int
    fingerprints: tuple[str, ...]


class DistinctFaces(NamedTuple):
    """One component in one language. `name` is its stack's; with `one_back`, all backs look the same."""

    name: str
    lang: str
    component: Component
    painter: Faces
    variants: list[Variant]
    one_back: bool
    language: Language

    @property
    def sides(self) -> list[PieceSide]:
        """The sides that each of its pieces has."""
        return self.component.shape.sides(bool(self.component.back))

    def draw(self, variant: Variant, side: int) -> Face:
        """One side of a variant, by its place among `sides`."""
        shown = self.sides[side]
        return self.painter.draw(variant.item, shown.layers, variant.copy, shown.die_value)

    def distinct(self) -> dict[str, tuple[Variant, int]]:
        """For each fingerprint, the first piece and side that has it."""
        found: dict[str, tuple[Variant, int]] = {}
        for variant in self.variants:
            for side, fingerprint in enumerate(variant.fingerprints):
                found.setdefault(fingerprint, (variant, side))
        return found

    def stem(self, variant: Variant, side: int) -> str:
        """What to call a side's image."""
        if side and self.one_back:
            return f"{self.name}-back"
        copy = f"-copy-{variant.copy}" if self.painter.differ_by_copy else ""
        return f"{self.name}-{_shortened(variant.item.id)}{copy}-{self.sides[side].name}"


def distinct_faces(build: BuildPlan) -> Iterator[DistinctFaces]:
    """For each component and language that the build prints."""
    for stack in build.stacks:
        if stack.component is None or stack.kind not in ("pieces", "stickers"):
            continue
        context = build.context(stack.lang)
        painter = context.faces(stack.component.name)
        variants = _variants(painter, {(piece.id, piece.copy) for piece in stack.pieces})
        backs = {variant.fingerprints[1:] for variant in variants}
        yield DistinctFaces(
            name=stack.name,
            lang=stack.lang,
            component=stack.component,
            painter=painter,
            variants=variants,
            one_back=len(backs) == 1 and len(variants[0].fingerprints) == 2,
            language=context.language,
        )


def _variants(painter: Faces, wanted: set[tuple[str, int]]) -> list[Variant]:
    """Of the pieces with these ids and copies."""
    component, method = painter.component, Fingerprints()
    # A back may have the mirrored outline, and then it is no copy of a front with the same art.
    outlines = [side.outline for side in component.shape.sides(bool(component.back))]
    variants = []
    for item in component.items:
        alike: dict[tuple[str, ...], list[int]] = {}
        fingerprints: tuple[str, ...] = ()
        for copy in range(1, item.copies + 1):
            if (item.id, copy) not in wanted:
                continue
            if painter.differ_by_copy or not fingerprints:
                sides = zip(painter.draw_all(item, copy), outlines, strict=True)
                fingerprints = tuple(method.of([face], outline) for face, outline in sides)
            alike.setdefault(fingerprints, []).append(copy)
        for fingerprints, copies in alike.items():
            variants.append(Variant(item, copies[0], len(copies), fingerprints))
    return variants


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
        """A path in the folder that no earlier call has given."""
        safe = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFKC", stem))
        key = safe.upper().casefold() + suffix
        self._uses[key] = self._uses.get(key, 0) + 1
        if self._uses[key] > 1:
            # No stem keeps a tilde, so this cannot make another's name.
            safe += f"~{self._uses[key]}"
        return f"{self._folder}/{safe}{suffix}"


def _shortened(text: str) -> str:
    return unicodedata.normalize("NFKC", text).encode(errors="replace")[:_NAME_BYTES].decode(errors="ignore")
