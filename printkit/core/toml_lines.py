"""On which line each key of a TOML file stands. tomllib does not say."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from printkit.core.errors import InputError, Place
from printkit.core.files import read_text

Steps = tuple[str | int, ...]

_STRING = r""""{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+\'"""
_TOKEN = re.compile(rf"""#.*|(?:{_STRING}|[^#\[\]{{}},="'\n])++|[\s\S]""")


def steps_of(key: str) -> Steps:
    """`cards.front[1].text` as its names and indexes."""
    steps: list[str | int] = []
    for index, name in re.findall(r"\[(\d+)\]|([^.\[\]]+)", key):
        steps.append(int(index) if index else name)
    return tuple(steps)


def line_in(path: Path, place: Place) -> int | None:
    """The line of a place's key in a file. If the key is not written, that of the table round it."""
    try:
        lines = key_lines(read_text(path, path.name))
    except (InputError, ValueError, StopIteration):
        # It has been changed since it was read.
        return None
    steps = (*place.key, place.unknown_key)
    while steps and steps not in lines:
        steps = steps[:-1]
    return lines.get(steps)


@contextmanager
def naming_lines(path: Path, label: str) -> Iterator[None]:
    """Gives its line to any fault at a key of the file that messages call `label`."""
    try:
        yield
    except InputError as error:
        if error.place.file == label and error.place.key and not error.line:
            error.line = line_in(path, error.place)
        raise


@lru_cache(maxsize=1)
def key_lines(text: str) -> dict[Steps, int]:
    """The line on which each key, table and list entry first appears in valid TOML."""
    lines: dict[Steps, int] = {}
    # How many entries each [[list]] has had so far.
    entries: Counter[Steps] = Counter()
    tokens = _tokens(text)
    table: Steps = ()
    for token, line in tokens:
        if token != "[":
            if next(tokens)[0] == "=":
                key = _note(lines, table, _names(token), line)
                _value(next(tokens), tokens, key, lines)
            continue
        header, _ = next(tokens)
        is_list = header == "["
        if is_list:
            header, _ = next(tokens)
            next(tokens)
        # The closing bracket.
        next(tokens)
        names = _names(header)
        table = ()
        for count, name in enumerate(names, 1):
            table = _note(lines, table, (name,), line)
            if is_list and count == len(names):
                entries[table] += 1
            if entries[table]:
                table = _note(lines, table, (entries[table] - 1,), line)
    return lines


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for token in _TOKEN.findall(text):
        if token.strip() and token[0] != "#":
            yield token.strip(), line
        line += token.count("\n")


def _names(key: str) -> Steps:
    """The parts of a dotted key, without their quotes."""
    names = []
    table = tomllib.loads(f"{key} = 0")
    while table:
        ((name, table),) = table.items()
        names.append(name)
    return tuple(names)


def _note(lines: dict[Steps, int], steps: Steps, more: Steps, line: int) -> Steps:
    """Record the line of each key on the way from `steps` through `more`, and give the last."""
    for step in more:
        steps += (step,)
        lines.setdefault(steps, line)
    return steps


def _value(
    first: tuple[str, int], tokens: Iterator[tuple[str, int]], steps: Steps, lines: dict[Steps, int]
) -> None:
    """Read the value that starts with the token `first`, and record the lines of what it holds."""
    opening, _ = first
    if opening not in ("[", "{"):
        return
    index = 0
    for token, line in tokens:
        if token in ("]", "}"):
            return
        if token == ",":
            index += 1
        elif opening == "[":
            _value((token, line), tokens, _note(lines, steps, (index,), line), lines)
        else:
            # The equals sign.
            next(tokens)
            _value(next(tokens), tokens, _note(lines, steps, _names(token), line), lines)
