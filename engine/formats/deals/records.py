"""Deals in JSON: openings, decks in dealing order, or numbers."""

from collections.abc import Iterable
from typing import Any

from pauchok.engine.errors import InputError
from pauchok.engine.formats.cards import card_tokens
from pauchok.engine.formats.deals.numbers import starts_with_a_deal
from pauchok.engine.formats.deals.openings import WrittenOpenings
from pauchok.engine.formats.deals.written import WrittenDecks, WrittenNumbers
from pauchok.engine.formats.json_values import json_values, keyed, texts
from pauchok.engine.formats.layouts import read_layout
from pauchok.engine.formats.sources import Source, on_line
from pauchok.engine.game.deal_numbers import parse_saved_deal_number

Written = WrittenOpenings | WrittenDecks | WrittenNumbers


def deck_tokens(cards: Any) -> Iterable[str]:
    return card_tokens(cards) if isinstance(cards, str) else texts(cards, "`cards`")


def _kind_of(source: Source, first: Any) -> Written:
    row = keyed(first)
    if isinstance(first, list) or ("cards" in row and "columns" not in row):
        return WrittenDecks("decks in JSON")
    if isinstance(first, dict):
        return WrittenOpenings(source, "openings in JSON")
    return WrittenNumbers("a list in JSON")


def _add(written: Written, value: Any, line: int) -> None:
    row = keyed(value)
    if isinstance(written, WrittenOpenings):
        written.add(read_layout(row), line)
    elif isinstance(written, WrittenDecks):
        ids = (row[key] for key in ("label", "id", "deal") if row.get(key) is not None)
        label = str(next(ids, len(written) + 1))
        written.add(label, deck_tokens(row.get("cards") if row else value), line)
    else:
        written.add(parse_saved_deal_number(str(value)), line)


def read_json(source: Source, start: int) -> Written:
    source.skip_titles(start, starts_with_a_deal)
    written: Written | None = None
    for item in json_values(source, start):
        value = item.checked()
        if written is None:
            written = _kind_of(source, value)
        try:
            _add(written, value, item.line)
        except InputError as error:
            raise on_line(item.line, error) from None
    return WrittenNumbers() if written is None else written
