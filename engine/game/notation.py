"""Moves as text."""

import functools
import operator
import re
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game import rules

SUIT_SIGNS = "♣♠♥♦"

_MOVE = re.compile(r"([0-9]{1,2})>(?:(f)|([0-9]{1,2}))(?:x([0-9]{1,3}))?")
_MOVE_SPELLINGS = str.maketrans({"×": "x", "*": "x", "х": "x", "→": ">"})
_LARGEST_COUNT = 127


class _MoveFields(NamedTuple):
    source: int | None
    target: int | None
    cards: int = 1


def _encoded(source: int | None, target: int | None, cards: int) -> int:
    """A number past any table's size becomes one that the rules refuse for that reason."""
    if source is None:
        return rules.DEAL
    beyond = rules.FOUNDATION - 1
    start, end = (column if 0 <= column < beyond else beyond for column in (source, target or 0))
    count = cards if 1 <= cards <= _LARGEST_COUNT else _LARGEST_COUNT
    return rules.make_move(start, rules.FOUNDATION if target is None else end, count)


class Move(_MoveFields):
    """A move. Columns count from 0 here, and from 1 in its text: `str(Move(2, 4, 2))` is `3>5x2`.

    A deal has no source, and a move to a foundation has no target.
    """

    _code: int  # as kernels know it

    def __new__(cls, source: int | None, target: int | None, cards: int = 1) -> Self:
        try:
            columns = [None if each is None else operator.index(each) for each in (source, target)]
            move = super().__new__(cls, columns[0], columns[1], operator.index(cards))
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

    def __str__(self) -> str:
        if self.source is None:
            return "deal"
        target = "f" if self.target is None else self.target + 1
        return f"{self.source + 1}>{target}" + (f"x{self.cards}" if self.cards != 1 else "")

    @classmethod
    def parse(cls, text: str) -> "Move":
        if not isinstance(text, str):
            raise InputError(f'{quote(repr(text))} is not a move. Give a Move, or text like "3>5".')
        plain = "".join(text.lower().translate(_MOVE_SPELLINGS).replace("->", ">").split())
        if plain == "deal":
            return cls(None, None, 0)
        match = _MOVE.fullmatch(plain)
        if not match:
            raise InputError(f"{quote(text)} is not a move. Write 3>5, 3>5x2, 3>f or deal.")
        return cls(int(match[1]) - 1, None if match[2] else int(match[3]) - 1, int(match[4] or 1))


def encode_move(move: Move) -> int:
    return move._code


@functools.cache
def decode_move(code: int) -> Move:
    if code == rules.DEAL:
        return Move(None, None, 0)
    target = rules.target_of(code)
    column = None if target == rules.FOUNDATION else target
    return Move(rules.source_of(code), column, rules.count_of(code))
