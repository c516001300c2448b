"""Deals as programs write them: in JSON, or as the boards that `deal` prints for a range."""

import itertools
import re
from collections.abc import Iterable
from typing import Any

from pauchok.engine.formats.boards.columns import read_columns
from pauchok.engine.formats.boards.text import sort_lines
from pauchok.engine.formats.boards.written import Pile
from pauchok.engine.formats.cards import card_tokens
from pauchok.engine.formats.deals.games import WrittenDeals
from pauchok.engine.formats.deals.numbers import starts_with_a_deal
from pauchok.engine.formats.game_columns import game_columns, named_game, printed_heading
from pauchok.engine.formats.json_values import json_values, keyed, texts
from pauchok.engine.formats.layouts import LABEL_KEYS, LAYOUT_KEYS, Layout, label_in, read_layout
from pauchok.engine.formats.sources import Source, reading_line
from pauchok.engine.game.deal_numbers import parse_saved_deal_number

_DECKS, _OPENINGS, _NUMBERS = "decks in JSON", "openings in JSON", "a list in JSON"
_KNOWN_KEYS = {*LABEL_KEYS, *LAYOUT_KEYS, "cards"}


def deck_tokens(cards: Any) -> Iterable[str]:
    return card_tokens(cards) if isinstance(cards, str) else texts(cards, "`cards`")


def _form_of(first: Any) -> str:
    row = keyed(first)
    if isinstance(first, list) or ("cards" in row and "columns" not in row):
        return _DECKS
    return _OPENINGS if isinstance(first, dict) else _NUMBERS


def _add(deals: WrittenDeals, value: Any, line: int) -> None:
    row = keyed(value)
    if deals.origin == _OPENINGS:
        deals.add_opening(read_layout(row), line)
    elif deals.origin == _DECKS:
        cards = deck_tokens(row.get("cards") if row else value)
        deals.add_deck(label_in(row), cards, line, named_game(row))
    else:
        deals.add_number(parse_saved_deal_number(str(value)), line)


def read_json(source: Source, start: int) -> WrittenDeals:
    source.skip_titles(start, starts_with_a_deal)
    deals = WrittenDeals(source, _NUMBERS)
    unused: dict[str, None] = {}
    for item in json_values(source, start):
        value = item.checked()
        if not deals:
            deals.origin = _form_of(value)
        with reading_line(item.line):
            _add(deals, value, item.line)
        row = keyed(value)
        if new := [key for key in row if key not in _KNOWN_KEYS and key not in unused]:
            used = game_columns(row)
            unused |= {key: None for key in new if key not in used}
    source.note_unused(unused)
    return deals


def is_printed(source: Source) -> bool:
    """A heading above a column. Above a list or a table, it is only a comment."""
    first, second, *_ = [*source.text[:4000].lstrip().split("\n"), ""]
    column = re.fullmatch(r"(?:<?[A2-9TJQK][CSHD]>? ?){1,40}", second.strip())
    return bool(printed_heading(first) and column)


def _names(pile: Pile) -> list[str]:
    return [str(written.card or "??") for written in pile]


def read_printed(source: Source) -> WrittenDeals:
    openings = WrittenDeals(source, "boards")
    headings = {line: match for line in source.lines if (match := printed_heading(line.text))}
    ends = [line.number - 1 for line in itertools.islice(headings, 1, None)]
    for (line, (game, label)), end in itertools.zip_longest(headings.items(), ends):
        found = sort_lines(source, source.lines[line.number : end])
        columns = read_columns([each for each in found.table if each.text])
        layout = Layout(
            list(map(_names, columns)),
            tuple(sum(card.face_down for card in column) for column in columns),
            _names(found.board.stock),
            _names(found.board.foundations),
            game,
            label,
            waste=_names(found.board.waste),
            pass_number=found.board.pass_number,
        )
        with reading_line(line.number):
            openings.add_opening(layout, line.number)
    return openings
