"""Lists of deals: those given in Python, each list's origin, and decks that a list repeats."""

import hashlib
import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.deals import Deals, GamesInProgress, Origin, OwnDeals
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


def with_origin(deals: OwnDeals, name: str) -> OwnDeals:
    digest = hashlib.sha256("\n".join(deals.labels).encode() + deals.cards.tobytes())
    return replace(deals, origin=Origin(name, digest.hexdigest()[:16]))


def _repeats_note(listed: OwnDeals, distinct: int) -> str:
    firsts = listed.firsts
    repeat = int(np.argmax(firsts != np.arange(len(listed))))
    first, second = quote(listed.labels[firsts[repeat]]), quote(listed.labels[repeat])
    return (
        f"Note: decks repeat, and only {distinct:,} of these {len(listed):,} deals are distinct "
        f"(deal {second} has the cards of deal {first}). Each deck is played and counted once, "
        "under its first id. `pauchok shuffler` says what the repeats imply."
    )


def once_each(by_game: Mapping[Game, Deals]) -> dict[Game, Deals]:
    """A deck that a file lists twice is one observation, so it is played once."""
    found = dict(by_game)
    warnings = []
    for game, deals in by_game.items():
        if isinstance(deals, OwnDeals):
            found[game] = deals.without_repeats()
            if len(found[game]) < len(deals):
                warnings.append(_repeats_note(deals, len(found[game])))
    for warning in dict.fromkeys(warnings):
        logging.getLogger("pauchok").warning(warning)
    return found


def with_repeats(rows: pd.DataFrame, deals: Deals) -> pd.DataFrame:
    """From a row for each of these deals, a row for each id in their file."""
    if not isinstance(deals, OwnDeals) or deals.listed is None:
        return rows
    _, places = np.unique(deals.listed.firsts, return_inverse=True)
    return rows.iloc[places].reset_index(drop=True).assign(label=list(deals.listed.labels))
