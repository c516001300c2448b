"""Reading the files that users type, paste or save, whatever saved them."""

import logging
import re
import sys
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pauchok.engine.errors import InputError, quote

STANDARD_INPUT = "-"
KILOBYTE = 1024
TYPED_FILE_LIMIT = 256 * KILOBYTE

# Given Windows-1252 as its only Latin page, chardet takes a name such as Núñez for Cyrillic.
CODE_PAGES = ("cp1251", "cp1252", "cp1254")
# So it does when a log repeats that name, unless a third Latin page is in the running. That one
# would also beat Russian suits, so files of cards go without it.
CODE_PAGES_OF_NAMES = (*CODE_PAGES, "hp-roman8")
RUSSIAN_CODE_PAGE = ("cp1251",)

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "ascii")
_LARGEST_NUMBER = 10**100
_FENCE = re.compile("^```.*", re.MULTILINE)  # around text pasted from a chat or a page
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\ufe0e\ufe0f\x1a"))


def is_one_line(text: str, longest: int) -> bool:
    return 0 < len(text) <= longest and not re.search(
        r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", text
    )


def display_name(path: str | Path) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def read_bytes(path: str | Path, limit: int) -> bytes:
    name = display_name(path)
    too_large = InputError(
        f"{name} is over the limit of {limit // KILOBYTE:,} KiB. Is it the right file?"
    )
    try:
        if str(path) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limit + 1)
        elif Path(path).stat().st_size > limit:
            raise too_large
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise too_large
    return data


def _detected_encoding(data: bytes, code_pages: tuple[str, ...]) -> str | None:
    import chardet

    candidates = (*_UNICODE, *code_pages)
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=candidates, compat_names=False
    )
    return found["encoding"]


def plain_text(text: str) -> str:
    """With plain line ends, and without what pasting from a page or a chat brings along."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _FENCE.sub("", text) if text.lstrip().startswith("```") else text


def decode(
    data: bytes, name: str, encoding: str | None = None, code_pages: tuple[str, ...] = CODE_PAGES
) -> str:
    """A few letters cannot settle a code page, so a note names the one that was chosen."""
    chosen = encoding or _detected_encoding(data, code_pages)
    not_text = InputError(
        f"{name} is not a text file{f' in {chosen}' if chosen else ''}. Save it as plain text or "
        "CSV, or name its encoding with --encoding."
    )
    if chosen is None:
        raise not_text
    try:
        text = data.decode(chosen)
    except LookupError:
        raise InputError(
            f"unknown encoding {quote(chosen)}. Name one such as utf-8, cp1251 or koi8-r."
        ) from None
    except ValueError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    if not encoding and chosen not in _UNICODE:
        logging.getLogger("pauchok").warning(
            f"Note: {name}: read as {chosen}. If its letters come out wrong, give --encoding."
        )
    return plain_text(text)


def read_text(path: str | Path, limit: int = TYPED_FILE_LIMIT, encoding: str | None = None) -> str:
    """The path `-` is standard input."""
    return decode(read_bytes(path, limit), display_name(path), encoding)


def _holds_huge_number(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_huge_number, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) >= _LARGEST_NUMBER


def _plain_keys(table: dict[str, Any], path: str | Path) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_")
        if name in plain:
            raise InputError(f"{display_name(path)} sets {name} twice. Keep one.")
        plain[name] = _plain_keys(value, path) if isinstance(value, dict) else value
    return plain


def read_toml(path: str | Path, encoding: str | None = None) -> dict[str, Any]:
    """A TOML file's tables, with keys in lower case and `_` for `-`."""
    name = display_name(path)
    text = read_text(path, encoding=encoding).replace("\u00a0", " ")
    too_long = InputError(f"{name} holds a number of over 100 digits. Shorten it.")
    try:
        tables = tomllib.loads(text)
        huge = _holds_huge_number(tables)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}. Fix that line.") from None
    except ValueError:  # Python converts no more than 4,300 digits
        raise too_long from None
    if huge:
        raise too_long
    return _plain_keys(tables, path)


def check_format_version(found: object, newest: int, path: str | Path) -> None:
    if not isinstance(found, int) or not 1 <= found <= newest:
        raise InputError(
            f"{path} has format version {found}, and this pauchok reads up to {newest}. "
            "Upgrade pauchok."
        )
