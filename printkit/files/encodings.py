"""The bytes of a file that a person saved → its text."""

import codecs
import re
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

import chardet

from printkit.errors import shorten

_UTFS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# The "ANSI" code page that Windows saves each language in. English fits any of them.
_LATIN_PAGES = {
    "windows-1250": "bs cs hr hu pl ro sk sl sq",
    "windows-1252": "af ca da de es eu fi fr ga gl id is it ms nb nl nn no pt sv",
    "windows-1254": "az tr",
    "windows-1257": "et lt lv",
    "windows-1258": "vi",
}
_OTHER_PAGES = {
    "windows-1251": "be bg kk mk mn ru sr uk",
    "windows-1253": "el",
    "windows-1255": "he yi",
    "windows-1256": "ar fa ur",
    "cp874": "th",
}
_USUAL_PAGES = ("windows-1252", "windows-1251", "windows-1256")
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*+")
_SAMPLE_WORDS = 2000
# This many words in the code page of one of the design's languages leave no doubt.
_ENOUGH_WORDS = 10


class Undecodable(ValueError):
    """The cause alone, as the remedy depends on the kind of file."""


class Decoded(NamedTuple):
    """`text` has `\\n` line ends. `guess` says which code page was taken, if that could be wrong."""

    text: str
    guess: str = ""


def decode(data: bytes, encoding: str | None = None, languages: Collection[str] = ()) -> Decoded:
    """A byte order mark outranks `encoding`. `languages` say which code pages may be meant."""
    spoken = {re.split("[-_]", code)[0] for code in languages}
    latin, other = (
        [page for page, codes in pages.items() if spoken.intersection(codes.split())]
        for pages in (_LATIN_PAGES, _OTHER_PAGES)
    )
    words: list[bytes] = []
    if encoding is None or data.startswith(_MARKS):
        foreign = () if data.isascii() else _FOREIGN_WORD.finditer(data)
        words = [found[0] for found in islice(foreign, _SAMPLE_WORDS)]
        pages = [*(latin or _USUAL_PAGES[:1]), *other]
        # Stored designs rely on the usual pages. Only in a few words do their languages narrow those down.
        if pages == ["windows-1252"] or (len(words) >= _ENOUGH_WORDS and set(pages) < set(_USUAL_PAGES)):
            pages = list(_USUAL_PAGES)
        encoding = chardet.detect(
            _sample(data, words),
            include_encodings=[*_UTFS, *pages],
            no_match_encoding=pages[0],
            empty_input_encoding=pages[0],
        )["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Undecodable(f"line {line} is not {shorten(encoding or 'utf-8').upper()} text") from None
    if "\0" in text:
        raise Undecodable("this is not a text file")
    name = (encoding or "utf-8").lower()
    if codecs.lookup(name).name == "cp1256" and _is_persian(text, spoken):
        # This code page has no Persian yeh, so Windows saves the Arabic one in its place.
        text = text.replace("ي", "ی")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    is_sure = name in _UTFS or (name in latin + other and len(words) >= _ENOUGH_WORDS)
    return Decoded(text, "" if is_sure else _guess(name, words))


def _sample(data: bytes, words: list[bytes]) -> bytes:
    """What is worth judging. A table's English would outvote its few foreign words, and lone accents
    amid ASCII are Latin. UTF-16 and UTF-32, which have zero bytes, have no such words."""
    sample = b"\n".join([*words, b""])
    return data if b"\0" in data else sample if re.search(b"[\x80-\xff]{2}", sample) else b""


def _guess(page: str, words: list[bytes]) -> str:
    """Dashes and curly quotes are the same in every code page."""
    letters = [word.decode(page) for word in words if re.search(b"[^\0-\x7f\x80\x85\x91-\x97\xa0]", word)]
    return (
        f'the file was read as {page}, which gives "{shorten(" ".join(letters[:3]), 40)}"' if letters else ""
    )


def _is_persian(text: str, languages: Collection[str]) -> bool:
    return "ar" not in languages and ("fa" in languages or not re.search("[ةك]", text))
