"""Reading a design's files, and only those inside its folder."""

import errno
import os
import re
import tomllib
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from printkit import limits
from printkit.errors import InputError, shorten
from printkit.files.encodings import Decoded, Undecodable, composed, decode
from printkit.files.toml_faults import toml_fault

# tomllib's time and memory grow with the square of a dotted key's length.
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(
    rf"(?m)(?:^|[\[{{,])(?:{_PART}\.){{32}}(?:(?:{_PART}\.){{2000}}|(?:{_PART}\.)*+{_PART}[=\]])"
)


class MissingFile(ValueError):
    """A name inside the design's folder that no file has."""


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
        path = _as_stored(folder, relative).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise outside
        if path.is_file():
            return path
        remedy = _nearest_file(folder.resolve(), path)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", "its links form a loop")
        raise ValueError(f'"{shorten(name)}" cannot be opened ({cause}). Check its name.') from None
    raise MissingFile(f'there is no file "{shorten(name)}". {remedy}')


def _as_stored(folder: Path, relative: str) -> Path:
    """The path as the disk spells it. A Mac may store the é of a name as an e and an accent."""
    path = folder
    for part in relative.split("/"):
        if not part.isascii() and not (path / part).exists() and path.is_dir():
            alike = [entry.name for entry in path.iterdir() if composed(entry.name) == composed(part)]
            part = min(alike, default=part)
        path /= part
    return path


def _nearest_file(root: Path, path: Path) -> str:
    """Windows and macOS overlook the case of a name, so a design made there may have it wrong."""
    for parts in (path.relative_to(root).parts, ("art", path.name), ("fonts", path.name)):
        found = root
        for part in parts:
            found /= _names_in(found, root).get(part.casefold(), part)
        if found.is_file() and found.resolve().is_relative_to(root):
            return f'Did you mean "{found.relative_to(root).as_posix()}"?'
    beside = _names_in(path.parent, root)
    close = get_close_matches(path.name.casefold(), beside, n=1)
    return f'Did you mean "{beside[close[0]]}"?' if close else "Check the spelling."


def _names_in(folder: Path, root: Path) -> dict[str, str]:
    is_inside = folder.is_dir() and folder.resolve().is_relative_to(root)
    return {composed(entry.name).casefold(): entry.name for entry in folder.iterdir()} if is_inside else {}


def read_bytes(path: Path, where: str, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(min(most, path.stat().st_size) + 1)
    except OSError as error:
        raise InputError(where, _why_unreadable(path, error)) from None
    if len(data) > most:
        raise InputError(where, f"the file is past the limit of {most / 1e6:g} MB. Make it smaller.")
    return data


def _why_unreadable(path: Path, error: OSError) -> str:
    # Windows reports a file that another program has locked as "Permission denied", though it may be read.
    if error.errno in (errno.EACCES, errno.EBUSY) and os.access(path, os.R_OK):
        return "cannot be read while another program, such as Excel, has it open. Close it, and try again."
    if isinstance(error, PermissionError):
        return f"cannot be read ({error.strerror}). Check the file's permissions."
    return f"cannot be read ({error.strerror}). Check that the file is there."


def read_decoded(
    path: Path,
    where: str,
    encoding: str | None = None,
    languages: Collection[str] = (),
    most: int | None = None,
) -> Decoded:
    """A file that a person typed, in any encoding that Notepad saves."""
    data = read_bytes(path, where, most or limits.TEXT_FILE_BYTES)
    try:
        # A booklet or a catalogue is named after its language.
        return decode(data, encoding, [path.stem, *languages])
    except Undecodable as error:
        raise InputError(where, f"{error}. Save it as UTF-8.") from None


def read_text(path: Path, where: str, encoding: str | None = None) -> str:
    return read_decoded(path, where, encoding).text


def read_toml(path: Path, where: str, encoding: str | None = None) -> dict[str, Any]:
    return parse_toml(read_text(path, where, encoding), where)


def parse_toml(text: str, where: str) -> dict[str, Any]:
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
