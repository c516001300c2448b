"""Which deal a stored row is about.

A deal from a file whose id is a deal number, and whose cards are that deal's, is that deal. On disk
it has both `deal` and `label`, so that it is never stored twice. Callers see one of the two.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals, NumberedDeals
from pauchok.engine.game.decks import deck_texts
from pauchok.engine.game.shuffles import LAST_RANGE_DEAL, shuffled_decks
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Longs

NO_NUMBER = 0
NOT_ASKED = -1
_DEAL_NUMBER = re.compile(r"[1-9][0-9]{0,18}")


def with_columns(rows: pa.Table, columns: Mapping[str, Any]) -> pa.Table:
    for name, values in columns.items():
        rows = rows.set_column(rows.column_names.index(name), rows.field(name), values)
    return rows


def deal_numbers(rows: pa.Table) -> Longs:
    return np.asarray(rows["deal"].fill_null(NO_NUMBER).to_numpy())


def _number_in(label: str) -> int:
    is_number = _DEAL_NUMBER.fullmatch(label) and int(label) <= LAST_RANGE_DEAL
    return int(label) if is_number else NO_NUMBER


def with_deal_numbers(rows: pa.Table, game: Game) -> pa.Table:
    """Fill in `deal` for the labelled rows that are numbered deals."""
    if rows["label"].null_count:
        return rows
    numbers = np.array(list(map(_number_in, rows["label"].to_pylist())), np.int64)
    shuffled = pa.array(deck_texts(shuffled_decks(game, numbers)), pa.string())
    same = pc.equal(rows["cards"], shuffled).to_numpy() & (numbers != NO_NUMBER)
    return with_columns(rows, {"deal": pa.array(numbers, mask=~same)})


def named_once(rows: pa.Table, by_number: NDArray[np.bool_]) -> pa.Table:
    """Keep `deal` in the rows that go by number, and `label` and `cards` in the others."""
    columns = {name: pc.if_else(by_number, None, rows[name]) for name in ("label", "cards")}
    return with_columns(rows, columns | {"deal": pc.if_else(by_number, rows["deal"], None)})


class DealFinder:
    """Finds the deals of one request among stored rows."""

    def __init__(self, deals: Deals, game: Game) -> None:
        self._numbers = deals.numbers if isinstance(deals, NumberedDeals) else range(0)
        self.listed = None if self._numbers else with_deal_numbers(pa.table(deals.columns()), game)

    def may_be_among(self, numbers: range) -> bool:
        if self.listed is None:
            return numbers.start < self._numbers.stop and self._numbers.start < numbers.stop
        listed = deal_numbers(self.listed)
        return bool(((numbers[0] <= listed) & (listed <= numbers[-1])).any())

    def places(self, rows: pa.Table) -> Longs:
        """Each row's index among the deals, or NOT_ASKED."""
        if self.listed is None:
            places = deal_numbers(rows) - self._numbers.start
            return np.where((places >= 0) & (places < len(self._numbers)), places, NOT_ASKED)
        found = [
            pc.index_in(rows[name], self.listed[name], skip_nulls=True)
            for name in ("deal", "label")
        ]
        return np.asarray(pc.coalesce(*found).fill_null(NOT_ASKED).to_numpy(), np.int64)

    def as_asked(self, rows: pa.Table, places: Longs) -> pa.Table:
        """Rows name their deals as the request does, whichever way they were stored."""
        if self.listed is None:
            return named_once(rows, np.ones(len(rows), bool))
        names = {name: self.listed[name].take(places) for name in ("label", "cards")}
        return named_once(with_columns(rows, names), np.zeros(len(rows), bool))
