"""A CSV with an id and the cards in dealing order, in one cell or in a cell each."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.formats.deals.written import WrittenDecks, card_tokens, on_line
from pauchok.engine.game.notation import read_card

_DELIMITERS = "\t;|, "
_ID_HEADINGS = ("id", "label", "deal", "deal id", "name")
_CARD_HEADINGS = ("cards", "deck")
_NUMBERED_CARD = re.compile(r"(?:card|c|pos|position)? ?([0-9]{1,3})")
_NUMBERED_ROW = re.compile(r' *"?[0-9]+"? *[\t;|,]')
_DECK_SIZES = (52, 104)
_LINES_BEFORE_DATA = 200


class Layout(NamedTuple):
    delimiter: str
    ids: list[int]  # the first of these cells that is filled is the id
    cards: slice | list[int]

    def split(self, cells: list[str]) -> tuple[str, list[str]]:
        filled = (cells[i].strip() for i in self.ids if i < len(cells) and cells[i].strip())
        if isinstance(self.cards, slice):
            return next(filled, ""), card_tokens(" ".join(cells[self.cards]))
        return next(filled, ""), card_tokens(
            " ".join(cells[i] for i in self.cards if i < len(cells))
        )


def _holds_cards(line: str) -> bool:
    suited = lettered = 0
    tokens = card_tokens(line)
    for token in tokens:
        try:
            card = read_card(token)
        except InputError:
            continue
        suited, lettered = suited + (card.suit is not None), lettered + token.isalpha()
    return suited >= 3 or (lettered >= 4 and len(tokens) > 20)


def _is_heading(line: str) -> bool:
    names = {cell.strip(' "').lower().replace("_", " ") for cell in re.split(r"[\t;|,]", line)} - {
        ""
    }
    return len(names) > 1 and not names.isdisjoint((*_ID_HEADINGS, *_CARD_HEADINGS))


def first_deck_line(lines: list[str]) -> int | None:
    """Where the rows start. A spoilt first row must not pass for a title."""
    start = ["" if _is_comment(line) else line[:4000] for line in lines[:_LINES_BEFORE_DATA]]
    first = next((n for n, line in enumerate(start) if _holds_cards(line)), None)
    for number, line in enumerate(start[: first or 0]):
        if _is_heading(line):
            return number + 1
        if _NUMBERED_ROW.match(line):
            return number
    return first


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("# ", "//"))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _layout(delimiter: str, heading: str) -> Layout:
    names = [
        " ".join(cell.lower().replace("_", " ").split())
        for cell in next(_rows([heading], delimiter), [])
    ]
    ids = [names.index(name) for name in _ID_HEADINGS if name in names]
    column = next((names.index(name) for name in _CARD_HEADINGS if name in names), None)
    places = {int(m[1]): n for n, name in enumerate(names) if (m := _NUMBERED_CARD.fullmatch(name))}
    if len(places) in _DECK_SIZES:
        return Layout(delimiter, ids or [0], [places[card] for card in sorted(places)])
    if column is None:
        return Layout(delimiter, ids or [0], slice(max(ids, default=0) + 1, None))
    return Layout(
        delimiter,
        ids or [int(column == 0)],
        slice(column, column + 1 if any(names[column + 1 :]) else None),
    )


def _find_layout(lines: list[str], first: int) -> Layout:
    """The delimiter is the one that leaves the first rows nearest to an id and a whole deck."""
    above = [line for line in lines[:first] if card_tokens(line) and not _is_comment(line)]

    def misfit(layout: Layout) -> int:
        rows = itertools.islice(filter(any, _rows(lines[first : first + 20], layout.delimiter)), 5)
        sizes = [len(layout.split(cells)[1]) for cells in rows]
        return sum(min(abs(size - whole) for whole in _DECK_SIZES) for size in sizes)

    return min((_layout(d, above[-1] if above else "") for d in _DELIMITERS), key=misfit)


def read_sheet(lines: list[str], first: int) -> WrittenDecks:
    decks, line = WrittenDecks(), first + 1
    try:
        layout = _find_layout(lines, first)
        reader = csv.reader(
            ("" if _is_comment(text) else text.strip(" ") for text in lines[first:]),
            delimiter=layout.delimiter,
            skipinitialspace=True,
        )
        for cells in reader:
            if any(map(str.strip, cells)):
                decks.add(*layout.split(cells), line)
            line = first + reader.line_num + 1
    except csv.Error:
        raise on_line(line, "this row cannot be read as CSV. Check its quotes.") from None
    except InputError as error:
        raise on_line(line, error) from None
    return decks
