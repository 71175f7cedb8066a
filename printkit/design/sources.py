"""Reads a component's rows from a table, a list, a folder of pictures, a range or arrangements."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from printkit.core import limits, units
from printkit.core.errors import Finding, InputError, Place, shorten
from printkit.core.fields import BLANK, split_edges
from printkit.core.files import composed, find_file
from printkit.core.templating.templates import expression, is_template
from printkit.design import schema
from printkit.design.arrangements import arrangements, count_arrangements
from printkit.design.fields import FieldEvaluator
from printkit.design.picture_names import PICTURE_SUFFIXES, named_pictures
from printkit.design.shapes.base import KeyReader
from printkit.design.tables.grid import Source, TableOptions
from printkit.design.tables.reading import read_table
from printkit.design.usage import drawn_layers

SOURCES = ("table", "items", "images", "range", "arrangements")
_COMPARED = re.compile(r"""\b(\w+)\s*+(?:[=!]=|(?:not )?\bin\s*[\[(])\s*["']""")


class Record(NamedTuple):
    """One row of a component's source, before its fields are worked out.

    `row` is a table's, as its spreadsheet numbers it; other sources count from 1. `titles` are a table's
    headers as they were typed, by column. `fixed` are the values that `--set` gives to fields with no cell.
    """

    place: Place
    row: int
    cells: dict[str, Any]
    titles: Mapping[str, str] = {}
    fixed: Mapping[str, Any] = {}


class UsedNames(NamedTuple):
    """The names in a component's templates and expressions, those of its groups and styles included."""

    read: frozenset[str]
    compared: frozenset[str]
    # Every template and expression, to look for a word in.
    source: str


def read_records(
    raw: schema.ComponentTable,
    names: UsedNames,
    read: KeyReader,
    folder: Path,
    where: Place,
    evaluator: FieldEvaluator,
    findings: list[Finding],
) -> list[Record]:
    """The rows of the component's source. With no source there is one, which has no cells."""
    sources = [key for key in SOURCES if getattr(raw, key) is not None]
    if len(sources) > 1:
        raise InputError(where, f'items cannot come from both "{sources[0]}" and "{sources[1]}". Keep one.')
    if raw.table is not None:
        path = read("table", lambda value: find_file(folder, str(value)))
        source = Source(
            name=read("table", str),
            options=raw,
            key=where.dotted_key,
            findings=findings,
            languages=evaluator.declared,
            wanted=names.read.difference(*evaluator.scopes.values()),
            extends=raw.extends or "",
        )
        return [Record(row.place, row.number, row.cells, row.titles) for row in read_table(path, source)]
    for option in TableOptions.__struct_fields__:
        if getattr(raw, option) is not None:
            message = "the items do not come from a table, so this has no effect. Remove it."
            findings.append(Finding("warning", where.at(option), message, "no-effect"))

    records = []
    if raw.items is not None:
        # As in a table, a field that only some items have is empty in the others.
        blanks: dict[str, Any] = dict.fromkeys(chain(*raw.items), BLANK)
        evaluator.reserve(len(raw.items) * (len(blanks) + len(raw.fields)), where)
        for index, item in enumerate(raw.items):
            records.append(Record(where.at("items", index), index + 1, blanks | item))
    elif raw.images is not None:
        files = read("images", lambda value: _pictures(folder, str(value)))
        for row, (file, name, copies, back) in enumerate(named_pictures(files), 1):
            cells = {"file": file, "name": name, "count": copies, "back": back or BLANK}
            records.append(Record(Place(file), row, cells))
    elif raw.range is not None:
        for row, number in enumerate(read("range", _numbers), 1):
            records.append(Record(replace(where, number=number), row, {"number": number}))
    elif raw.arrangements is not None:
        for row, edges in enumerate(arrangements(read("arrangements", _colors)), 1):
            records.append(Record(replace(where, number=row), row, {"edges": edges, "number": row}))
    else:
        records.append(Record(where, 1, {}))
    return records


def column_names(records: Sequence[Record]) -> list[str]:
    """Every record has the same columns."""
    return list(records[0].cells) if records else []


def names_used(raw: schema.ComponentTable, document: schema.DesignFile) -> UsedNames:
    """The names that a component's layers, fields and `where` read."""
    layers = [{**layer, "layers": None} for layer, _ in drawn_layers(raw, document)]
    sources = set(_expressions([layers, raw.fields, {"where": raw.where}]))
    read: set[str] = set()
    for source in sources:
        # A fault is reported where the template runs.
        with suppress(ValueError):
            read |= expression(source).names
    whole = "\n".join(sources)
    return UsedNames(frozenset(read), frozenset(compared_in(whole)), whole)


def compared_in(source: str) -> list[str]:
    """The names that are compared, as they are, with words."""
    return _COMPARED.findall(source)


def _expressions(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _expressions(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _expressions(inner)
    elif isinstance(value, str) and (is_template(value) or key in ("when", "each", "where")):
        yield value


def _pictures(folder: Path, given: str) -> list[str]:
    pattern = given.strip().replace("\\", "/").rstrip("/")
    if not pattern or pattern.startswith("/") or re.search(r":|\0|(^|/)\.\.(/|$)", pattern):
        raise ValueError(f'"{shorten(given)}" is not inside the design\'s folder. Write such as "art/*.png".')
    found: list[Path] = []
    # A Mac may store the é of a name as an e and an accent.
    for spelling in {pattern, unicodedata.normalize("NFD", pattern)}:
        # Case is overlooked, as on Windows and macOS, and brackets are part of a name.
        any_case = re.sub(r"[\w[]", _either_case, spelling)
        with suppress(OSError, IndexError, ValueError):
            found += folder.glob(any_case)
            if "*" not in pattern:
                found += folder.glob(f"{any_case}/*")
    if re.search(r"[*?].*/|\*\*", pattern):
        found = _without_exports(folder, found)
    names = set()
    for path in found:
        if path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".") and path.is_file():
            names.add(composed(path.relative_to(folder).as_posix()))
    if not names:
        raise ValueError(f'no picture matches "{shorten(given)}". Check the folder\'s name and the ending.')
    for name in names:
        find_file(folder, name)
    return sorted(names)


def _without_exports(folder: Path, paths: list[Path]) -> list[Path]:
    """A pattern that searches folders also reaches `output/`, whose pictures must not become new pieces."""
    from printkit.core.output_folder import built_files  # Its lock is slow to import.

    holders = {parent for path in paths for parent in path.parents if parent.is_relative_to(folder)}
    built: set[Path] = set()
    for holder in holders:
        built |= built_files(holder)
    kept = []
    for path in paths:
        # A running build keeps its files in a hidden folder.
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path not in built and not is_hidden:
            kept.append(path)
    return kept


def _either_case(letter: re.Match[str]) -> str:
    return f"[{letter[0].lower()}{letter[0].upper()}]"


def _numbers(value: Any) -> range:
    if not isinstance(value, tuple) or len(value) != 2:
        raise ValueError("give the first and the last number, such as [21, 36].")
    first, last = (units.whole(end, -(10**15)) for end in value)
    if first > last:
        raise ValueError(f"the range runs backwards. Write [{last}, {first}].")
    if last - first >= limits.PIECES:
        raise ValueError(f"the range goes past the limit of {limits.PIECES:,} pieces. Shorten it.")
    return range(first, last + 1)


def _colors(value: Any) -> tuple[str, ...]:
    colors = split_edges(value)
    if not colors:
        raise ValueError("the list is empty. Give a colour for each edge.")
    if len(colors) > limits.EDGES:
        raise ValueError(
            f"arrangements of {len(colors)} colours are past the limit of {limits.EDGES}. List fewer."
        )
    if (count := count_arrangements(colors)) > limits.PIECES:
        raise ValueError(
            f"{count:,} arrangements are past the limit of {limits.PIECES:,} pieces. List fewer colours."
        )
    return colors
