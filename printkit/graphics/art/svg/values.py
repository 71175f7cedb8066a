"""Parses an SVG's numbers, lengths, transforms and colours."""

import math
import re
from colorsys import hls_to_rgb
from functools import lru_cache

from printkit.core import limits
from printkit.core.colors import Color, parse_color
from printkit.core.errors import shorten
from printkit.graphics.geometry import (
    IDENTITY,
    Box,
    Matrix,
    Point,
    chain,
    rotation,
    scaling,
    translation,
)
from printkit.graphics.path_data import NUMBER

_QUANTITY = re.compile(rf"({NUMBER})\s*+(%|[a-z]*+)", re.I)
_PIXELS = {
    "": 1,
    "px": 1,
    "pt": 96 / 72,
    "pc": 16,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "q": 96 / 101.6,
    "rem": 16,
    "em": 16,
    "ex": 8,
}
_DEGREES = {"deg": 1, "rad": 180 / math.pi, "grad": 0.9, "turn": 360}
_UNITS = _PIXELS | _DEGREES
_HEX = re.compile("#[0-9a-fA-F]{6}")
_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_FUNCTION = re.compile(r"[\s,]*+([a-zA-Z]++)\s*+\(([^()]*+)\)[\s,]*+")


class Unreadable(ValueError):
    """A value that is wrong, as opposed to a file that is past a limit."""

    def __init__(self, kind: str, text: str) -> None:
        super().__init__(f'the {kind} "{shorten(text, 40)}" cannot be read. Correct it.')


@lru_cache(maxsize=1024)
def length(text: str, whole: float = 1.0) -> float:
    """In user units; a percentage is a share of `whole`."""
    found = _QUANTITY.fullmatch(text.strip())
    if not found:
        raise Unreadable("number", text)
    unit = whole / 100 if found[2] == "%" else _UNITS.get(found[2].lower())
    if unit is None or not abs(float(found[1]) * unit) <= limits.COORDINATE:
        raise Unreadable("number", text)
    return float(found[1]) * unit


def lengths(text: str, whole: float = 1.0) -> list[float]:
    """A list of lengths, parted by spaces or commas."""
    if _QUANTITY.sub("", text).replace(",", "").strip():
        raise Unreadable("list of numbers", text)
    return [length(found[0], whole) for found in _QUANTITY.finditer(text)]


@lru_cache(maxsize=64)
def dashes(text: str, whole: float) -> tuple[float, ...]:
    """An even number of lengths, or none for a solid line."""
    if len(text) > limits.TEXT_CHARACTERS:
        raise Unreadable("dash pattern", text)
    if text == "none":
        return ()
    dash = tuple(lengths(text, whole))
    if sum(dash) <= 0 or min(dash) < 0:
        return ()
    if len(dash) % 2:
        return dash * 2
    return dash


@lru_cache(maxsize=256)
def share(text: str) -> float:
    """A number or a percentage, held between 0 and 1."""
    return min(1.0, max(0.0, length(text)))


@lru_cache(maxsize=256)
def transform(text: str) -> Matrix:
    """The matrix that a list of transform functions comes to."""
    if text == "none":
        return IDENTITY
    if len(text) >= limits.TEXT_CHARACTERS:
        raise Unreadable("transform", text)
    matrix = IDENTITY
    position = 0
    while position < len(text):
        found = _FUNCTION.match(text, position)
        step = found and _step(found[1].lower(), lengths(found[2]))
        if not found or not step:
            raise Unreadable("transform", text)
        matrix = chain(step, matrix)
        position = found.end()
    if not all(abs(value) <= limits.COORDINATE for value in matrix):
        raise Unreadable("transform", text)
    return matrix


def _step(name: str, numbers: list[float]) -> Matrix | None:
    match name, numbers:
        case "matrix", [a, b, c, d, e, f]:
            return (a, b, c, d, e, f)
        case "translate" | "translatex", [x]:
            return translation(x, 0)
        case "translatey", [y]:
            return translation(0, y)
        case "translate", [x, y]:
            return translation(x, y)
        case "scale", [_] | [_, _]:
            return scaling(*numbers)
        case "scalex", [x]:
            return scaling(x, 1)
        case "scaley", [y]:
            return scaling(1, y)
        case "rotate", [_] | [_, _, _]:
            return rotation(*numbers)
        case "skewx", [angle]:
            return (1, 0, math.tan(math.radians(angle)), 1, 0, 0)
        case "skewy", [angle]:
            return (1, math.tan(math.radians(angle)), 0, 1, 0, 0)
    return None


def origin(text: str, box: Box) -> Point:
    """The point of `box` that a `transform-origin` names."""
    x, y, *_ = *text.lower().split(), "center", "center"
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    return box[0] + length(_SIDES.get(x, x), box[2]), box[1] + length(_SIDES.get(y, y), box[3])


def view_box(text: str) -> Box | None:
    """The box that a `viewBox` attribute gives, or None if it is empty."""
    if not text:
        return None
    numbers = lengths(text[:200])
    if len(numbers) != 4 or min(numbers[2:]) < 1 / limits.COORDINATE:
        raise Unreadable("viewBox", text)
    return numbers[0], numbers[1], numbers[2], numbers[3]


def fitted(content: Box, port: Box, aspect: str) -> Matrix:
    """Map `content` into `port`, as `preserveAspectRatio` asks."""
    across, down = port[2] / content[2], port[3] / content[3]
    if "none" not in aspect:
        across = down = max(across, down) if "slice" in aspect else min(across, down)
    left = _alignment(aspect, "xMin", "xMax")
    top = _alignment(aspect, "YMin", "YMax")
    x = port[0] + (port[2] - content[2] * across) * left - content[0] * across
    y = port[1] + (port[3] - content[3] * down) * top - content[1] * down
    return (across, 0, 0, down, x, y)


def _alignment(aspect: str, start: str, end: str) -> float:
    """The share of the spare room that goes before the content."""
    if start in aspect:
        return 0
    if end in aspect:
        return 1
    return 0.5


@lru_cache(maxsize=1024)
def color(text: str) -> tuple[Color, float]:
    """A CSS colour and its opacity."""
    if _HEX.fullmatch(text):
        return Color(*bytes.fromhex(text[1:])), 1.0
    # Editors add a print colour after the sRGB one.
    word = re.split("icc-color|device-cmyk", text[:200].lower())[0].strip()
    if word == "transparent":
        return Color(0, 0, 0), 0.0
    try:
        if re.fullmatch("#(?:[0-9a-f]{4}){1,2}", word):
            digits = len(word) // 4
            return parse_color(word[:-digits], {}), int(word[-digits:], 16) / (16**digits - 1)
        found = _FUNCTION.fullmatch(word)
        if not found:
            return parse_color(word, {}), 1.0
        if found[1] not in ("rgb", "rgba", "hsl", "hsla"):
            from coloraide import Color as CssColor

            *shares, opacity = CssColor(word).convert("srgb").clip().normalize(nans=False)[:]
            return Color(*(round(255 * part) for part in shares)), opacity
        first, second, third, *alpha = found[2].replace(",", " ").replace("/", " ").split()
        if found[1] in ("rgb", "rgba"):
            channels = [length(part, 255) for part in (first, second, third)]
        else:
            channels = [255 * part for part in hls_to_rgb(length(first) / 360, share(third), share(second))]
        red, green, blue = (min(255, max(0, int(part + 0.5))) for part in channels)
        return Color(red, green, blue), share(alpha[0] if alpha else "1")
    except ValueError:
        raise Unreadable("colour", text) from None
