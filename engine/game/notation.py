"""Moves as text."""

import re
from typing import NamedTuple

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game import rules

SUIT_SIGNS = "♣♠♥♦"

_MOVE = re.compile(r"([0-9]{1,2})>(?:(f)|([0-9]{1,2}))(?:x([0-9]{1,3}))?")
_MOVE_SPELLINGS = str.maketrans({"×": "x", "*": "x", "х": "x", "→": ">"})
_LARGEST_COUNT = 127


class Move(NamedTuple):
    """A move. Columns count from 0 here, and from 1 in its text: `str(Move(2, 4, 2))` is `3>5x2`.

    A deal has no source, and a move to a foundation has no target.
    """

    source: int | None
    target: int | None
    cards: int = 1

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
        plain = "".join(text.lower().translate(_MOVE_SPELLINGS).replace("->", ">").split())
        if plain == "deal":
            return cls(None, None, 0)
        match = _MOVE.fullmatch(plain)
        if not match:
            raise InputError(f"{quote(text)} is not a move. Write 3>5, 3>5x2, 3>f or deal.")
        return cls(int(match[1]) - 1, None if match[2] else int(match[3]) - 1, int(match[4] or 1))


def encode_move(move: Move) -> int:
    """A number past any table's size becomes one that the rules refuse for that reason."""
    if move.source is None:
        return rules.DEAL
    beyond = rules.FOUNDATION - 1
    source, target = (c if 0 <= c < beyond else beyond for c in (move.source, move.target or 0))
    count = move.cards if 1 <= move.cards <= _LARGEST_COUNT else _LARGEST_COUNT
    return rules.make_move(source, rules.FOUNDATION if move.target is None else target, count)


def decode_move(code: int) -> Move:
    if code == rules.DEAL:
        return Move(None, None, 0)
    target = rules.target_of(code)
    column = None if target == rules.FOUNDATION else target
    return Move(rules.source_of(code), column, rules.count_of(code))
