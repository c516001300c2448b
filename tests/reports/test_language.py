import subprocess
import sys

import pytest
from babel.messages import Catalog

from pauchok.engine.errors import InputError
from pauchok.engine.game.variants import Game
from pauchok.reports import catalogues, wording
from pauchok.reports.language import languages, ngettext, number, speaking
from pauchok.reports.templating import environment


@pytest.mark.parametrize("code", languages()[1:])
def test_every_message_is_translated_and_none_is_stale(code):
    """`make messages` adds what is missing and drops what is stale."""
    stored = catalogues.read_catalogues(code)
    assert list(catalogues.faults(catalogues.marked_messages(), stored)) == []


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
    (found,) = catalogues.faults({"topic": catalogue({marked: ""})}, {"topic": catalogue(stored)})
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
