"""Writes one page as a file in the format that its name ends in."""

import io
import os
from pathlib import Path

from printkit.core.errors import InputError
from printkit.core.output_folder import write_output
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.formats.png import png_bytes
from printkit.graphics.formats.svg import svg_page
from printkit.graphics.scene import Page

_DPI = 300
_LONG_SIDE_PIXELS = 2400


def write_page(page: Page, path: str | os.PathLike[str], *, where: str, title: str, lang: str) -> None:
    """Raises `InputError` at `where` for a name that tells no format."""
    match Path(path).suffix.lower():
        case ".png":
            dpi = min(_DPI, _LONG_SIDE_PIXELS * 25.4 / max(page.width, page.height))
            write_output(path, png_bytes(page, dpi))
        case ".svg":
            write_output(path, svg_page(page, title=title))
        case ".pdf":
            pdf = io.BytesIO()
            write_pdf([page], pdf, title=title, lang=lang)
            write_output(path, pdf.getvalue())
        case _:
            raise InputError(where, "the name tells the format. End it in .png, .svg or .pdf.")
