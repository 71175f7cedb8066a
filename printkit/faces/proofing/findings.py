"""Prepares findings for people: one for each mistake, with its line, less those that are allowed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from printkit.core.errors import Finding, Place, counted
from printkit.core.toml_lines import line_in, naming_lines
from printkit.design.components import origin
from printkit.design.model import Design
from printkit.faces.layers.checking import outermost
from printkit.faces.layers.definitions import LayerBook, WrittenLayer
from printkit.graphics.text import fonts

_MOST_LISTED = 12
# A text that fails is drawn all the same, and whatever else is wrong with it follows from that.
_FOLLOWS_OVERFLOW = ("text-at-cut", "text-collides", "text-hidden", "text-unreadable", "text-tiny")
_IDLE_LAYER = ("layer-unseen", "never-true")


def summarised(design: Design, findings: Iterable[Finding]) -> list[Finding]:
    """The findings as every command reports them. Those that come of one mistake are merged."""
    found = _as_written(design, dict.fromkeys(findings))
    causes = _Causes(found)
    by_mistake: dict[tuple[object, ...], list[Finding]] = {}
    for finding in found:
        if not causes.explain(finding) and not _is_allowed(design, finding):
            by_mistake.setdefault(_mistake(finding), []).append(finding)
    return [_merged(design, alike) for alike in by_mistake.values()]


def lines_named(design: Design) -> AbstractContextManager[None]:
    """Within this, an `InputError` at one of the design's keys is given that key's line."""
    return naming_lines(design.path, design.file)


def _as_written(design: Design, findings: Iterable[Finding]) -> list[Finding]:
    """The findings, each at the place where the user would mend it."""
    placed = []
    for finding in findings:
        place = finding.place
        if place == Place(place.file):
            # An engine names a component or an item by its `where`, which is only text.
            place = _places_by_words(design).get(place.file, place)
        component = design.written.components.get(place.component)
        if component and component.back == "front" and place.key[2:3] == ("back",) and place.key[3:]:
            place = replace(place, key=(*place.key[:2], "front", *place.key[3:]))
        placed.append(finding.replace(place=place))
    return placed


@lru_cache(maxsize=1)
def _places_by_words(design: Design) -> dict[str, Place]:
    places = {}
    for component in design.components.values():
        places[component.where] = component.place
        for item in component.items:
            places[item.where] = item.place
    return places


class _Causes:
    """Tells which findings only follow from others, and so would be noise."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._overflowing: set[Place] = set()
        self._unseen: set[Place] = set()
        self._failing: set[Place] = set()
        for finding in findings:
            if finding.code in ("text-overflow", "missing-character"):
                self._overflowing.add(replace(finding.place, language=""))
            if finding.code == "layer-unseen":
                self._unseen.add(finding.place)
            if finding.code not in (*_IDLE_LAYER, "art-hidden"):
                self._failing.add(finding.place.for_piece(None))

    def explain(self, finding: Finding) -> bool:
        place = finding.place
        if finding.code in _FOLLOWS_OVERFLOW:
            return not self._overflowing.isdisjoint(_layers_around(place))
        if finding.code == "art-hidden":
            return not self._unseen.isdisjoint(_layers_around(place.for_piece(None)))
        if finding.code in _IDLE_LAYER:
            layer = place
            if place.key[-1:] == ("when",):
                layer = replace(place, key=place.key[:-1])
            return any(failing.is_within(layer) for failing in self._failing)
        return False


def _layers_around(place: Place) -> list[Place]:
    """The places of the layers that hold a key, outermost first. A layer is an entry of a list."""
    layers = []
    for length, step in enumerate(place.key, 1):
        if isinstance(step, int):
            layers.append(Place(place.file, place.key[:length], piece=place.piece))
    return layers


# Merging.


def _mistake(finding: Finding) -> tuple[object, ...]:
    """What the findings that come of one mistake share."""
    place = replace(finding.place, piece=None, language="")
    if (finding.place.piece and finding.code) or finding.code == "text-overflow":
        return finding.level, finding.code, place
    if not place.column:
        place = replace(place, row=None)
    return finding.level, finding.code, place, finding.message


def _merged(design: Design, alike: Sequence[Finding]) -> Finding:
    first = alike[0]
    message = _merged_message(alike)
    pieces: dict[Place, None] = {}
    for finding in alike:
        if finding.place.piece:
            pieces[finding.place.piece] = None
        elif finding.place.row:
            pieces[Place(finding.place.file, row=finding.place.row)] = None
    if len(pieces) > 1:
        message += f" This concerns {counted(len(pieces), 'piece')}: {_listed(design, list(pieces))}."
    line = first.line or _line(design, first.place)
    return first.replace(message=message, pieces=first.pieces or map(str, pieces), line=line)


def _merged_message(alike: Sequence[Finding]) -> str:
    """The first finding's message, with what the others add to it."""
    first = alike[0]
    subjects: list[str] = []
    for finding in alike:
        subjects += finding.subjects
    subjects = list(dict.fromkeys(subjects))

    message = first.message
    if first.code in ("missing-character", "borrowed-letters") and first.subjects:
        message = message.replace(fonts.listed(first.subjects), fonts.listed(subjects), 1)
    elif first.code == "missing-file" and len(subjects) > 1:
        message += f" Also missing: {', '.join(subjects[1:])}."
    elif first.code == "text-overflow":
        languages = list(dict.fromkeys(finding.place.language for finding in alike))
        for language in languages[1:]:
            message += f' The "{language}" text does not fit either.'
    return message


def _listed(design: Design, pieces: Sequence[Place]) -> str:
    """Such as `cards.csv, rows 2-5, 9`."""
    sources = {Place(piece.file, piece.key) for piece in pieces}
    source = next(iter(sources)).words(design.file)
    rows = [piece.row for piece in pieces if piece.row]
    numbers = [piece.number for piece in pieces if piece.number is not None]
    if len(sources) == 1 and len(rows) == len(pieces):
        heading, names = f"{source}, rows ", _ranges(rows)
    elif len(sources) == 1 and len(numbers) == len(pieces):
        heading, names = f"{source}, numbers ", _ranges(numbers)
    else:
        heading, names = "", [piece.words(design.file) for piece in pieces]
    text = heading + ", ".join(names[:_MOST_LISTED])
    if len(names) > _MOST_LISTED:
        text += " and more, which --json lists"
    return text


def _ranges(numbers: Iterable[int]) -> list[str]:
    """2, 3, 4 and 9 are `2-4` and `9`."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


# What the design's file says at a place.


def _line(design: Design, place: Place) -> int | None:
    if place.file != design.file or not place.key:
        return place.row or place.line
    # A component may take the key from one that it extends.
    components = design.written.components
    match place.key:
        case ("components", str(name), str(key), *inner) if hasattr(components.get(name), key):
            place = replace(place, key=("components", origin(components, name, key), key, *inner))
    return line_in(design.path, place)


@lru_cache(maxsize=1)
def _layers(design: Design) -> dict[Place, list[WrittenLayer]]:
    """Every layer, by its place. A layer in a group is there once for each use."""
    book = LayerBook.of(design.written, design.file)
    layers: dict[Place, list[WrittenLayer]] = {}
    for layer in book.walk(outermost(design.written, book)):
        layers.setdefault(layer.place, []).append(layer)
    return layers


def _layers_at(design: Design, place: Place) -> list[WrittenLayer]:
    """Each use of the innermost layer that holds a key."""
    holders = _layers_around(place.for_piece(None))
    if not holders:
        return []
    layer = holders[-1]
    if layer not in _layers(design) and layer.key[2:3] == ("back",):
        # This back repeats the front.
        layer = replace(layer, key=(*layer.key[:2], "front", *layer.key[3:]))
    return _layers(design).get(layer, [])


def table_at(design: Design, place: Place) -> dict[str, Any]:
    """The keys of the layer at a place, with those of its styles."""
    layers = _layers_at(design, place)
    if not layers:
        return {}
    return {key: given.value for key, given in layers[0].keys.items()}


def _is_allowed(design: Design, finding: Finding) -> bool:
    """Whether its layer, a layer that holds that, or its component accepts it."""
    if finding.level == "error" or not finding.code:
        return False
    allowed: list[str] = []
    components = {finding.place.component}
    for layer in _layers_at(design, finding.place):
        if "clip" in layer.keys and layer.keys["clip"].value:
            allowed.append("text-at-cut")
        holder: WrittenLayer | None = layer
        while holder:
            if "allow" in holder.keys:
                allowed += holder.keys["allow"].value
            components.add(holder.place.component)
            holder = holder.outer
    for name, component in design.written.components.items():
        if name in components or finding.key == f"components.{name}":
            allowed += component.allow
    return finding.code in allowed


def allow_lists(design: Design) -> Iterator[tuple[Place, list[str]]]:
    """Every `allow` list, with the place of the table that holds it."""
    for name, component in design.written.components.items():
        yield Place(design.file).at("components", name), component.allow
    for layer, *_ in _layers(design).values():
        if "allow" in layer.keys:
            yield layer.keys["allow"].table, layer.keys["allow"].value
