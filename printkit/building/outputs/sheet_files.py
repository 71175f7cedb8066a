"""A stack of sheets → its pages, and its PDF."""

from collections.abc import Iterator
from typing import Literal

from printkit.building.plan import BuildPlan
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


def stack_pages(build: BuildPlan, stack: Stack) -> Iterator[Page]:
    """Drawn one at a time, to be written and dropped. Notes each piece's look in `build.looks`."""
    fingerprints, looks = Fingerprints(), list[str]()
    for sheet in stack.sheets:
        faces = draw_pieces(sheet.pieces)
        looks += [
            fingerprints.of(drawn, piece.outline) for piece, drawn in zip(sheet.pieces, faces, strict=True)
        ]
        yield from sheet.pages(stack.label(build.design), faces)
        build.advance(len(faces))
    build.looks[stack.name] = looks


def write_pdf_sheets(build: BuildPlan, folder: OutputFolder) -> None:
    for stack in build.stacks:
        name, pictures = f"{stack.name}.pdf", list[int]()
        with folder.open(name) as file:
            write_pdf(
                stack_pages(build, stack),
                file,
                title=f"{build.design.title(stack.lang)}: {stack.name}",
                lang=stack.lang,
                duplex=_FLIPS.get(stack_printout(stack).duplex),
                image_dpi=build.settings.image_dpi,
                on_bitmap=pictures.append,
            )
            size = file.tell()
        if size > _LARGE_BYTES and sum(pictures) > size / 2 and not build.settings.image_dpi:
            message = (
                f"at {size / 1e6:,.0f} MB this file is hard to send, and slow to print. "
                "--image-dpi 300 caps the resolution of its pictures."
            )
            build.note(Finding("warning", name, message, "large-pdf"))
