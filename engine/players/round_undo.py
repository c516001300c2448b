"""Play that takes a round back: after a loss, go to just before the latest deal of new cards.

The player knows the cards that this deal brings, and uses nothing else that it saw later. It
arranges the table as its score likes best with those cards on it, deals, and plays on as usual.
There is no restart and no solver.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pauchok.engine.errors import InputError
from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import DEAL, MAX_MOVES, move_at, new_moves
from pauchok.engine.game.position import packed, unpacked
from pauchok.engine.game.rules import (
    Rules,
    apply_move,
    can_deal,
    deal_reveals,
    deal_size,
    deals_left,
)
from pauchok.engine.game.table import (
    STOCK,
    Table,
    card_at,
    copy_table,
    new_packed,
    new_table,
    pack,
    set_card,
    stock_size,
    wipe_strays,
)
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import hide
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, entry
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.players.undo import HonestPlayer, Try
from pauchok.engine.search.scores import Scores, score_table
from pauchok.engine.search.stock_moves import deals_are_free

_POSITIONS = 20  # from which moves are tried, in getting ready for the deal
_NO_DEAL = -(2**62)  # the value of a table with an empty column that forbids the deal


@entry
def _show_next_round(rules: Rules, table: Table, view: Table) -> None:
    hide(rules, table, view)
    for level in range(max(stock_size(table) - deal_size(rules), 0) + 1, stock_size(table) + 1):
        set_card(view, STOCK, level, card_at(table, STOCK, level))


@entry
def _try_moves(
    scores: Scores,
    rules: Rules,
    view: Table,
    after: Table,
    moves: Shorts,
    found: Bytes,
    values: Longs,
) -> int:
    """A position's value is its score after the deal. Returns how many moves were kept."""
    kept = 0
    for index in range(table_moves(rules, view, moves)):
        copy_table(view, after)
        if apply_move(rules, after, move_at(moves, index)) == 0:
            moves[kept] = moves[index]
            wipe_strays(after, rules.columns)  # so that equal positions pack to equal bytes
            pack(after, found[kept], 0)
            values[kept] = _NO_DEAL
            if can_deal(rules, after):
                apply_move(rules, after, DEAL)
                values[kept] = score_table(scores, rules, after)
            kept += 1
    return kept


def _moves_from(scores: Scores, rules: Rules, position: bytes) -> Iterator[tuple[int, bytes, int]]:
    """Each move that turns no card up, the packed position after it, and that one's value."""
    view, moves = unpacked(np.frombuffer(position, np.uint8).copy()), new_moves()
    after, values = new_packed(MAX_MOVES), np.zeros(MAX_MOVES, np.int64)
    for index in range(_try_moves(scores, rules, view, new_table(), moves, after, values)):
        yield int(moves[index]), after[index].tobytes(), int(values[index])


def preparations(scores: Scores, rules: Rules, table: Table) -> list[list[int]]:
    """Lines that leave the table otherwise for its next deal, the best first."""
    view = new_table()
    _show_next_round(rules, table, view)
    start = packed(view)[0].tobytes()
    waiting: list[tuple[int, list[int], bytes]] = [(0, [], start)]
    seen = {start}
    found: list[tuple[int, int, list[int]]] = []
    for _ in range(_POSITIONS):
        if not waiting:
            break
        _, line, position = heapq.heappop(waiting)
        for move, after, value in _moves_from(scores, rules, position):
            if after not in seen:
                seen.add(after)
                heapq.heappush(waiting, (-value, [*line, move], after))
                if value != _NO_DEAL:
                    found.append((-value, len(line), [*line, move]))
    return [line for _, _, line in sorted(found)]


def check_rounds(game: Game) -> None:
    if deals_are_free(game.rules):
        raise InputError(
            f"back=deal has nothing to take back in {game.title}, where the stock goes round "
            "without limit. Leave it out, to go back to the start."
        )


class RoundUndoer(NamedTuple):
    honest: HonestPlayer
    undos: int
    scores: Scores

    def last_try(self, opening: Bytes, seed: int) -> Try:
        """The first is the player's honest game."""
        honest = self.honest
        last = honest.replay(opening, honest.play_on(unpacked(opening), seed))
        rounds, before, untried = 0, list[int](), list[list[int]]()
        rules, start = honest.game.rules, unpacked(opening)
        of_new_cards = deals_left(rules, start) if deal_reveals(rules, start) else 0
        for _ in range(self.undos):
            if last.won or honest.stop[0]:
                break
            deals = [place for place, move in enumerate(last.moves) if move == DEAL][:of_new_cards]
            if len(deals) > rounds:
                rounds, before = len(deals), last.moves[: deals[-1]]
                table = honest.replay(opening, before).table
                untried = preparations(self.scores, rules, table)
            if not untried:
                break
            dealt = honest.replay(opening, [*before, *untried.pop(0), DEAL])
            moves = dealt.moves + honest.play_on(dealt.table, seed)
            last = honest.replay(opening, moves[:MOVE_LIMIT])
        return last
