"""Keeps the catalogues in step with the messages in `reports/`: `make messages` runs this.

To add a language, make an empty folder for it in `locales/`, run this, and fill in each `msgstr`.
"""

import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message, extract, pofile

from pauchok.engine.game.variants import VARIANTS
from pauchok.reports.language import ENGLISH, LOCALES, languages
from pauchok.reports.wording import GAME_TITLE

# A source feeds the first topic that has a word in its path, and otherwise COMMON.
TOPICS = {
    "tips": ("tips/",),
    "review": ("review", "step", "move_words", "hint"),
    "shuffler": ("shuffler",),
    "games": ("rules",),
    "compare": ("compar", "pairs"),
    "tune": ("tune",),
    "grade": ("grade", "ramp"),
    "imitate": ("imitat",),
    "design": ("design/",),
    "report": ("page/", "plots/luck", "plots/overview"),
}
COMMON = "common"

_SOURCES = LOCALES.parent
_EXTRACTORS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
_OPTIONS = {"**.html": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}}
_KEYWORDS = extract.DEFAULT_KEYWORDS | {"deferred": None}
_PLACEHOLDER = re.compile(r"\{\w+\}|%\(\w+\)s|</?\w+>")


def topic_of(source: str) -> str:
    matching = (topic for topic, words in TOPICS.items() if any(w in source for w in words))
    return next(matching, COMMON)


def marked_messages() -> dict[str, Catalog]:
    """What the sources say now, by topic. The titles of the built-in games count too."""
    topics = {topic: Catalog() for topic in (COMMON, *TOPICS)}
    found = extract.extract_from_dir(_SOURCES, _EXTRACTORS, _OPTIONS, _KEYWORDS, ["Translators:"])
    for source, _, message, comments, context in found:
        topics[topic_of(source)].add(
            message, locations=[(source, 0)], auto_comments=comments, context=context
        )
    for variant in VARIANTS.values():
        topics["games"].add(variant.title, context=GAME_TITLE)
    return {topic: catalogue for topic, catalogue in topics.items() if len(catalogue)}


def read_catalogues(code: str) -> dict[str, Catalog]:
    paths = sorted((LOCALES / code).glob("*.po"))
    return {
        path.stem: pofile.read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)
        for path in paths
    }


def _forms(text: object) -> list[str]:
    return list(text) if isinstance(text, list | tuple) else [str(text or "")]


def _by_key(catalogue: Catalog) -> dict[tuple[str | None, ...], Message]:
    return {(each.context, *_forms(each.id)): each for each in catalogue if each.id}


def _fault(message: Message, plural_forms: int) -> str | None:
    forms = _forms(message.string)
    if message.fuzzy or not all(forms) or (message.pluralizable and len(forms) != plural_forms):
        return "is not translated"
    wanted = set(_PLACEHOLDER.findall(_forms(message.id)[-1]))
    if any(set(_PLACEHOLDER.findall(form)) != wanted for form in forms):
        return "has other placeholders than its translation"
    return None


def faults(marked: dict[str, Catalog], stored: dict[str, Catalog]) -> Iterator[str]:
    """Each message that is missing, stale, untranslated, or translated in two ways."""
    translations: dict[object, list[str]] = {}
    for topic in sorted(marked.keys() | stored.keys()):
        catalogue = stored.get(topic, Catalog())
        wanted = _by_key(marked.get(topic, Catalog()))
        held = _by_key(catalogue)
        yield from (f"{topic}: {key[1]!r} is missing" for key in wanted if key not in held)
        yield from (f"{topic}: {key[1]!r} is stale" for key in held if key not in wanted)
        for key, message in held.items():
            if fault := _fault(message, catalogue.num_plurals):
                yield f"{topic}: {key[1]!r} {fault}"
            elif translations.setdefault(key, _forms(message.string)) != _forms(message.string):
                yield f"{topic}: {key[1]!r} is translated otherwise in another topic"


def _new_catalogue(code: str) -> Catalog:
    return Catalog(
        code,
        header_comment="",
        project="pauchok",
        version="",
        msgid_bugs_address=" ",
        last_translator=" ",
        language_team=" ",
        fuzzy=False,
    )


def _write(path: Path, catalogue: Catalog) -> None:
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes the "% i" of "95% interval" for a format
    text = io.BytesIO()
    pofile.write_po(text, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    dateless = re.sub(rb'"(POT-Creation|PO-Revision|Generated)-.*\n', b"", text.getvalue())
    path.write_bytes(dateless.strip() + b"\n")


def update(code: str, marked: dict[str, Catalog], topics: list[str]) -> None:
    """A message that moves to another topic keeps its translation."""
    known = {
        key: message
        for catalogue in read_catalogues(code).values()
        for key, message in _by_key(catalogue).items()
        if all(_forms(message.string))
    }
    for topic in topics:
        catalogue = _new_catalogue(code)
        for key, message in _by_key(marked[topic]).items():
            catalogue[message.id] = entry = message.clone()
            if key in known:
                entry.string = known[key].string
                entry.flags = known[key].flags
        _write(LOCALES / code / f"{topic}.po", catalogue)


def main(topics: list[str]) -> None:
    marked = marked_messages()
    for code in languages():
        if code != ENGLISH:
            update(code, marked, [topic for topic in marked if topic in topics or not topics])
            for fault in faults(marked, read_catalogues(code)):
                print(f"{code}/{fault}")


if __name__ == "__main__":
    main(sys.argv[1:])
