"""Built graphs on disk: complete or absent, built by one process at a time, rebuilt when damaged."""

import hashlib
import json
import os
import shutil
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sayso_verifiers.model.checkpoint import UnusableModelError

_MANIFEST = "manifest.json"
_LARGE = 1 << 24


def cache_root() -> Path:
    if chosen := os.environ.get("SAYSO_CACHE_DIR"):
        return Path(chosen).expanduser()
    if base := os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"):
        return Path(base) / "sayso"
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "sayso"


def cached_folder(key: str, build: Callable[[Path], None]) -> Path:
    """The folder for `key`, which `build` fills unless an intact one is there. Reading needs no lock."""
    folder = cache_root() / "graphs" / key
    if _is_intact(folder):
        return folder
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not _is_intact(folder):
                _rebuild(folder, build)
    except OSError as error:
        raise UnusableModelError(
            f"its graph cannot be written to {folder.parent} ({error}); SAYSO_CACHE_DIR names another place"
        ) from error
    return folder


def file_digest(file: Path) -> str:
    """Its SHA-256. That of a large file is kept until the file is touched, since hashing slows a start."""
    status = file.stat()
    state = f"{file.resolve()} {status.st_ino} {status.st_ctime_ns} {_stamp(file)}"
    note = cache_root() / "digests" / hashlib.sha256(os.fsencode(state)).hexdigest()
    with suppress(OSError, ValueError):
        if len(digest := note.read_text()) == 64:
            return digest
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    with suppress(OSError):  # The cache may be read-only.
        if status.st_size > _LARGE:
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(digest)
    return digest


def _rebuild(folder: Path, build: Callable[[Path], None]) -> None:
    draft = folder.with_suffix(".draft")
    for stale in (draft, folder):
        shutil.rmtree(stale, ignore_errors=True)
    draft.mkdir()
    try:
        build(draft)
        for file in draft.iterdir():
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
        manifest = {file.name: [_stamp(file), _checksum(file)] for file in draft.iterdir()}
        (draft / _MANIFEST).write_text(json.dumps(manifest))
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _is_intact(folder: Path) -> bool:
    """Only a file that was touched or copied since it was built is read in full."""
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        return bool(manifest) and all(
            _stamp(folder / name) == stamp or _checksum(folder / name) == checksum
            for name, (stamp, checksum) in manifest.items()
        )
    except (OSError, ValueError, TypeError, AttributeError):
        return False


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
