"""Which folders' programs the user has agreed to run.

A path does not identify a folder, as another may take its place. Nor does an inode number, which is used
again at once. So a trusted folder gets a marker file with random contents, and the user's configuration
keeps a fingerprint of that very file. A marker that comes with a design matches no fingerprint.
"""

import contextlib
import hashlib
import secrets
import stat
from pathlib import Path

from printkit import resources
from printkit.errors import InputError
from printkit.files.writing import write_file

MARKER = ".printkit-trust"
_RANDOM_BYTES = 32


def remember_trust(folder: Path) -> None:
    """If it cannot be kept, as in a read-only folder, the user is only asked again."""
    if is_trusted(folder):
        return
    with contextlib.suppress(InputError, OSError):
        write_file(folder / MARKER, secrets.token_hex(_RANDOM_BYTES))
        write_file(_record(folder), b"")


def is_trusted(folder: Path) -> bool:
    try:
        return _record(folder).is_file()
    except OSError:
        return False


def _record(folder: Path) -> Path:
    """The file whose presence says that this folder is trusted. Raises `OSError` if there is no marker."""
    marker = folder / MARKER
    status = marker.lstat()
    if not stat.S_ISREG(status.st_mode):
        raise FileNotFoundError(marker)
    with marker.open("rb") as file:
        contents = file.read(2 * _RANDOM_BYTES)
    # The user's own marker may come back in someone's edited copy, so its contents are not enough.
    # No archive can set a file's change time on Linux or macOS, or its file number on Windows.
    identity = f"{folder.stat().st_ino} {status.st_ino} {status.st_ctime_ns} "
    fingerprint = hashlib.sha256(identity.encode() + contents).hexdigest()
    return resources.config_folder() / "trusted" / fingerprint
