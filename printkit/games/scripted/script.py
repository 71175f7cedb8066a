"""Reading `game.py`, and making a program of it whose loops are counted."""

import ast
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain, repeat
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, NoReturn

from printkit import limits
from printkit.design.model import Design
from printkit.errors import InputError, faults_at
from printkit.files.reading import find_file, read_text
from printkit.games.reading import rule_place
from printkit.games.registry import script_name
from printkit.games.scripted.faults import FAULTS, Endless, fault_in
from printkit.games.scripted.trust import is_trusted, remember_trust

_TICK, _ROUNDS = "__tick__", "__rounds__"


class RulesFile(NamedTuple):
    """`file` is what messages call it. The `source` travels to workers, which have no folder."""

    file: str
    source: str


def read_rules_file(design: Design, trust: bool) -> RulesFile | None:
    """The design's own rules, if it names any. They are given only for a folder that the user trusts."""
    if (name := script_name(design)) is None:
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

    def rewind(self) -> None:
        """Count the loops from nought again. Iterators do the counting, as no function is as quick."""
        self._globals[_ROUNDS] = chain(repeat(True, limits.GAME_LOOPS), _OVERRUN)


def _overrun() -> NoReturn:
    raise Endless(f"{limits.GAME_LOOPS:,} rounds of its loops")


_OVERRUN: Iterator[bool] = iter(_overrun, None)


@lru_cache(maxsize=4)
def _compiled(rules: RulesFile) -> CodeType:
    try:
        tree = ast.parse(rules.source, rules.file)
        _count_loops(tree)
        return compile(tree, rules.file, "exec")
    except SyntaxError as error:
        where = f"{rules.file}, line {error.lineno}" if error.lineno else rules.file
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
