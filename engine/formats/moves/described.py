"""A move written without a count, or by its cards. The table shows which move it is."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pauchok.engine.errors import IllegalMoveError
from pauchok.engine.formats.cards import read_card
from pauchok.engine.game.cards import RANK_LETTERS, SUIT_LETTERS, counted_suit
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Card, Position

FOUNDATION = "f"
EMPTY = "empty"
# `9s`, or with its suit first: `s9`, `s09`, `sj`, `s11`.
CARD = r"(?:(?:10|[a2-9tjqk])[cshd♣♠♥♦]|[cshd♣♠♥♦](?:0[1-9]|1[0-3]|[1-9atjqk]))"

_COLUMN_OR_CLUB = re.compile(r"c[1-9][0-9]?")


class DescribedMove(NamedTuple):
    """In lower case. `c4` is a column or the four of clubs, as the whole list shows."""

    source: str  # a column, or the card that heads the group
    target: str  # a column, a card, FOUNDATION or EMPTY
    head: str = ""  # where the source is a column

    def __str__(self) -> str:
        return f"{':'.join(filter(None, (self.source, self.head))).upper()}>{self.target}"


def _has_suit_first(word: str) -> bool:
    return bool(re.fullmatch(CARD, word)) and word[0] in "cshd♣♠♥♦"


def writes_suits_first(moves: Iterable[DescribedMove], columns: int) -> bool:
    """Is any source or target a card such as `S9` or `C07`, which cannot be a column?"""
    words = (word for move in moves if not move.head for word in (move.source, move.target))
    return any(
        not _COLUMN_OR_CLUB.fullmatch(word) or int(word[1:]) > max(columns, 9)
        for word in words
        if _has_suit_first(word)
    )


def _card(word: str, suits: int) -> Card:
    if _has_suit_first(word):
        rank = word[1:]
        word = (RANK_LETTERS[int(rank) - 1] if rank.isdigit() else rank) + word[0]
    card = read_card(word)
    return Card(card.rank, SUIT_LETTERS[counted_suit(card.suit or 0, suits)])


def _column(word: str, suits_first: bool) -> int | None:
    is_column = word.isdigit() or (_COLUMN_OR_CLUB.fullmatch(word) and not suits_first)
    return int(word.removeprefix("c")) - 1 if is_column else None


def _groups(
    move: DescribedMove, position: Position, suits_first: bool
) -> Iterator[tuple[int, int]]:
    """The column and the size of each group that is described."""
    named = _column(move.source, suits_first and not move.head)
    word = move.source if named is None else move.head
    head = _card(word, position.rules.suits) if word else None
    for column, cards in enumerate(position.face_up):
        if named in (None, column):
            sizes = enumerate(reversed(cards), 1)
            yield from ((column, size) for size, card in sizes if head in (None, card))


def _targets(move: DescribedMove, position: Position, suits_first: bool) -> list[int | None]:
    columns = list(enumerate(position.face_up))
    if move.target == FOUNDATION:
        return [None]
    if move.target == EMPTY:
        return list(itertools.islice((column for column, cards in columns if not cards), 1))
    if (named := _column(move.target, suits_first and not move.head)) is not None:
        return [named]
    top = _card(move.target, position.rules.suits)
    return [column for column, cards in columns if cards[-1:] == [top]]


def resolve(move: DescribedMove, position: Position, suits_first: bool) -> Move:
    """The one legal move that is described, or else an illegal one for the rules to refuse."""
    targets = _targets(move, position, suits_first)
    groups = list(_groups(move, position, suits_first))
    if not groups or not targets:
        missing = "no such face-up card to move" if not groups else "no such place to move to"
        raise IllegalMoveError(f"{str(move).upper()} is illegal: there is {missing}.")
    described = [Move(column, target, size) for column, size in groups for target in targets]
    legal = set(position.legal_moves())
    fitting = [each for each in described if each in legal]
    names_its_head = move.head or _column(move.source, suits_first) is None
    if not names_its_head:
        fitting = [each for each in fitting if each.cards == 1] or fitting
    if len(fitting) > 1:
        raise IllegalMoveError(
            f"{str(move).upper()} could be {' or '.join(map(str, fitting))}. Write one of these."
        )
    return (fitting or described)[0]
