"""Shows a game: in words for `--trace`, and as tiles and dice on a table."""

import math
from collections.abc import Collection, Sequence

from printkit.design.model import Design
from printkit.design.tableau import Mark, Placed, Tableau, Tone
from printkit.games.engine import Log
from printkit.games.heckmeck.pieces import WORM_BIT, Dice, Roll, Tile
from printkit.games.heckmeck.rules import Bust, Offer, State, TilePosition


def tell_start(log: Log, table: TilePosition, seat: int, turn: int) -> None:
    """The line that opens a turn."""
    log(f"Turn {turn}, seat {seat + 1}. Grill: {' '.join(str(tile.number) for tile in table.grill)}")


def tell_roll(log: Log, dice: Dice, roll: Roll, value: int | None, state: State) -> None:
    """The line for a roll, and the value kept from it if one could be."""
    kept, _, total = state
    shown = " ".join(str(dice.labels[rolled]) for rolled in reversed(roll.values()))
    if value is None:
        log(f"  rolls {shown}: every face is kept already")
    else:
        wormless = "" if kept & WORM_BIT else ", no worm"
        log(f"  rolls {shown}, keeps {roll.counts[value]} x {dice.labels[value]}: total {total}{wormless}")


def tell_end(log: Log, result: Offer | Bust) -> None:
    """The line for the tile that a turn won or lost."""
    if isinstance(result, Bust):
        returned = f"returns tile {result.returned.number}" if result.returned else "has no tile to return"
        turned = f", and tile {result.turned.number} is turned face down" if result.turned else ""
        log(f"  busts: {returned}{turned}")
    elif result[1] is None:
        log(f"  takes tile {result[0].number}")
    else:
        log(f"  steals tile {result[0].number} from seat {result[1] + 1}")


def tell_scores(log: Log, table: TilePosition) -> None:
    """The lines that end a game."""
    log("The grill is empty.")
    for seat, stack in enumerate(table.stacks):
        tiles = " ".join(str(tile.number) for tile in stack) or "none"
        log(f"Seat {seat + 1}: worms {table.worms(seat)}, tiles {tiles}")


# Tiles and dice, laid out on a table.


_GAP = 3.0
_FRAME = 2.2
_ROW = 18


def _frame(first: Placed, last: Placed, width: float, height: float, tone: Tone) -> Mark:
    left, right = first.x - width / 2 - _FRAME, last.x + width / 2 + _FRAME
    top, bottom = first.y - height / 2 - _FRAME, last.y + height / 2 + _FRAME
    return Mark("frame", ((left, top), (right, top), (right, bottom), (left, bottom)), tone)


def _tile(design: Design, tile: Tile, column: float, row: float, down: bool = False) -> Placed:
    tiles = design.components["tiles"]
    x, y = column * (tiles.shape.width + _GAP), row * (tiles.shape.height + _GAP)
    if down and tiles.back:
        return Placed("tiles", tile.item, x, y, side="back")
    return Placed("tiles", tile.item, x, y, faded=down)


def tile_row(
    design: Design,
    tiles: Sequence[Tile],
    table: TilePosition | None = None,
    marked: Tile | None = None,
    tone: Tone = "good",
) -> Tableau:
    """Tiles side by side; with a `table`, as they lie on its grill: face up, face down or gone."""
    shape = design.components["tiles"].shape
    across = math.ceil(len(tiles) / math.ceil(len(tiles) / _ROW)) if tiles else 1
    placed = {
        tile: _tile(design, tile, place % across, place // across, table is not None and tile in table.turned)
        for place, tile in enumerate(tiles)
        if table is None or tile in table.grill or tile in table.turned
    }
    if marked is None:
        return Tableau(tuple(placed.values()))
    x = placed[marked].x
    top = placed[marked].y - shape.height / 2 - 2 * _GAP
    # A longer row is drawn smaller, with thicker lines.
    length = shape.width * (0.3 + across / 16)
    return Tableau(tuple(placed.values()), (Mark("arrow", ((x, top - length), (x, top)), tone),))


def stack(design: Design, tiles: Sequence[Tile]) -> Tableau:
    """A little askew, so that the lower tiles show."""
    return Tableau(tuple(_tile(design, tile, level / 8, -level / 16) for level, tile in enumerate(tiles)))


def dice_row(
    design: Design, dice: Dice, values: Sequence[int], framed: Collection[int] = (), tone: Tone = "good"
) -> Tableau:
    """One die for each of `values`. Those that show a value in `framed` must be side by side."""
    component = design.components["dice"]
    size = component.shape.size
    item = component.items[0].id
    placed: list[Placed] = []
    for place, value in enumerate(values):
        framing = _FRAME * ((value in framed) != (values[place - 1] in framed))
        x = placed[-1].x + size + _GAP + framing if placed else 0.0
        placed.append(Placed("dice", item, x, 0.0, face=dice.labels[value]))
    chosen = [die for die, value in zip(placed, values, strict=True) if value in framed]
    return Tableau(tuple(placed), (_frame(chosen[0], chosen[-1], size, size, tone),) if chosen else ())


def final_table(design: Design, table: TilePosition) -> Tableau:
    """The grill, then a row for each seat: its number, and its stack from the bottom up."""
    shape = design.components["tiles"].shape
    winners = table.winners()
    grill = sorted(table.grill + table.turned)
    pieces = [_tile(design, tile, place, -0.2, tile in table.turned) for place, tile in enumerate(grill)]
    marks = []
    for seat, tiles in enumerate(table.stacks):
        pieces += (_tile(design, tile, place, seat + 1) for place, tile in enumerate(tiles))
        at = ((-shape.width - 2 * _GAP, (seat + 1) * (shape.height + _GAP)),)
        marks.append(Mark("label", at, size=shape.width / 2, text=str(seat + 1)))
        if seat in winners:
            marks.append(Mark("ring", at, "good", shape.width / 2))
    return Tableau(tuple(pieces), tuple(marks))
