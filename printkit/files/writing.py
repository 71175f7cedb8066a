"""Writing a file so that it is either whole or not there."""

import contextlib
import errno
import os
from pathlib import Path

from printkit.errors import InputError

# A sharing violation and a lock violation. Error 5, access denied, is about permissions.
_WINDOWS_IN_USE = (32, 33)


def write_file(path: str | os.PathLike[str], data: bytes | str) -> None:
    """For our own records, and for a file that was read and merged. Other output uses `output_folder`."""
    target = Path(path)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data.encode() if isinstance(data, str) else data)
        draft.replace(target)
    except OSError as error:
        raise write_fault(target, error) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)


def write_fault(path: Path, error: OSError) -> InputError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        message = "the disk is full. Free some space, or write somewhere else."
    elif getattr(error, "winerror", None) in _WINDOWS_IN_USE or error.errno == errno.EBUSY:
        message = "another program has this file open. Close it there, and try again."
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        message = "there is no permission to write here. Change the permissions, or choose another folder."
    elif error.errno in (errno.ENOTDIR, errno.EEXIST, errno.EISDIR):
        message = "a file stands where a folder is needed, or a folder where a file is. Move it away."
    else:
        message = f"this cannot be written ({error.strerror}). Choose another place."
    return InputError(str(path), message)
