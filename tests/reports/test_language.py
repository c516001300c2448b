import re
import subprocess
import sys

import pytest
from babel.messages import Catalog, pofile

from pauchok.engine.errors import InputError
from pauchok.engine.game.variants import Game
from pauchok.reports import wording
from pauchok.reports.language import catalogue_path, languages, ngettext, number, speaking
from pauchok.reports.templating import environment
from tests.helpers import ROOT

PLACEHOLDER = re.compile(r"\{\w+\}|%\(\w+\)s|</?\w+>")


def forms(text):
    return list(text) if isinstance(text, list | tuple) else [text or ""]


def by_key(catalogue):
    return {(each.context, *forms(each.id)): each for each in catalogue if each.id}


def faults(marked, stored):
    wanted, held = by_key(marked), by_key(stored)
    yield from (f"{key[1]!r} is missing" for key in wanted if key not in held)
    yield from (f"{key[1]!r} is stale" for key in held if key not in wanted)
    for key, message in held.items():
        texts, count = forms(message.string), stored.num_plurals if message.pluralizable else 1
        placeholders = set(PLACEHOLDER.findall(key[-1]))
        if message.fuzzy or not all(texts) or len(texts) != count:
            yield f"{key[1]!r} is not translated"
        elif any(set(PLACEHOLDER.findall(text)) != placeholders for text in texts):
            yield f"{key[1]!r} has other placeholders than its translation"


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


@pytest.mark.parametrize("code", languages()[1:])
def test_every_message_is_translated_and_none_is_stale(code, tmp_path):
    """`make messages` adds what is missing and drops what is stale."""
    extract = [sys.executable, "-m", "babel.messages.frontend", "-q", "extract", "-k", "deferred"]
    places = ["-F", "pyproject.toml", "--ignore-dirs", ".* build pauchok", "-o", tmp_path / "pot"]
    subprocess.run([*extract, *places, "."], cwd=ROOT, check=True)
    assert list(faults(read(tmp_path / "pot"), read(catalogue_path(code)))) == []


def catalogue(messages):
    made = Catalog("ru")
    for message, translation in messages.items():
        made.add(message, translation)
    return made


@pytest.mark.parametrize(
    ("marked", "stored", "fault"),
    [
        ("Won.", {}, "is missing"),
        ("Won.", {"Won.": "Победа.", "Lost.": "Поражение."}, "is stale"),
        ("Won.", {"Won.": ""}, "is not translated"),
        (("a deal", "deals"), {("a deal", "deals"): ("расклад", "расклады")}, "is not translated"),
        ("{who} won.", {"{who} won.": "{кто} выиграл."}, "has other placeholders"),
    ],
)
def test_a_faulty_catalogue_is_noticed(marked, stored, fault):
    (found,) = faults(catalogue({marked: ""}), catalogue(stored))
    assert fault in found


def test_russian_has_its_own_numbers_plurals_and_titles():
    with speaking("ru"):
        assert number(-1234.5, 1) == "−1\xa0234,5"
        assert wording.percent_range(0.1, 0.255) == "10,0–25,5\xa0%"
        assert wording.game_title(Game.of("spiderette", 2)) == "Паучок, 2\xa0масти"
        suits = [
            ngettext("{game}, {count} suit", "{game}, {count} suits", count, game="")
            for count in (21, 3, 11)
        ]
        assert [text.split()[-1] for text in suits] == ["масть", "масти", "мастей"]
    assert wording.game_title(Game.of("spiderette", 1)) == "Spiderette, 1 suit"


def test_a_template_is_translated_and_its_values_stay_text(tmp_path):
    (tmp_path / "page.html").write_text(
        '{{ pgettext("ace", "A") }} {% trans %}{{ x }}{% endtrans %}'
    )
    with speaking("ru"):
        assert environment(tmp_path).get_template("page.html").render(x="<b>") == "Т &lt;b&gt;"


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="Choose from: en, ru"), speaking("fi"):
        pass


def test_english_does_not_import_babel():
    script = (
        "import sys, pauchok.cli.main; from pauchok.reports.wording import percent;"
        "percent(0.5); sys.exit('babel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
