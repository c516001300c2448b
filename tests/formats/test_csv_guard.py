import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pauchok.engine.formats.csv_guard import guarded, unguarded
from pauchok.reports.tables import csv_lines

SIGNS = tuple("=+-@＝＋－＠")
TEXTS = st.text("=+-@＝;,\t\n'\" a", max_size=8)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("＝1+1", "'＝1+1"),
        ("a;=1+1", "a;'=1+1"),
        ("-5+1", "'-5+1"),
        ("-5", "-5"),
        ("planner:turn_up=-1", "planner:turn_up=-1"),
    ],
)
def test_a_formula_gets_an_apostrophe_and_a_number_does_not(text, cell):
    assert csv_lines([[text]]) == cell + "\n"


@given(TEXTS, st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_under_any_list_separator(text, separator):
    rows = csv.reader(io.StringIO(csv_lines([["id", text]])), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(SIGNS)]


@given(TEXTS)
def test_guarded_text_reads_back_the_same(text):
    assert unguarded(guarded(text)) == text
