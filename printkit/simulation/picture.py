"""A game's final table, drawn with the design's own pieces."""

import io
import os
from pathlib import Path

from printkit.design.model import Design
from printkit.drawing.tableau import tableau_page
from printkit.errors import InputError
from printkit.files.writing import write_file
from printkit.formats.pdf import write_pdf
from printkit.formats.png import png_bytes
from printkit.formats.svg import svg_page
from printkit.games.engine import Outcome

_LONG_SIDE_PIXELS = 2400


def write_picture(design: Design, outcome: Outcome, lang: str, path: str | os.PathLike[str]) -> None:
    kind = Path(path).suffix.lower()
    if kind not in (".png", ".svg", ".pdf"):
        raise InputError(f"--picture {path}", "the name tells the format. End it in .png, .svg or .pdf.")
    if outcome.table is None:
        raise InputError("--picture", "this game's engine does not lay out its table. Leave the option out.")
    page = tableau_page(design, outcome.table(), lang)
    if kind == ".png":
        write_file(path, png_bytes(page, min(300, _LONG_SIDE_PIXELS * 25.4 / max(page.width, page.height))))
    elif kind == ".svg":
        write_file(path, svg_page(page, title=design.title(lang)))
    else:
        write_pdf([page], pdf := io.BytesIO(), title=design.title(lang), lang=lang)
        write_file(path, pdf.getvalue())
