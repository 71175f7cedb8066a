"""What a translator's PO file holds: its messages and their entries."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from printkit.language.booklet_ids import link_marks, with_targets_hidden
from printkit.language.catalogues import CODE
from printkit.language.plural_forms import PluralForms

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# The placeholder of the number that chooses a plural form.
NUMBER = "n"
# gettext's flag for a text with placeholders like ours.
BRACE_FORMAT = "python-brace-format"


class Message(NamedTuple):
    """A text to translate. `context` tells apart equal words that may need different translations."""

    text: str
    plural: str = ""
    context: str = ""

    def without_link_targets(self) -> tuple["Message", dict[str, str]]:
        """As a translator sees it, and the mark that stands for each target of a booklet's links."""
        if "](#" not in self.text + self.plural:
            return self, {}
        marks = link_marks(f"{self.text} {self.plural}")
        text, plural = with_targets_hidden(self.text, marks), with_targets_hidden(self.plural, marks)
        return Message(text, plural, self.context), marks


class Entry(Struct):
    """A message with its translation in each plural form. A `fuzzy` one was made for `previous`."""

    message: Message
    forms: tuple[str, ...]
    fuzzy: bool = False
    previous: str = ""
    # Where the message is printed, and what its placeholders hold.
    notes: tuple[str, ...] = ()
    # The translator's own.
    comments: tuple[str, ...] = ()
    line: int | None = None
    # All but "fuzzy", such as Weblate's "max-length:40".
    flags: tuple[str, ...] = ()

    @property
    def is_begun(self) -> bool:
        return any(form.strip() for form in self.forms)

    @property
    def own_flags(self) -> tuple[str, ...]:
        """Those that a person set, and that do not follow from the text."""
        return tuple(flag for flag in self.flags if flag != BRACE_FORMAT)

    @property
    def holds_work(self) -> bool:
        return self.is_begun or bool(self.comments or self.own_flags)


HOW_TO = """\
# Keep each {placeholder} and :icon: as it is, and move it to where your language needs it.
# **Bold**, *italic* and the name in [words]{style} mark a style: keep the marks round your words.
# A translation that is marked fuzzy ("needs work") is not printed."""


class PoFile(NamedTuple):
    """A whole PO file. `retired` holds the work on texts that are no longer printed."""

    plurals: PluralForms
    entries: Sequence[Entry] = ()
    retired: Sequence[Entry] = ()
    headers: Mapping[str, str] = {}
    # The comments before the header, and after the last entry.
    comment: str = ""
    closing_comment: str = ""


def po_name(code: str) -> str:
    """A language's PO file, within the design's folder."""
    return f"languages/{code}.po"


def po_codes(folder: Path) -> list[str]:
    """The languages for which the design has a PO file."""
    return sorted(path.stem for path in folder.glob("languages/*.po") if CODE.fullmatch(path.stem))
