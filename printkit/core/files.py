"""Reads a design's text and TOML files in any encoding, from its folder only, and writes files safely."""

import codecs
import contextlib
import errno
import hashlib
import os
import re
import tomllib
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from printkit.core import limits
from printkit.core.errors import InputError, shorten
from printkit.core.toml_errors import toml_error

# Decoding the bytes of a file that a person saved.


_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class Undecodable(ValueError):
    """Bytes that are not text. The message is the cause alone: the remedy depends on the kind of file."""


class Decoded(NamedTuple):
    """`text` is composed, with `\\n` line ends. `guess` names the code page taken, if it could be wrong."""

    text: str
    guess: str = ""


def composed(text: str) -> str:
    """One spelling for letters such as é and й, which a Mac may write as a letter and a mark."""
    return unicodedata.normalize("NFC", text)


def decode(data: bytes, encoding: str | None = None, languages: Collection[str] = ()) -> Decoded:
    """The text of a file. A byte order mark outranks `encoding`, and `languages` suggest code pages."""
    spoken = {re.split("[-_]", code)[0] for code in languages}
    guess = ""
    if encoding is None or data.startswith(_MARKS):
        encoding, guess = _detect(data, spoken)
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Undecodable(f"line {line} is not {shorten(encoding).upper()} text") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Undecodable(f"line {line} holds a zero byte, so this is not a text file")
    if codecs.lookup(encoding).name == "cp1256" and _is_persian(text, spoken):
        # This code page has no Persian yeh, so Windows saves the Arabic one in its place.
        text = text.replace("ي", "ی")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    return Decoded(composed(re.sub(r"\r\r\n|\r\n?", "\n", text)), guess)


def _detect(data: bytes, spoken: set[str]) -> tuple[str, str]:
    """The encoding, and a warning if it could be wrong."""
    # Zero bytes are valid UTF-8, but they mean UTF-16 or UTF-32.
    if b"\0" not in data:
        with contextlib.suppress(UnicodeError):
            data.decode("utf-8")
            return "utf-8", ""
    from printkit.core.code_pages import detect  # chardet is slow to load.

    return detect(data, spoken)


def _is_persian(text: str, languages: Collection[str]) -> bool:
    return "ar" not in languages and ("fa" in languages or not re.search("[ةك]", text))


# Reading a design's files, and only those inside its folder.


# tomllib's time and memory grow with the square of a dotted key's length.
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(
    rf"(?m)(?:^|[\[{{,])(?:{_PART}\.){{32}}(?:(?:{_PART}\.){{2000}}|(?:{_PART}\.)*+{_PART}[=\]])"
)


class MissingFile(ValueError):
    """A name inside the design's folder that no file has."""


# Every path that `find_file` has been asked for. The build's cache checks that it has digested them all.
looked_up: set[Path] = set()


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
        looked_up.add(path)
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
    if close:
        return f'Did you mean "{beside[close[0]]}"?'
    return "Check the spelling."


def _names_in(folder: Path, root: Path) -> dict[str, str]:
    """A folder's names by their lower case, or none if it lies outside `root`."""
    if not folder.is_dir() or not folder.resolve().is_relative_to(root):
        return {}
    return {composed(entry.name).casefold(): entry.name for entry in folder.iterdir()}


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_bytes(path: Path, where: str, most: int) -> bytes:
    """A file of at most `most` bytes. Raises `InputError` at `where`."""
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
    """The text of a file that a person typed. Raises `InputError` at `where`."""
    return read_decoded(path, where, encoding).text


def read_toml(path: Path, where: str, encoding: str | None = None) -> dict[str, Any]:
    """The tables of a TOML file. Raises `InputError` at `where`."""
    return parse_toml(read_text(path, where, encoding), where)


def parse_toml(text: str, where: str) -> dict[str, Any]:
    """The tables of TOML text. Raises `InputError` at `where`, with the line and a remedy."""
    if _DEEP_KEY.search(text):
        raise _too_deep(where)
    try:
        raw = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise toml_error(error, text, where) from None
    check_nesting(raw, where)
    return raw


def check_nesting(value: object, where: str) -> None:
    """Refuse tables and lists that nest so deeply that walking them would overflow the stack."""
    level = [value]
    for _ in range(limits.NESTING):
        deeper: list[object] = []
        for part in level:
            if isinstance(part, dict):
                deeper += part.values()
            elif isinstance(part, list):
                deeper += part
        level = deeper
    if level:
        raise _too_deep(where)


def _too_deep(where: str) -> InputError:
    return InputError(where, f"tables or lists nest past the limit of {limits.NESTING}. Flatten them.")


# Writing a file so that it is either whole or not there.


# A sharing violation and a lock violation. Error 5, access denied, is about permissions.
_WINDOWS_IN_USE = (32, 33)


def write_file(path: str | os.PathLike[str], data: bytes | str) -> None:
    """For our own records, and for a file that was read and merged. Other output uses `output_folder`."""
    target = Path(path)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data.encode() if isinstance(data, str) else data)
        draft.replace(target)
    except OSError as error:
        raise write_fault(target, error) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)


def write_fault(path: Path, error: OSError) -> InputError:
    """The error to raise when the system refuses to write `path`."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        message = "the disk is full. Free some space, or write somewhere else."
    elif getattr(error, "winerror", None) in _WINDOWS_IN_USE or error.errno == errno.EBUSY:
        message = "another program has this file open. Close it there, and try again."
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        message = "there is no permission to write here. Change the permissions, or choose another folder."
    elif error.errno in (errno.ENOTDIR, errno.EEXIST, errno.EISDIR):
        message = "a file stands where a folder is needed, or a folder where a file is. Move it away."
    else:
        message = f"this cannot be written ({error.strerror}). Choose another place."
    return InputError(str(path), message)
