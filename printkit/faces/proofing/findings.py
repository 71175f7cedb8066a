"""Prepares findings for people: one for each mistake, with its line, less those that are allowed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from printkit.core.errors import Finding, counted
from printkit.core.toml_lines import line_in, naming_lines, steps_of
from printkit.design.components import origin
from printkit.design.model import Design
from printkit.faces.layers.checking import outermost
from printkit.faces.layers.definitions import LayerBook, WrittenLayer
from printkit.graphics.text import fonts

# From where a finding says it is, to the design's key and what is written there.


def split_place(design: Design, where: str) -> tuple[str, str]:
    """The `Item.where` of the piece that it names, if any, and the rest."""
    piece, joint, key = where.partition(f": {design.file}, ")
    if joint:
        return f"{design.file}, {piece}" if piece.startswith(
            "components."
        ) else piece, f"{design.file}, {key}"
    if found := re.fullmatch(r"(.*) \(for (.*)\)", where):
        return found[2], found[1]
    return "", where


def key_of(design: Design, where: str) -> str:
    """Such as `components.cards.front[1]`; nothing for a place in another file."""
    place = split_place(design, where)[1]
    key = place.removeprefix(f"{design.file}, ")
    return "" if key == place else re.split(r", | \(", key)[0]


def written_key(design: Design, key: str) -> str:
    """Where a key stands in the file, if its component takes it from another."""
    match steps_of(key):
        case ("components", str(name), str(inner), *_) if name in design.components:
            components = design.written.components
            if hasattr(components[name], inner):
                return key.replace(f"components.{name}", f"components.{origin(components, name, inner)}", 1)
    return key


@lru_cache(maxsize=1)
def _layers(design: Design) -> dict[str, list[WrittenLayer]]:
    """By key. A layer in a group is there once for each use."""
    book, found = LayerBook.of(design.written, design.file), dict[str, list[WrittenLayer]]()
    for layer in book.walk(outermost(design.written, book)):
        found.setdefault(key_of(design, layer.where), []).append(layer)
    return found


def _layers_at(design: Design, key: str) -> list[WrittenLayer]:
    """The innermost layer that holds a key. A back that repeats the front has the front's."""
    known, holder = _layers(design), key[: key.rfind("]") + 1]
    return known.get(holder) or known.get(holder.replace(".back[", ".front[", 1), [])


def table_at(design: Design, where: str) -> dict[str, Any]:
    """A layer's keys, with those of its styles."""
    layers = _layers_at(design, key_of(design, where))
    return {key: given.value for key, given in layers[0].keys.items()} if layers else {}


def allowed_at(design: Design, key: str) -> Iterator[str]:
    """The codes that are accepted by a key's layer, by those that hold it, and by its component."""
    keys = [key]
    for layer in _layers_at(design, key):
        if "clip" in layer.keys and layer.keys["clip"].value:
            yield "text-at-cut"
        holder: WrittenLayer | None = layer
        while holder:
            yield from holder.keys["allow"].value if "allow" in holder.keys else ()
            keys.append(key_of(design, holder.where))
            holder = holder.outer
    for name, component in design.written.components.items():
        if any(f"{each}.".startswith(f"components.{name}.") for each in keys):
            yield from component.allow


def allow_lists(design: Design) -> Iterator[tuple[str, list[str]]]:
    """Each with the place of the table that holds it."""
    for name, component in design.written.components.items():
        yield f"{design.file}, components.{name}", component.allow
    for layer, *_ in _layers(design).values():
        if given := layer.keys.get("allow"):
            yield given.table, given.value


def design_path(design: Design) -> Path:
    return design.folder / Path(design.file).name


def lines_named(design: Design) -> AbstractContextManager[None]:
    return naming_lines(design_path(design), design.file)


# Findings as people read them: one for each mistake, with its line, less those that the design allows.


_LISTED = 12
# A text that fails is drawn all the same, and whatever else is wrong with it follows from that.
_FOLLOWS_OVERFLOW = ("text-at-cut", "text-collides", "text-hidden", "text-unreadable", "text-tiny")
_LANGUAGE = re.compile(r'This is the ("[\w-]+" text)')
_FILE_NAME = re.compile(r'"[^"]*"|:[\w-]+:')


def summarised(design: Design, findings: Iterable[Finding]) -> list[Finding]:
    found = [_on_its_side(design, finding) for finding in dict.fromkeys(findings)]
    overflowing = {each.where for each in found if each.code in ("text-overflow", "missing-character")}
    failing = {
        split_place(design, each.where)[1]
        for each in found
        if each.code not in ("layer-unseen", "never-true", "art-hidden")
    }
    unseen = {each.where for each in found if each.code == "layer-unseen"}
    alike: dict[tuple[object, ...], list[Finding]] = {}
    for finding in found:
        piece, place = split_place(design, finding.where)
        follows = (finding.code in _FOLLOWS_OVERFLOW and _is_within(finding.where, overflowing)) or (
            finding.code in ("layer-unseen", "never-true")
            and any(other.startswith(place.removesuffix(".when")) for other in failing)
        )
        follows = follows or (finding.code == "art-hidden" and _is_within(place, unseen))
        if not follows and not _is_allowed(design, finding):
            alike.setdefault((finding.level, finding.code, *_mistake(finding, piece, place)), []).append(
                finding
            )
    return [_merged(design, same) for same in alike.values()]


def is_accepted(design: Design, finding: Finding) -> bool:
    """Whether one of the design's `allow` lists accepts it."""
    return _is_allowed(design, _on_its_side(design, finding))


def _is_within(where: str, layers: set[str]) -> bool:
    return any(where[: found.end()] in layers for found in re.finditer(r"\]", where))


def _on_its_side(design: Design, finding: Finding) -> Finding:
    """A back that repeats the front has the front's layers."""
    found = re.search(r", components\.([^.]+)\.back\[", finding.where)
    if found and found[1] in design.components and design.written.components[found[1]].back == "front":
        return finding._replace(where=finding.where.replace(".back[", ".front[", 1))
    return finding


def _mistake(finding: Finding, piece: str, place: str) -> tuple[str, ...]:
    """What the findings that come of one mistake share."""
    if (piece and finding.code) or finding.code == "text-overflow":
        return (place,)
    if row := re.fullmatch(r"(.*), row \d+", place):
        return row[1], finding.message
    return place, finding.message


def _is_allowed(design: Design, finding: Finding) -> bool:
    if finding.level == "error" or not finding.code:
        return False
    keys = filter(None, (finding.key, key_of(design, finding.where)))
    return any(finding.code in allowed_at(design, key) for key in keys)


def _merged(design: Design, same: Sequence[Finding]) -> Finding:
    first, message = same[0], same[0].message
    pieces = list(dict.fromkeys(piece for each in same for piece in each.pieces or _pieces(design, each)))
    if first.code in ("missing-character", "borrowed-letters"):
        message = fonts.merged([each.message for each in same])
    elif first.code == "missing-file":
        names = dict.fromkeys(name for each in same for name in _FILE_NAME.findall(each.message)[:1])
        message += f" Also missing: {', '.join(list(names)[1:])}." if len(names) > 1 else ""
    elif first.code == "text-overflow":
        languages = dict.fromkeys(name for each in same for name in _LANGUAGE.findall(each.message)[-1:])
        for language in list(languages)[1:]:
            message += f" The {language} does not fit either."
    if len(pieces) > 1 and len(same) > 1:
        message += f" This concerns {counted(len(pieces), 'piece')}: {_listed(design, pieces)}."
    return first._replace(message=message, pieces=pieces, line=first.line or _line(design, first))


def _pieces(design: Design, finding: Finding) -> list[str]:
    piece, place = split_place(design, finding.where)
    if row := not piece and re.match(r".*?, row \d+", place):
        return [row[0]]
    return [piece] if piece else []


def _listed(design: Design, pieces: Sequence[str]) -> str:
    """Such as `cards.csv, rows 2-5, 9`."""
    numbered = [re.fullmatch(r"(.*(?:row|number|picture)) (-?\d+)", piece) for piece in pieces]
    if not all(numbered) or len({each[1] for each in numbered if each}) > 1:
        head, names = "", [piece.removeprefix(f"{design.file}, ") for piece in pieces]
    else:
        head = next(f"{each[1].removeprefix(f'{design.file}, ')}s " for each in numbered if each)
        numbers = enumerate(sorted(int(each[2]) for each in numbered if each))
        spans = (
            [number for _, number in span] for _, span in groupby(numbers, lambda pair: pair[1] - pair[0])
        )
        names = [f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans]
    return (
        head + ", ".join(names[:_LISTED]) + (" and more, which --json lists" if len(names) > _LISTED else "")
    )


def _line(design: Design, finding: Finding) -> int | None:
    """In the last file that the finding names."""
    if key := key_of(design, finding.where):
        return line_in(design_path(design), written_key(design, key), finding.message)
    found = re.search(r", (?:line|row) (\d+)", finding.where)
    return int(found[1]) if found else None
