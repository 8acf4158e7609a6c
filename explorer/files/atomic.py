"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from explorer.model.limits import Refusal


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the file, flush to the disk, then rename over it."""
    target = Path(os.path.realpath(path))  # a link keeps pointing at the new content
    draft = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        exists = target.exists()
        if exists and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        if exists and not target.is_file():
            raise OSError(errno.EINVAL, "It is not an ordinary file")
        with draft.open("xb") as file:
            if exists:
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
