"""Lists as people type them in an option."""

import re
from collections.abc import Iterable

Words = str | int | Iterable[str | int]


def split_words(given: Words, *, spaces: bool = True) -> list[str]:
    """`"a, b"` and `["a", "b"]` alike. With `spaces`, a space parts words too."""
    text = str(given) if isinstance(given, str | int) else ",".join(map(str, given))
    text = re.sub(r"\s*[-–]\s*", "-", text) if spaces else text
    return [word.strip() for word in re.split(r"[,;،\s]" if spaces else "[,;،]", text) if word.strip()]
