"""A stack of sheets → an SVG file for each page."""

from printkit.building.job import Job
from printkit.building.outputs.sheet_files import stack_pages
from printkit.core.output_folder import OutputFolder
from printkit.graphics.formats.svg import svg_page


def write_svg_sheets(job: Job, folder: OutputFolder) -> None:
    for stack in job.stacks:
        for number, page in enumerate(stack_pages(job, stack), 1):
            title = f"{stack.label(job.design)} · {number}"
            folder.write(f"svg/{stack.numbered(number)}.svg", svg_page(page, title=title))
