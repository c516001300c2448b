"""The rule that ends a game which goes round in circles.

It ends after as many moves in a row as the game has cards, each of which led to a table that it had
had before. That is more than a pass through any stock, so one idle pass never ends a game.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import WASTE, Table, pile_digest, redeals, stock_size
from pauchok.engine.kernels.jit import at, kernel
from pauchok.engine.kernels.streams import scramble

REMEMBERED = 256  # a game's latest different tables

Histories = NDArray[Any]
HISTORY = np.dtype([("tables", "i8"), ("repeats", "i8"), ("keys", "u8", REMEMBERED)])


@kernel
def _table_key(rules: Rules, view: Table) -> np.uint64:
    """Within one game, the columns and the sizes of the other piles settle all the rest."""
    key = scramble(np.uint64(1 + stock_size(view) + (redeals(view) << 8)))
    for column in range(rules.columns):
        key = pile_digest(view, column, key)
    return pile_digest(view, WASTE, key)


@kernel
def forget_tables(history: Any) -> None:
    history["tables"] = history["repeats"] = 0


@kernel
def remember_table(rules: Rules, view: Table, history: Any) -> None:
    key, keys = _table_key(rules, view), history["keys"]
    for place in range(min(history["tables"], REMEMBERED)):
        if keys[at(place)] == key:
            history["repeats"] += 1
            return
    keys[at(history["tables"] % REMEMBERED)] = key
    history["tables"] += 1
    history["repeats"] = 0


@kernel
def goes_in_circles(rules: Rules, history: Any) -> bool:
    return bool(history["repeats"] >= rules.cards)
