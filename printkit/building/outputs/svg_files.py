"""`svg/`: an SVG file for each page of the sheets."""

from printkit.building.plan import BuildPlan
from printkit.core.output_folder import OutputFolder
from printkit.graphics.formats.svg import svg_page


def write_svg_sheets(build: BuildPlan, folder: OutputFolder) -> None:
    """Each file has the number of its page in the PDF."""
    for stack in build.stacks:
        label = stack.label(build.design)
        for sheet in stack.sheets:
            for number, page in zip((sheet.first_page, sheet.last_page), sheet.pages(label), strict=False):
                folder.write(f"svg/{stack.numbered(number)}.svg", svg_page(page, title=f"{label} · {number}"))
            build.advance(len(sheet.pieces))
