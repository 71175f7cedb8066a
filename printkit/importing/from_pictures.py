"""A folder of card pictures → a deck for each shape of picture."""

import contextlib
import re
from collections.abc import Callable, Sequence
from operator import truediv
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from PIL import Image

from printkit.core import limits
from printkit.core.errors import InputError, counted, faults_at
from printkit.core.files import read_bytes
from printkit.design.sources import PICTURE_SUFFIXES, NamedPicture, named_pictures
from printkit.graphics.art.bitmaps import read_bitmap
from printkit.graphics.art.loading import load_art
from printkit.graphics.art.svg.metadata import svg_without_metadata
from printkit.graphics.art.svg.tree import is_svg
from printkit.graphics.geometry import Point
from printkit.importing.decks import (
    USUAL,
    Imported,
    ImportedDeck,
    Overrules,
    deck_name,
    usual_size,
    with_bleed_of,
)

_ALIKE = 0.02
_OTHER_SIZE = 1.25
_USUAL_DPI = (300, 600, 1200, 800)
# Programs write 72 or 96 when they know no better.
_LEAST_TRUE_DPI = 140
_BLEEDS = (1.0, 6.5)
_LONG_SIDE = 88.0
_SUFFIXES = {"jpeg": [".jpg", ".jpeg"], "png": [".png"]}
_BACK = re.compile("back(?!ground|pack)|гръб|پشت", re.I)


class _Measure(NamedTuple):
    size: Point
    bleed: float
    # What the size follows from. Nothing, if it is a guess.
    by: str


def import_pictures(
    source: Path, asked: Overrules, progress: Callable[[int, int], None] | None = None
) -> Imported:
    for flag, idle in (
        ("grid", asked.grid),
        ("pages", asked.pages),
        ("backs", asked.backs not in (None, "none")),
    ):
        if idle:
            raise InputError(
                f"--{flag}", "this is for a PDF. Pictures give their order and backs by their names."
            )
    paths = (path.relative_to(source) for path in source.rglob("*") if path.is_file())
    files = [path for path in paths if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
    names = [path.as_posix() for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
    if len(names) > limits.IMPORT_PICTURES:
        raise InputError(
            str(source),
            f"{len(names):,} pictures are past the limit of {limits.IMPORT_PICTURES:,}. Import fewer "
            f"at a time.",
        )
    fronts = [front for front in named_pictures(names) if front.copies]
    if not fronts:
        raise InputError(
            str(source), "this folder holds no picture of a card's front. Give one that does, or a PDF."
        )
    shapes: dict[float, list[NamedPicture]] = {}
    heights: dict[str, float] = {}
    for done, front in enumerate(fronts):
        width, heights[front.file] = _extent(source, front.file)
        aspect = width / heights[front.file]
        known = next((each for each in shapes if abs(each / aspect - 1) < _ALIKE), aspect)
        shapes.setdefault(known, []).append(front._replace(back="") if asked.backs else front)
        if progress:
            progress(done + 1, len(fronts))
    result = Imported([], {}, [], [])
    for number, (aspect, deck) in enumerate(sorted(shapes.items(), key=lambda entry: -len(entry[1])), 1):
        measure = (
            _given(asked.size, aspect)
            if asked.size and number == 1
            else _measured(source / deck[0].file, aspect)
        )
        _add_deck(result, source, deck_name(number), deck, measure, aspect)
        small, *_, large = sorted((front.file for front in (deck[0], *deck)), key=heights.__getitem__)
        if heights[large] > _OTHER_SIZE * heights[small]:
            result.doubts.append(
                f"{deck_name(number)}: {small} is much smaller than {large}, but will print as large. If the "
                f"pieces differ in size, import them from separate folders."
            )
    if not (asked.backs or any(front.back for front in fronts)) and (
        hinted := list(filter(_BACK.search, names))
    ):
        result.doubts.append(
            f"{min(hinted)} was not taken as a back. If it is one, name it back.png, or after its front, as "
            f"in fox back.png, and put it beside the fronts."
        )
    if others := sorted({path.as_posix() for path in files} - set(names)):
        result.found.append(f"Left out {counted(len(others), 'file')} of other kinds, such as {others[0]}.")
    return result


def _extent(source: Path, name: str) -> Point:
    with faults_at(str(source)):
        art = load_art(source, name)
    return art.width, art.height


def _given(size: Point, aspect: float) -> _Measure:
    """A picture that is squarer than the card holds a bleed."""
    width, height = size if (size[0] > size[1]) == (aspect > 1) else size[::-1]
    bleed = (aspect * height - width) / (1 - aspect) / 2 if abs(aspect - 1) > _ALIKE else 0
    return _Measure((width, height), round(bleed, 2) if _BLEEDS[0] < bleed < _BLEEDS[1] else 0, "--size")


def _measured(path: Path, aspect: float) -> _Measure:
    pixels, stated = 0, 0.0
    # An SVG file has neither.
    with contextlib.suppress(OSError), Image.open(path) as image:
        pixels, stated = max(image.size), float(image.info.get("dpi", [0])[0])

    def size_at(long: float) -> Point:
        return round(long * min(aspect, 1), 1), round(long / max(aspect, 1), 1)

    for dpi in (stated,) if stated >= _LEAST_TRUE_DPI else _USUAL_DPI:
        size = size_at(pixels / dpi * 25.4)
        if card := usual_size(size) or with_bleed_of(size):
            bleed = round((size[1] - card[1]) / 2, 2)
            return _Measure(
                card, bleed if bleed > _BLEEDS[0] else 0, f"the pictures' pixels at {dpi:.0f} dpi"
            )
    if stated >= _LEAST_TRUE_DPI:
        return _Measure(size_at(pixels / stated * 25.4), 0, f"the pictures' own {stated:.0f} dpi")
    alike = (size for size in USUAL if abs(size[0] / size[1] / aspect - 1) < _ALIKE / 2)
    return _Measure(next(alike, size_at(_LONG_SIDE)), 0, "")


def _add_picture(result: Imported, source: Path, file: str, folder: str) -> None:
    """As it would be printed, and so without its metadata."""
    path = source / file
    data = read_bytes(path, str(path), limits.IMAGE_BYTES)
    with faults_at(str(path)):
        if is_svg(data):
            suffixes, data = [".svg"], svg_without_metadata(data)
        else:
            bitmap, notes = read_bitmap(data)
            suffixes, data = _SUFFIXES[bitmap.kind], bitmap.data
            result.doubts.extend(f"{file}: {note}" for note in notes)
    copy = PurePosixPath(folder, file)
    if copy.suffix.lower() not in suffixes:
        copy = copy.with_suffix(suffixes[0])
    if str(copy).casefold() in map(str.casefold, result.files):
        raise InputError(str(path), f"this and another picture would both become {copy}. Rename one of them.")
    result.files[str(copy)] = data


def _add_deck(
    result: Imported,
    source: Path,
    name: str,
    fronts: Sequence[NamedPicture],
    measure: _Measure,
    aspect: float,
) -> None:
    (width, height), bleed, by = measure
    backs = dict.fromkeys(front.back for front in fronts if front.back)
    for file in (*(front.file for front in fronts), *backs):
        _add_picture(result, source, file, f"art/{name}")
    pattern = "**/*" if any("/" in front.file for front in fronts) else "*"
    pieces = sum(front.copies for front in fronts)
    result.decks.append(
        ImportedDeck(
            name, (width, height), f'images = "art/{name}/{pattern}"', bleed, bool(backs), pieces, len(fronts)
        )
    )
    result.found.extend(
        [
            f"{name}: {counted(pieces, 'card')}, {len(fronts)} different, of {width:g} × {height:g} "
            f"mm, by {by or 'a guess'}.",
            f"  Backs: {counted(len(backs), 'picture') if backs else 'none found; name one back.png'}.",
            f"  Bleed: {bleed:g} mm, the pictures' own."
            if bleed
            else "  Bleed: mirrored from the pictures' edges.",
        ]
    )
    if not by:
        result.doubts.append(
            f"{name}: the pictures do not say how large they are, so {width:g} × {height:g} mm is a "
            f"guess. If it is wrong, import again with --size."
        )
    if abs((width + 2 * bleed) / (height + 2 * bleed) / aspect - 1) > _ALIKE:
        result.doubts.append(
            f"{name}: the pictures have another shape than {width:g} × {height:g} mm, and are "
            f"cropped. Check --size."
        )
    if backs and (bare := [front.file for front in fronts if not front.back]):
        result.doubts.append(
            f"{name}: {counted(len(bare), 'card')}, such as {bare[0]}, will have a blank back. Add back.png."
        )
    if odd := [back for back in backs if abs(truediv(*_extent(source, back)) / aspect - 1) > _ALIKE]:
        result.doubts.append(
            f"{name}: {odd[0]} has another shape than its fronts, and is cropped. Give them a back of "
            f"their own."
        )
