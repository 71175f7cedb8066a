"""Guesses what each column of a table is for, from its header and its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from printkit.core import resources
from printkit.core.fields import Truth, plain
from printkit.design.columns import is_named_like_count, is_numbering
from printkit.design.items import COUNT_FIELDS
from printkit.design.picture_names import PICTURE_SUFFIXES
from printkit.design.tables.cells import folded, meanings, words
from printkit.design.tables.grid import Row
from printkit.language.catalogues import column_suffix

_MOST_KINDS = 8
_MOST_BADGES = 10
# In characters.
_LONGEST_NUMBER = 4
_LONGEST_LABEL = 20
_LONGEST_KIND = 24
_LONGEST_TITLE = 48
# A template would read these as its own words.
_RESERVED = ("true", "false", "none", "not")
# Letters that only some languages have, and then the scripts of the bundled ones.
_TELLING_LETTERS = {
    "fa": "[پچژگکی]",
    "ar": "[ةى]",
    "uk": "[іїє]",
    "ru": "[ыэё]",
}
_SCRIPTS = {"fa": "[\u0620-\u064a\u067e-\u06cc]", "bg": "[а-я]", "he": "[א-ת]", "en": "[a-z]"}


class Column(NamedTuple):
    """`name` is the field's, and `header` is as it was typed. `cells` are those that are not empty."""

    name: str
    header: str
    cells: list[Any]
    has_gaps: bool

    @property
    def texts(self) -> list[str]:
        return [plain(cell) for cell in self.cells]

    @property
    def longest(self) -> int:
        return max(map(len, self.texts))

    @property
    def is_numeric(self) -> bool:
        """A cost of X or a dash may stand among the numbers."""
        numbers = [cell for cell in self.cells if isinstance(cell, int | float)]
        return 2 * len(numbers) >= len(self.cells)

    @property
    def is_yes_or_no(self) -> bool:
        meant = meanings(self.name, self.cells)
        return all(isinstance(meant.get(cell, cell), Truth) for cell in self.cells)

    @property
    def has_markup(self) -> bool:
        """Bold or italic words. An `:icon:` would need a file that a first design does not have."""
        text = "\n".join(self.texts)
        return bool(re.search(r"\*\w[^*\n]*\*", text)) and not re.search(r":[\w-]+:", text)

    def is_headed(self, role: str) -> bool:
        """Whether its header has a word for the role in `cells.toml`, in any language."""
        return not words(f"{role}_header").isdisjoint(folded(self.name).split("_"))


@dataclass
class Roles:
    """Where each column goes on a card."""

    title: Column | None = None
    kind: Column | None = None
    cost: Column | None = None
    picture: Column | None = None
    # Only if its name is not one that printkit already takes for the copies.
    count: Column | None = None
    numbers: list[Column] = field(default_factory=list)
    # Short values that print after their header, and yes or no, which prints the header alone.
    details: list[Column] = field(default_factory=list)
    flags: list[Column] = field(default_factory=list)
    texts: list[Column] = field(default_factory=list)
    left_out: list[Column] = field(default_factory=list)
    # The columns' own language first, then those of columns such as `title_fa`.
    languages: list[str] = field(default_factory=list)
    repeats_ids: bool = False


def guess_roles(rows: Sequence[Row]) -> Roles:
    """Give each column that has any cell a place on the card, unless it is not for players."""
    roles = Roles()
    columns = _without_translations(_columns(rows), roles)
    has_count = any(name in rows[0].cells for name in COUNT_FIELDS)
    printed = []
    for column in columns:
        if column.name in COUNT_FIELDS:
            continue
        if column.name == "id" and len(columns) > 1:
            roles.repeats_ids = len(set(column.texts)) < len(column.cells)
            roles.left_out.append(column)
        elif not (has_count or roles.count) and _holds_copies(column):
            roles.count = column
        elif not roles.picture and _holds_pictures(column):
            roles.picture = column
        elif len(columns) > 1 and _is_private(column):
            roles.left_out.append(column)
        else:
            printed.append(column)
    worded = [column for column in printed if not column.is_numeric and not column.is_yes_or_no]
    roles.title = _find_title(worded)
    roles.kind = _find_kind([column for column in worded if column is not roles.title])
    for column in printed:
        if column is not roles.title and column is not roles.kind:
            _place(column, roles)
    return roles


def _columns(rows: Sequence[Row]) -> list[Column]:
    columns = []
    for name, header in rows[0].titles.items():
        cells = [row.cells[name] for row in rows if row.cells[name] != ""]
        if cells:
            columns.append(Column(name, " ".join(header.split()), cells, has_gaps=len(cells) < len(rows)))
    return columns


def _without_translations(columns: list[Column], roles: Roles) -> list[Column]:
    """The columns, with `title_en` and `title_fa` as one, `title`. It also sets `roles.languages`."""
    bundled = sorted(path.name for path in (resources.TEMPLATES / "languages").iterdir())
    names = {column.name for column in columns}
    kept: dict[str, Column] = {}
    # The languages of columns such as `title_en` that have no plain `title`, and of the other such columns.
    main_languages = []
    translated_languages = []
    for column in columns:
        code = next((code for code in bundled if column.name.endswith(column_suffix(code))), None)
        if code is None:
            kept[column.name] = column
            continue
        base = column.name.removesuffix(column_suffix(code))
        if base in names or base in kept:
            translated_languages.append(code)
        else:
            kept[base] = column._replace(name=base, header=base.replace("_", " ").capitalize())
            main_languages.append(code)
    own = main_languages or [_language_of(list(kept.values()))]
    roles.languages = list(dict.fromkeys([*own, *translated_languages]))
    return list(kept.values())


def _language_of(columns: Sequence[Column]) -> str:
    """By the script of most of the letters. Every language in Latin letters is taken for English."""
    cells = [text for column in columns if not _holds_pictures(column) for text in column.texts[:200]]
    text = " ".join([*(column.header for column in columns), *cells]).lower()
    letters = {code: len(re.findall(script, text)) for code, script in _SCRIPTS.items()}
    # Names and ids are often in Latin letters in a table that is not.
    letters["en"] //= 3
    code = max(letters, key=letters.__getitem__)
    if not letters[code]:
        return "en"
    same_script = {"fa": ("fa", "ar"), "bg": ("uk", "ru")}.get(code, ())
    return next((other for other in same_script if re.search(_TELLING_LETTERS[other], text)), code)


def _holds_copies(column: Column) -> bool:
    if not all(isinstance(cell, int) and cell >= 0 for cell in column.cells):
        return False
    return is_named_like_count(column.name)


def _holds_pictures(column: Column) -> bool:
    files = [text for text in column.texts if text.lower().endswith(PICTURE_SUFFIXES) and "://" not in text]
    return len(files) == len(column.cells) or (bool(files) and column.is_headed("picture"))


def _is_private(column: Column) -> bool:
    """The designer's notes, links, further pictures and the rows' own numbers."""
    if column.name in _RESERVED or column.is_headed("private") or _holds_pictures(column):
        return True
    if column.is_headed("picture") and not column.is_numeric:
        return True
    if all("://" in text for text in column.texts):
        return True
    is_whole = all(isinstance(cell, int) for cell in column.cells)
    return is_whole and folded(column.header).rstrip(".") in ("#", "№", "no") and is_numbering(column.cells)


def _find_title(worded: Sequence[Column]) -> Column | None:
    short = [column for column in worded if column.longest <= _LONGEST_TITLE]
    for column in short:
        is_other = column.is_headed("kind") or column.is_headed("flavor")
        if column.is_headed("title") and not is_other and _is_varied(column):
            return column
    if not short or short[0] is not worded[0] or short[0].is_headed("kind"):
        return None
    return short[0] if _is_varied(short[0]) or short[0].is_headed("title") else None


def _is_varied(column: Column) -> bool:
    return 2 * len(set(column.texts)) > len(column.cells)


def _find_kind(worded: Sequence[Column]) -> Column | None:
    """A column with a few short values, each of which gets a colour."""
    few = [
        column
        for column in worded
        if column.longest <= _LONGEST_KIND and len(set(column.texts)) <= _MOST_KINDS
    ]
    named = [column for column in few if column.is_headed("kind")]
    repeating = [column for column in few if not _is_varied(column) and not column.has_gaps]
    return next(iter(named + repeating), None)


def _place(column: Column, roles: Roles) -> None:
    if column.is_yes_or_no:
        roles.flags.append(column)
    elif not column.is_numeric:
        is_sentence = column.longest > _LONGEST_KIND or any(text.count(" ") > 1 for text in column.texts)
        if is_sentence or column.is_headed("flavor"):
            roles.texts.append(column)
        else:
            roles.details.append(column)
    elif column.longest > _LONGEST_NUMBER:
        roles.details.append(column)
    elif not roles.cost and column.is_headed("cost"):
        roles.cost = column
    elif len(roles.numbers) < _MOST_BADGES and len(column.header) <= _LONGEST_LABEL:
        roles.numbers.append(column)
    else:
        roles.details.append(column)
