"""A stack of sheets → an SVG file for each page."""

from printkit.files.output_folder import OutputFolder
from printkit.formats.svg import svg_page
from printkit.job.job import Job
from printkit.outputs.sheet_files import stack_pages


def write_svg_sheets(job: Job, folder: OutputFolder) -> None:
    for stack in job.stacks:
        for number, page in enumerate(stack_pages(job, stack), 1):
            title = f"{stack.label(job.design)} · {number}"
            folder.write(f"svg/{stack.numbered(number)}.svg", svg_page(page, title=title))
