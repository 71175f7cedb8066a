"""Reads the font files in a design's `fonts/` folder, refuses damaged ones, and picks a style."""

import struct
import sys
from array import array
from pathlib import Path
from typing import Any, NamedTuple

import uharfbuzz as hb

from printkit.core import limits
from printkit.core.files import find_file, read_bytes
from printkit.graphics.text.font import SEMIBOLD, Font, has_color

SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_REGULAR, _BOLD = 400, 700
_VERSION_1, _UNITS_PER_EM = b"\0\1", slice(18, 20)
_DRAWING_TABLES = (
    *(b"glyf", b"loca", b"gvar", b"CFF ", b"CFF2", b"hhea", b"hmtx", b"maxp", b"cmap"),
    *(b"COLR", b"CPAL", b"CBDT", b"CBLC"),
)


class _Table(NamedTuple):
    tag: bytes
    checksum: int
    start: int
    length: int


class FontFile(NamedTuple):
    """One typeface of a file. `families` holds its wide family name, then its narrow one.

    It is `verified` if all that draws has a checksum.
    """

    name: str
    typeface: Any
    families: tuple[str, ...]
    weight: float
    width: float
    italic: bool
    verified: bool

    def distance(self, weight: float, italic: bool, width: float) -> tuple[float, ...]:
        """How far this typeface is from a wanted style; the least is the best."""
        axes = self._axes(weight, italic)
        slanted = self.italic or "ital" in axes or "slnt" in axes
        return slanted != italic, abs(self.width - width), abs(axes.get("wght", self.weight) - weight)

    def font(self, weight: float, bold: bool, italic: bool) -> Font:
        """This typeface in a style. What it cannot do itself is imitated, unless it is in colour."""
        axes = self._axes(weight, italic)
        if has_color(self.typeface):
            bold = italic = False
        return Font(
            self.typeface,
            axes,
            file=self.name,
            verified=self.verified,
            embolden=bold and axes.get("wght", self.weight) < SEMIBOLD,
            slant=italic and not (self.italic or "ital" in axes or "slnt" in axes),
        )

    def _axes(self, weight: float, italic: bool) -> dict[str, float]:
        wanted = {"wght": weight, "ital": 1, "slnt": -12} if italic else {"wght": weight}
        return {
            axis.tag: min(max(wanted[axis.tag], axis.min_value), axis.max_value)
            for axis in self.typeface.axis_infos
            if axis.tag in wanted
        }


def pick(family: list[FontFile], named: FontFile | None, bold: bool, italic: bool) -> Font:
    """A family's font for a style. A file that the design `named` stands for the plain style."""
    fixed = named is not None and not any(axis.tag == "wght" for axis in named.typeface.axis_infos)
    weight = max(named.weight if named and fixed else _REGULAR, _BOLD if bold else 0)
    width = named.width if named else 100
    italic = italic or bool(named and named.italic)
    best = min(family, key=lambda file: (file.distance(weight, italic, width), file is not named))
    return best.font(weight, bold, italic)


def font_names(folder: Path) -> list[str]:
    """The folder's font files, as a design would name them."""
    paths = (path.relative_to(folder) for path in (folder / "fonts").rglob("*"))
    return sorted(
        path.as_posix()
        for path in paths
        # Archives made on a Mac hold a hidden "._" twin of every file.
        if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")
    )


def read_font_file(folder: Path, name: str) -> list[FontFile]:
    """Raises `ValueError` if the file is not a font that can be printed."""
    data = read_bytes(find_file(folder, name), name, limits.FONT_BYTES)
    if data.startswith((b"wOFF", b"wOF2")):
        raise ValueError(f'"{name}" is a web font. Use the TTF or OTF file of that font.')
    blob = hb.Blob(data)
    typefaces = [hb.Face(blob, index) for index in range(min(hb.Face(blob).count, 100))]
    tables = _tables(data)
    if not typefaces or not tables or not all(map(_is_sound, typefaces)):
        raise ValueError(f'"{name}" is damaged, or is not a TTF or OTF font. Replace it or remove it.')
    if not all(_is_intact(data, table) for table in tables):
        raise ValueError(
            f'"{name}" is damaged: a checksum is wrong. Get a fresh copy, or save it again in a font editor.'
        )
    if not all(
        {"glyf", "CFF ", "CFF2"} & set(typeface.table_tags) or has_color(typeface) for typeface in typefaces
    ):
        raise ValueError(f'"{name}" holds neither outlines nor colour pictures. Use another font.')
    verified = all(table.checksum for table in tables if table.tag in _DRAWING_TABLES)
    return [_describe(name, typeface, verified) for typeface in typefaces]


def _is_sound(typeface: Any) -> bool:
    try:
        tags = {*typeface.table_tags, *(axis.tag for axis in typeface.axis_infos)}
    except UnicodeDecodeError:
        return False
    needed = {"head", "hhea", "hmtx", "loca"} if "glyf" in tags else {"head", "hhea", "hmtx"}
    # HarfBuzz carries on with defaults for a header that it cannot read, but PDF readers then print blanks.
    head, hhea = (typeface.reference_table(tag).data for tag in ("head", "hhea"))
    has_headers = head[:2] == hhea[:2] == _VERSION_1 and int.from_bytes(head[_UNITS_PER_EM]) == typeface.upem
    return bool(typeface.glyph_count and typeface.unicodes) and tags >= needed and has_headers


def _tables(data: bytes) -> set[_Table]:
    """Those of every typeface. None at all if the file was cut short, which HarfBuzz would draw as blanks."""
    try:
        starts = [0]
        if data.startswith(b"ttcf"):
            starts = list(struct.unpack_from(f">{min(int.from_bytes(data[8:12]), 100)}I", data, 12))
        tables = {
            _Table(*struct.unpack_from(">4sIII", data, start + 12 + 16 * table))
            for start in starts
            for table in range(min(int.from_bytes(data[start + 4 : start + 6]), 100))
        }
    except struct.error:
        return set()
    # Tables never overlap, and that also bounds the work of summing them.
    fit = sum(table.length for table in tables if table.tag in _DRAWING_TABLES) <= len(data)
    return tables if fit and all(table.start + table.length <= len(data) for table in tables) else set()


def _is_intact(data: bytes, table: _Table) -> bool:
    """A changed byte in these tables gives a blank or a wrong letter, and only their checksum shows it."""
    # Some font tools write no checksums.
    if table.tag not in _DRAWING_TABLES or not table.checksum:
        return True
    end = table.start + table.length
    tail = end - table.length % 4
    words = array("I", data[table.start : tail])
    if sys.byteorder == "little":
        words.byteswap()
    # The last word is padded with zeros, or by careless tools with whatever follows.
    endings = (data[tail:end], data[tail : end + -table.length % 4])
    return (table.checksum - sum(words)) % 2**32 in (int.from_bytes(last.ljust(4, b"\0")) for last in endings)


def _describe(name: str, typeface: Any, verified: bool) -> FontFile:
    style = hb.Font(typeface).get_style_value
    ids = (hb.OTNameIdPredefined.TYPOGRAPHIC_FAMILY, hb.OTNameIdPredefined.FONT_FAMILY)
    families = tuple(filter(None, map(typeface.get_name, ids))) or (Path(name).stem,)
    italic = bool(style(hb.StyleTag.ITALIC) or style(hb.StyleTag.SLANT_ANGLE))
    return FontFile(
        name, typeface, families, style(hb.StyleTag.WEIGHT), style(hb.StyleTag.WIDTH), italic, verified
    )
