"""The bytes of a file that a person saved → its text."""

import codecs
import re
from collections.abc import Collection

from printkit.errors import shorten

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SAMPLE = 50_000
_SYMBOLS = "\xa0‘’“”„«»–—…•·€£¥¢©®™°±×÷½¼¾²§¡¿№،؛؟"
_LATIN = "[a-zA-ZÀ-ÖØ-öø-ÿŒœŠšŽž]"
# For each of Windows's "ANSI" code pages: its languages, a likely word, and a likely lone letter.
_CODE_PAGES = {
    "windows-1252": ("", rf"(?=.*[a-zA-Z])(?!.*[^a-zA-Z]{{4}}){_LATIN}+", "[àáéèóåÀÉÈ]"),
    "windows-1251": ("be bg mk ru sr uk", "[А-ЯЁЄІЇҐ]?[а-яёєіїґ]+|[А-ЯЁЄІЇҐ]+", "[А-я]"),
    "windows-1256": ("ar fa ur", "(?!.*[ةى].)(?!.+[إ])[ء-ْپچژگک\u200c]+", "[ء-ي]"),
}


class Undecodable(ValueError):
    """The cause alone, as the remedy depends on the kind of file. `guess` is an encoding to try."""

    def __init__(self, cause: str, guess: str = "") -> None:
        super().__init__(cause)
        self.guess = guess


def decode(data: bytes, encoding: str | None = None, languages: Collection[str] = ()) -> str:
    """Text with `\\n` line ends. A byte order mark outranks `encoding`; `languages` settle a tie."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), encoding)
    try:
        text = data.decode(encoding or _unmarked_utf(data))
    except UnicodeError as error:
        if encoding or _is_mostly_utf8(data):
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise Undecodable(f"line {line} is not {shorten(encoding or 'utf-8').upper()} text") from None
        encoding = _code_page(data, languages)
        text = data.decode(encoding, "replace")
        if "\ufffd" in text:
            raise Undecodable("the file mixes encodings") from None
    if "\0" in text:
        raise Undecodable("this is not a text file")
    if encoding and codecs.lookup(encoding).name == "cp1256" and _is_persian(text, languages):
        # This code page has no Persian yeh, so Windows saves the Arabic one in its place.
        text = text.replace("ي", "ی")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _unmarked_utf(data: bytes) -> str:
    """In UTF-16, each space, digit and line end has a zero byte, always on the same side."""
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    if len(data) % 2 or max(even, odd) < 2 + 4 * min(even, odd):
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"


def _is_mostly_utf8(data: bytes) -> bool:
    text = data[:_SAMPLE].decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) > 2 * damaged + 1


def _is_persian(text: str, languages: Collection[str]) -> bool:
    return "ar" not in languages and ("fa" in languages or not re.search("[ةك]", text))


def _code_page(data: bytes, languages: Collection[str]) -> str:
    # General detectors need a page of prose, where a table may hold a single foreign word.
    first = re.search(b"[\x80-\xff]", data)
    sample = data[max(0, first.start() - 100) if first else 0 :][:_SAMPLE]
    readings = {name: sample.decode(name, "replace") for name in _CODE_PAGES}
    scores = {name: _likelihood(text, *_CODE_PAGES[name][1:]) for name, text in readings.items()}
    best = max(scores.values())
    likely = [name for name, score in scores.items() if score >= max(0.5, best - 0.15)]
    spoken = [
        name
        for name in likely
        if any(re.split("[-_]", code)[0] in _CODE_PAGES[name][0].split() for code in languages)
    ]
    if len({readings[name] for name in likely}) == 1:
        return likely[0]
    if len(spoken) == 1:
        return spoken[0]
    if likely:
        raise Undecodable(f"the text could be {' or '.join(likely)}", likely[0])
    from charset_normalizer import from_bytes

    match = from_bytes(sample).best()
    raise Undecodable("the text's encoding is not known", match.encoding if match else "")


def _likelihood(text: str, word: str, letter: str) -> float:
    """The share of the characters outside ASCII that stand in likely words."""
    total = len(text) - len(text.encode("ascii", "ignore"))
    score = float(sum(map(text.count, _SYMBOLS)))
    for found in re.findall(f"[^\\0-@[-`{{-\x7f{_SYMBOLS}]{{1,40}}", text):
        if found.isascii():
            continue
        if len(found) == 1:
            score += 0.6 if re.fullmatch(letter, found) else 0
        elif re.fullmatch(word, found):
            score += len(found) - len(found.encode("ascii", "ignore"))
    return score / max(total, 1)
