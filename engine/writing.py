"""Writing files so that a crash or a full disk never leaves half of one."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from pauchok.engine.errors import InputError, PauchokError

# The leading dot and the ending keep pandas and DuckDB from reading a file in the making.
PARTIAL_FILES = ".*.partial"
PLOT_ENDINGS = (".png", ".svg", ".pdf")


def short_digest(data: bytes) -> str:
    """By which a file is known again, unchanged."""
    return hashlib.sha256(data).hexdigest()[:16]


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on disk."""
    partial = path.with_name(PARTIAL_FILES.replace("*", path.name))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise PauchokError(
            f"cannot write {path}: {error.strerror or error}. "
            "Free some space or mend the path, and run the same command again."
        ) from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def check_writable(folder: Path) -> None:
    """Refuse now, not after the games are played."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(
            f"cannot write in {folder}: {error.strerror}. Choose another folder."
        ) from None


def check_output_file(path: Path, endings: tuple[str, ...]) -> None:
    if path.suffix.lower() not in endings or os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{path} must be a file ending in {' or '.join(endings)}.")
    check_writable(path.parent)


def check_replaceable(path: Path, writer: str, is_its_own: Callable[[bytes], bool]) -> None:
    """Refuse to write over a file, unless it is just as the same writer left it."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Use another --out.") from None
    if not is_its_own(data):
        raise InputError(
            f"{path} is already there, and {writer} did not write it or it has been edited. Move "
            "it away, or use another --out."
        )
