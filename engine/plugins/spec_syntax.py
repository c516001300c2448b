"""The text that names a player, `[NAME=]BASE[:option=value]...`, and lists of such texts."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from pauchok.engine.errors import InputError, quote
from pauchok.engine.plugins.digests import text_digest

_NETWORK_FILE = r"(?:(?!:[^:\\/]*=).)+?\.npz"  # but not as an option's value
_FILE = re.compile(rf"(.+?\.(?:toml|py)|{_NETWORK_FILE})(?::(.*))?", re.IGNORECASE | re.DOTALL)
_NAMED = re.compile(r"([^:=/\\]+)=(.+)", re.DOTALL)
_BETWEEN_OPTIONS = re.compile(r"(?<!=[A-Za-z]):|:(?![\\/])")  # not the colon of network=C:\my.npz
_ABSOLUTE_PATH = re.compile(r"(?<==)(?:[A-Za-z]:)?[\\/][^:]+")  # as an option's value


def names_a_file(spec: str) -> bool:
    return bool(_FILE.fullmatch(spec.strip()))


def _file_exists(spec: str, folder: Path) -> bool:
    """Then a comma or an equals sign in its path is only a letter."""
    file = _FILE.fullmatch(spec.strip())
    return file is not None and os.path.isfile(folder / file[1])  # noqa: PTH113


def split_list(specs: str, folder: Path) -> list[str]:
    file = _FILE.fullmatch(specs)
    if file and "," not in (file[2] or "") and _file_exists(specs, folder):
        return [specs]
    return [spec for spec in specs.split(",") if spec.strip()]


def split_name(spec: str, folder: Path) -> tuple[str, str] | None:
    """The two sides of `NAME=PLAYER`, if it is written so."""
    named = _NAMED.fullmatch(spec)
    return (named[1], named[2]) if named and not _file_exists(spec, folder) else None


def split_base(spec: str) -> tuple[Path | str, list[str]]:
    """A file, or a player's name in lower case; and the parts after it, between colons."""
    if file := _FILE.fullmatch(spec.strip()):
        return Path(file[1]).expanduser(), _BETWEEN_OPTIONS.split(file[2] or "")
    name, *parts = _BETWEEN_OPTIONS.split(spec)
    return name.strip().lower(), parts


def parse_options(parts: Iterable[str]) -> dict[str, str]:
    options: dict[str, str] = {}
    for part in filter(None, map(str.strip, parts)):
        name, equals, value = (piece.strip() for piece in part.partition("="))
        if not equals or not value:
            raise InputError(f"{quote(part)} is not an option. Write name=value, as in budget=500.")
        if options.setdefault(name.replace("-", "_"), value) != value:
            raise InputError(f"the option {name} is given twice. Keep one.")
    return options


def without_paths(name: str) -> str:
    """A player's name is published, so `network=/home/ann/my.npz` becomes `network=my.npz~3f2a1c`.

    The digest tells apart files of one name in different folders.
    """
    return _ABSOLUTE_PATH.sub(
        lambda path: f"{PureWindowsPath(path[0]).name}~{text_digest(path[0])[:6]}", name
    )
