"""Which folders may be written to, and by whom."""

from pathlib import Path
from typing import TYPE_CHECKING

from pauchok.engine.errors import InputError
from pauchok.engine.storage.manifest import MANIFEST, Manifest
from pauchok.engine.writing import PARTIAL_FILES, check_writable

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK = ".lock"
_OUR_LEFTOVERS = {_LOCK, PARTIAL_FILES.replace("*", MANIFEST)}
# File managers, notebooks and git leave these in a folder that its user sees as empty.
_LITTER = {".ds_store", "thumbs.db", "desktop.ini", ".directory", ".localized"}
_LITTER |= {".ipynb_checkpoints", ".gitkeep", ".gitignore"}


def _check_folder(folder: Path) -> None:
    """Refuse a folder that is someone else's, or that cannot be written."""
    try:
        names = {path.name.lower() for path in folder.iterdir()}
    except OSError:
        names = set()
    if MANIFEST in names:
        Manifest.read(folder)
    elif names - _OUR_LEFTOVERS - _LITTER:
        raise InputError(
            f"{folder} has other files in it and no {MANIFEST}. Choose a new or empty folder."
        )
    check_writable(folder)


def lock_folder(folder: Path) -> "BaseFileLock":
    import filelock

    _check_folder(folder)
    lock = filelock.FileLock(folder / _LOCK, timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(
            f"another pauchok is writing to {folder}. Wait for it, or use another folder."
        ) from None
    except OSError as error:
        raise InputError(
            f"cannot write in {folder}: {error.strerror}. Choose another folder."
        ) from None
    return lock
