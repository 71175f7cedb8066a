"""A game told in words, for `--trace`."""

from printkit.games.engine import Log
from printkit.games.heckmeck.pieces import WORM_BIT, Dice, Roll
from printkit.games.heckmeck.rules import Bust, Offer, State, TilePosition


def tell_start(log: Log, table: TilePosition, seat: int, turn: int) -> None:
    log(f"Turn {turn}, seat {seat + 1}. Grill: {' '.join(str(tile.number) for tile in table.grill)}")


def tell_roll(log: Log, dice: Dice, roll: Roll, face: int | None, state: State) -> None:
    kept, _, total = state
    shown = " ".join(str(dice.labels[rolled]) for rolled in reversed(roll.faces()))
    if face is None:
        log(f"  rolls {shown}: every face is kept already")
    else:
        wormless = "" if kept & WORM_BIT else ", no worm"
        log(f"  rolls {shown}, keeps {roll.counts[face]} x {dice.labels[face]}: total {total}{wormless}")


def tell_end(log: Log, result: Offer | Bust) -> None:
    if isinstance(result, Bust):
        returned = f"returns tile {result.returned.number}" if result.returned else "has no tile to return"
        turned = f", and tile {result.turned.number} is turned face down" if result.turned else ""
        log(f"  busts: {returned}{turned}")
    elif result[1] is None:
        log(f"  takes tile {result[0].number}")
    else:
        log(f"  steals tile {result[0].number} from seat {result[1] + 1}")


def tell_scores(log: Log, table: TilePosition) -> None:
    log("The grill is empty.")
    for seat, stack in enumerate(table.stacks):
        tiles = " ".join(str(tile.number) for tile in stack) or "none"
        log(f"Seat {seat + 1}: worms {table.worms(seat)}, tiles {tiles}")
