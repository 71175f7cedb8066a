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
        """The settings of a variable font that come nearest to a style."""
        wanted = {"wght": weight}
        if italic:
            wanted |= {"ital": 1, "slnt": -12}
        axes = {}
        for axis in self.typeface.axis_infos:
            if axis.tag in wanted:
                axes[axis.tag] = min(max(wanted[axis.tag], axis.min_value), axis.max_value)
        return axes


def pick(family: list[FontFile], named: FontFile | None, bold: bool, italic: bool) -> Font:
    """A family's font for a style. A file that the design `named` stands for the plain style."""
    weight: float = _REGULAR
    width: float = 100
    if named:
        width = named.width
        italic = italic or named.italic
        if not any(axis.tag == "wght" for axis in named.typeface.axis_infos):
            weight = named.weight
    if bold:
        weight = max(weight, _BOLD)
    best = min(family, key=lambda file: (file.distance(weight, italic, width), file is not named))
    return best.font(weight, bold, italic)


def font_names(folder: Path) -> list[str]:
    """The folder's font files, as a design would name them."""
    names = []
    for path in (folder / "fonts").rglob("*"):
        # Archives made on a Mac hold a hidden "._" twin of every file.
        if path.suffix.lower() in SUFFIXES and not path.name.startswith("."):
            names.append(path.relative_to(folder).as_posix())
    return sorted(names)


def read_font_file(folder: Path, name: str) -> list[FontFile]:
    """Each typeface in a file. Raises `ValueError` if the file is not a font that can be printed."""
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
    if not all(map(_can_draw, typefaces)):
        raise ValueError(f'"{name}" holds neither outlines nor colour pictures. Use another font.')
    verified = all(table.checksum for table in tables if table.tag in _DRAWING_TABLES)
    return [_describe(name, typeface, verified) for typeface in typefaces]


def _can_draw(typeface: Any) -> bool:
    return has_color(typeface) or not {"glyf", "CFF ", "CFF2"}.isdisjoint(typeface.table_tags)


def _is_sound(typeface: Any) -> bool:
    try:
        tags = set(typeface.table_tags)
        tags.update(axis.tag for axis in typeface.axis_infos)
    except UnicodeDecodeError:
        return False
    needed = {"head", "hhea", "hmtx"}
    if "glyf" in tags:
        needed.add("loca")
    # HarfBuzz carries on with defaults for a header that it cannot read, but PDF readers then print blanks.
    head = typeface.reference_table("head").data
    hhea = typeface.reference_table("hhea").data
    has_headers = head[:2] == hhea[:2] == _VERSION_1 and int.from_bytes(head[_UNITS_PER_EM]) == typeface.upem
    return bool(typeface.glyph_count and typeface.unicodes) and tags >= needed and has_headers


def _tables(data: bytes) -> set[_Table]:
    """The tables of every typeface, or none if the file was cut short: HarfBuzz would draw blanks."""
    tables = set()
    try:
        starts = [0]
        if data.startswith(b"ttcf"):
            count = min(int.from_bytes(data[8:12]), 100)
            starts = list(struct.unpack_from(f">{count}I", data, 12))
        for start in starts:
            count = min(int.from_bytes(data[start + 4 : start + 6]), 100)
            for index in range(count):
                tables.add(_Table(*struct.unpack_from(">4sIII", data, start + 12 + 16 * index)))
    except struct.error:
        return set()
    if any(table.start + table.length > len(data) for table in tables):
        return set()
    # Tables never overlap, and that also bounds the work of summing them.
    if sum(table.length for table in tables if table.tag in _DRAWING_TABLES) > len(data):
        return set()
    return tables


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
    last_word = (table.checksum - sum(words)) % 2**32
    endings = data[tail:end], data[tail : end + -table.length % 4]
    return any(last_word == int.from_bytes(ending.ljust(4, b"\0")) for ending in endings)


def _describe(name: str, typeface: Any, verified: bool) -> FontFile:
    style = hb.Font(typeface).get_style_value
    ids = (hb.OTNameIdPredefined.TYPOGRAPHIC_FAMILY, hb.OTNameIdPredefined.FONT_FAMILY)
    families = tuple(filter(None, map(typeface.get_name, ids))) or (Path(name).stem,)
    italic = bool(style(hb.StyleTag.ITALIC) or style(hb.StyleTag.SLANT_ANGLE))
    return FontFile(
        name, typeface, families, style(hb.StyleTag.WEIGHT), style(hb.StyleTag.WIDTH), italic, verified
    )
