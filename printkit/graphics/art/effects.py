"""Renders an SVG that has filters, masks, patterns, markers or text as pixels, with resvg."""

import io
import math
import tempfile
from pathlib import Path
from typing import NamedTuple

import pymupdf_fonts
from PIL import Image, ImageFilter

from printkit.core import limits, workers
from printkit.core.errors import shorten
from printkit.core.pixels import png_file
from printkit.core.workers import WorkerLost
from printkit.graphics import scene
from printkit.graphics.art.bitmaps import read_bitmap
from printkit.graphics.art.model import Art, Effects
from printkit.graphics.art.svg.morphology import with_quick_morphology
from printkit.graphics.art.svg.tree import SVG
from printkit.graphics.text.font_files import font_names, read_font_file

# Up to so many pixels, art gets the finer resolution; larger art gets no less than the coarser.
# resvg takes about a second for a million, and only small letters are worth more.
_FINE_DPI, _COARSE_DPI = 600, 300
_FINE_PIXELS, _FINE_PIXELS_WITH_TEXT = 1_000_000, 4_000_000
_FRINGE_PIXELS = 8
_BUILT_IN = "FiraGO"
_BUILT_IN_FILES = ("figo", "figbo", "figit", "figbi")
_GENERIC = ("serif", "sans-serif", "cursive", "fantasy", "monospace")


class SvgFonts(NamedTuple):
    """The design's usable font files, by their content, and what they and the built-in font offer."""

    files: tuple[bytes, ...] = ()
    families: frozenset[str] = frozenset()
    letters: frozenset[int] = frozenset()

    @classmethod
    def of(cls, folder: Path) -> "SvgFonts":
        import uharfbuzz

        files = []
        families = {_BUILT_IN, *_GENERIC}
        letters = set(uharfbuzz.Face(pymupdf_fonts.myfont(_BUILT_IN_FILES[0])).unicodes)
        for name in font_names(folder):
            try:
                font_files = read_font_file(folder, name)
            except ValueError:
                # The text engine reports it.
                continue
            files.append((folder / name).read_bytes())
            for font_file in font_files:
                families.add(font_file.families[0])
                letters.update(font_file.typeface.unicodes)
        return cls(tuple(files), frozenset(families), frozenset(letters))

    def warnings(self, effects: Effects) -> list[str]:
        remedy = "Add a font under fonts/, or convert the text to paths."
        absent = [names[0] for names in effects.families if self.families.isdisjoint(names)]
        found = []
        for name in dict.fromkeys(absent):
            found.append(f'its font "{shorten(name)}" is not in fonts/, so {_BUILT_IN} stands in. {remedy}')
        missing = ""
        for letter in effects.letters:
            if ord(letter) not in self.letters and letter.isprintable():
                missing += letter
        if missing:
            found.append(f'no font has "{shorten(missing, 20)}" for its text. {remedy}')
        return found


def pixel_size(art: Art, scale: float) -> tuple[int, int]:
    """The pixels across and down with which to render art, at `scale` millimetres to a unit."""
    width, height = art.width * scale / 25.4, art.height * scale / 25.4
    area = max(width * height, 1e-9)
    fine = _FINE_PIXELS_WITH_TEXT if art.effects and art.effects.letters else _FINE_PIXELS
    dpi = min(max(math.sqrt(fine / area), _COARSE_DPI), _FINE_DPI, math.sqrt(limits.IMAGE_PIXELS / area) - 1)
    return max(1, math.ceil(width * dpi)), max(1, math.ceil(height * dpi))


def rendered(art: Art, size: tuple[int, int], fonts: SvgFonts) -> scene.Bitmap:
    """The art as a bitmap. resvg has a process to itself, as nothing bounds its time or its memory.

    Raises `ValueError`.
    """
    assert art.effects
    page = f'viewBox="0 0 {art.width!r} {art.height!r}" width="{size[0]}" height="{size[1]}"'
    source = f'<svg xmlns="{SVG}" {page} preserveAspectRatio="none">{art.effects.source}</svg>'
    source = with_quick_morphology(source, size[0] * size[1])
    try:
        data = workers.cached(
            ("effects", source.encode(), *fonts.files),
            lambda: workers.in_subprocess(_render, source, fonts.files, seconds=limits.SVG_RENDER_SECONDS),
        )
    except WorkerLost:
        raise ValueError(
            f"its effects run out of memory, or past the limit of {limits.SVG_RENDER_SECONDS} s. "
            "Export it as PNG."
        ) from None
    return read_bitmap(data)[0]


def _render(source: str, fonts: tuple[bytes, ...]) -> bytes:
    import resvg_py

    if "<text" in source:
        fonts += tuple(map(pymupdf_fonts.myfont, _BUILT_IN_FILES))
    with tempfile.TemporaryDirectory() as folder:
        # resvg takes a missing letter from the first font that has it.
        paths = [Path(folder, f"{number}.ttf") for number in range(len(fonts))]
        for path, data in zip(paths, fonts, strict=True):
            path.write_bytes(data)
        try:
            png = resvg_py.svg_to_bytes(
                source,
                dpi=96,
                skip_system_fonts=True,
                resources_dir=folder,
                font_files=list(map(str, paths)),
                font_family=_BUILT_IN,
                serif_family=_BUILT_IN,
                sans_serif_family=_BUILT_IN,
                cursive_family=_BUILT_IN,
                fantasy_family=_BUILT_IN,
                monospace_family=_BUILT_IN,
            )
        except BaseException as error:
            # A panic in Rust is no `Exception`.
            raise ValueError(f"its effects cannot be drawn ({shorten(error)}). Export it as PNG.") from None
    with Image.open(io.BytesIO(png)) as image:
        return png_file(_without_black_fringe(image))


def _without_black_fringe(image: Image.Image) -> Image.Image:
    """Clear pixels are black, and some viewers mix them into edges. They get their neighbours' colour."""
    alpha = image.getchannel("A")
    if alpha.getextrema()[0] == 255:
        return image.convert("RGB")
    near = image.convert("RGBa").reduce(_FRINGE_PIXELS).filter(ImageFilter.BoxBlur(1)).convert("RGBA")
    ground = near.resize(image.size, Image.Resampling.NEAREST)
    ground.paste(image, alpha.point(lambda level: 255 if level else 0))
    ground.putalpha(alpha)
    return ground
