"""Words that mean something in a table, from each language's `cells.toml`."""

import tomllib
from functools import cache

from printkit import resources

# Arabic keyboards type the first two for the Persian letters. The last only asks for an emoji's colours.
_ALIKE = str.maketrans("يك", "یک", "\ufe0f")


def folded(text: str) -> str:
    """A cell as the lists spell it."""
    text = text.strip().lower()
    return text if text.isascii() else text.translate(_ALIKE)


@cache
def words(*kinds: str) -> frozenset[str]:
    return frozenset(word for lists in _languages() for kind in kinds for word in lists.get(kind, ()))


@cache
def _languages() -> list[dict[str, list[str]]]:
    files = [*resources.TEMPLATES.glob("languages/*/cells.toml"), resources.TEMPLATES / "cell_words.toml"]
    return [tomllib.loads(file.read_text("utf-8"))["cells"] for file in files]
