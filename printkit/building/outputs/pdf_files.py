"""All the PDFs: the sheets, the booklets and the guides."""

from printkit.building.outputs.guide.pages import write_guides
from printkit.building.outputs.kit import Kit, booklet_printouts
from printkit.building.outputs.sheet_files import write_pdf_sheets
from printkit.core.output_folder import OutputFolder


def write_pdfs(kit: Kit, folder: OutputFolder) -> None:
    write_pdf_sheets(kit, folder)
    write_booklets(kit, folder)
    if not kit.settings.is_reprint:
        write_guides(kit, folder, booklet_printouts(kit.booklets), kit.boxing)


def write_booklets(kit: Kit, folder: OutputFolder) -> None:
    for booklet in kit.booklets:
        for name, data in booklet.files(kit.settings.image_dpi).items():
            folder.write(name, data)
