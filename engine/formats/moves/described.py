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
WASTE = "w"
STOCK = "stock"
# `9s`, or with its suit first: `s9`, `s09`, `sj`, `s11`.
CARD = r"(?:(?:10|[a2-9tjqk])[cshd♣♠♥♦]|[cshd♣♠♥♦](?:0[1-9]|1[0-3]|[1-9atjqk]))"

_COLUMN_OR_CLUB = re.compile(r"c[1-9][0-9]?")


class DescribedMove(NamedTuple):
    """In lower case. `c4` is a column or the four of clubs, as the whole list shows."""

    source: str  # a column, WASTE, FOUNDATION, or the card that heads the group
    target: str  # a column, a card, FOUNDATION, EMPTY, or STOCK for the waste turned over
    head: str = ""  # where the source is not a card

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


def _source_pile(move: DescribedMove, suits_first: bool) -> int | str | None:
    """None if only the card is named."""
    if move.source in (WASTE, FOUNDATION):
        return move.source
    return _column(move.source, suits_first and not move.head)


def _heads(position: Position, pile: int | str | None) -> Iterator[tuple[int | str, int, Card]]:
    """The source, size and head of each group on show in a pile, or anywhere."""
    for column, cards in enumerate(position.face_up):
        if pile in (None, column):
            yield from ((column, size, card) for size, card in enumerate(reversed(cards), 1))
    if pile in (None, WASTE):
        yield from ((WASTE, 1, card) for card in position.waste[-1:])
    if pile == FOUNDATION or (pile is None and position.rules.cards_return):
        yield from ((f"f{card}", 1, card) for card in dict.fromkeys(position.foundations))


def _groups(
    move: DescribedMove, position: Position, suits_first: bool
) -> list[tuple[int | str, int]]:
    """The source and the size of each group that is described."""
    pile = _source_pile(move, suits_first)
    word = move.source if pile is None else move.head
    head = _card(word, position.rules.suits) if word else None
    groups = [
        (source, size) for source, size, card in _heads(position, pile) if head in (None, card)
    ]
    if move.target == FOUNDATION:
        return [group for group in groups if not str(group[0]).startswith(FOUNDATION)]
    return groups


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


def _redeal(position: Position) -> Move:
    if position.stock_size or not position.rules.draw:
        cause = "the stock is not out" if position.rules.draw else "this game has no waste"
        raise IllegalMoveError(f"turning the waste over is illegal: {cause}.")
    return Move.parse("deal")


def resolve(move: DescribedMove, position: Position, suits_first: bool) -> Move:
    """The one legal move that is described, or else an illegal one for the rules to refuse."""
    if move.target == STOCK:
        return _redeal(position)
    targets, groups = _targets(move, position, suits_first), _groups(move, position, suits_first)
    if not groups or not targets:
        missing = "no such face-up card to move" if not groups else "no such place to move to"
        raise IllegalMoveError(f"{str(move).upper()} is illegal: there is {missing}.")
    described = [Move(source, target, size) for source, size in groups for target in targets]
    legal = set(position.legal_moves())
    fitting = [each for each in described if each in legal]
    names_its_head = move.head or _source_pile(move, suits_first) is None
    if not names_its_head:
        fitting = [each for each in fitting if each.cards == 1] or fitting
    if len(fitting) > 1:
        raise IllegalMoveError(
            f"{str(move).upper()} could be {' or '.join(map(str, fitting))}. Write one of these."
        )
    return (fitting or described)[0]
