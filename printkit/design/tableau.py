"""Pieces lying on a table, as an engine or a booklet describes them. `faces` makes the picture."""

from typing import Literal

from msgspec import Struct

Point = tuple[float, float]
Tone = Literal["plain", "good", "bad"]


class Placed(Struct, frozen=True):
    """One piece, its bounding box centred on (x, y) in millimetres, turned clockwise by `turn` degrees."""

    component: str
    item: str
    x: float
    y: float
    turn: float = 0.0
    side: Literal["front", "back"] = "front"
    face: int | float | str | None = None
    faded: bool = False
    scale: float = 1.0


class Mark(Struct, frozen=True):
    """A note drawn over the pieces.

    `ring` circles its one point at `size` mm radius; `line` and `arrow` run through their points;
    `frame` joins them in a loop; `badge` is a disc of `size` mm radius, with a tick or a cross by `tone`;
    `label` centres `text`, `size` mm high, with its digits in the reader's language.
    A badge shows `text` in place of its sign, and the other marks on a small plate.
    """

    kind: Literal["ring", "line", "arrow", "frame", "badge", "label"]
    points: tuple[Point, ...]
    tone: Tone = "plain"
    size: float = 6.0
    text: str = ""


class Tableau(Struct, frozen=True):
    """Pieces, bottom first, and the marks over them."""

    pieces: tuple[Placed, ...]
    marks: tuple[Mark, ...] = ()
