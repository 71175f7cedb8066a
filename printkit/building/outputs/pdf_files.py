"""All the PDFs: the sheets, the booklets and the guides."""

from printkit.building.outputs.guide.pages import write_guides
from printkit.building.outputs.kit import Kit, booklet_printouts
from printkit.building.outputs.sheet_files import write_pdf_sheets
from printkit.core.output_folder import OutputFolder


def write_pdfs(build: Kit, folder: OutputFolder) -> None:
    write_pdf_sheets(build, folder)
    write_booklets(build, folder)
    if not build.settings.is_reprint:
        write_guides(build, folder, booklet_printouts(build.booklets), build.boxing)


def write_booklets(build: Kit, folder: OutputFolder) -> None:
    for booklet in build.booklets:
        for name, data in booklet.files(build.settings.image_dpi).items():
            folder.write(name, data)
