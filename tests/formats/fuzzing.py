import contextlib
import logging
from unittest import mock

from hypothesis import strategies as st

import pauchok

PIECES = st.sampled_from(
    [
        *'<>?-:#\n\t ,;|"[]{}()15♥ТT',
        *("??", "##", "10", "KC", "stock:", "Founds:", "S-K", "(five)", "x2", "deal", "undo"),
        *("move ", " to ", "3>5", "seed", "cards", "player", "moves", "ms", "E+", "²", "9" * 30),
        *('"columns":', '"tableau piles":', '"moves":', '["AS"]', "null", "9" * 5000),
    ]
)
NOISE = st.text() | st.lists(PIECES).map("".join)


def valid_or_refused(read):
    try:
        return read()
    except pauchok.InputError as error:
        message = str(error)
    assert len(message.splitlines()) == 1
    return None


@st.composite
def spoilt_lines(draw, text, removing=True):
    """The text, and the same with one line cut, mistyped, overwritten or removed."""
    lines = text.split("\n")
    index = draw(st.sampled_from([n for n, line in enumerate(lines) if line]))
    line = lines[index]
    place = draw(st.integers(0, len(line) - 1))
    junk = draw(st.sampled_from(["O", "l", "x", "oops", " what ", "?", '"', "(", "é"]))
    spoilt = [[line[:place] + junk + line[place + 1 :]], [junk + line[place:]], ["two words"]]
    lines[index : index + 1] = draw(st.sampled_from(spoilt + [[]] * removing))
    return text, "\n".join(lines)


@contextlib.contextmanager
def words_said():
    """The warnings given meanwhile."""
    said = []
    with mock.patch.object(logging.getLogger("pauchok"), "warning", said.append):
        yield said
