"""A deck that a file lists twice is one observation, so it is played once."""

import logging
from collections.abc import Mapping

import numpy as np
import pandas as pd

from pauchok.engine.errors import quote
from pauchok.engine.game.deals import Deals, OwnDeals
from pauchok.engine.game.variants import Game


def _warning(listed: OwnDeals, distinct: int) -> str:
    firsts = listed.firsts
    repeat = int(np.argmax(firsts != np.arange(len(listed))))
    first, second = quote(listed.labels[firsts[repeat]]), quote(listed.labels[repeat])
    return (
        f"Note: decks repeat, and only {distinct:,} of these {len(listed):,} deals are distinct "
        f"(deal {second} has the cards of deal {first}). Each deck is played and counted once, "
        "under its first id. `pauchok shuffler` says what the repeats imply."
    )


def once_each(by_game: Mapping[Game, Deals]) -> dict[Game, Deals]:
    found = dict(by_game)
    warnings = []
    for game, deals in by_game.items():
        if isinstance(deals, OwnDeals):
            found[game] = deals.without_repeats()
            if len(found[game]) < len(deals):
                warnings.append(_warning(deals, len(found[game])))
    for warning in dict.fromkeys(warnings):
        logging.getLogger("pauchok").warning(warning)
    return found


def with_repeats(rows: pd.DataFrame, deals: Deals) -> pd.DataFrame:
    """From a row for each of these deals, a row for each id in their file."""
    if not isinstance(deals, OwnDeals) or deals.listed is None:
        return rows
    _, places = np.unique(deals.listed.firsts, return_inverse=True)
    return rows.iloc[places].reset_index(drop=True).assign(label=list(deals.listed.labels))
