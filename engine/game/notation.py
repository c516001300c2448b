"""Moves as text."""

import functools
import operator
import re
from collections.abc import Container, Iterable
from typing import Any, NamedTuple, Self

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.cards import CARD_CODES, card_name
from pauchok.engine.game.moves import (
    DEAL,
    FOUNDATION,
    count_of,
    make_move,
    return_move,
    returning_card,
    source_of,
    target_of,
)
from pauchok.engine.game.table import MAX_COLUMNS, WASTE

SUIT_SIGNS = "♣♠♥♦"

_MOVE = re.compile(
    r"(?:(?P<column>[0-9]{1,2})|w|f(?P<card>[a2-9tjqk][cshd]))"
    r">(?:f|(?P<target>[0-9]{1,2}))(?:x(?P<cards>[0-9]{1,3}))?"
)
_SUIT_SPELLINGS = dict(zip(SUIT_SIGNS, "cshd", strict=True))
_MOVE_SPELLINGS = str.maketrans({"×": "x", "*": "x", "х": "x", "→": ">", **_SUIT_SPELLINGS})
_LARGEST_COUNT = 127


_FROM_WASTE = "w"
_RETURNING = {f"f{name}": card for name, card in CARD_CODES.items()}


class _MoveFields(NamedTuple):
    source: int | str | None
    target: int | None
    cards: int = 1


def _encoded(source: int | str | None, target: int | None, cards: int) -> int:
    """A number past any table's size becomes one that the rules refuse for that reason."""
    if source is None:
        return DEAL
    if any(isinstance(place, int) and not 0 <= place < MAX_COLUMNS for place in (source, target)):
        return make_move(0, MAX_COLUMNS, 1)
    end = FOUNDATION if target is None else target
    if isinstance(source, str) and source in _RETURNING:
        if target is None or cards != 1:
            raise InputError(f"a card comes back alone, and to a column, as in {source}>5.")
        return return_move(_RETURNING[source], end)
    count = cards if 1 <= cards <= _LARGEST_COUNT else _LARGEST_COUNT
    return make_move(source if isinstance(source, int) else WASTE, end, count)


def _checked_place(place: Any, names: Container[str] = ()) -> Any:
    is_named = isinstance(place, str) and place in names
    return place if place is None or is_named else operator.index(place)


class Move(_MoveFields):
    """A move. Columns count from 0 here, and from 1 in its text: `str(Move(2, 4, 2))` is `3>5x2`.

    A deal has no source, and a move to a foundation has no target. A source that is not a column
    is spelt as in the text: "w" for the waste, or "f7H" for a card that comes back.
    """

    _code: int  # as kernels know it

    def __new__(cls, source: int | str | None, target: int | None, cards: int = 1) -> Self:
        try:
            start = _checked_place(source, (_FROM_WASTE, *_RETURNING))
            move = super().__new__(cls, start, _checked_place(target), operator.index(cards))
        except TypeError:
            raise InputError(
                f"a Move takes whole numbers, not {quote((source, target, cards))}. Write "
                'Move(2, 4), or Move.parse("3>5").'
            ) from None
        if source is None and target is not None:
            raise InputError('a Move with a target needs a source. A deal is Move.parse("deal").')
        move._code = _encoded(*move)
        return move

    @classmethod
    def _make(cls, fields: Iterable[Any]) -> Self:  # type: ignore[override]
        """`_replace` calls this, and would otherwise skip `__new__`."""
        return cls(*fields)

    @property
    def is_deal(self) -> bool:
        return self.source is None

    @property
    def to_foundation(self) -> bool:
        return self.source is not None and self.target is None

    @property
    def from_waste(self) -> bool:
        return self.source == _FROM_WASTE

    @property
    def from_foundation(self) -> bool:
        return self.source in _RETURNING

    @property
    def source_column(self) -> int | None:
        """The source, if it is a column."""
        return self.source if isinstance(self.source, int) else None

    def __str__(self) -> str:
        if self.source is None:
            return "deal"
        target = "f" if self.target is None else self.target + 1
        source = self.source + 1 if isinstance(self.source, int) else self.source
        return f"{source}>{target}" + (f"x{self.cards}" if self.cards != 1 else "")

    @classmethod
    def parse(cls, text: str) -> "Move":
        if not isinstance(text, str):
            raise InputError(f'{quote(repr(text))} is not a move. Give a Move, or text like "3>5".')
        plain = "".join(text.lower().translate(_MOVE_SPELLINGS).replace("->", ">").split())
        if plain == "deal":
            return cls(None, None, 0)
        match = _MOVE.fullmatch(plain.replace("f10", "ft"))
        if not match:
            raise InputError(
                f"{quote(text)} is not a move. Write 3>5, 3>5x2, 3>f or deal. Some games also "
                "have w>5, w>f and f7H>5."
            )
        elsewhere = f"f{match['card'].upper()}" if match["card"] else _FROM_WASTE
        source = int(match["column"]) - 1 if match["column"] else elsewhere
        target = int(match["target"]) - 1 if match["target"] else None
        return cls(source, target, int(match["cards"] or 1))


def encode_move(move: Move) -> int:
    return move._code


@functools.cache
def decode_move(code: int) -> Move:
    if code == DEAL:
        return Move(None, None, 0)
    source, target = source_of(code), target_of(code)
    if source == FOUNDATION:
        return Move(f"f{card_name(returning_card(code))}", target)
    column = None if target == FOUNDATION else target
    return Move(_FROM_WASTE if source == WASTE else source, column, count_of(code))
