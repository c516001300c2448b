"""A search with no pruning and no symmetry, compiled so that it can check many positions."""

import numpy as np

from pauchok.engine.game.listing import legal_moves
from pauchok.engine.game.moves import move_at, new_moves
from pauchok.engine.game.rules import apply_move, is_won
from pauchok.engine.game.table import (
    STOCK,
    WASTE,
    copy_table,
    new_packed,
    new_table,
    pack,
    pile_digest,
    redeals,
    unpack,
)
from pauchok.engine.kernels.jit import entry
from pauchok.engine.search.keys import forget_all, is_new, new_keys

LOST, WON, TOO_LARGE = range(3)
MOST_POSITIONS = 10_000
_SPACE = new_keys(MOST_POSITIONS), new_packed(MOST_POSITIONS), new_table(), new_table(), new_moves()


@entry
def _try_everything(rules, start, keys, waiting, parent, table, moves):
    forget_all(keys)
    pack(start, waiting[0], 0, rules.columns)
    done, found = 0, 1
    while done < found:
        unpack(waiting[done], 0, parent, rules.columns)
        done += 1
        for index in range(legal_moves(rules, parent, moves)):
            copy_table(parent, table, rules.columns)
            apply_move(rules, table, move_at(moves, index))
            if is_won(rules, table):
                return WON
            key = pile_digest(table, STOCK, pile_digest(table, WASTE, np.uint64(redeals(table))))
            for pile in range(rules.columns):
                key = pile_digest(table, pile, key)
            if is_new(keys, key):
                if found == len(waiting):
                    return TOO_LARGE
                pack(table, waiting[found], 0, rules.columns)
                found += 1
    return LOST


def can_be_won(rules, table):
    """None if there are too many positions."""
    return (False, True, None)[_try_everything(rules, table, *_SPACE)]
