"""Which deals a figure is about. Fair shuffles and each list of deals are never pooled.

A game is stored once. It counts in each population that was asked of its series and has its deal.
"""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pauchok.engine.game.deals import Deals, Origin, OwnDeals
from pauchok.engine.game.variants import Game
from pauchok.engine.storage.deal_columns import deal_numbers, with_deal_numbers
from pauchok.engine.storage.entries import DealList, Entry

POPULATION = "population"  # the column's name
FAIR = "fair"  # ranges of deal numbers
LISTED = "listed"  # deals from a list whose name is not known
ONE_BY_ONE = "one by one"  # single deals that a user named by their numbers
SEPARATOR = "|"  # in that column, between the populations of one game

Masks = Mapping[str, NDArray[np.bool_]]


def population_of(deals: Deals) -> str:
    """Its name outside a folder, where no other list can have taken it."""
    return deals.origin.name if isinstance(deals, OwnDeals) else FAIR


def find_list(lists: Sequence[DealList], game: Game, origin: Origin) -> DealList | None:
    """A file that was only renamed is the same list."""
    for each in lists:
        same_deals = origin.digest and each.origin.digest == origin.digest
        if each.game == game.id and (same_deals or each.origin == origin):
            return each
    return None


def _free_name(lists: Sequence[DealList], game: Game, wanted: str) -> str:
    taken = {FAIR, *(each.name for each in lists if each.game == game.id)}
    first = wanted.replace(SEPARATOR, "_")
    names = itertools.chain([first], (f"{first} ({count})" for count in itertools.count(2)))
    return next(name for name in names if name not in taken)


def list_with(lists: Sequence[DealList], game: Game, deals: OwnDeals) -> DealList:
    """The list that these deals come from, with them in it. A file that grows keeps its list."""
    rows = with_deal_numbers(pa.table(deals.columns()), game)
    numbers = set(rows["deal"].drop_null().to_pylist())
    labels = set(rows["label"].filter(rows["deal"].is_null()).to_pylist())
    shorter = (
        each
        for each in lists
        if (each.game, each.origin.name) == (game.id, deals.origin.name)
        and numbers.issuperset(each.numbers)
        and labels.issuperset(each.labels)
    )
    known = find_list(lists, game, deals.origin) or next(shorter, None)
    if known is None:
        name = _free_name(lists, game, deals.origin.name)
    else:
        name = known.name
        numbers.update(known.numbers)
        labels.update(known.labels)
    return DealList(game.id, name, deals.origin, tuple(sorted(numbers)), tuple(sorted(labels)))


def masks_of(rows: pa.Table, entry: Entry, lists: Sequence[DealList]) -> Masks:
    """For each population that has any of these rows, as they are on disk, which ones it has."""
    numbers, labelled = deal_numbers(rows), rows["label"].is_valid().to_numpy()
    masks = {FAIR: ~labelled | entry.ranges_hold(numbers)}
    unclaimed = labelled  # formats 1 and 2 did not record their lists
    for each in lists:
        if each.game == entry.series.game.id and each.name in entry.lists:
            by_label = pc.is_in(rows["label"], pa.array(each.labels, pa.string())).to_numpy()
            masks[each.name] = by_label | np.isin(numbers, each.numbers)
            unclaimed = unclaimed & ~masks[each.name]
    masks[LISTED] = masks.get(LISTED, False) | unclaimed
    return {name: mask for name, mask in masks.items() if mask.any()}


def population_column(masks: Masks) -> pa.Array:
    names = [pc.if_else(mask, name, None) for name, mask in masks.items()]
    return pc.binary_join_element_wise(*names, SEPARATOR, null_handling="skip")
