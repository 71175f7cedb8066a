"""`stats`: how a design's pieces are distributed, by field and by the colours on their edges."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from printkit.core import limits
from printkit.core.colors import color_names
from printkit.core.errors import InputError, shorten, suggest
from printkit.core.fields import Truth, plain
from printkit.core.units import Words, split_words
from printkit.design.arrangements import least_rotation
from printkit.design.components import Component
from printkit.design.items import Item, is_clerical
from printkit.design.model import Design
from printkit.faces.loading import DesignSource, as_design

Ring = tuple[str, ...]
Pairs = dict[str, dict[str, int]]


class Fit(TypedDict):
    """Of the holes with this many adjacent edges fixed: the pieces that fit each that can be filled."""

    least: int
    most: int
    mean: float
    fillable: float
    most_if_repeated: int


class EdgeStats(TypedDict):
    """How the colours on a component's edges are distributed."""

    spots: dict[str, int]
    next: Pairs
    opposite: Pairs
    mirror_pairs: int
    self_mirrored: int
    duplicates: list[list[str]]
    fits: dict[str, Fit]


def edge_stats(items: Sequence[Item], names: Mapping[str, str]) -> EdgeStats:
    """`names` tells which spellings are one colour."""
    rings: Counter[Ring] = Counter()
    owners: dict[Ring, list[str]] = {}
    # A colour is shown as it is first written.
    spelling: dict[str, str] = {}
    for item in items:
        edges = [spelling.setdefault(names[str(edge)], str(edge)) for edge in item.fields["edges"]]
        if edges:
            ring = least_rotation(edges)
            rings[ring] += item.copies
            owners.setdefault(ring, []).append(item.id)
    colors = list(spelling.values())
    spots = dict.fromkeys(colors, 0)
    after = {color: dict.fromkeys(colors, 0) for color in colors}
    opposite = {color: dict.fromkeys(colors, 0) for color in colors}
    for ring, copies in rings.items():
        half, odd = divmod(len(ring), 2)
        for edge, color in enumerate(ring):
            spots[color] += copies
            after[ring[edge - 1]][color] += copies
            # Each pair is met from both ends, which for a colour facing itself is the same entry.
            if not odd and (ring[edge - half] != color or edge < half):
                opposite[color][ring[edge - half]] += copies
    mirrors = {ring: least_rotation(ring[::-1]) for ring in rings}
    return {
        "spots": spots,
        "next": after,
        "opposite": opposite,
        "mirror_pairs": sum(ring < mirror and mirror in rings for ring, mirror in mirrors.items()),
        "self_mirrored": sum(ring == mirror for ring, mirror in mirrors.items()),
        "duplicates": [ids for ids in owners.values() if len(ids) > 1],
        "fits": {str(fixed): _fit(rings, fixed, len(colors)) for fixed in range(1, max(map(len, rings)) + 1)},
    }


def _fit(rings: Counter[Ring], fixed: int, colors: int) -> Fit:
    holes: dict[Ring, int] = {}
    for ring, copies in rings.items():
        twice = ring + ring
        for hole in {twice[turn : turn + fixed] for turn in range(len(ring)) if fixed <= len(ring)}:
            holes[hole] = holes.get(hole, 0) + copies
    return {
        "least": min(holes.values()),
        "most": max(holes.values()),
        "mean": math.fsum(holes.values()) / len(holes),
        "fillable": len(holes) / colors**fixed,
        "most_if_repeated": max(
            (cards for hole, cards in holes.items() if len(set(hole)) < fixed), default=0
        ),
    }


# How a design's pieces are distributed.


class Extremes(TypedDict):
    """The range and mean of a numeric field."""

    least: float
    most: float
    mean: float


class CrossTable(TypedDict):
    """Pieces counted by two fields."""

    fields: list[str]
    counts: dict[str, dict[str, int]]


class ComponentStats(TypedDict):
    """The statistics of one component."""

    pieces: int
    distinct: int
    fields: dict[str, dict[str, int]]
    numbers: dict[str, Extremes]
    # Fields that only translate others, or count copies.
    clerical: NotRequired[list[str]]
    faces: NotRequired[dict[str, int]]
    edges: NotRequired[EdgeStats]
    by: NotRequired[CrossTable]


class Stats(TypedDict):
    """What `stats --json` prints."""

    design: str
    players: int
    components: dict[str, ComponentStats]


def stats(
    design: DesignSource, *, by: Words | None = None, component: str | None = None, lang: str | None = None
) -> Stats:
    """Every count is of pieces. `by` names two fields to cross, in each component that has both."""
    design = as_design(design)
    lang = design.pick_languages(lang)[0]
    chosen = [design.component(component, "--component")] if component else list(design.components.values())
    found = {part.name: _component_stats(design, part, lang) for part in chosen}
    if by is not None:
        fields = _crossed_fields(by, [set(entry["fields"]) for entry in found.values()])
        for part in chosen:
            if all(field in found[part.name]["fields"] for field in fields):
                found[part.name]["by"] = _cross(part, fields, lang)
    return {"design": design.name, "players": design.players, "components": found}


def telling_fields(part: ComponentStats) -> list[str]:
    """The fields whose spreads say something of the game."""
    return [field for field in part["fields"] if field not in part.get("clerical", ())]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _labels(values: Iterable[Any], as_typed: bool = False) -> dict[str, str]:
    """By each value's text: the shortest way that it is written, so that 2.50 counts as 2.5.

    Numbers come first and in order, then the rest as they first appear.
    """
    spellings: dict[Any, dict[str, None]] = {}
    for value in values:
        text = plain(value)
        if _is_number(value):
            meaning: Any = (
                0,
                float(f"{value:.12g}") if isinstance(value, float) else int(value),
                text * as_typed,
            )
        else:
            meaning = (1, text.lower() if isinstance(value, Truth) else text)
        spellings.setdefault(meaning, {})[text] = None
    ordered = sorted(spellings, key=lambda meaning: math.inf if meaning[0] else meaning[1])
    labels = {}
    for meaning in ordered:
        shortest = min(spellings[meaning], key=len)
        labels.update(dict.fromkeys(spellings[meaning], shortest))
    return labels


def _column(component: Component, field: str, lang: str) -> tuple[list[str], list[str]]:
    """A field's different values in order, and each item's. The ids 1.1 and 1.10 are two."""
    values = [item.fields_in(lang).get(field) for item in component.items]
    labels = _labels(values, as_typed=field == "id")
    return list(dict.fromkeys(labels.values())), [labels[plain(value)] for value in values]


def _spread(component: Component, field: str, lang: str) -> dict[str, int]:
    order, labels = _column(component, field, lang)
    counts = dict.fromkeys(order, 0)
    for label, item in zip(labels, component.items, strict=True):
        counts[label] += item.copies
    return counts


def _span(column: Sequence[tuple[float, int]]) -> Extremes:
    # Adding 0 makes a plain number of one that prints as it was typed.
    numbers = [number + 0 for number, _ in column]
    mean = math.fsum(number * copies for number, copies in column) / sum(copies for _, copies in column)
    return {"least": min(numbers), "most": max(numbers), "mean": mean}


def _component_stats(design: Design, component: Component, lang: str) -> ComponentStats:
    rows = [(item.fields_in(lang), item.copies) for item in component.items]
    found: ComponentStats = {"pieces": component.pieces, "distinct": len(rows), "fields": {}, "numbers": {}}
    for field in dict.fromkeys(field for fields, _ in rows for field in fields):
        column = [(fields.get(field), copies) for fields, copies in rows]
        found["fields"][field] = _spread(component, field, lang)
        filled: list[tuple[Any, int]] = [(value, copies) for value, copies in column if plain(value)]
        if filled and all(_is_number(value) for value, _ in filled):
            found["numbers"][field] = _span(filled)
    clerical = [field for field in found["fields"] if is_clerical(field, design.languages)]
    if clerical:
        found["clerical"] = clerical
    faces = component.shape.faces
    if faces:
        labels = _labels(faces)
        sides = Counter(labels[plain(face)] for face in faces)
        found["faces"] = {label: sides[label] for label in labels.values()}
    edged = [
        item
        for item in component.items
        if isinstance(item.fields.get("edges"), tuple) and item.fields["edges"]
    ]
    if edged:
        words: list[str] = []
        for item in edged:
            words += map(str, item.fields["edges"])
        names = color_names(words, design.palette)
        # Past these, the field is more likely a list of something else.
        if len(set(names.values())) <= limits.EDGE_COLOURS and all(
            len(item.fields["edges"]) <= limits.EDGES for item in edged
        ):
            found["edges"] = edge_stats(edged, names)
    return found


def field_named(word: str, known: set[str]) -> str:
    """The field that a word of `--by` means. It may be typed as its column's header."""
    field = word if word in known else "_".join(word.lower().split())
    if field not in known:
        raise InputError("--by", f'there is no field "{shorten(field)}". {suggest(field, known)}')
    return field


def _crossed_fields(by: Words, known: Sequence[set[str]]) -> list[str]:
    every = set().union(*known)
    words = split_words(by, spaces=False)
    if len(words) != 2:
        raise InputError("--by", "a cross table takes two fields. Write them as FIELD,FIELD.")
    fields = [field_named(word, every) for word in words]
    if not any(names.issuperset(fields) for names in known):
        raise InputError(
            "--by", f'no component has both "{fields[0]}" and "{fields[1]}". Cross fields of one.'
        )
    return fields


def _cross(component: Component, fields: list[str], lang: str) -> CrossTable:
    (rows, down), (columns, across) = (_column(component, field, lang) for field in fields)
    cells = len(rows) * len(columns)
    if cells > limits.CROSS_CELLS:
        raise InputError(
            "--by",
            f"a table of {cells:,} cells is past the limit of {limits.CROSS_CELLS:,}. "
            "Cross fields with fewer values.",
        )
    counts = {row: dict.fromkeys(columns, 0) for row in rows}
    for item, row, column in zip(component.items, down, across, strict=True):
        counts[row][column] += item.copies
    return {"fields": fields, "counts": counts}
