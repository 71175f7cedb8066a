"""Which pieces `--only` picks."""

import re
from collections.abc import Sequence

from printkit.building.stacks import Stack
from printkit.core.errors import InputError, nearest, shorten, suggest
from printkit.core.files import composed
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.sheets.pieces import Piece

# The chosen ids of each chosen component.
Selection = dict[str, set[str]]


def parse_only(design: Design, requests: Sequence[str]) -> Selection:
    """Each request is `cards`, `cards:17,40-42`, or several of these with commas between."""
    selection: Selection = {}
    for request in requests:
        component = None
        name, _, whole = request.partition(":")
        # An id or a name may hold a comma.
        if name in design.components and (ids := _called(design, design.components[name], whole)):
            selection.setdefault(name, set()).update(ids)
            continue
        words = [word.strip() for word in re.split("[,،]", request) if word.strip()]
        # A stray comma is harmless, but a request of nothing else is a mistake.
        for word in words or [""]:
            name, colon, rest = (part.strip() for part in word.partition(":"))
            if component and any(item.id == word for item in component.items):
                selection[component.name].add(word)
            elif colon:
                component = design.component(name, "--only")
                selection.setdefault(name, set()).update(_ids(design, component, rest))
            elif component is None or word in design.components:
                selection[word] = {item.id for item in design.component(word, "--only").items}
                component = None
            else:
                selection[component.name].update(_ids(design, component, word))
    return selection


def _called(design: Design, component: Component, word: str) -> list[str]:
    """The id that `word` is, or else those of the items with that name in any language."""
    if any(item.id == word for item in component.items):
        return [word]
    # Numbers always mean ids: the piece that shows a 7 need not be the seventh.
    if not any(letter.isalpha() for letter in word):
        return []
    wanted = composed(word).strip().casefold()
    ids = []
    for item in component.items:
        if any(str(item.name_in(lang)).casefold() == wanted for lang in design.languages):
            ids.append(item.id)
    return ids


def _ids(design: Design, component: Component, word: str) -> list[str]:
    """The ids that one word stands for: an id, a name, or a range of numbers."""
    if called := _called(design, component, word):
        return called
    ids = [item.id for item in component.items]
    numbered = {int(name): name for name in ids if re.fullmatch(r"\d{1,15}", name)}
    if found := re.fullmatch(r"(\d{1,15})(?:\s*[-–]\s*(\d{1,15}))?", word):
        first, last = int(found[1]), int(found[2] or found[1])
        if first > last:
            raise InputError("--only", f"the range {word} runs backwards. Write {last}-{first}.")
        if first in numbered and last in numbered:
            return [name for number, name in numbered.items() if first <= number <= last]
    words = word.split()
    if len(words) > 1 and all(part[0].isdecimal() for part in words):
        raise InputError("--only", f"ids need commas between them. Write {shorten(','.join(words))}.")
    remedy = suggest(word, ids)
    if ids and len(numbered) == len(ids):
        remedy = f"Its ids run from {min(numbered)} to {max(numbered)}."
        names = [str(item.name_in(design.languages[0])) for item in component.items]
        by_lower_case = {name.lower(): name for name in names if not name.isdecimal()}
        if close := nearest(word, by_lower_case):
            remedy = f'Did you mean "{shorten(by_lower_case[close])}"?'
    raise InputError("--only", f'{component.name} has no piece "{shorten(word)}". {remedy}')


def selected(stack: Stack, selection: Selection) -> list[Piece]:
    """The stack's pieces that were picked. A reprint has no spares."""
    assert stack.component is not None
    ids = selection.get(stack.component.name, set())
    return [piece for piece in stack.pieces if piece.id in ids and not piece.is_spare]
