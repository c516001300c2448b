"""Decks in dealing order: a table with a deck a row, or a list with a card a line."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.cards import NUMBERED_CARDS, card_in, card_tokens, holds_a_card
from pauchok.engine.formats.deals.games import WrittenDeals
from pauchok.engine.formats.game_columns import GameColumns
from pauchok.engine.formats.sources import (
    OPENING_LINES,
    Line,
    Source,
    is_blank,
    is_comment,
    is_title,
    reading_line,
    without_comment,
)
from pauchok.engine.formats.tables import (
    DEAL_HEADINGS,
    Header,
    Row,
    find_header,
    heading_key,
    plain_cell,
    read_rows,
    split_cells,
    ways_to_split,
)

_LABEL_HEADINGS = ("id", "label", "deal", "dealid", "name")
CARD_HEADINGS = ("cards", "deck", "карты", "колода")
CARD_LINES = "a list with a card a line"

_NUMBERED_CARD = re.compile(r"(?:card|c|pos|position|карта)?([0-9]{1,3})")
_NUMBERED_ROW = re.compile(r' *"?[0-9]+"? *[\t;|,]')
_DECK_SIZES = (52, 104)
_LONGEST_SAMPLE = 4000
_SAMPLE_ROWS = 5
_MOST_OTHER_NUMBERS = 8  # in a row, beside its cards
_NO_DELIMITER = "\t"  # for rows of one cell


class DeckColumns(NamedTuple):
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
    headings = (*_LABEL_HEADINGS, *CARD_HEADINGS, *DEAL_HEADINGS)
    header = find_header(source, headings, _is_row)
    if header and (header.columns(CARD_HEADINGS) or not is_comment(source.line(header.line).text)):
        return header
    for line in list(source.content(first - 1))[-1:]:
        if heading_key(line.text) in CARD_HEADINGS:
            return Header(line.number, _NO_DELIMITER, [line.text])
        for delimiter, names in ways_to_split(line.text):
            if _numbered_cards(header := Header(line.number, delimiter, names)):
                return header
    return None


def _is_row(text: str) -> bool:
    return not is_comment(text) and bool(_holds_a_deck(text) or _NUMBERED_ROW.match(text))


def _numbered_cards(header: Header) -> list[int]:
    matches = enumerate(map(_NUMBERED_CARD.fullmatch, header.keys))
    places = {int(match[1]): column for column, match in matches if match}
    return [places[card] for card in sorted(places)] if len(places) in _DECK_SIZES else []


def _first_other(header: Header, taken: list[int]) -> list[int]:
    """With no heading for ids, they are in the first column that holds nothing else."""
    return [column for column in range(len(header.names)) if column not in taken][:1]


def _candidates(header: Header | None, line: Line, games: GameColumns) -> Iterator[DeckColumns]:
    """The ways in which the rows might hold their cards, the likeliest first."""
    ids: list[int] = []
    if header and len(header.names) > 1:
        ids = header.columns(_LABEL_HEADINGS)
        column = header.column(*CARD_HEADINGS)
        if places := _numbered_cards(header):
            yield DeckColumns(
                header.delimiter,
                ids or _first_other(header, [*places, *games.places.values()]),
                places,
            )
            return
        if column is not None:
            end = column + 1 if any(header.names[column + 1 :]) else None
            ids = ids or _first_other(header, [column, *games.places.values()])
            yield DeckColumns(header.delimiter, ids, slice(column, end))
            return
    splits = dict(ways_to_split(line.text)) or {_NO_DELIMITER: [line.text]}
    for delimiter in [header.delimiter] if header and ids else splits:
        for column, cell in enumerate(split_cells(line.text, delimiter)):
            others = [each for each in ids or [0] if each != column]
            if others and len(card_tokens(cell)) in _DECK_SIZES:
                yield DeckColumns(delimiter, others, slice(column, column + 1))
        last_other = max([0, *ids, *games.places.values()])
        yield DeckColumns(delimiter, ids or [0], slice(last_other + 1, None))
        yield DeckColumns(delimiter, [], slice(None))


def _misfit(columns: DeckColumns, lines: list[Line]) -> float:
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


def _unused(header: Header, columns: DeckColumns, games: GameColumns) -> list[str]:
    everything = range(len(header.names))
    cards = everything[columns.cards] if isinstance(columns.cards, slice) else columns.cards
    return header.others({*columns.ids, *cards, *games.places.values()})


def read_sheet(source: Source, first: int) -> WrittenDeals:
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
    first_cells = split_cells(source.line(first).text, header.delimiter) if header else []
    games = GameColumns.under(header, [Row(first, first_cells)])
    candidates = _candidates(header, source.line(first), games)
    columns = min(candidates, key=lambda each: _misfit(each, sample))
    for line in filter(_is_ignored, lines):
        may_be_a_spoilt_row = columns.delimiter.strip(" ") and columns.delimiter in line.text
        if may_be_a_spoilt_row:
            source.skip(line, "a comment")
    decks = WrittenDeals(source, "rows of ids and cards")
    for row in read_rows(lines, columns.delimiter, _is_ignored):
        label = columns.label(row) if columns.ids else None
        with reading_line(row.line):
            decks.add_deck(label, columns.tokens(row), row.line, games.game_of(row))
    if header:
        source.note_unused(_unused(header, columns, games))
    if not columns.ids:
        decks.origin = "rows of cards, with the rows' numbers as ids"
    elif header and columns.ids[0] < len(header.names) > 1:
        decks.origin = f"rows of cards, with ids from the column `{header.names[columns.ids[0]]}`"
    return decks


def _lone_card(text: str) -> str | None:
    tokens = card_tokens(text[:_LONGEST_SAMPLE])
    return tokens[0] if len(tokens) == 1 and card_in(tokens[0]) else None


def first_lone_card(source: Source) -> int | None:
    """Where a deck with a card a line starts. A list of deals has no ranks in letters."""
    lines = list(source.content(OPENING_LINES))
    cards = {line.number: card for line in lines if (card := _lone_card(line.text))}
    if 2 * len(cards) <= len(lines) or all(map(str.isdigit, cards.values())):
        return None
    return min(cards)


def read_card_lines(source: Source, first: int) -> WrittenDeals:
    """One deck, or several whole ones with blank lines between them."""
    source.skip_titles(first, holds_a_card)
    blocks: list[list[tuple[int, str]]] = [[]]
    for line in source.lines[first - 1 :]:
        if card := _lone_card(without_comment(line.text)):
            blocks[-1].append((line.number, card))
        elif is_blank(line.text):
            blocks.append([])
        elif not is_comment(line.text):
            raise line.error(
                f"{quote(line.text.strip())} is not one card, as other lines are. Fix it."
            )
    blocks = list(filter(None, blocks))
    if len(blocks[0]) not in _DECK_SIZES:
        blocks = [list(itertools.chain(*blocks))]
    decks = WrittenDeals(source, CARD_LINES)
    for block in blocks:
        decks.add_deck(None, [card for _, card in block], block[0][0])
    return decks


def _is_a_numbered_deck(text: str, lowest: int) -> bool:
    numbers = [int(each) for each in re.findall(r"\b[0-9]{1,3}\b(?![-.:/][0-9])", text)]
    if len(numbers) < _DECK_SIZES[0] or sorted(numbers) in (numbers, numbers[::-1]):
        return False
    one, two = (range(lowest, lowest + size) for size in _DECK_SIZES)
    for deck in (Counter(one), Counter(two), Counter([*one, *one])):
        if deck <= Counter(numbers) and len(numbers) <= deck.total() + _MOST_OTHER_NUMBERS:
            return True
    return False


def refuse_numbered_cards(source: Source) -> None:
    """Cards written 0 to 51 or 1 to 52 must not pass for deal numbers."""
    for line in source.content(_SAMPLE_ROWS * 2):
        if any(_is_a_numbered_deck(line.text[:_LONGEST_SAMPLE], lowest) for lowest in (0, 1)):
            raise line.error(f"{NUMBERED_CARDS} If these are deal numbers, write one a line.")
    if _is_a_numbered_deck(source.text[:_LONGEST_SAMPLE], 0):
        raise source.refusal(NUMBERED_CARDS)
