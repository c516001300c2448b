"""The rules, one move at a time, for Python callers. The cost of each call is what counts here.

So a position's cells are one `bytearray`, its table and then its rules, which copies and crosses
into a kernel faster than an array and a tuple do. Each move is made into an object only once.
"""

import functools
import struct
from collections.abc import Callable
from typing import Any

from pauchok.engine.game.cards import CARD_CODES, RANKS, counted_suit, suit_of
from pauchok.engine.game.notation import Move, decode_move, encode_move
from pauchok.engine.game.rules import (
    DEAL,
    Rules,
    Ruling,
    apply_move,
    legal_moves,
    move_at,
    new_moves,
    rule_on,
)
from pauchok.engine.game.table import TABLE_SIZE
from pauchok.engine.kernels.direct import append_item, direct, word_reader
from pauchok.engine.kernels.jit import Shorts, entry

_rule_fields = word_reader(TABLE_SIZE, len(Rules._fields))


@entry
def _list_moves(cells: Any, codes: Shorts, by_code: list[Any], moves: list[Move]) -> None:
    for index in range(legal_moves(Rules(*_rule_fields(cells)), cells, codes)):
        append_item(moves, by_code, move_at(codes, index))


@entry
def _try_move(cells: Any, move: int) -> int:
    rules = Rules(*_rule_fields(cells))
    ruling = rule_on(rules, cells, move)
    if ruling == Ruling.LEGAL:
        apply_move(rules, cells, move)
    return ruling.value


@functools.cache
def all_moves(rules: Rules) -> tuple[Move, ...]:
    """Every move that a game could ever allow: the deal, and then by source, target and cards."""
    moves = [decode_move(DEAL)]
    longest = rules.cards if rules.any_cards else RANKS
    for source in range(rules.columns):
        for target in range(rules.columns):
            if target != source:
                moves += [Move(source, target, cards) for cards in range(1, longest + 1)]
        if rules.one_by_one:
            moves.append(Move(source, None))
    if rules.draw:
        moves += [Move("w", target) for target in range(rules.columns)]
        moves += [Move("w", None)] * rules.one_by_one
    for name, card in CARD_CODES.items():
        if rules.cards_return and counted_suit(suit_of(card), rules.suits) == suit_of(card):
            moves += [Move(f"f{name}", target) for target in range(rules.columns)]
    return tuple(moves)


@functools.cache
def move_numbers(rules: Rules) -> dict[int, int]:
    """Each move's place in `all_moves`, by its code."""
    return {encode_move(move): number for number, move in enumerate(all_moves(rules))}


def _first_list_moves(*arguments: Any) -> int:
    global list_moves
    list_moves = direct(_list_moves, *arguments)
    return list_moves(*arguments)


def _first_try_move(*arguments: Any) -> int:
    global try_move
    try_move = direct(_try_move, *arguments)
    return try_move(*arguments)


# Each is compiled at its first call, and then replaces itself.
list_moves: Callable[..., int] = _first_list_moves
try_move: Callable[..., int] = _first_try_move

CODES = new_moves()  # threads can share it, since a direct entry keeps the GIL
MOVES_BY_CODE: list[Move | None] = [None] * 2**15  # a code is a positive int16


@functools.cache
def rule_bytes(rules: Rules) -> bytes:
    """What follows the table in the cells. It also readies the game's moves for `list_moves`."""
    for move in all_moves(rules):
        MOVES_BY_CODE[encode_move(move)] = move
    return struct.pack(f"{len(rules)}q", *rules)
