"""Turns the zones and the options of a `game.py` into one viewer's view, with every secret left out."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from msgspec.structs import replace

from printkit.core.errors import shorten, suggest
from printkit.design.model import Design
from printkit.design.tableau import Point
from printkit.faces.cells import PrintedGrid, printed_grids
from printkit.games.scripted.pieces import GamePiece, parts, pieces_in
from printkit.games.scripted.referee import describe
from printkit.games.scripted.script import Misuse
from printkit.games.view import (
    Board,
    Counter,
    Label,
    Option,
    Piece,
    Question,
    Row,
    Thing,
    Viewer,
    Zone,
    phrase,
)
from printkit.graphics import geometry, hexgrid

OPEN_GRIDS = ("square", "hex")
# Between the pieces of an open grid, and the size of its cells while it has no piece. In millimetres.
_GAP = 0.6
_EMPTY_PITCH = 30.0


class ZoneCall(NamedTuple):
    """The arguments of `table.zone`. `audience` is a bit mask of the seats that see it."""

    name: str
    things: Any
    seat: int | str | None
    audience: int
    on: str | None
    grid: str | None
    pile: bool
    score: bool

    def contents(self) -> Any:
        """What lies there now."""
        if not callable(self.things):
            return self.things
        try:
            return self.things()
        except NameError as error:
            # A zone may be declared before the variable that it shows has a value.
            if "free variable" not in str(error):
                raise
            return []

    def by_seat(self, players: int) -> list[Any]:
        """What each seat has there now."""
        contents = self.contents()
        if isinstance(contents, Mapping):
            return [contents.get(seat, []) for seat in range(players)]
        if not isinstance(contents, Iterable):
            raise Misuse(f'the zone "{self.name}" needs a list with an entry for each seat.')
        return list(contents)[:players]


class Mask:
    """Shows the rules' values as one viewer may see them."""

    def __init__(self, design: Design, viewer: Viewer) -> None:
        self.design = design
        # The bit past the last seat is set only in what was shown to everyone.
        self.bit = 1 << (design.players if viewer is None else viewer)

    def piece(self, piece: GamePiece) -> Piece:
        if not piece._seen & self.bit:
            return Piece(piece._component)
        turn = self.degrees(piece, vars(piece).get("turn", 0))
        return Piece(piece._component, piece._item.rpartition("\0")[2], turn=turn)

    def degrees(self, piece: GamePiece, turn: Any) -> float:
        """A turn below 6 counts quarters, or sixths for a piece with six sides."""
        if not _is_number(turn):
            return 0.0
        if abs(turn) >= 6:
            return float(turn)
        kind = self.design.components[piece._component].shape.kind
        return float(turn * (60 if kind in ("hex", "polyhex") else 90))

    def thing(self, value: Any, *, is_own: bool = False) -> Thing:
        """An object's own words may name a hidden piece, so they are used only for a seat's own options."""
        if isinstance(value, GamePiece):
            return self.piece(value)
        if value is None or isinstance(value, bool):
            return phrase({None: "nothing", True: "yes", False: "no"}[value])
        if type(value) in (int, float) and _is_number(value):
            return value  # type: ignore[no-any-return]
        if isinstance(value, dict):
            return [Counter(self.thing(key), self.thing(each, is_own=is_own)) for key, each in value.items()]
        inner = parts(value)
        if inner is not None:
            return [self.thing(part, is_own=is_own) for part in inner]
        return describe(value, self.bit, in_full=is_own)


class Arrangement(Mask):
    """One view in the making. It notes where each piece and cell lies, so that options can point there."""

    def __init__(self, design: Design, viewer: Viewer, options: Sequence[Any] = ()) -> None:
        """`options` are those of the viewer's own choice, if it has one."""
        super().__init__(design, viewer)
        self.zones: list[Zone] = []
        self.scores: list[Thing] = []
        self._options = options
        self._offered = {id(piece): piece for piece in pieces_in(list(options))}
        # By the id of each offered piece that has been laid out. Keys count up, and so tell only its place.
        self._keys: dict[int, str] = {}
        self._grids: list[_Grid] = []
        self._boards: dict[str, Board] = {}

    def piece(self, piece: GamePiece) -> Piece:
        shown = super().piece(piece)
        if id(piece) not in self._offered:
            return shown
        return replace(shown, key=self._keys.setdefault(id(piece), f"p{len(self._keys)}"))

    def add(self, call: ZoneCall) -> None:
        if not call.audience & self.bit:
            return
        if call.score:
            self.scores = [self.thing(score) for score in call.by_seat(self.design.players)]
        elif call.seat == "each":
            for seat, contents in enumerate(call.by_seat(self.design.players)):
                self._add(call, contents, seat)
        else:
            self._add(call, call.contents(), call.seat)  # type: ignore[arg-type]

    def _add(self, call: ZoneCall, contents: Any, seat: int | None) -> None:
        if call.on or call.grid:
            self._add_board(call, contents, seat)
        else:
            rows = self.rows(contents, is_pile=call.pile, piles_hidden=seat is None)
            self.zones.append(Zone(call.name, rows, seat))

    def rows(self, contents: Any, *, is_pile: bool = False, piles_hidden: bool = True) -> list[Row]:
        """A list is a row, and a list of lists several. A dict has counters, and a row for each list."""
        if isinstance(contents, dict):
            counters: list[Thing] = []
            rows = []
            for key, value in contents.items():
                if parts(value) is None:
                    counters.append(Counter(self.thing(key), self.thing(value)))
                else:
                    rows.append(Row(self._row(value, is_pile, piles_hidden), self.thing(key)))
            return [Row(counters), *rows] if counters else rows
        inner = parts(contents)
        if inner is None:
            return [Row([] if contents is None else [self.thing(contents)])]
        if inner and all(isinstance(part, list) for part in inner):
            return [Row(self._row(part, is_pile, piles_hidden)) for part in inner]
        return [Row(self._row(inner, is_pile, piles_hidden))]

    def _row(self, contents: Any, is_pile: bool, piles_hidden: bool) -> list[Thing]:
        if isinstance(contents, dict):
            return [Counter(self.thing(key), self.thing(value)) for key, value in contents.items()]
        things = parts(contents) or ()
        if things and all(isinstance(thing, GamePiece) for thing in things):
            is_deck = piles_hidden and not any(piece._seen & self.bit for piece in things)
            is_spread = any(id(piece) in self._offered for piece in things[:-1])
            if (is_pile or is_deck) and not is_spread:
                return [replace(self.piece(things[-1]), count=len(things))]
        return [self.thing(thing) for thing in things]

    def _add_board(self, call: ZoneCall, contents: Any, seat: int | None) -> None:
        by_cell = _by_cell(call.name, contents)
        grid: _Grid
        if call.on:
            component, printed = _printed_grid(self.design, call.on, list(by_cell))
            place = f"{component}/{seat}"
            if place not in self._boards:
                self._boards[place] = Board([_whole_board(self.design, component)])
                self.zones.append(Zone(call.name, seat=seat, board=self._boards[place]))
            grid = _PrintedCells(self._boards[place], f"g{len(self._grids)}", printed)
        else:
            lying = pieces_in([*by_cell.values(), *self._offered.values()])
            sizes = [self.design.components[piece._component].shape.size for piece in lying]
            pitch = max(sizes, default=_EMPTY_PITCH) + _GAP
            grid = _OpenCells(Board([]), f"g{len(self._grids)}", call.grid == "hex", pitch)
            self.zones.append(Zone(call.name, seat=seat, board=grid.board))
        # A choice of a cell means one on the chooser's own board, or on one in the middle.
        if seat is None or 1 << seat == self.bit:
            self._grids.append(grid)
        for cell, things in by_cell.items():
            corners = grid.corners(cell)
            if corners is None:
                raise Misuse(f'the zone "{call.name}" has no cell {shorten(repr(cell))}. {grid.remedy}')
            self._lay(grid, corners, things)

    def _lay(self, grid: "_Grid", corners: Sequence[Point], things: list[Any]) -> None:
        """Pieces that share a cell lie a little apart, and none is larger than the cell."""
        left, top, width, height = geometry.bounds(corners)
        x, y = left + width / 2, top + height / 2
        small = [
            thing for thing in things if self._size(thing) < 0.95 * min(width, height) or grid.is_printed
        ]
        step = 0.5 * width / max(len(small), 1)
        offset = -step * (len(small) - 1) / 2
        for thing in things:
            shift = 0.0
            if any(thing is other for other in small):
                shift = offset
                offset += step
            shown = self.thing(thing)
            if not isinstance(shown, Piece):
                grid.board.labels.append(Label(shown, x + shift, y, 0.4 * height))
                continue
            scale = min(1.0, max(width, height) / self._size(thing)) if grid.is_printed else 1.0
            grid.board.pieces.append(replace(shown, x=x + shift, y=y, scale=scale))

    def _size(self, thing: Any) -> float:
        if not isinstance(thing, GamePiece):
            return 0.0
        shape = self.design.components[thing._component].shape
        return max(shape.width, shape.height)

    def question(self, about: Any) -> Question:
        """The viewer's choice. Add the zones first."""
        prompt: Thing = phrase("your_choice")
        rows: list[Row] = []
        if isinstance(about, str):
            prompt = str(about)
        elif about is not None and self.zones:
            rows = Arrangement(self.design, self.bit.bit_length() - 1).rows(about)
        elif about is not None:
            self.zones.append(Zone(phrase("situation"), self.rows(about)))
        tray = [self.piece(piece) for key, piece in self._offered.items() if key not in self._keys]
        return Question(prompt, [self._option(option) for option in self._options], rows, tray)

    def _option(self, option: Any) -> Option:
        pieces: list[GamePiece] = []
        cells: list[str] = []
        words: list[Thing] = []
        turn = None
        follows_open_cell = False
        for part in _option_parts(option):
            grid = next((grid for grid in self._grids if _is_pair(part) and grid.corners(part)), None)
            if isinstance(part, GamePiece):
                pieces.append(part)
            elif grid:
                cells.append(grid.offer(part))
            elif follows_open_cell and pieces and _is_number(part):
                turn = self.degrees(pieces[0], part)
            else:
                words.append(self.thing(part, is_own=True))
            follows_open_cell = grid is not None and not grid.is_printed
        keys = [self._keys[id(piece)] for piece in pieces]
        return Option(pieces=keys, cells=cells, turn=turn, words=words)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(type(part) is int for part in value)


def _option_parts(option: Any) -> list[Any]:
    """Its pieces, cells and words, in order."""
    inner = parts(option)
    if not inner or _is_pair(option):
        return [option]
    found = []
    for part in inner:
        found += _option_parts(part) if pieces_in(part) else [part]
    return found


# Cells: those printed on a component, and those of a grid with no edge.


class _Grid:
    is_printed = False
    remedy = "Give a pair of whole numbers."

    def __init__(self, board: Board, name: str) -> None:
        self.board = board
        self._name = name

    def corners(self, cell: Any) -> Sequence[Point] | None:
        """None if there is no such cell."""
        raise NotImplementedError

    def offer(self, cell: tuple[int, int]) -> str:
        """Put a cell on the board, for a person to click. Returns its key."""
        key = f"{self._name}:{cell[0]},{cell[1]}"
        self.board.cells[key] = self.corners(cell) or ()
        return key


class _PrintedCells(_Grid):
    is_printed = True
    remedy = "A grid's cell is (row, column), and a track's is its number. Each counts from 0."

    def __init__(self, board: Board, name: str, printed: PrintedGrid) -> None:
        super().__init__(board, name)
        self._printed = printed

    def corners(self, cell: Any) -> Sequence[Point] | None:
        return self._printed.cells.get(cell)


class _OpenCells(_Grid):
    def __init__(self, board: Board, name: str, is_hex: bool, pitch: float) -> None:
        super().__init__(board, name)
        self._is_hex = is_hex
        self._pitch = pitch

    def corners(self, cell: Any) -> Sequence[Point] | None:
        if not _is_pair(cell):
            return None
        pitch = self._pitch
        if self._is_hex:
            return hexgrid.corners(*hexgrid.centre(cell, pitch), pitch)
        row, column = cell
        return geometry.box_corners((column * pitch, row * pitch, pitch, pitch))


def _by_cell(name: str, contents: Any) -> dict[Any, list[Any]]:
    """From a dict, or from pairs, which may name a cell twice."""
    by_cell: dict[Any, list[Any]] = {}
    try:
        for cell, things in contents.items() if isinstance(contents, Mapping) else contents:
            listed = things if isinstance(things, list | tuple) else [things]
            by_cell.setdefault(cell, []).extend(thing for thing in listed if thing is not None)
    except (TypeError, ValueError):
        raise Misuse(f'the zone "{name}" lies on cells. Give a dict from each cell to its pieces.') from None
    return by_cell


def _printed_grid(design: Design, on: str, cells: list[Any]) -> tuple[str, PrintedGrid]:
    """For `board`, its first track if the cells are numbers, else its first grid. `board.hive` names one."""
    component, _, layer = on.partition(".")
    if component not in design.components:
        raise Misuse(f'there is no component "{shorten(component)}". {suggest(component, design.components)}')
    grids = printed_grids(design, component)
    if layer:
        grids = [grid for grid in grids if grid.name == layer]
    if not grids:
        wanted = f'named "{shorten(layer)}"' if layer else "on its front"
        raise Misuse(f'"{component}" has no grid or track {wanted}. Add one, or use grid="square".')
    wants_track = bool(cells) and not _is_pair(cells[0])
    return component, next((grid for grid in grids if grid.is_track == wants_track), grids[0])


def _whole_board(design: Design, name: str) -> Piece:
    component = design.components[name]
    x, y = component.shape.width / 2, component.shape.height / 2
    return Piece(name, component.items[0].id, x=x, y=y)
