"""A table of cards in JSON: as `deal --format json` writes it, or as Solvitaire does."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError, whole_number
from pauchok.engine.formats.cards import Spelling, read_card
from pauchok.engine.formats.game_columns import NamedGame, named_game
from pauchok.engine.formats.json_values import texts
from pauchok.engine.game.position import Position, describe
from pauchok.engine.game.rules import UNLIMITED
from pauchok.engine.game.table import MAX_CARDS

SOLVITAIRE_COLUMNS = "tableau piles"
LAYOUT_KEYS = ("columns", "face_down", "stock", "waste", "pass", "foundations", SOLVITAIRE_COLUMNS)
LABEL_KEYS = ("label", "id", "deal")
_MOST_PASSES = 9999
_SOLVITAIRE_RANKS = {"1": "A", "11": "J", "12": "Q", "13": "K"}


class Layout(NamedTuple):
    """Cards as text. What the file does not say is None."""

    columns: list[list[str]]
    face_down: tuple[int, ...] | None
    stock: list[str]  # in dealing order
    foundations: list[str]  # each one's top card
    game: NamedGame = NamedGame()
    label: str | None = None
    waste: Sequence[str] = ()  # from the buried card to the top one
    pass_number: int = 1

    @property
    def heights(self) -> tuple[int, ...]:
        return tuple(map(len, self.columns))


def _columns(value: Any) -> list[list[str]]:
    if not isinstance(value, list) or not set(map(type, value)) <= {list}:
        raise InputError('the columns must be lists of cards, such as ["9H", "TS"].')
    texts(list(itertools.chain(*value)), "a column")
    return value


@functools.lru_cache(maxsize=256)
def _count(text: str) -> int:
    return whole_number("each count in face_down", text, 0, MAX_CARDS)


def _face_down(value: Any, columns: list[list[str]]) -> tuple[int, ...] | None:
    if value is None:
        return None
    if not isinstance(value, list) or len(value) != len(columns):
        raise InputError("face_down needs a count for each column. Fix it.")
    return tuple(map(_count, map(str, value)))


def read_pass(text: str) -> int:
    return whole_number("the pass", text, 1, _MOST_PASSES)


def label_in(row: dict[str, Any]) -> str | None:
    return next((str(row[key]) for key in LABEL_KEYS if row.get(key) not in (None, "")), None)


def _own_layout(row: dict[str, Any]) -> Layout:
    columns = _columns(row["columns"])
    return Layout(
        columns,
        _face_down(row.get("face_down"), columns),
        texts(row.get("stock", []), "the stock"),
        texts(row.get("foundations", []), "foundations"),
        named_game(row),
        label_in(row),
        texts(row.get("waste", []), "the waste"),
        read_pass(str(row.get("pass") or 1)),
    )


def _lettered(cards: list[str]) -> list[str]:
    return [_SOLVITAIRE_RANKS.get(card[:-1], card[:-1]) + card[-1:] for card in cards]


def _hidden_count(column: list[str]) -> int:
    hidden = [card[-1:].islower() for card in column]
    if hidden != sorted(hidden, reverse=True):
        raise InputError("a face-down card lies on a face-up one. Check the suits' letter case.")
    return sum(hidden)


def _tops(cards: list[str]) -> list[str]:
    """Solvitaire lists every card of a foundation: the top ones are those with none above."""
    held = Counter(map(read_card, cards))
    covered = Counter({card._replace(rank=card.rank - 1): count for card, count in held.items()})
    return list(map(str, (held - covered).elements()))


def _solvitaire_layout(row: dict[str, Any]) -> Layout:
    """A lower-case suit is face down, unless all are. The stock's last card is dealt first."""
    for key in row.keys() - {SOLVITAIRE_COLUMNS, "stock", "waste", "foundations"}:
        if row[key]:
            raise InputError(f"none of our games has Solvitaire's `{key[:20]}`. Take it out.")
    columns = _columns(row[SOLVITAIRE_COLUMNS])
    face_down = tuple(map(_hidden_count, columns))
    return Layout(
        list(map(_lettered, columns)),
        None if face_down == tuple(map(len, columns)) else face_down,
        _lettered(texts(row.get("stock", []), "the stock"))[::-1],
        _tops(_lettered(texts(row.get("foundations", []), "foundations"))),
        waste=_lettered(texts(row.get("waste", []), "the waste")),
    )


def read_layout(row: dict[str, Any]) -> Layout:
    if SOLVITAIRE_COLUMNS in row:
        return _solvitaire_layout(row)
    if "columns" in row:
        return _own_layout(row)
    raise InputError(
        "this JSON holds no table of cards. It needs `columns` and `stock`, as `deal --format "
        f"json` writes them, or Solvitaire's `{SOLVITAIRE_COLUMNS}`."
    )


def solvitaire_record(position: Position) -> dict[str, Any]:
    def spelt(card: object, face_down: bool = False) -> str:
        text = re.sub("^T", "10", str(card))
        return text[:-1] + text[-1].lower() if face_down else text

    layout = describe(position)
    piles = []
    for column, hidden in zip(layout["columns"], layout["face_down"], strict=True):
        piles.append([spelt(card, level < hidden) for level, card in enumerate(column)])
    gone: list[Spelling] = []
    for top in map(read_card, layout.get("foundations", ())):
        gone += [top._replace(rank=rank) for rank in range(1, top.rank + 1)]
    if position.pass_number > 1 and position.rules.passes != UNLIMITED:
        raise InputError("Solvitaire's form cannot say which pass this is. Use --format json.")
    waste = {"waste": list(map(spelt, layout["waste"]))} if "waste" in layout else {}
    return {
        SOLVITAIRE_COLUMNS: piles,
        "foundations": list(map(spelt, gone)),
        "stock": list(map(spelt, reversed(layout["stock"]))),
        **waste,
    }
