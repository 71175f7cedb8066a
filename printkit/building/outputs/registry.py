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
    """The functions that write these formats, each once."""
    return [resolve_name(f"printkit.building.outputs.{name}") for name in _writer_names(settings)]


def has_cut_files(settings: Settings) -> bool:
    return _CUT_FILES in _writer_names(settings)


def _writer_names(settings: Settings) -> list[str]:
    settings.check_formats(FORMATS)
    names = []
    for name, writers in FORMATS.items():
        if name in settings.formats:
            names += writers
    # A cutting machine gets its files whatever the format.
    if settings.sheet_options().marks in MACHINES:
        names.append(_CUT_FILES)
    return list(dict.fromkeys(names))
