"""Numbers as people type them, in any digits and with either decimal mark."""

import re
import unicodedata

from printkit.values.fields import as_typed

# Direction marks come along when a number is copied out of right-to-left text.
_UNSEEN = dict.fromkeys(map(ord, "\u200e\u200f\u061c\u202a\u202b\u202c"))
_FULL_WIDTH = str.maketrans("．，－＋％", ".,-+%")
_MOST_DIGITS = 15
_PRICE = re.compile(r"((?:[$€£¥]\s?)?)([^$€£¥]+?)((?:\s?[$€£¥])?)")
_FORMS = {
    mark: (
        r"(?P<sign>[-+−]?)(?P<whole>0|[1-9][0-9]*|(?=\.)"
        rf"|[1-9][0-9]{{0,2}}(?P<group>[{other}٬' \xa0\u202f])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*)"
        rf"(?:[{mark}٫](?P<fraction>[0-9]+))?(?P<percent>[ \xa0\u202f]?[%٪])?"
    )
    for mark, other in (".,", ",.")
}


def read_number(text: str, decimal: str) -> int | float | None:
    """None unless `text` is a number with this decimal mark. `007` and very long numbers are not."""
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
        text = "".join(str(unicodedata.decimal(letter, letter)) for letter in text.translate(_UNSEEN))
    # Excel's scientific format, as a CSV file keeps it.
    if (power := re.fullmatch(r"(-?[\d.,]+)(E[-+][01]\d)", text)) and (
        base := read_number(power[1], decimal)
    ) is not None:
        return as_typed(float(f"{float(base):.14f}{power[2]}"), f"{base}{power[2]}")
    if re.match("[-−][$€£¥]", text):
        debt = read_number(text[1:], decimal)
        return None if debt is None else as_typed(-debt, f"{text[0]}{debt}")
    if (price := _PRICE.fullmatch(text)) and (price[1] or price[3]):
        amount = read_number(price[2], decimal)
        return None if amount is None else as_typed(amount, f"{price[1]}{amount}{price[3]}")
    if not (found := re.fullmatch(_FORMS[decimal], text)):
        return None
    sign, whole, group, fraction, percent = found.groups("")
    digits = whole.replace(group, "")
    if not 0 < len(digits + fraction) <= _MOST_DIGITS:
        return None
    value = float(f"{digits}.{fraction}e{-2 if percent else 0}") * (1 if sign in "+" else -1)
    whole = whole.replace(".", ",").replace("٬", ",").replace("\u202f", "\xa0")
    ending = percent.replace("٪", "%").replace("\u202f", "\xa0")
    return as_typed(value, sign + whole + (f".{fraction}" if fraction else "") + ending)
