"""The bytes of a file that a person saved → its text."""

import codecs
import re
import unicodedata
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

import chardet

from printkit.errors import shorten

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
