"""`new`: a folder with a design to edit."""

import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from printkit.building.json_schema import schema_text
from printkit.core import interrupts, resources
from printkit.core.errors import InputError, shorten, suggest
from printkit.core.files import write_fault
from printkit.games.scripted.script import remember_trust

DESIGN_FILE = "design.toml"
SCHEMA_FILE = "design.schema.json"
_SCHEMA_LINE = re.compile(rb"\A#:schema .*\n")


def new_design(folder: Path, bundled: str | None = None) -> list[str]:
    """Fill a new or empty folder with the starter or a bundled design, and name the files written."""
    names = write_design(folder, _read(_original(bundled)))
    remember_trust(folder)
    return names


def write_design(folder: Path, files: Mapping[str, bytes | Path]) -> list[str]:
    """Fill a new or empty folder with a design and its schema: all the files, or none. Names them.

    A file that is given as a path is moved there.
    """
    text = files[DESIGN_FILE]
    assert isinstance(text, bytes)
    design = f"#:schema ./{SCHEMA_FILE}\n".encode() + _SCHEMA_LINE.sub(b"", text)
    # The design's own file is listed first.
    others = {name: data for name, data in files.items() if name != DESIGN_FILE}
    files = {DESIGN_FILE: design, **others, SCHEMA_FILE: schema_text().encode()}
    try:
        refuse_if_used(folder)
        _write(folder, files)
    except OSError as error:
        raise write_fault(folder, error) from None
    return list(files)


def _original(bundled: str | None) -> Path:
    if bundled is None:
        return resources.TEMPLATES / "starter"
    known = {name: resources.EXAMPLES / name for name in resources.example_names()}
    known |= {name: resources.DESIGNS / name for name in resources.bundled_names()}
    if bundled.lower() not in known:
        raise InputError(
            "--from", f'there is no bundled design "{shorten(bundled)}". {suggest(bundled, known)}'
        )
    return known[bundled.lower()]


def _read(original: Path) -> dict[str, bytes]:
    # Installers compile any game.py that they find.
    paths = (path for path in original.rglob("*") if path.is_file() and path.suffix != ".pyc")
    names = sorted(path.relative_to(original).as_posix() for path in paths)
    return {name: (original / name).read_bytes() for name in names if not name.startswith((".", "output/"))}


def refuse_if_used(folder: Path) -> None:
    """Hidden entries, such as .git, are no obstacle: nothing that is written can clash with them."""
    if folder.is_dir():
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise InputError(
                str(folder), "this folder already holds files, and none is ever replaced. Name a new folder."
            )
    elif folder.exists() or folder.is_symlink():
        raise InputError(str(folder), "a file has this name already. Name a new folder.")


def _write(folder: Path, files: Mapping[str, bytes | Path]) -> None:
    """Everything is written out of sight, and then moved into place."""
    folder = folder.resolve()
    home = next(path for path in (folder, *folder.parents) if path.exists())
    with tempfile.TemporaryDirectory(prefix=".printkit-", dir=home) as staging:
        for name, data in files.items():
            draft = Path(staging, folder.relative_to(home), name)
            draft.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(data, Path):
                shutil.move(data, draft)
            else:
                draft.write_bytes(data)
        with interrupts.postponed(), contextlib.ExitStack() as undo:
            for entry in sorted(Path(staging).iterdir(), key=lambda entry: entry.name == DESIGN_FILE):
                target = home / entry.name
                # It may have appeared since the folder was found empty, and renaming would replace it.
                if os.path.lexists(target):
                    raise InputError(
                        str(target), "this is there already, and is never replaced. Name a new folder."
                    )
                undo.callback(shutil.move, entry.rename(target), entry)
            undo.pop_all()
