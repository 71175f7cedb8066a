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
    return tuple(int(index) if index else name for index, name in re.findall(r"\[(\d+)\]|([^.\[\]]+)", key))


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
    """`text` is valid TOML."""
    lines: dict[Steps, int] = {}
    entries: Counter[Steps] = Counter()
    tokens, table = _tokens(text), Steps()
    for token, line in tokens:
        if token != "[":
            if next(tokens)[0] == "=":
                _value(next(tokens), tokens, _note(lines, table, _names(token), line), lines)
            continue
        if is_list := (name := next(tokens)[0]) == "[":
            name = next(tokens)[0]
        table, names = (), _names(name)
        for count, step in enumerate(names, 1):
            table = _note(lines, table, (step,), line)
            entries[table] += is_list and count == len(names)
            if entries[table]:
                table = _note(lines, table, (entries[table] - 1,), line)
        for _ in range(1 + is_list):
            next(tokens)
    return lines


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for token in _TOKEN.findall(text):
        if token.strip() and token[0] != "#":
            yield token.strip(), line
        line += token.count("\n")


def _names(key: str) -> Steps:
    names, table = [], tomllib.loads(f"{key} = 0")
    while table:
        ((name, table),) = table.items()
        names.append(name)
    return tuple(names)


def _note(lines: dict[Steps, int], steps: Steps, more: Steps, line: int) -> Steps:
    for step in more:
        steps += (step,)
        lines.setdefault(steps, line)
    return steps


def _value(
    first: tuple[str, int], tokens: Iterator[tuple[str, int]], steps: Steps, lines: dict[Steps, int]
) -> None:
    index = 0
    while first[0] in ("[", "{") and (token := next(tokens))[0] not in ("]", "}"):
        if token[0] == ",":
            index += 1
        elif first[0] == "[":
            _value(token, tokens, _note(lines, steps, (index,), token[1]), lines)
        else:
            next(tokens)
            _value(next(tokens), tokens, _note(lines, steps, _names(token[0]), token[1]), lines)
