"""Which pieces a finding is about, so that the page can mark them and lead to them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from printkit.drawing.edition import Edition
from printkit.errors import PrintkitError
from printkit.preview.galleries import shown_pieces

_COMPONENT = re.compile(r"components\.([\w -]+)")


class Target(TypedDict):
    """A component's name, a piece's id, and its place in that component's gallery."""

    name: str
    id: str
    place: int


class Targets:
    def __init__(self, edition: Edition) -> None:
        self._file = f"{edition.design.file}, "
        self._by_row: dict[str, list[Target]] = {}
        for name in edition.design.components:
            for place, (item, copy) in enumerate(shown_pieces(edition.faces(name))):
                if copy == 1:
                    row = item.where.removeprefix(self._file)
                    self._by_row.setdefault(row, []).append({"name": name, "id": item.id, "place": place})

    def of(self, finding: Mapping[str, Any]) -> list[Target]:
        where, named = finding["where"], _COMPONENT.findall(finding["where"])
        rows = finding["pieces"] or [*_leading_parts(where), *(f"components.{name}" for name in named)]
        found = [each for row in rows for each in self._by_row.get(row.removeprefix(self._file), ())]
        # Two components may be made from one table.
        return [target for target in found if target["name"] in named] or found


def is_faulty(edition: Edition, name: str, place: int) -> bool:
    """Does drawing just this piece, in that edition's language, meet an error?"""
    fresh = Edition(edition.design, edition.lang, edition.ink, beside=edition)
    try:
        faces = fresh.faces(name)
        for item, copy in shown_pieces(faces)[place : place + 1]:
            faces.draw_all(item, copy)
    except PrintkitError:
        return True
    return any(finding.level == "error" for finding in fresh.findings)


def _leading_parts(where: str) -> Iterator[str]:
    """`cards.csv, row 3, "cost"` and `cards.csv, row 3: design.toml, …` both start with a row."""
    return (where[: end.start()] for end in re.finditer("[,:] |$", where))
