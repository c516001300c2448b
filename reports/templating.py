"""Jinja as every page uses it: escaped, strict, and in the current language."""

from pathlib import Path

import jinja2

from pauchok.reports import language, wording


def environment(*folders: Path) -> jinja2.Environment:
    """For the templates in `folders`, which mark their text with `{% trans %}`."""
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.policies["ext.i18n.trimmed"] = True
    spoken = language.current()
    made.install_gettext_translations(spoken.messages, newstyle=True)  # type: ignore[attr-defined]
    made.globals["language"] = spoken.code
    made.filters["number"] = language.number
    made.filters["percent"] = wording.percent
    made.filters["game_title"] = wording.game_title
    return made
