"""A stack of sheets → an SVG file for each page."""

from printkit.building.outputs.sheet_files import stack_pages
from printkit.building.plan import BuildPlan
from printkit.core.output_folder import OutputFolder
from printkit.graphics.formats.svg import svg_page


def write_svg_sheets(build: BuildPlan, folder: OutputFolder) -> None:
    for stack in build.stacks:
        for number, page in enumerate(stack_pages(build, stack), 1):
            title = f"{stack.label(build.design)} · {number}"
            folder.write(f"svg/{stack.numbered(number)}.svg", svg_page(page, title=title))
