"""Finds the encoding of a file that is not UTF-8: UTF-16, or the Windows code page of a language."""

import codecs
import re
from itertools import islice

import chardet

from printkit.core.errors import shorten

_UTFS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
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


def detect(data: bytes, spoken: set[str]) -> tuple[str, str]:
    """The encoding that chardet picks for a design in these languages, and a warning if it could be wrong."""
    own_pages = [page for page, codes in _PAGES.items() if spoken.intersection(codes.split())]
    pages = _USUAL_PAGES if set(own_pages) <= set(_USUAL_PAGES) else own_pages
    fallback = next((page for page in pages if page in _LATIN_PAGES), "windows-1252")
    # Only the words that are not ASCII are judged, since the English beside them would outvote them.
    words = [found[0] for found in islice(_FOREIGN_WORD.finditer(data), _SAMPLE_WORDS)]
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
    uncertain = [word for word in words if re.search(b"[^\0-\x7f\x80\x85\x91-\x97\xa0]", word)]
    if encoding in _UTFS or not uncertain or (encoding in own_pages and is_clear):
        return encoding, ""
    example = b" ".join(uncertain[:3]).decode(encoding, "replace")
    return encoding, f'the file was read as {encoding}, which gives "{shorten(example, 40)}"'
