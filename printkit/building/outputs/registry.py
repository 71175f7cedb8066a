"""The formats that `--format` takes, and what writes each."""

from collections.abc import Callable
from pkgutil import resolve_name

from printkit.building.plan import BuildPlan
from printkit.building.settings import Settings
from printkit.core.output_folder import OutputFolder
from printkit.sheets.machines import MACHINES

# Writes files for the pieces of `build.stacks`, so a reprint gets only its own.
Writer = Callable[[BuildPlan, OutputFolder], None]

_CUT_FILES = "cutters:write_cut_files"
# By name, as commands are, so that a build loads only the libraries of its own formats.
FORMATS = {
    "pdf": ["pdf_files:write_pdfs"],
    "svg": ["svg_files:write_svg_sheets", _CUT_FILES],
    "png": ["face_images:write_faces"],
    "dxf": [_CUT_FILES],
    "tts": ["tabletop:write_tabletop"],
    "html": ["booklets:write_web_pages"],
}


def writers_for(settings: Settings) -> list[Writer]:
    """Each once. A cutting machine gets its files whatever the format."""
    settings.check_formats(FORMATS)
    names = [writer for name in FORMATS if name in settings.formats for writer in FORMATS[name]]
    names += [_CUT_FILES] * (settings.sheet_options().marks in MACHINES)
    return [resolve_name(f"printkit.building.outputs.{name}") for name in dict.fromkeys(names)]
