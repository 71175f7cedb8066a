"""What a design does with its fields and values: only those that it prints are words to translate."""

from collections.abc import Iterator, Mapping
from typing import Any

from printkit.language.messages.flows import KeyPath, flow, reaches
from printkit.templating.templates import is_template


class Usage:
    """`data` become files, colours or lengths. `listed` are printed word by word, through `each`."""

    def __init__(self) -> None:
        self.printed: set[KeyPath] = set()
        self.data: set[KeyPath] = set()
        self.listed: set[KeyPath] = set()
        # Printed words that are written in a list of `each` or of `faces`, and their places.
        self.words: dict[str, str] = {}

    def prints(self, path: KeyPath) -> bool:
        return any(reaches(each, path) for each in self.printed)

    def lists(self, path: KeyPath) -> bool:
        return any(reaches(each, path) for each in self.listed)

    def is_data(self, path: KeyPath) -> bool:
        return any(reaches(each, path) for each in self.data | self.listed)

    def follow(self, fields: Mapping[str, Any], *above: str) -> None:
        """What a field is made of is used as the field is. Each may read the earlier ones."""
        for name, raw in reversed([*fields.items()]):
            if made_of := paths_in(raw):
                for paths in (self.printed, self.data, self.listed):
                    if any(each[: len(above) + 1] in ((*above, name), above) for each in paths):
                        paths |= made_of

    def include(self, other: "Usage") -> None:
        self.printed |= other.printed
        self.data |= other.data
        self.listed |= other.listed


def texts_in(raw: Any) -> Iterator[str]:
    if isinstance(raw, str):
        yield raw
    elif isinstance(raw, list | tuple | dict):
        for element in raw.values() if isinstance(raw, dict) else raw:
            yield from texts_in(element)


def paths_in(raw: Any) -> set[KeyPath]:
    return {path for text in texts_in(raw) if is_template(text) for path in flow(text).paths}
