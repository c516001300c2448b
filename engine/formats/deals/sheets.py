"""A table of decks: the cards in dealing order, in one cell or in a cell each, and an id."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.formats.cards import card_in, card_tokens
from pauchok.engine.formats.deals.written import WrittenDecks
from pauchok.engine.formats.sources import (
    OPENING_LINES,
    Line,
    Source,
    is_blank,
    is_comment,
    is_title,
    on_line,
)
from pauchok.engine.formats.tables import (
    DEAL_HEADINGS,
    DELIMITERS,
    Header,
    Row,
    find_header,
    plain_cell,
    read_rows,
    split_cells,
)

ID_HEADINGS = ("id", "label", "deal", "dealid", "name")
CARD_HEADINGS = ("cards", "deck", "карты", "колода")

_NUMBERED_CARD = re.compile(r"(?:card|c|pos|position|карта)?([0-9]{1,3})")
_NUMBERED_ROW = re.compile(r' *"?[0-9]+"? *[\t;|,]')
_DECK_SIZES = (52, 104)
_LONGEST_SAMPLE = 4000
_SAMPLE_ROWS = 5


class Columns(NamedTuple):
    delimiter: str
    ids: list[int]  # the first of these cells that is filled is the id
    cards: slice | list[int]

    def label(self, row: Row) -> str:
        return plain_cell(next(filter(None, map(row.cell, self.ids)), ""))

    def tokens(self, row: Row) -> list[str]:
        if isinstance(self.cards, slice):
            return card_tokens(" ".join(row.cells[self.cards]))
        return card_tokens(" ".join(map(row.cell, self.cards)))


def _holds_a_deck(text: str, suited_enough: int = 3) -> bool:
    tokens = card_tokens(text[:_LONGEST_SAMPLE])
    cards = [(token, card) for token in tokens if (card := card_in(token))]
    suited = sum(card.suit is not None for _, card in cards)
    lettered = sum(token.isalpha() for token, _ in cards)
    return suited >= suited_enough or (lettered >= 4 and len(cards) > 20)


def _is_ignored(line: Line) -> bool:
    """An id may start like a comment, so a line that holds a deck is never one."""
    return is_comment(line.text) and not _holds_a_deck(line.text, suited_enough=20)


def first_deck(source: Source) -> int | None:
    lines = (line for line in source.lines[:OPENING_LINES] if not _is_ignored(line))
    return next((line.number for line in lines if _holds_a_deck(line.text)), None)


def _header(source: Source, first: int) -> Header | None:
    """One with a heading that we know, or else the line above the decks if it numbers the cards."""
    headings = (*ID_HEADINGS, *CARD_HEADINGS, *DEAL_HEADINGS)
    header = find_header(source, headings, _is_row)
    if header and (header.columns(CARD_HEADINGS) or not is_comment(source.line(header.line).text)):
        return header
    for line in list(source.content(first - 1))[-1:]:
        for delimiter in DELIMITERS:
            header = Header(line.number, delimiter, split_cells(line.text, delimiter))
            if _numbered_cards(header) or header.keys in ([name] for name in CARD_HEADINGS):
                return header
    return None


def _is_row(text: str) -> bool:
    return not is_comment(text) and bool(_holds_a_deck(text) or _NUMBERED_ROW.match(text))


def _numbered_cards(header: Header) -> list[int]:
    matches = enumerate(map(_NUMBERED_CARD.fullmatch, header.keys))
    places = {int(match[1]): column for column, match in matches if match}
    return [places[card] for card in sorted(places)] if len(places) in _DECK_SIZES else []


def _candidates(header: Header | None, line: Line) -> Iterator[Columns]:
    """The ways in which the rows might hold their cards, the likeliest first."""
    ids: list[int] = []
    if header and len(header.names) > 1:
        ids = header.columns(ID_HEADINGS)
        column = header.column(*CARD_HEADINGS)
        if places := _numbered_cards(header):
            yield Columns(header.delimiter, ids or [0] * (0 not in places), places)
            return
        if column is not None:
            end = column + 1 if any(header.names[column + 1 :]) else None
            yield Columns(header.delimiter, ids or [int(column == 0)], slice(column, end))
            return
    for delimiter in [header.delimiter] if header and ids else DELIMITERS:
        for column, cell in enumerate(split_cells(line.text, delimiter)):
            others = [each for each in ids or [0] if each != column]
            if others and len(card_tokens(cell)) in _DECK_SIZES:
                yield Columns(delimiter, others, slice(column, column + 1))
        yield Columns(delimiter, ids or [0], slice(max(ids, default=0) + 1, None))
        yield Columns(delimiter, [], slice(None))


def _misfit(columns: Columns, lines: list[Line]) -> float:
    """How far the first rows are from a whole deck each."""
    try:
        rows = read_rows(lines, columns.delimiter, _is_ignored)
        sample = list(itertools.islice(rows, _SAMPLE_ROWS))
    except InputError:
        return float("inf")
    misfit = 0
    for row in sample:
        tokens = columns.tokens(row)[: 2 * _DECK_SIZES[-1]]
        cards = sum(card_in(token) is not None for token in tokens)
        misfit += len(tokens) - cards + min(abs(cards - whole) for whole in _DECK_SIZES)
    return misfit


def read_sheet(source: Source, first: int) -> WrittenDecks:
    header = _header(source, first)
    if header:
        source.skip_titles(header.line, _NUMBERED_ROW.match)
        start = header.line + 1
    else:
        # A spoilt first row must not pass for a title.
        above = source.content(first - 1)
        spoilt = (line for line in above if not is_title(line.text, _NUMBERED_ROW.match))
        start = next((line.number for line in spoilt), first)
        source.skip_titles(start, _NUMBERED_ROW.match)
    lines = source.lines[start - 1 :]
    sample = [line for line in lines[:OPENING_LINES] if not is_blank(line.text)]
    candidates = _candidates(header, source.line(first))
    columns = min(candidates, key=lambda each: _misfit(each, sample))
    for line in filter(_is_ignored, lines):
        if (
            columns.delimiter.strip(" ") and columns.delimiter in line.text
        ):  # it may be a spoilt row
            source.skip(line, "a comment")
    decks = WrittenDecks()
    for count, row in enumerate(read_rows(lines, columns.delimiter, _is_ignored), 1):
        label = columns.label(row) if columns.ids else str(count)
        try:
            decks.add(label, columns.tokens(row), row.line)
        except InputError as error:
            raise on_line(row.line, error) from None
    if not columns.ids:
        decks.origin = "rows of cards, with the rows' numbers as ids"
    elif header and columns.ids[0] < len(header.names) > 1:
        decks.origin = f"rows of cards, with ids from the column `{header.names[columns.ids[0]]}`"
    return decks
