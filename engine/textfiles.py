"""Reading the files that users type, paste or save, whatever saved them."""

import itertools
import json
import logging
import re
import sys
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pauchok.engine.errors import InputError, quote

STANDARD_INPUT = "-"
ZIP_START = b"PK\x03\x04"
KILOBYTE = 1024
TYPED_FILE_LIMIT = 256 * KILOBYTE

_USUAL_ENCODINGS = ("utf-8", "cp1251", "cp1252")
_NON_ASCII_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*")
_SAMPLE_LINES = 1000
_LARGEST_NUMBER = 10**100
_FENCE = re.compile("^```.*", re.MULTILINE)  # around text pasted from a chat or a page
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\ufe0e\ufe0f\x1a"))


def is_one_line(text: str, longest: int) -> bool:
    return 0 < len(text) <= longest and not re.search(
        r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", text
    )


def display_name(path: str | Path) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def _encoding_of(data: bytes) -> str:
    """Cards are in no language, so chardet is shown only the words that are not plain ASCII."""
    unicode_form = json.detect_encoding(data)  # unlike chardet, right about unmarked UTF-16
    if unicode_form != "utf-8" or data.isascii():
        return unicode_form
    import chardet

    lines = itertools.islice(itertools.filterfalse(bytes.isascii, data.splitlines()), _SAMPLE_LINES)
    words = b" ".join(_NON_ASCII_WORD.findall(b" ".join(lines)))
    found = chardet.detect(words, include_encodings=_USUAL_ENCODINGS, compat_names=False)
    return found["encoding"] or unicode_form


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


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """A file's bytes as text with plain line ends."""
    chosen = encoding or _encoding_of(data)
    try:
        text = data.decode(chosen)
    except LookupError:
        raise InputError(
            f"unknown encoding {quote(chosen)}. Name one such as utf-8, cp1251 or koi8-r."
        ) from None
    except ValueError:
        text = "\0"
    if "\0" in text or data.startswith(ZIP_START):
        raise InputError(
            f"{name} is not a text file in {chosen}. Save it as plain text or CSV, or name its "
            "encoding with --encoding."
        )
    if not encoding and not chosen.startswith("utf"):
        logging.getLogger("pauchok").info(f"Reading {name} as {chosen}; --encoding names another.")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _FENCE.sub("", text) if text.lstrip().startswith("```") else text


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
