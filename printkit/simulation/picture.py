"""A game's final table, drawn with the design's own pieces."""

import os

from printkit.design.model import Design
from printkit.drawing.tableau import tableau_page
from printkit.errors import InputError
from printkit.formats.page_file import write_page
from printkit.games.engine import Outcome


def write_picture(design: Design, outcome: object, lang: str, path: str | os.PathLike[str]) -> None:
    if not isinstance(outcome, Outcome) or outcome.table is None:
        raise InputError("--picture", "this game's engine does not lay out its table. Leave the option out.")
    page = tableau_page(design, outcome.table(), lang)
    write_page(page, path, where=f"--picture {path}", title=design.title(lang), lang=lang)
