"""The files that are not for a home printer: for cutting machines, print shops and Tabletop Simulator."""

from printkit.job.folder import OutputFolder
from printkit.job.job import Job
from printkit.outputs.cutters import write_cut_files
from printkit.outputs.face_images import write_faces
from printkit.outputs.tabletop import write_tabletop
from printkit.sheets.machines import MACHINES


def write_exports(job: Job, folder: OutputFolder) -> None:
    """For the pieces of `job.stacks`, so a reprint exports only its own."""
    formats = job.settings.formats
    if "png" in formats:
        write_faces(job, folder)
    if "svg" in formats or "dxf" in formats or job.settings.sheet_options().marks in MACHINES:
        write_cut_files(job, folder)
    if "tts" in formats:
        write_tabletop(job, folder)
