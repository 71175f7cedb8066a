"""Reading a design's files, and only those inside its folder."""

import re
import tomllib
from pathlib import Path
from typing import Any

from printkit import limits
from printkit.errors import InputError, shorten, suggest
from printkit.files.encodings import Undecodable, decode
from printkit.files.toml_faults import toml_fault

# tomllib's time and memory grow with the square of a dotted key's length.
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(
    rf"(?m)(?:^|[\[{{,])(?:{_PART}\.){{32}}(?:(?:{_PART}\.){{2000}}|(?:{_PART}\.)*+{_PART}[=\]])"
)


def find_file(folder: Path, name: str) -> Path:
    """The file `name` in a design's folder. Raises `ValueError` if it is missing or lies outside."""
    outside = ValueError(f'"{shorten(name)}" is outside the design\'s folder. Copy the file into the folder.')
    # Designs typed on Windows use backslashes.
    relative = name.strip().replace("\\", "/")
    if not relative or "\0" in relative:
        raise ValueError("this is not a file's name. Give one, such as art/coin.svg.")
    if relative.startswith("/") or ":" in relative:
        raise outside
    try:
        path = (folder / relative).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise outside
        if path.is_file():
            return path
        for usual in ("art", "fonts"):
            if (folder / usual / path.name).is_file():
                raise ValueError(f'there is no file "{shorten(name)}". Did you mean "{usual}/{path.name}"?')
        is_inside = path.parent.is_dir() and path != folder.resolve()
        beside = [entry.name for entry in path.parent.iterdir()] if is_inside else []
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", "its links form a loop")
        raise ValueError(f'"{shorten(name)}" cannot be opened ({cause}). Check its name.') from None
    raise ValueError(f'there is no file "{shorten(name)}". {suggest(path.name, beside, listed=0)}')


def read_bytes(path: Path, where: str, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(min(most, path.stat().st_size) + 1)
    except OSError as error:
        raise InputError(where, f"cannot be read ({error.strerror}). Check the file's permissions.") from None
    if len(data) > most:
        raise InputError(where, f"the file is past the limit of {most / 1e6:g} MB. Make it smaller.")
    return data


def read_text(path: Path, where: str) -> str:
    """A file that a person typed, in any encoding that Notepad saves, with `\\n` line ends."""
    try:
        # A booklet or a catalogue is named after its language.
        return decode(read_bytes(path, where, limits.TEXT_FILE_BYTES), languages=[path.stem])
    except Undecodable as error:
        raise InputError(where, f"{error}. Save it as UTF-8.") from None


def read_toml(path: Path, where: str) -> dict[str, Any]:
    text = read_text(path, where)
    if _DEEP_KEY.search(text):
        raise _too_deep(where)
    try:
        raw = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise toml_fault(error, text, where) from None
    check_nesting(raw, where)
    return raw


def check_nesting(value: object, where: str) -> None:
    level = [value]
    for _ in range(limits.NESTING):
        holders = [
            part.values() if isinstance(part, dict) else part
            for part in level
            if isinstance(part, dict | list)
        ]
        level = [part for holder in holders for part in holder]
    if level:
        raise _too_deep(where)


def _too_deep(where: str) -> InputError:
    return InputError(where, f"tables or lists nest past the limit of {limits.NESTING}. Flatten them.")
