"""Recognises emoji, including those that are typed as several characters (Unicode's UTS #51)."""

import re
import unicodedata

SKIN_TONE = "\U0001f3fd"
_AS_EMOJI, _JOINER, _KEYCAP = "\ufe0f", "\u200d", "\u20e3"
# Not ©, ® and ™, which phones mark as emoji but people mean as type.
_PICTURE = "[‼⁉ℹ\u2194-\u2bff〰〽㊗㊙\U0001f000-\U0001faff]"
_MODIFIER = f"[{_AS_EMOJI}\U0001f3fb-\U0001f3ff]"
SEQUENCE = re.compile(
    "("
    "[\U0001f1e6-\U0001f1ff]{2}"
    "|\U0001f3f4[\U000e0020-\U000e007f]+"
    f"|[0-9#*]{_AS_EMOJI}?{_KEYCAP}"
    f"|{_PICTURE}{_MODIFIER}*(?:{_JOINER}{_PICTURE}{_MODIFIER}*)+"
    f"|{_PICTURE}{_MODIFIER}+"
    ")"
)
_LONE_PICTURE = re.compile(_PICTURE)


def is_emoji(character: str) -> bool:
    """Is it a picture even without a selector? Unicode makes just those wide."""
    return bool(_LONE_PICTURE.match(character)) and unicodedata.east_asian_width(character) == "W"


def qualified(sequence: str) -> str:
    """With the selectors that keyboards may leave out, and that some fonts need in order to join it."""
    if _KEYCAP in sequence:
        return sequence[0] + _AS_EMOJI + _KEYCAP
    parts = []
    for part in sequence.split(_JOINER):
        if len(part) == 1 and not is_emoji(part):
            part += _AS_EMOJI
        parts.append(part)
    return _JOINER.join(parts)
