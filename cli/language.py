"""The `--lang` flag."""

import functools
from collections.abc import Callable
from typing import Any

import click

from pauchok.reports.language import ENGLISH, languages, speaking


def lang(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flag to a command, and runs the command in that language."""

    @functools.wraps(command)
    def in_language(*arguments: Any, lang: str, **flags: Any) -> None:
        with speaking(lang):
            command(*arguments, **flags)

    return click.option(
        "--lang",
        type=click.Choice(languages(), case_sensitive=False),
        default=ENGLISH,
        help="The language of sentences, plots and pages. [en]",
    )(in_language)
