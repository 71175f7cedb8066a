"""Imported decks → the text of an ordinary design."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from printkit.geometry import Point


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
