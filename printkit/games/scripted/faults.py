"""What goes wrong in `game.py`, told at the designer's own line."""

import traceback
from types import MappingProxyType

from printkit.errors import CheckFailed, Finding, InputError, PrintkitError, shorten, suggest
from printkit.games.scripted.pieces import GamePiece


class Misuse(Exception):
    """The rules asked the table for something that it cannot do. The text says why, and the remedy."""


class Endless(BaseException):
    """Its text is the limit that was passed. `except Exception` in the rules does not hide it."""


# All that the rules can raise, but for Ctrl-C.
FAULTS = (Exception, SystemExit, Endless)


def fault_in(file: str, source: str, error: BaseException, again: str = "", line: int = 0) -> PrintkitError:
    """`again` says how to repeat it. `line` is blamed if the error came from no line of the file."""
    steps = traceback.walk_tb(error.__traceback__)
    line = next(reversed([at for frame, at in steps if frame.f_code.co_filename == file]), line)
    where = f"{file}, line {line}" if line else file
    text = shorten("".join(source.split("\n")[line - 1 : line]), 80) if line else ""
    at = f"at `{text}`, " if text else ""
    if isinstance(error, Endless):
        message = f"{at}the game had not ended at the limit of {error}. Make sure that it always ends."
        return CheckFailed([Finding("error", where, f"{message} {again}".strip(), "endless-game")])
    return InputError(where, f"{at}{_cause(error)} {again}".strip())


def _cause(error: BaseException) -> str:
    if isinstance(error, Misuse):
        return str(error)
    if isinstance(error, AttributeError) and isinstance(error.obj, GamePiece):
        return f'{error.obj!r} has no field "{error.name}". {suggest(error.name, error.obj._fields)}'
    if isinstance(error, AttributeError) and type(error.obj).__name__ in ("PlayTable", "SeatView"):
        names = [name for name in dir(error.obj) if not name.startswith("_")]
        return f'there is no "{error.name}" to use here. {suggest(error.name, names)}'
    if isinstance(error, AttributeError) and isinstance(error.obj, MappingProxyType):
        return f'a rule value is read by its key. Write table.rules["{error.name}"].'
    if isinstance(error, SystemExit):
        return "the rules end the whole program. Return the scores instead."
    said = f"{type(error).__name__}: {shorten(error, 300)}".rstrip(".: ") + "."
    if isinstance(error, ModuleNotFoundError):
        return f"{said} Install it or, if it is a file of yours, copy it into this one."
    return said
