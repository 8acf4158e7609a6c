"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from explorer.model.limits import Refusal

_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.8)  # three seconds in all


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the file, flush to the disk, then rename over it."""
    target = Path(os.path.realpath(path))  # a link keeps pointing at the new content
    draft = target.parent / f".{os.urandom(6).hex()}.part"
    hint = ""
    try:
        exists = target.exists()
        if exists and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        if exists and not target.is_file():
            raise OSError(errno.EINVAL, "It is not an ordinary file")
        with draft.open("xb") as file:
            with suppress(OSError):  # a new file has no permissions to keep, and nor has a share
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        hint = " Another program may have it open."
        _patiently(lambda: draft.replace(target))
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {str(error.strerror).rstrip('.')}.{hint}") from error
    finally:
        with suppress(OSError):
            if draft.exists():
                remove(draft)


def remove(path: Path) -> None:
    _patiently(lambda: path.unlink(missing_ok=True))


def _patiently(change: Callable[[], object]) -> None:
    """On Windows an open file cannot be renamed or removed, and scanners open every new one."""
    for seconds in _WAITS:
        try:
            change()
        except PermissionError:
            time.sleep(seconds)
        else:
            return
    change()
