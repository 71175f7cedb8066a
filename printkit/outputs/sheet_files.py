"""A stack of sheets → its PDF and SVG files."""

from collections.abc import Iterator
from typing import Literal

from printkit.drawing.fingerprints import Fingerprints
from printkit.formats.pdf import write_pdf
from printkit.formats.svg import svg_page
from printkit.job.folder import OutputFolder
from printkit.job.job import Job
from printkit.job.printouts import stack_printout
from printkit.job.stacks import Stack
from printkit.scene import Page

_FLIPS: dict[str, Literal["long", "short"]] = {"long": "long", "short": "short"}


def write_stack(job: Job, stack: Stack, folder: OutputFolder) -> list[str]:
    """Gives each piece's look. Pages are drawn, written and dropped one at a time."""
    looks, seen = Fingerprints(), list[str]()
    label, formats = f"{job.design.name} · {stack.name}", job.settings.formats

    def pages() -> Iterator[Page]:
        for sheet in stack.sheets:
            faces = [piece.draw() for piece in sheet.pieces]
            seen.extend(
                [looks.of(drawn, piece.outline) for piece, drawn in zip(sheet.pieces, faces, strict=True)]
            )
            for number, page in enumerate(sheet.pages(label, faces), sheet.first_page):
                if "svg" in formats:
                    folder.write(
                        f"svg/{stack.numbered(number)}.svg", svg_page(page, title=f"{label} · {number}")
                    )
                yield page

    if "pdf" in formats:
        with folder.open(f"{stack.name}.pdf") as file:
            title = f"{job.design.title(stack.lang)}: {stack.name}"
            write_pdf(
                pages(), file, title=title, lang=stack.lang, duplex=_FLIPS.get(stack_printout(stack).duplex)
            )
    else:
        for _ in pages():
            pass
    return seen
