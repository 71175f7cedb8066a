"""Bookmarks."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit.formats.pdf.objects import PdfObjects, text_string


class _Item(NamedTuple):
    reference: str
    entries: dict[str, str | int]
    children: "list[_Item]"


def add_outline(document: PdfObjects, bookmarks: Sequence[tuple[str, int, int]], pages: Sequence[str]) -> str:
    """Each bookmark goes under the nearest earlier one of a smaller depth."""
    root = _Item(document.reserve(), {"Type": "/Outlines"}, [])
    parents: list[tuple[int, _Item]] = []
    for title, page, depth in bookmarks:
        while parents and parents[-1][0] >= depth:
            parents.pop()
        item = _Item(document.reserve(), {"Title": text_string(title), "Dest": f"[{pages[page]}/Fit]"}, [])
        (parents[-1][1] if parents else root).children.append(item)
        parents.append((depth, item))
    _link(document, root)
    return root.reference


def _link(document: PdfObjects, item: _Item) -> int:
    """Write an item and all under it, and return how many those are."""
    children = item.children
    count = len(children)
    for index, child in enumerate(children):
        child.entries["Parent"] = item.reference
        if index:
            child.entries["Prev"] = children[index - 1].reference
        if index + 1 < len(children):
            child.entries["Next"] = children[index + 1].reference
        count += _link(document, child)
    if children:
        item.entries.update(First=children[0].reference, Last=children[-1].reference, Count=count)
    document.fill(item.reference, item.entries)
    return count
