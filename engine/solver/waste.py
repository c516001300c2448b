"""What the exhaustive search needs to know of a waste, under any rules."""

import numpy as np

from pauchok.engine.game.rules import UNLIMITED, Rules
from pauchok.engine.game.table import (
    STOCK,
    WASTE,
    Table,
    card_at,
    pile_digest,
    redeals,
    stock_size,
    waste_size,
)
from pauchok.engine.kernels.jit import kernel, routine
from pauchok.engine.kernels.streams import GOLDEN, scramble


@kernel
def _comes_round_again(rules: Rules, table: Table) -> bool:
    """Do deals alone lead from this size of the waste to a new pass, and back to it, at no cost?"""
    in_step = waste_size(table) % rules.draw == 0 or stock_size(table) == 0
    return in_step and rules.passes == UNLIMITED and not rules.deal_when_stuck


@routine
def key_with_waste(rules: Rules, table: Table) -> np.uint64:
    """No deal falls on a column, so any two may trade places."""
    key = np.uint64(0 if rules.passes == UNLIMITED else redeals(table))
    turned = 0 if _comes_round_again(rules, table) else waste_size(table)
    key = scramble((key << np.uint64(8)) + np.uint64(turned) + GOLDEN)
    for level in range(1, waste_size(table) + 1):
        key = scramble(key + np.uint64(card_at(table, WASTE, level)))
    for level in range(stock_size(table), 0, -1):
        key = scramble(key + np.uint64(card_at(table, STOCK, level)))
    for column in range(rules.columns):
        key += pile_digest(table, column, GOLDEN)
    return key


@kernel
def was_on_top_before(rules: Rules, table: Table, first_size: int) -> bool:
    """In the pass after one that began with a waste of this size: did that one show this top?"""
    gained = waste_size(table) - first_size
    return gained >= 0 and (gained % rules.draw == 0 or stock_size(table) == 0)
