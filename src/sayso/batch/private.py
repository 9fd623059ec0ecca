"""Files that hold evidence are for their owner alone, as the store is."""

import logging
import os
import stat
from typing import IO, Any

_OTHERS = stat.S_IRWXG | stat.S_IRWXO

_log = logging.getLogger("sayso.files")


def owner_only(path: str, flags: int) -> int:
    """An `opener` for `open`, so that a new file is never readable by others, even for a moment."""
    return os.open(path, flags, 0o600)


def make_private(file: IO[Any]) -> None:
    """Take others' rights from a file that is about to be written over. A pipe or device is left alone."""
    mode = os.fstat(file.fileno()).st_mode
    if os.name == "posix" and stat.S_ISREG(mode) and mode & _OTHERS:
        try:
            os.fchmod(file.fileno(), stat.S_IMODE(mode) & ~_OTHERS)
        except OSError as error:
            _log.warning("%s holds evidence and cannot be made private: %s", file.name, error.strerror)
