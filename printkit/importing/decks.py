"""Imported decks, the usual sizes of card, and the design file that is written for them."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from printkit.design.shapes.basic import NAMED_SIZES
from printkit.graphics.geometry import Point

# The usual sizes of card, by which a picture's or a cell's size can be judged.


_INCHES = [(63.5, 88.9), (57.15, 88.9), (69.85, 120.65), (44.45, 63.5)]
_BLEEDS = (3.175, 3.048, 3.0, 2.0)
USUAL: list[Point] = [each for size in (*NAMED_SIZES.values(), *_INCHES) for each in (size, size[::-1])]


def scaled_to(size: Point, asked: Point) -> Point | None:
    """The size that was asked for, turned as `size` is, if that has its shape."""
    width, height = asked if (asked[0] > asked[1]) == (size[0] > size[1]) else asked[::-1]
    return (width, height) if abs(size[0] * height / size[1] - width) < 0.4 else None


def usual_size(size: Point, within: float = 0.3) -> Point | None:
    nearest = min(USUAL, key=lambda each: abs(each[0] - size[0]) + abs(each[1] - size[1]))
    return nearest if max(abs(nearest[0] - size[0]), abs(nearest[1] - size[1])) <= within else None


def with_bleed_of(size: Point, within: float = 0.15) -> Point | None:
    """The usual card that is this size with a usual bleed, unless this size is a usual one itself."""
    cards = (usual_size((size[0] - 2 * bleed, size[1] - 2 * bleed), within) for bleed in _BLEEDS)
    return None if usual_size(size) else next(filter(None, cards), None)


# Imported decks → the text of an ordinary design.


class Overrules(NamedTuple):
    size: Point | None = None
    grid: tuple[int, int] | None = None
    pages: Sequence[range] | None = None
    backs: str | None = None


class ImportedDeck(NamedTuple):
    """`source` is its key for items, as a line of TOML. `bleed` is what its pictures have round the cut."""

    name: str
    size: Point
    source: str
    bleed: float
    has_backs: bool
    pieces: int
    distinct: int


class Imported(NamedTuple):
    """`found` says what was found and guessed, and `doubts` what is to be looked at."""

    decks: list[ImportedDeck]
    files: dict[str, bytes]
    found: list[str]
    doubts: list[str]


def toml_text(text: str) -> str:
    """JSON's escapes are TOML's too, and a design would run anything in double braces."""
    return json.dumps(
        text.encode(errors="replace").decode().replace("{", "(").replace("}", ")"), ensure_ascii=False
    )


def design_text(title: str, decks: Sequence[ImportedDeck]) -> str:
    lines = [
        "format = 1",
        "",
        "[game]",
        f"name = {toml_text(title)}",
        "players = [2, 4]  # printed on the box: correct it",
    ]
    for deck in decks:
        edge = f"inset = {-deck.bleed:g}" if deck.bleed else 'bleed = "mirror"'
        lines += [
            "",
            f"[components.{deck.name}]",
            'shape = "rect"',
            f"size = [{deck.size[0]:g}, {deck.size[1]:g}]",
            deck.source,
            *(
                f'{side} = [{{ type = "image", file = "{{{{ {field} }}}}", fit = "cover", {edge} }}]'
                for side, field in (("front", "file"), ("back", "back"))[: 1 + deck.has_backs]
            ),
        ]
    return "\n".join(lines) + "\n"


def deck_name(number: int) -> str:
    return "cards" if number == 1 else f"cards-{number}"
