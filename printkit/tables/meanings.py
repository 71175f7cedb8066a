"""What a column's text stands for: yes and no, or a number that is written oddly."""

import re
from collections.abc import Sequence
from typing import Any

from printkit.tables.vocabulary import folded, words
from printkit.values.fields import Numeral, Truth, Word

_LONGEST_ANSWER = 12
_DIGITS = re.compile(r"\d{2,15}")


def meanings(column: str, cells: Sequence[Any]) -> dict[str, Any]:
    """What to put in place of some of a column's texts. Each still prints as it was typed."""
    texts = [cell for cell in cells if type(cell) is str and cell]
    found: dict[str, Any] = {
        text: Numeral(text) for text in texts if text[0] == "0" and _DIGITS.fullmatch(text)
    }
    short = {text: folded(text) for text in set(texts) if len(text) <= _LONGEST_ANSWER}
    if found or any(issubclass(kind, int | float) and kind is not bool for kind in set(map(type, cells))):
        letters = _letters()
        for text in set(texts) - found.keys():
            word = short.get(text, "")
            if word in words("dash"):
                found[text] = Numeral(text)
            elif word in words("no") and word not in letters:
                found[text] = Truth.of(text, column, holds=False)
            elif re.search(r"[\w?*]", text):
                found[text] = Word.of(text, column)
        return found
    noes = words("no", "false", "dash", *(["cross"] if words("tick") & set(short.values()) else []))
    known = noes | words("yes", "true", "tick", "cross")
    # Among other words, N may be north or normal, unless a Y goes with it.
    if not known.issuperset(map(short.get, texts)) and words("yes").isdisjoint(short.values()):
        known -= _letters()
    answers = {text: word for text, word in short.items() if word in known}
    if not answers:
        return {}
    truths = sum(isinstance(cell, Truth) for cell in cells)
    if 2 * (sum(text in answers for text in texts) + truths) < len(texts) + truths:
        return {}
    return {text: Truth.of(text, column, holds=word not in noes) for text, word in answers.items()}


def _letters() -> set[str]:
    return {word for word in words("yes", "no", "cross") if len(word) == 1 and word.isalpha()}
