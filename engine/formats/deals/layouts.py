"""Openings as `deal --format json` writes them, one after another or in a list."""

import functools
import json
import re
from collections.abc import Iterator
from typing import Any

from pauchok.engine.errors import InputError
from pauchok.engine.formats.deals.written import WrittenDecks, on_line
from pauchok.engine.game.variants import Game

JSON_START = re.compile(r"^[ \t]*[\[{]\s*[{\"\]]", re.MULTILINE)
_BETWEEN = re.compile(r"(?:[\s,\[\]]|(?:#|//).*)*")
_KEYS = ("variant", "suits", "columns", "stock")


def _objects(text: str, start: int) -> Iterator[tuple[int, Any]]:
    decoder, line, counted = json.JSONDecoder(), 1, 0
    while (start := _BETWEEN.match(text, start).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, start = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "it cannot be read")
            raise on_line(line, f"this is not valid JSON ({reason}). Fix that deal.") from None
        yield line, value


@functools.cache
def _game_and_places(variant: str, suits: str) -> tuple[Game, list[int], list[tuple[int, int]]]:
    """The game, each column's height, and the column and level of each card dealt."""
    game = Game.of(variant, suits)
    order = game.variant.dealing_order
    places = [(column, order[:done].count(column)) for done, column in enumerate(order)]
    return game, [order.count(column) for column in range(game.variant.columns)], places


def _add(decks: dict[Game, WrittenDecks], written: Any, line: int) -> None:
    row = (
        {key.lower(): value for key, value in written.items()} if isinstance(written, dict) else {}
    )
    if not all(key in row for key in _KEYS):
        raise InputError(
            f"a deal needs the keys {', '.join(_KEYS)}, as `deal --format json` writes them."
        )
    game, heights, places = _game_and_places(str(row["variant"]), str(row["suits"]))
    label = next((row[key] for key in ("label", "id", "deal") if row.get(key) is not None), "")
    try:
        if list(map(len, row["columns"])) != heights:
            raise InputError(
                f"{game.variant.title} opens with columns of {heights} cards. For a game in "
                "progress use --board."
            )
        cards = [row["columns"][column][level] for column, level in places] + row["stock"]
        if game not in decks:
            decks[game] = WrittenDecks()
        decks[game].add(str(label), cards, line)
    except (TypeError, AttributeError, KeyError):
        raise InputError('columns and stock must be lists of cards, such as "9H".') from None


def read_layouts(text: str, start: int) -> dict[Game, WrittenDecks]:
    decks: dict[Game, WrittenDecks] = {}
    for line, row in _objects(text, start):
        try:
            _add(decks, row, line)
        except InputError as error:
            raise on_line(line, error) from None
    return decks
