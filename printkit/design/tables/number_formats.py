"""Applies Excel's number formats, to turn a stored number into the text that the sheet shows."""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from printkit.core.fields import as_typed

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|y+|m+|d+|h+|s+|(?:[#0?]+ )?[#0?]+/[#?\d]+'
    r"|\.?[#0?][#0?,.]*(?:e[-+]0+)?|.",
    re.I | re.S,
)
_CONDITION = re.compile(r"\[(<>|[<>]=?|=) *(-?\d+(?:\.\d+)?)\]")
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_LOCALE = re.compile(r"\[\$-(?:(?P<number>[0-9A-F]+)|(?P<name>[\w-]+)(?:,(?P<calendar>[0-9A-F]+))?)\]")
_LAST_GREGORIAN = 2
_MONTHS = "January February March April May June July August September October November December".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()


def formatted(value: float, code: str, from_1904: bool = False) -> int | float | str:
    """A number that prints as its format shows it; or text, for a date or a time."""
    # Excel keeps fifteen digits, which hides the error in sums such as 0.1 + 0.2.
    general = f"{value:.15g}"
    value = float(general)
    if not abs(value) < 1e15:
        return format(Decimal(general), "f") if abs(value) < 1e21 else general
    tokens, is_signed = _section(value, code)
    if any(re.fullmatch(r"[ymdhs]+|\[[hms]+\]", token, re.I) for token in tokens) and 0 <= value < 2_900_000:
        return _date_or_time(value, tokens, from_1904)
    slots = [token for token in tokens if re.match(r"\.?[#0?]|general|@", token, re.I)]
    if not code or any("e" in slot.lower() for slot in slots if slot.lower() != "general"):
        return as_typed(value, format(Decimal(general), "f"))
    size = Decimal(general).copy_abs().scaleb(2 * tokens.count("%"))
    if len(slots) > 1:
        parts = _dealt_out(_digits(size, "0"), slots)
    else:
        parts = [_digits(size, slot) for slot in slots]
    # What rounds to zero has no sign.
    is_negative = value < 0 and re.search("[1-9]", "".join(parts).partition("/")[0])
    sign = "-" if is_negative and is_signed else ""
    text = "".join(parts.pop() if token in slots else _literal(token) for token in tokens).strip()
    # As in a CSV file, 007 is text.
    if re.fullmatch(r"0\d+", text):
        return text
    return as_typed(value, sign + text)


def formatted_text(text: str, code: str) -> str:
    """A text with what its format puts round it, such as `"Level "@`."""
    if "@" not in code or not text.strip():
        return text
    tokens = _TOKEN.findall(code)
    while ";" in tokens:
        tokens = tokens[tokens.index(";") + 1 :]
    if "@" not in tokens:
        return text
    return "".join(text if token == "@" else _literal(token) for token in tokens)


def is_foreign_date(code: str) -> bool:
    """Whether a format asks for another calendar, or for names of months or days that are not English."""
    found = _LOCALE.search(code)
    bare = re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", code).lower()
    if not found or not re.search("[yd]|mmm", bare):
        return False
    if found["number"]:
        # The digits, the calendar and Windows' number for the language, whose last ten bits are 9 in English.
        number = int(found["number"], 16)
        calendar, is_english = number >> 16 & 0xFF, number & 0x3FF == 9 or number & 0xFFFF >= 0xF000
    else:
        calendar = int(found["calendar"] or "0", 16) & 0xFF
        is_english = found["name"].lower().startswith(("en", "x-sys"))
    return calendar > _LAST_GREGORIAN or (not is_english and ("mmm" in bare or "ddd" in bare))


def _section(value: float, code: str) -> tuple[list[str], bool]:
    """The part of a format that applies, and whether a negative number needs a minus put before it."""
    sections = _sections(code)
    by_sign = [(">=", "0")] if len(sections) == 2 else [(">", "0"), ("<", "0")]
    has_conditions = "[" in code and _CONDITION.search(code) is not None
    for index, tokens in enumerate(sections):
        stated = has_conditions and next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        if not stated and index == len(sections) - 1:
            return tokens, index == 0 or has_conditions
        test, bound = stated.groups() if stated else by_sign[index]
        if _TESTS[test](value, float(bound)):
            return tokens, test not in ("<", "<=", "=") or float(bound) > 0
    return ["general"], True


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    # LibreOffice writes Persian's decimal and thousands marks as if they were text between digits.
    code = re.sub(r"(?<=[#0?])\\?([٫٬])(?=[#0?])", lambda mark: "." if mark[1] == "٫" else ",", code)
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    # A last section with @ is for text.
    return (sections[:-1] if len(sections) > 1 and "@" in sections[-1] else sections)[:3]


def _literal(token: str) -> str:
    """What a token that is no digit's place prints."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    if token[0] == '"':
        return token.strip('"')
    return token.removeprefix("\\")


def _dealt_out(digits: str, slots: list[str]) -> list[str]:
    """The digits for each slot of a format such as 000-000, the last slot first."""
    parts = []
    for slot in reversed(slots[1:]):
        parts.append(digits[-len(slot) :].zfill(slot.count("0")))
        digits = digits[: -len(slot)]
    return [*parts, digits.zfill(slots[0].count("0"))]


def _digits(size: Decimal, slot: str) -> str:
    if slot.lower() in ("general", "@"):
        return format(size, "f")
    if "/" in slot:
        return _fraction(Fraction(size), slot)
    # Each comma at the end divides by a thousand.
    pattern = slot.rstrip(",")
    size = size.scaleb(-3 * (len(slot) - len(pattern)))
    before, _, after = pattern.partition(".")
    rounded = size.quantize(Decimal(1).scaleb(-len(after)), ROUND_HALF_UP, Context(prec=1000))
    units, _, fraction = format(rounded, ",f" if "," in before else "f").partition(".")
    units = units.lstrip("0").zfill(before.count("0"))
    fraction = fraction.rstrip("0").ljust(after.count("0"), "0")
    return f"{units}.{fraction}" if fraction else units


def _fraction(size: Fraction, slot: str) -> str:
    places = slot.partition("/")[2][:6]
    if places.isdecimal() and (below := int(places)):
        above = int(size * below + Fraction(1, 2))
    else:
        above, below = size.limit_denominator(10 ** len(places) - 1).as_integer_ratio()
    if " " not in slot:
        return f"{above}/{below}"
    whole, above = divmod(above, below)
    return f"{whole or ''} {above}/{below}".lstrip() if above else str(whole)


def _date_or_time(serial: float, tokens: list[str], from_1904: bool) -> str:
    # Excel believes in 29 February 1900, so its earlier days count from a day later.
    epoch = datetime(1899, 12, 31 if serial < 60 else 30)
    if from_1904:
        epoch = datetime(1904, 1, 1)
    places = max((len(token) - 1 for token in tokens if re.fullmatch(r"\.0{1,3}", token)), default=0)
    seconds, rest = divmod(round(serial * 86400 * 10**places), 10**places)
    when = epoch + timedelta(seconds=seconds)
    codes = [token.lower() for token in tokens]
    fields = [index for index, code in enumerate(codes) if re.fullmatch(r"\[?[ymdhs]+\]?", code)]
    kinds = "".join(codes[index].lstrip("[")[0] for index in fields)
    half = "AP"[when.hour > 11]
    special = {"am/pm": f"{half}M", "a/p": half, "." + "0" * max(1, places): f".{rest:0{places}}"}
    parts = [special.get(code, _literal(token)) for code, token in zip(codes, tokens, strict=True)]
    for place, index in enumerate(fields):
        kind, size = kinds[place], len(codes[index].strip("[]"))
        if codes[index][0] == "[":
            parts[index] = f"{seconds // {'h': 3600, 'm': 60}.get(kind, 1):0{size}}"
        else:
            # An m is minutes beside hours or seconds, and otherwise the month.
            is_minute = kinds[:place].endswith("h") or kinds[place + 1 :].startswith("s")
            has_halves = "am/pm" in codes or "a/p" in codes
            parts[index] = _date_part(when, kind, size, is_minute=is_minute, has_halves=has_halves)
    return "".join(parts).strip()


def _date_part(when: datetime, kind: str, size: int, *, is_minute: bool, has_halves: bool) -> str:
    """What `size` letters of one kind print, such as yyyy or mm. `has_halves` asks for a 12-hour clock."""
    if kind == "y":
        return str(when.year) if size > 2 else str(when.year)[2:]
    if kind in "md" and size > 2:
        name = _MONTHS[when.month - 1] if kind == "m" else _DAYS[when.weekday()]
        if kind == "m" and size == 5:
            return name[0]
        return name[:3] if size == 3 else name
    numbers = {"m": when.month, "d": when.day, "h": when.hour, "s": when.second}
    if is_minute:
        numbers["m"] = when.minute
    if has_halves:
        numbers["h"] = (when.hour - 1) % 12 + 1
    return f"{numbers[kind]:0{size}}"
