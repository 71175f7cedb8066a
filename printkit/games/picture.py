"""Lays a view's zones out as one picture, for `simulate --picture`."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from printkit.core.errors import InputError, counted
from printkit.design.model import Design
from printkit.design.tableau import Mark, Placed, Tableau
from printkit.games.view import Board, Choice, Counter, Describe, Host, Phrase, Piece, Row, Thing, View, Zone
from printkit.games.words import translated_words
from printkit.graphics import geometry
from printkit.language.catalogues import load_language

# In millimetres, as the pieces are.
_GAP = 4.0
_ZONE_GAP = 16.0
_TEXT = 8.0
_LEAST_WIDTH = 420.0
# About the width of a letter, as a share of its size.
_LETTER = 0.62
_PILE_LAYERS = 3


class Photographer(Host):
    """Keeps what a watcher sees before choice number `at`, or else at the end."""

    def __init__(self, at: int | None) -> None:
        self._at = at
        self._choices = 0
        self._view: View | None = None

    def choose(self, choice: Choice) -> int:
        self._choices += 1
        if self._choices == self._at:
            self._view = choice.describe(None)
        return super().choose(choice)

    def finish(self, describe: Describe) -> None:
        if self._at is None:
            self._view = describe(None)

    def tableau(self, design: Design, lang: str) -> Tableau:
        """Raises `InputError` if there is nothing to draw."""
        if self._view is None and self._choices:
            raise InputError(
                f"--at {self._at}", f"this game had {counted(self._choices, 'choice')}. Give a lower number."
            )
        if self._view is None or not self._view.zones:
            raise InputError(
                "--picture",
                "this game does not lay out its table. In a game.py, place the pieces with table.zone.",
            )
        return _Picture(design, lang).of(self._view)


def placed(design: Design, piece: Piece) -> Placed:
    """A face-down piece shows the back of its component's first item, since its own might give it away."""
    item = piece.item or design.components[piece.component].items[0].id
    side = "back" if piece.item is None else "front"
    return Placed(piece.component, item, piece.x, piece.y, piece.turn, side, piece.value, scale=piece.scale)  # type: ignore[arg-type]


class _Block(NamedTuple):
    """Part of the picture, within (0, 0, width, height)."""

    pieces: list[Placed]
    marks: list[Mark]
    width: float
    height: float

    def moved(self, right: float, down: float) -> "_Block":
        pieces = [replace(piece, x=piece.x + right, y=piece.y + down) for piece in self.pieces]
        marks = []
        for mark in self.marks:
            marks.append(replace(mark, points=tuple((x + right, y + down) for x, y in mark.points)))
        return self._replace(pieces=pieces, marks=marks)


def _stacked(blocks: list[_Block], gap: float) -> _Block:
    """Centred, one below the other."""
    width = max((block.width for block in blocks), default=0.0)
    pieces: list[Placed] = []
    marks: list[Mark] = []
    down = 0.0
    for block in blocks:
        moved = block.moved((width - block.width) / 2, down)
        pieces += moved.pieces
        marks += moved.marks
        down += block.height + gap
    return _Block(pieces, marks, width, max(down - gap, 0.0))


def _flowed(blocks: list[_Block], gap: float, most_width: float) -> _Block:
    """Side by side, in as many lines as they need."""
    lines: list[_Block] = []
    for block in blocks:
        if not lines or lines[-1].width + gap + block.width > most_width:
            lines.append(block)
            continue
        line = lines[-1]
        moved = block.moved(line.width + gap, 0)
        width = line.width + gap + block.width
        height = max(line.height, block.height)
        lines[-1] = _Block(line.pieces + moved.pieces, line.marks + moved.marks, width, height)
    return _stacked(lines, gap)


class _Picture:
    def __init__(self, design: Design, lang: str) -> None:
        self._design = design
        self._words = translated_words(design, lang)
        self._phrases = {
            **load_language("en").phrases["table"],
            **design.language(lang).phrases.get("table", {}),
        }

    def of(self, view: View) -> Tableau:
        """The zones in the middle, and below them each seat's."""
        middle = [self._zone(zone) for zone in view.zones if zone.seat is None and _has_things(zone)]
        width = max([_LEAST_WIDTH, *(1.4 * block.width for block in middle)])
        seats = []
        for seat in range(self._design.players):
            own = [self._zone(zone) for zone in view.zones if zone.seat == seat and _has_things(zone)]
            title = self._in_words(Phrase("seat_n", {"n": seat + 1}))
            if seat < len(view.scores):
                title += f": {self._in_words(view.scores[seat])}"
            if own or view.scores:
                seats.append(_stacked([_text(title, 1.3 * _TEXT), _flowed(own, _ZONE_GAP / 2, width)], _GAP))
        # Two seats fit side by side, so that the picture is about as wide as it is high.
        width = max([width, *(2 * (block.width + _ZONE_GAP) for block in seats)])
        whole = _stacked([_flowed(middle, _ZONE_GAP, width), _flowed(seats, 2 * _ZONE_GAP, width)], _ZONE_GAP)
        return Tableau(tuple(whole.pieces), tuple(whole.marks))

    def _zone(self, zone: Zone) -> _Block:
        if zone.board:
            return self._board(zone.board)
        rows = [self._row(row) for row in zone.rows if row.things]
        return _stacked([_text(self._in_words(zone.name), _TEXT), *rows], _GAP)

    def _row(self, row: Row) -> _Block:
        blocks = [] if row.label is None else [_text(f"{self._in_words(row.label)}:", _TEXT)]
        for thing in row.things:
            blocks += self._thing(thing)
        return _flowed(blocks, _GAP, _LEAST_WIDTH)

    def _thing(self, thing: Thing) -> list[_Block]:
        if isinstance(thing, list):
            return [block for part in thing for block in self._thing(part)]
        if isinstance(thing, Counter) and isinstance(thing.value, Piece | list):
            return [*self._thing(thing.name), *self._thing(thing.value)]
        if not isinstance(thing, Piece):
            return [_text(self._in_words(thing), _TEXT)]
        layers = range(min(max(thing.count, 1), _PILE_LAYERS))
        return [self._board(Board([replace(thing, x=layer, y=-layer) for layer in layers]))]

    def _board(self, board: Board) -> _Block:
        corners = []
        for piece in board.pieces:
            outline = self._design.components[piece.component].shape.shown_outline
            box = (-outline.width / 2, -outline.height / 2, outline.width, outline.height)
            matrix = geometry.chain(
                geometry.scaling(piece.scale),
                geometry.rotation(piece.turn),
                geometry.translation(piece.x, piece.y),
            )
            corners += geometry.moved(geometry.box_corners(box), matrix)
        marks = []
        for label in board.labels:
            marks.append(
                Mark("badge", ((label.x, label.y),), size=label.size, text=self._in_words(label.thing))
            )
            corners += [
                (label.x - label.size, label.y - label.size),
                (label.x + label.size, label.y + label.size),
            ]
        left, top, width, height = geometry.bounds(corners)
        pieces = [placed(self._design, piece) for piece in board.pieces]
        return _Block(pieces, marks, width, height).moved(-left, -top)

    def _in_words(self, thing: Thing) -> str:
        if isinstance(thing, Phrase):
            values = thing.values
            return re.sub(
                r"\{(\w+)\}", lambda name: self._in_words(values[name[1]]), self._phrases[thing.key]
            )
        if isinstance(thing, Counter):
            return f"{self._in_words(thing.name)} {self._in_words(thing.value)}"
        if isinstance(thing, list):
            return " ".join(map(self._in_words, thing))
        if isinstance(thing, str):
            return self._words.get(thing, thing)
        return f"{thing:g}" if isinstance(thing, int | float) else ""


def _has_things(zone: Zone) -> bool:
    if zone.board:
        return bool(zone.board.pieces or zone.board.labels)
    return any(row.things for row in zone.rows)


def _text(text: str, size: float) -> _Block:
    width = _LETTER * size * len(text)
    return _Block([], [Mark("label", ((width / 2, 0.6 * size),), size=size, text=text)], width, 1.2 * size)
