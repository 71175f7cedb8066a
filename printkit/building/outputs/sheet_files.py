"""A stack of sheets → its pages, and its PDF."""

from collections.abc import Iterator
from typing import Literal

from printkit.building.job import Job
from printkit.building.printouts import stack_printout
from printkit.building.stacks import Stack
from printkit.core.errors import Finding
from printkit.core.output_folder import OutputFolder
from printkit.faces.fingerprints import Fingerprints
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.scene import Page
from printkit.sheets.pieces import draw_pieces

_LARGE_BYTES = 50_000_000
_FLIPS: dict[str, Literal["long", "short"]] = {"long": "long", "short": "short"}


def stack_pages(job: Job, stack: Stack) -> Iterator[Page]:
    """Drawn one at a time, to be written and dropped. Notes each piece's look in `job.looks`."""
    fingerprints, looks = Fingerprints(), list[str]()
    for sheet in stack.sheets:
        faces = draw_pieces(sheet.pieces)
        looks += [
            fingerprints.of(drawn, piece.outline) for piece, drawn in zip(sheet.pieces, faces, strict=True)
        ]
        yield from sheet.pages(stack.label(job.design), faces)
        job.advance(len(faces))
    job.looks[stack.name] = looks


def write_pdf_sheets(job: Job, folder: OutputFolder) -> None:
    for stack in job.stacks:
        name, pictures = f"{stack.name}.pdf", list[int]()
        with folder.open(name) as file:
            write_pdf(
                stack_pages(job, stack),
                file,
                title=f"{job.design.title(stack.lang)}: {stack.name}",
                lang=stack.lang,
                duplex=_FLIPS.get(stack_printout(stack).duplex),
                image_dpi=job.settings.image_dpi,
                on_bitmap=pictures.append,
            )
            size = file.tell()
        if size > _LARGE_BYTES and sum(pictures) > size / 2 and not job.settings.image_dpi:
            message = (
                f"at {size / 1e6:,.0f} MB this file is hard to send, and slow to print. "
                "--image-dpi 300 caps the resolution of its pictures."
            )
            job.note(Finding("warning", name, message, "large-pdf"))
