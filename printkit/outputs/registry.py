"""The formats that `--format` takes, and what writes each."""

from collections.abc import Callable

from printkit.job.folder import OutputFolder
from printkit.job.settings import Settings
from printkit.outputs.cutters import write_cut_files
from printkit.outputs.face_images import write_faces
from printkit.outputs.kit import Kit
from printkit.outputs.pdf_files import write_pdfs
from printkit.outputs.sheet_files import write_svg_sheets
from printkit.outputs.tabletop import write_tabletop
from printkit.sheets.machines import MACHINES

# Writes files for the pieces of `kit.stacks`, so a reprint gets only its own.
Writer = Callable[[Kit, OutputFolder], None]

FORMATS: dict[str, tuple[Writer, ...]] = {
    "pdf": (write_pdfs,),
    "svg": (write_svg_sheets, write_cut_files),
    "png": (write_faces,),
    "dxf": (write_cut_files,),
    "tts": (write_tabletop,),
}


def writers_for(settings: Settings) -> list[Writer]:
    """Each once. A cutting machine gets its files whatever the format."""
    settings.check_formats(FORMATS)
    writers = [writer for name in FORMATS if name in settings.formats for writer in FORMATS[name]]
    return list(dict.fromkeys(writers + [write_cut_files] * (settings.sheet_options().marks in MACHINES)))
