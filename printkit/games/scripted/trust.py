"""Which folders' programs the user has agreed to run. It is kept outside them, so no design brings it."""

import contextlib
import hashlib
import os
from pathlib import Path

from printkit import resources
from printkit.errors import InputError
from printkit.files.writing import write_file


def _record(folder: Path) -> Path:
    return resources.config_folder() / "trusted" / hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()


def remember_trust(folder: Path) -> None:
    # If it cannot be kept, the user is only asked again.
    with contextlib.suppress(InputError):
        write_file(_record(folder), os.fsencode(folder.resolve()))


def is_trusted(folder: Path) -> bool:
    try:
        return _record(folder).is_file()
    except OSError:
        return False
