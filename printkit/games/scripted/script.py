"""Loads a `game.py` that the user trusts, and reports its errors at the designer's own line."""

import ast
import contextlib
import hashlib
import secrets
import stat
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain, repeat
from operator import length_hint
from pathlib import Path
from types import CodeType, MappingProxyType
from typing import Any, NamedTuple, NoReturn

from printkit.core import limits, resources
from printkit.core.errors import (
    CheckFailed,
    Finding,
    InputError,
    Place,
    PrintkitError,
    faults_at,
    shorten,
    suggest,
)
from printkit.core.files import find_file, read_text, write_file
from printkit.design.model import Design
from printkit.games.engine import rule_place
from printkit.games.registry import script_name
from printkit.games.scripted.pieces import GamePiece

# What goes wrong in `game.py`, told at the designer's own line.


class Misuse(Exception):
    """The rules asked the table for something that it cannot do. The text says why, and the remedy."""


class EndlessGame(BaseException):
    """Its text is the limit that was passed. `except Exception` in the rules does not hide it."""


# All that the rules can raise, but for Ctrl-C.
FAULTS = (Exception, SystemExit, EndlessGame)


def fault_in(file: str, source: str, error: BaseException, again: str = "", line: int = 0) -> PrintkitError:
    """`again` says how to repeat it. `line` is blamed if the error came from no line of the file."""
    steps = traceback.walk_tb(error.__traceback__)
    line = next(reversed([at for frame, at in steps if frame.f_code.co_filename == file]), line)
    where = Place(file, line=line)
    text = shorten("".join(source.split("\n")[line - 1 : line]), 80) if line else ""
    at = f"at `{text}`, " if text else ""
    if isinstance(error, EndlessGame):
        message = f"{at}the game had not ended at the limit of {error}. Make sure that it always ends."
        return CheckFailed([Finding("error", where, f"{message} {again}".strip(), "endless-game")])
    return InputError(where, f"{at}{_cause(error)} {again}".strip())


def is_wrong_call(error: TypeError) -> bool:
    """Did the function refuse its arguments, rather than fail within?"""
    return not (error.__traceback__ and error.__traceback__.tb_next)


def _cause(error: BaseException) -> str:
    if isinstance(error, Misuse):
        return str(error)
    if isinstance(error, AttributeError) and isinstance(error.obj, GamePiece):
        return f'{error.obj!r} has no field "{error.name}". {suggest(error.name, error.obj._fields)}'
    if isinstance(error, AttributeError) and type(error.obj).__name__ in (
        "PlayTable",
        "HostedTable",
        "SeatView",
    ):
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


# Which folders' programs the user has agreed to run.
#
# A path does not identify a folder, as another may take its place. Nor does an inode number, which is used
# again at once. So a trusted folder gets a marker file with random contents, and the user's configuration
# keeps a fingerprint of that very file. A marker that comes with a design matches no fingerprint.


MARKER = ".printkit-trust"
_RANDOM_BYTES = 32


def remember_trust(folder: Path) -> None:
    """If it cannot be kept, as in a read-only folder, the user is only asked again."""
    if is_trusted(folder):
        return
    with contextlib.suppress(InputError, OSError):
        write_file(folder / MARKER, secrets.token_hex(_RANDOM_BYTES))
        write_file(_record(folder), b"")


def is_trusted(folder: Path) -> bool:
    """Has the user agreed to run this very folder's `game.py`?"""
    try:
        return _record(folder).is_file()
    except OSError:
        return False


def _record(folder: Path) -> Path:
    """The file whose presence says that this folder is trusted. Raises `OSError` if there is no marker."""
    marker = folder / MARKER
    status = marker.lstat()
    if not stat.S_ISREG(status.st_mode):
        raise FileNotFoundError(marker)
    with marker.open("rb") as file:
        contents = file.read(2 * _RANDOM_BYTES)
    # The user's own marker may come back in someone's edited copy, so its contents are not enough.
    # No archive can set a file's change time on Linux or macOS, or its file number on Windows.
    identity = f"{folder.stat().st_ino} {status.st_ino} {status.st_ctime_ns} "
    fingerprint = hashlib.sha256(identity.encode() + contents).hexdigest()
    return resources.config_folder() / "trusted" / fingerprint


# Reading `game.py`, and making a program of it whose loops are counted.


_TICK = "__tick__"
_ROUNDS = "__rounds__"


class RulesFile(NamedTuple):
    """`file` is what messages call it. The `source` travels to workers, which have no folder."""

    file: str
    source: str


def read_rules_file(design: Design, trust: bool) -> RulesFile | None:
    """The design's own rules, if it names any. They are given only for a folder that the user trusts."""
    name = script_name(design)
    if name is None:
        return None
    with faults_at(rule_place(design, "engine")):
        path = find_file(design.folder, name)
    file = str(Path(design.file).parent / name)
    if trust:
        remember_trust(design.folder)
    elif not is_trusted(design.folder):
        raise InputError(
            file,
            "this is a program, which can do whatever you can on this computer, so it was not run. "
            "If you wrote it or have read it, give --trust (in Python, trust=True). That is remembered.",
        )
    return RulesFile(file, read_text(path, file))


class Program:
    """The file, run once. Each has globals of its own. A `quiet` one prints nothing."""

    def __init__(self, rules: RulesFile, quiet: bool = False) -> None:
        self.rules = rules
        # Standard output is for results, and may be JSON.
        speak = (lambda *words, **how: None) if quiet else partial(print, file=sys.stderr)
        # A dataclass looks its module up by name, so the name is that of a real one.
        self._globals: dict[str, Any] = {
            "__name__": __name__,
            "__file__": rules.file,
            "print": speak,
            _TICK: next,
        }
        code = _compiled(rules)
        self._loops_left = repeat(True, limits.GAME_LOOPS)
        self._earlier_loops = 0
        self.rewind()
        try:
            exec(code, self._globals)
        except FAULTS as error:
            raise fault_in(*rules, error) from error
        self.play: Callable[[Any], Any] = self._globals.get("play")  # type: ignore[assignment]
        self.bots: Mapping[str, Callable[..., Any]] = self._globals.get("BOTS", {})
        if not callable(self.play):
            raise InputError(rules.file, "there is no function to play. Add one: def play(table):")
        if not isinstance(self.bots, Mapping) or not all(
            isinstance(name, str) and callable(bot) for name, bot in self.bots.items()
        ):
            raise InputError(f"{rules.file}, BOTS", 'give each function a name: BOTS = {"bold": bold}')
        hints = self._globals.get("hints")
        self.hints: Callable[..., Any] | None = hints if callable(hints) else None
        aim = self._globals.get("PLAY_FOR", "wins")
        if aim not in ("wins", "points"):
            raise InputError(
                f"{rules.file}, PLAY_FOR", f'{shorten(repr(aim))} is no aim. Write "wins" or "points".'
            )
        self.plays_for_points: bool = aim == "points"

    @property
    def loops(self) -> int:
        """The rounds of loops and calls of functions in the file so far, which measure its work."""
        return self._earlier_loops + limits.GAME_LOOPS - length_hint(self._loops_left)

    def rewind(self) -> None:
        """Count the loops from nought again. Iterators do the counting, as no function is as quick."""
        self._earlier_loops = self.loops
        self._loops_left = repeat(True, limits.GAME_LOOPS)
        self._globals[_ROUNDS] = chain(self._loops_left, _OVERRUN)


def _overrun() -> NoReturn:
    raise EndlessGame(f"{limits.GAME_LOOPS:,} rounds of its loops")


_OVERRUN: Iterator[bool] = iter(_overrun, None)


@lru_cache(maxsize=4)
def _compiled(rules: RulesFile) -> CodeType:
    try:
        tree = ast.parse(rules.source, rules.file)
        _count_loops(tree)
        return compile(tree, rules.file, "exec")
    except SyntaxError as error:
        where = Place(rules.file, line=error.lineno)
        raise InputError(where, f"this is not valid Python: {error.msg}. Mend that line.") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise InputError(rules.file, f"this cannot be read as Python: {error}") from None


def _count_loops(tree: ast.Module) -> None:
    """So a loop that never calls the table is stopped too: by its work, in any thread, on any machine."""

    def tick(at: ast.AST) -> ast.Call:
        call = ast.Call(ast.Name(_TICK, ast.Load()), [ast.Name(_ROUNDS, ast.Load())], [])
        return ast.copy_location(call, at)

    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While | ast.For | ast.FunctionDef):
            documented = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
            node.body.insert(documented, ast.copy_location(ast.Expr(tick(node)), node))
        elif isinstance(node, ast.GeneratorExp):
            # Unlike a list's comprehension, it may well run over something endless, such as a cycle of seats.
            for loop in node.generators:
                loop.ifs.insert(0, tick(node))
    ast.fix_missing_locations(tree)
