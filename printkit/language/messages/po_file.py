"""What `languages/<code>.po` holds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from printkit.language.catalogues import CODE
from printkit.language.messages.entries import Entry
from printkit.language.messages.plural_forms import PluralForms

HOW_TO = """\
# Keep each {placeholder} and :icon: as it is, and move it to where your language needs it.
# **Bold**, *italic* and the name in [words]{style} mark a style: keep the marks round your words.
# A translation that is marked fuzzy ("needs work") is not printed."""


class PoFile(NamedTuple):
    """`retired` holds the work on texts that are no longer printed."""

    plurals: PluralForms
    entries: Sequence[Entry] = ()
    retired: Sequence[Entry] = ()
    headers: Mapping[str, str] = {}
    # The comments before the header, and after the last entry.
    comment: str = ""
    closing_comment: str = ""


def po_name(code: str) -> str:
    return f"languages/{code}.po"


def po_codes(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("languages/*.po") if CODE.fullmatch(path.stem))
