"""The language of sentences for people.

Each message is a whole English sentence with `{named}` values. Its translations are in
`locales/LANGUAGE/`, and `make messages` brings those up to date. English needs no catalogue, and so
never imports Babel.
"""

import contextlib
import contextvars
import functools
import io
from collections.abc import Iterator
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import NamedTuple

from pauchok.engine.errors import unknown_name

ENGLISH = "en"
LOCALES = Path(__file__).parent / "locales"


class Language(NamedTuple):
    code: str
    messages: NullTranslations
    number_signs: dict[int, str]  # what stands for English's comma and point


_ENGLISH = Language(ENGLISH, NullTranslations(), {})
_current = contextvars.ContextVar("language", default=_ENGLISH)


def languages() -> list[str]:
    return [ENGLISH, *sorted(folder.name for folder in LOCALES.iterdir() if folder.is_dir())]


def catalogue_path(code: str) -> Path:
    return LOCALES / code / "LC_MESSAGES" / "messages.po"


@functools.cache
def _load(code: str) -> Language:
    """Compiled as it is read: `pybabel compile` takes the "% i" of "95% interval" for a format."""
    from babel import numbers
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with catalogue_path(code).open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    messages = GNUTranslations(io.BytesIO(compiled.getvalue()))
    signs = {ord(","): numbers.get_group_symbol(code), ord("."): numbers.get_decimal_symbol(code)}
    return Language(code, messages, signs)


@contextlib.contextmanager
def speaking(code: str) -> Iterator[None]:
    """Inside the block, messages and numbers are written in this language."""
    if code not in languages():
        raise unknown_name("language", code, languages())
    token = _current.set(_ENGLISH if code == ENGLISH else _load(code))
    try:
        yield
    finally:
        _current.reset(token)


def current() -> Language:
    return _current.get()


def number(value: float, digits: int = 0) -> str:
    """1,234.5 in English, and 1 234,5 in Russian."""
    text = f"{value:,}" if isinstance(value, int) and not digits else f"{value:,.{digits}f}"
    return text.replace("-", "−").translate(current().number_signs)


def gettext(message: str, /, **values: object) -> str:
    return current().messages.gettext(message).format(**values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form that `count` calls for. `{count}` in the message is that number, written out."""
    form = current().messages.ngettext(singular, plural, int(count))
    return form.format(count=number(int(count)), **values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For English words that need different translations in different places."""
    return current().messages.pgettext(context, message).format(**values)


def deferred(message: str) -> str:
    """Marks a constant for the catalogues. `gettext` translates it where it is used."""
    return message


def in_language(path: Path) -> Path:
    """`index.html` in English and `index.ru.html` in Russian, so that both can share a folder."""
    code = current().code
    return path if code == ENGLISH else path.with_suffix(f".{code}{path.suffix}")
