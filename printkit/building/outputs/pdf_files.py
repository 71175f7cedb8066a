"""Puts the PDFs that the steps made into the output folder: the sheets, the booklets and the guides."""

from printkit.building.outputs.sheet_files import add_sheet_files
from printkit.building.plan import BuildPlan
from printkit.core.output_folder import OutputFolder


def write_pdfs(build: BuildPlan, folder: OutputFolder) -> None:
    """Move the PDFs from the steps' scratch folders into the output folder."""
    add_sheet_files(build, folder)
    booklets = [build.results[booklet.path][0] for booklet in build.booklets]
    for result in (*booklets, *build.guides):
        for name, path in result.files.items():
            folder.add(name, path)
