"""`new DIR --from cards.xlsx`: a first design, laid out from a table's own columns.

`column_roles.py` guesses what each column is for, and `templates/from_table.toml.jinja` is the design.
"""

import json
import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import jinja2

from printkit.building.check import Verdict, check
from printkit.building.column_roles import Column, Roles, guess_roles
from printkit.building.starter import DESIGN_FILE, refuse_if_used, write_design
from printkit.core import limits, resources
from printkit.core.colors import parse_color
from printkit.core.errors import InputError
from printkit.core.files import composed, find_file, read_bytes
from printkit.design.components import is_free_name
from printkit.design.shapes.basic import NAMED_SIZES
from printkit.design.tables.cells import UnknownDecimalMark, folded, words
from printkit.design.tables.grid import Row, Source, TableOptions
from printkit.design.tables.header import field_name
from printkit.design.tables.reading import read_table, sheet_names
from printkit.language.catalogues import load_language

TABLE_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")

# Tried in turn, until the longest text fits.
_SIZES = ("poker", "tarot")
# Both sets stay apart for colour-blind players.
_COLORS = ("#1F66B0", "#C2452D", "#4DB38F", "#F2C230", "#45276B", "#8FC7F0", "#1E3B24", "#E4E1DA")
# For a kind that is called by a colour's name.
_NAMED_COLORS = {
    "red": "#C2452D",
    "blue": "#1F66B0",
    "green": "#4DB38F",
    "yellow": "#F7DA4A",
    "orange": "#F08A1C",
    "purple": "#45276B",
    "black": "#1A1A1A",
    "white": "#E4E1DA",
}


class FirstDesign(NamedTuple):
    """The files that were written, and how many findings `check` has for the design."""

    files: list[str]
    findings: int


class Pictures(NamedTuple):
    """The pictures that a column names. `files` are those that were found, by their place in the design."""

    template: str
    files: dict[str, bytes]
    some_missing: bool


class Deck(NamedTuple):
    """One table of the file, which becomes one component. A text file has no `sheet`."""

    name: str
    sheet: str | None
    rows: list[Row]
    assumes_decimal_point: bool


class Layout(NamedTuple):
    """The layers for decks that have the same columns. The first has them, and the others extend it."""

    decks: list[Deck]
    roles: Roles
    has_colors: bool
    pictures: Pictures | None


def new_from_table(folder: Path, table: Path) -> FirstDesign:
    """Fill a new or empty folder with a copy of the table, the pictures that it names, and a design.

    Each sheet of a workbook becomes a deck, and the game is named after the folder. Pictures are looked
    for beside the table and in the folders beside it, so keep an upload in a folder of its own.
    Raises `InputError` and writes nothing if the table cannot be read.
    """
    refuse_if_used(folder)
    file = _file_name(table)
    files = {file: read_bytes(table, str(table), limits.TABLE_BYTES)}
    layouts = _layouts(_read_decks(table), table.parent)
    for layout in layouts:
        if layout.pictures:
            files |= layout.pictures.files
    title = re.sub(r"[-_\s]+", " ", composed(folder.resolve().name)).strip()
    for size in _SIZES:
        files[DESIGN_FILE] = _design_text(title[:1].upper() + title[1:], file, layouts, size).encode()
        verdict = _check_draft(files)
        if not any(finding["code"] == "text-overflow" for finding in verdict["findings"]):
            break
    return FirstDesign(write_design(folder, files), len(verdict["findings"]))


def _file_name(table: Path) -> str:
    """The table's name, without what a design or another system would read as something else."""
    stem = re.sub(r"[^\w ()-]+", "-", composed(table.stem)).strip(" -")
    suffix = table.suffix.lower() if table.suffix.lower() in TABLE_SUFFIXES else ".csv"
    return (stem or "cards") + suffix


def _read_decks(table: Path) -> list[Deck]:
    sheets = sheet_names(table, _source(table, "cards", TableOptions()))
    if len(sheets) < 2:
        return [_read_deck(table, "cards", next(iter(sheets), None))]
    decks: list[Deck] = []
    for number, sheet in enumerate(sheets, 1):
        name = field_name(sheet)
        if not is_free_name(name, [deck.name for deck in decks]):
            name = f"cards-{number}"
        decks.append(_read_deck(table, name, sheet))
    return decks


def _source(table: Path, component: str, options: TableOptions) -> Source:
    return Source(str(table), options, f"components.{component}", findings=[])


def _read_deck(table: Path, name: str, sheet: str | None) -> Deck:
    try:
        rows = read_table(table, _source(table, name, TableOptions(sheet=sheet)))
        assumes_decimal_point = False
    except UnknownDecimalMark:
        # The design says which mark it took, beside the key that changes it.
        rows = read_table(table, _source(table, name, TableOptions(sheet=sheet, decimal=".")))
        assumes_decimal_point = True
    if not rows:
        raise InputError(str(table), "no row of the table is a card. Add a row for each.")
    return Deck(name, sheet, rows, assumes_decimal_point)


def _layouts(decks: Sequence[Deck], home: Path) -> list[Layout]:
    by_columns: dict[tuple[object, ...], list[Deck]] = {}
    for deck in decks:
        by_columns.setdefault((deck.assumes_decimal_point, *deck.rows[0].cells), []).append(deck)
    layouts = []
    for alike in by_columns.values():
        rows = [row for deck in alike for row in deck.rows]
        roles = guess_roles(rows)
        # A column called "values" would hide the design's own table of that name.
        has_colors = roles.kind is not None and "values" not in rows[0].cells
        pictures = _pictures(roles.picture, home) if roles.picture else None
        layouts.append(Layout(alike, roles, has_colors, pictures))
    return layouts


def _colors(kinds: Sequence[str]) -> dict[str, str]:
    """A colour for each kind. A red card is red."""
    named = {kind: _color_called(kind) for kind in dict.fromkeys(kinds)}
    spare = cycle([color for color in _COLORS if color not in named.values()] or _COLORS)
    return {kind: color or next(spare) for kind, color in named.items()}


def _color_called(kind: str) -> str | None:
    for name, color in _NAMED_COLORS.items():
        if folded(kind) in {name, *words(name)}:
            return color
    try:
        return parse_color(kind, {}).hex
    except ValueError:
        return None


def _pictures(column: Column, home: Path) -> Pictures:
    """Cells may give a path, even one on another computer. Each picture goes to `art/`."""
    paths = {text: text.replace("\\", "/") for text in column.texts}
    names = {text: PurePosixPath(path).name for text, path in paths.items()}
    are_relative = not any(re.search(r"^/|:|(^|/)\.", path) for path in paths.values())
    if all(text == name for text, name in names.items()):
        template = "art/{{ " + column.name + " }}"
        places = {text: f"art/{text}" for text in names}
    elif are_relative:
        template = "{{ " + column.name + " }}"
        places = paths
    else:
        last_part = f"({column.name} | replace('\\\\', '/')).split('/') | last"
        template = "art/{{ " + last_part + " }}"
        places = {text: f"art/{names[text]}" for text in names}
    folders = sorted(path.name for path in home.iterdir() if not path.name.startswith(".") and path.is_dir())
    files = {}
    for text, place in places.items():
        for guess in (paths[text], names[text], *(f"{folder}/{names[text]}" for folder in folders)):
            with suppress(ValueError):
                files[place] = read_bytes(find_file(home, guess), guess, limits.IMAGE_BYTES)
                break
    return Pictures(template, files, some_missing=len(files) < len(set(places.values())))


def _design_text(title: str, file: str, layouts: Sequence[Layout], size: str) -> str:
    # The design has templates of its own, so this one takes other brackets.
    environment = jinja2.Environment(
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"quoted": _quoted, "key": _key, "literal": _literal, "mm": _millimetres}
    template = environment.from_string((resources.TEMPLATES / "from_table.toml.jinja").read_text("utf-8"))
    languages, kinds = [], []
    for layout in layouts:
        languages += layout.roles.languages
        if layout.has_colors and layout.roles.kind:
            kinds += layout.roles.kind.texts
    width, height = NAMED_SIZES[size]
    return template.render(
        title=title,
        file=file,
        layouts=layouts,
        colors=_colors(kinds),
        languages=list(dict.fromkeys(languages)),
        rtl=load_language(languages[0]).rtl,
        size=size,
        width=width,
        height=height,
    )


def _quoted(text: str) -> str:
    """As a TOML string, whose escapes are JSON's."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _quoted(name)


def _literal(text: str) -> str:
    """A user's words, written so that no template is read in them."""
    return re.sub(r"\{(?=[{%#])", "{{ '{' }}", text)


def _millimetres(*lengths: float) -> str:
    return ", ".join(f"{round(length, 1):g}" for length in lengths)


def _check_draft(files: dict[str, bytes]) -> Verdict:
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "design")
        write_design(draft, files)
        return check(draft, box=False)
