"""Deals given in Python, as a list of numbers or of positions."""

from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.deals import GamesInProgress, OwnDeals
from pauchok.engine.game.decks import dealing_order_text, decks_of, opening_position
from pauchok.engine.game.position import (
    Position,
    Tableau,
    describe,
    game_of,
    has_unknown_cards,
    packed,
    table_of,
)
from pauchok.engine.game.shuffles import LAST_RANGE_DEAL
from pauchok.engine.game.variants import Game, GameChoice
from pauchok.engine.kernels.jit import Bytes

MOST_GIVEN = 5_000_000

GivenDeals = tuple[int, ...] | tuple[Position, ...]


def check_game(position: Tableau, choice: GameChoice) -> None:
    if not choice.allows(game_of(position)):
        raise InputError(
            f"a position brings its own game, here {game_of(position).title}. Leave out the "
            "variant, the suits and the rules."
        )


def checked_position(position: Tableau, choice: GameChoice) -> Position:
    """One that can be played out."""
    if not isinstance(position, Position) or has_unknown_cards(table_of(position)):
        raise InputError("this needs every card. Give a Position, such as view.sample(rng).")
    check_game(position, choice)
    return position


def given_deals(deals: object) -> GivenDeals:
    """Empty if `deals` is a count."""
    if isinstance(deals, Tableau):
        deals = [deals]
    if isinstance(deals, str | bytes | Mapping) or not isinstance(deals, Iterable):
        return ()
    if getattr(deals, "ndim", 1) != 1:
        return ()
    listed = list(islice(deals, MOST_GIVEN + 1))
    if not 1 <= len(listed) <= MOST_GIVEN:
        raise InputError(f"a list has 1 to {MOST_GIVEN:,} deals. For more, give a count.")
    if all(isinstance(each, Tableau) for each in listed):
        return tuple(listed)
    if any(isinstance(each, Tableau) for each in listed):
        raise InputError("deals mixes numbers and positions. Use Position.deal for the numbers.")
    return tuple(dict.fromkeys(map(parse_deal_number, listed)))


def _deck_of(position: Position) -> Bytes | None:
    """None unless it is an opening."""
    game = game_of(position)
    heights = [len(column) for column in describe(position)["columns"]]
    if heights != list(game.variant.heights) or position.removed:
        return None
    deck = decks_of([dealing_order_text(position)])[0]
    return deck if opening_position(game, deck) == position else None


def _own_deals(positions: Mapping[str, Position]) -> OwnDeals:
    decks = [deck for deck in map(_deck_of, positions.values()) if deck is not None]
    if len(decks) == len(positions):
        return OwnDeals(list(positions), np.array(decks))
    tables = [packed(table_of(position)) for position in positions.values()]
    return GamesInProgress(list(positions), np.concatenate(tables))


def deals_given(given: GivenDeals, choice: GameChoice, narrow: bool) -> dict[Game, OwnDeals]:
    """Positions are labelled by their places in the list: `position 1` and so on."""
    if numbers := [each for each in given if isinstance(each, int)]:
        games = (choice.for_one_game() if narrow else choice).games()
        return {game: OwnDeals.numbered(game, numbers) for game in games}
    by_game: dict[Game, dict[str, Position]] = {}
    for place, each in enumerate(given, 1):
        assert isinstance(each, Tableau)
        position = checked_position(each, choice)
        by_game.setdefault(game_of(position), {})[f"position {place}"] = position
    return {game: _own_deals(positions) for game, positions in by_game.items()}


def numbered_as_given(rows: pd.DataFrame, given: GivenDeals) -> pd.DataFrame:
    """Listed numbers travel as labels. Where they all fit, they come back in the column `deal`."""
    if not given or not all(isinstance(each, int) and each <= LAST_RANGE_DEAL for each in given):
        return rows
    numbers = pd.array(list(map(int, rows["label"])), pd.Int64Dtype())
    return rows.assign(deal=numbers, label=rows["label"].mask(rows["label"].notna()))
