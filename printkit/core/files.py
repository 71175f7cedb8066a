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
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import chardet

from printkit.core import limits
from printkit.core.errors import InputError, Place, shorten

# The bytes of a file that a person saved → its text.


_UTFS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# The "ANSI" code page that Windows saves each language in. English fits any of them.
_PAGES = {
    "windows-1250": "bs cs hr hu pl ro sk sl sq",
    "windows-1251": "be bg kk mk mn ru sr uk",
    "windows-1252": "af ca da de es eu fi fr ga gl id is it ms nb nl nn no pt sv",
    "windows-1253": "el",
    "windows-1254": "az tr",
    "windows-1255": "he yi",
    "windows-1256": "ar fa ur",
    "windows-1257": "et lt lv",
    "windows-1258": "vi",
    "cp874": "th",
}
_LATIN_PAGES = ("windows-1250", "windows-1252", "windows-1254", "windows-1257", "windows-1258")
_USUAL_PAGES = ["windows-1252", "windows-1251", "windows-1256"]
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*+")
_SAMPLE_WORDS = 2000
# A code page of one of the design's languages is taken without a warning if there are this many words
# and chardet has some confidence. It has none in UTF-8 with a stray byte.
_ENOUGH_WORDS = 10
_ENOUGH_CONFIDENCE = 0.01


class Undecodable(ValueError):
    """The cause alone, as the remedy depends on the kind of file."""


class Decoded(NamedTuple):
    """`text` is composed, with `\\n` line ends. `guess` names the code page taken, if it could be wrong."""

    text: str
    guess: str = ""


def composed(text: str) -> str:
    """One spelling for letters such as é and й, which a Mac may write as a letter and a mark."""
    return unicodedata.normalize("NFC", text)


def decode(data: bytes, encoding: str | None = None, languages: Collection[str] = ()) -> Decoded:
    """A byte order mark outranks `encoding`. `languages` say which code pages may be meant."""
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
    """The encoding that chardet picks, and what to say of it if it could be wrong."""
    own_pages = [page for page, codes in _PAGES.items() if spoken.intersection(codes.split())]
    pages = _USUAL_PAGES if set(own_pages) <= set(_USUAL_PAGES) else own_pages
    fallback = next((page for page in pages if page in _LATIN_PAGES), "windows-1252")
    # Only the words that are not ASCII are judged, since the English beside them would outvote them.
    foreign = () if data.isascii() else _FOREIGN_WORD.finditer(data)
    words = [found[0] for found in islice(foreign, _SAMPLE_WORDS)]
    sample = b"\n".join([*words, b""])
    if b"\0" in data:
        sample = data  # UTF-16 and UTF-32 have no ASCII words to leave out.
    elif not re.search(b"[\x80-\xff]{2}", sample):
        sample = b""  # Lone accents amid ASCII are Latin, though chardet may take Café for Cyrillic.
    result = chardet.detect(
        sample,
        include_encodings=[*_UTFS, fallback, *pages],
        no_match_encoding=fallback,
        empty_input_encoding=fallback,
    )
    # Its releases spell a page's name in different ways.
    names = {codecs.lookup(name).name: name for name in (*_UTFS, *_PAGES)}
    encoding = names.get(codecs.lookup(result["encoding"] or "utf-8").name, "utf-8")
    is_clear = len(words) >= _ENOUGH_WORDS and result["confidence"] > _ENOUGH_CONFIDENCE
    # Dashes and curly quotes are the same in every code page.
    doubtful = [word for word in words if re.search(b"[^\0-\x7f\x80\x85\x91-\x97\xa0]", word)]
    if encoding in _UTFS or not doubtful or (encoding in own_pages and is_clear):
        return encoding, ""
    example = b" ".join(doubtful[:3]).decode(encoding, "replace")
    return encoding, f'the file was read as {encoding}, which gives "{shorten(example, 40)}"'


def _is_persian(text: str, languages: Collection[str]) -> bool:
    return "ar" not in languages and ("fa" in languages or not re.search("[ةك]", text))


# A TOML syntax error → the line at fault and how to mend it.


# What tomllib said, what the line looks like, and the remedy. The first that matches is given.
_REMEDIES = (
    ("", "^```", "this is the fence of a code block. Delete it, and the one at the end."),
    ("", r"^[^\"']*[“”„‘’«»]|\"[^\"]*[“”]\s*$", 'TOML needs straight quotes. Retype the curly ones as ".'),
    ("Unescaped|hex value|Unicode scalar", "", "a backslash starts an escape. Write / in a file's name."),
    ("overwrite|twice|Duplicate|mutate|redefine", r"^\s*\[", "this table is already defined. "
     "Merge the two, or write [[…]] for each entry of a list."),
    ("overwrite|Duplicate", "", "this key is already set in its table. Remove one of the two."),
    ("Illegal character|Unterminated|Expected \"'\"|invalid character", "", "a quote is not closed. "
     'Close it, or put text of several lines between """ and """.'),
    ("", "^[^\"'#]*[\xa0\u200b-\u200f\u202a-\u202f]", "there is an invisible character. Retype the line."),
    ("statement|key|table declaration", r"^[\s\[]*[\w.-]*[^\W\0-\x7f]", "a key outside A to Z needs quotes. "
     "Put it in quotes."),
    ("Invalid value", r"=\s*(True|False|TRUE|FALSE)\b", "true and false are in lower case. Write them so."),
    ("Invalid value", r"=\s*#[0-9a-fA-F]{3}", 'a # starts a comment. Quote the colour, as in "#BE4628".'),
    ("Invalid value", r"=\s*(#.*)?$", "the key has no value. Add one after the =."),
    ("Unclosed|newline", r"[=\[,]\s*-?[\d.]+\s*(mm|cm|in|pt|%)", 'a length with a unit is text. '
     'Put it in quotes, such as "45mm".'),
    ("newline", r"=\s*-?\d+,\d", "a number takes a decimal point. Write 2.5, or [2, 5] for a list."),
    ("Invalid value|key part", r"=\s*\{\{", 'a template is text. Put it in quotes: "{{ … }}".'),
    ("Invalid value", "", "text needs quotes, and numbers need the digits 0 to 9. Correct the value."),
    ("Expected '='", "", "this is not key = value. Use =, with no spaces in the key."),
    ("Unclosed array", "", "a comma or ] is missing here or on the line before. Add it."),
    ("inline table|key part", r"\{", "a { … } table must close on its own line, with commas only between "
     "its keys. Correct it."),
    ("declaration", "", "a table's name is not closed. Write [name] or [[name]], with no spaces."),
    ("newline", "", "something follows the value. Give each key its own line, and write \\\" inside quotes."),
)  # fmt: skip


def toml_fault(error: Exception, text: str, where: str) -> InputError:
    found = re.fullmatch(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", str(error), re.S)
    if not found:
        return InputError(where, "a value is too long, or nested too deeply, for TOML. Simplify it.")
    lines = text.rstrip().split("\n")
    number = min(int(found[2] or len(lines)), len(lines))
    line = lines[number - 1][:500]
    remedy = next(
        (remedy for said, looks, remedy in _REMEDIES if re.search(said, found[1]) and re.search(looks, line)),
        f"{shorten(found[1][:1].lower() + found[1][1:])}. Correct that line.",
    )
    if not found[2] and re.search("Unterminated|Unclosed|Expected \"'", found[1]):
        remedy = "a quote or bracket is still open at the end of the file. Close it."
    return InputError(Place(where, line=number), f"`{shorten(line)}` is not valid TOML: {remedy}")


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
    return f'Did you mean "{beside[close[0]]}"?' if close else "Check the spelling."


def _names_in(folder: Path, root: Path) -> dict[str, str]:
    is_inside = folder.is_dir() and folder.resolve().is_relative_to(root)
    return {composed(entry.name).casefold(): entry.name for entry in folder.iterdir()} if is_inside else {}


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
