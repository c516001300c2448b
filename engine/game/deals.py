"""The deals of an experiment: a range of numbers, or a user's own."""

import functools
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pauchok.engine.errors import InputError, whole_number
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.decks import deck_texts
from pauchok.engine.game.openings import lay_out
from pauchok.engine.game.shuffles import LAST_RANGE_DEAL, shuffled_decks
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, Words

DEFAULT_DEALS = 1000
MOST_DEALS = 10**12


@dataclass(frozen=True)
class NumberedDeals:
    numbers: range

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, part: slice) -> "NumberedDeals":
        return NumberedDeals(self.numbers[part])

    def _array(self) -> Longs:
        return np.arange(len(self), dtype=np.int64) + self.numbers.start

    def decks(self, game: Game) -> Bytes:
        return shuffled_decks(game, self._array())

    def openings(self, game: Game) -> Bytes:
        return lay_out(game, self.decks(game))

    def identities(self) -> Words:
        return self._array().astype(np.uint64)

    def name(self, index: int) -> str:
        return f"deal {self.numbers[index]}"

    def columns(self) -> dict[str, pa.Array]:
        blank = pa.nulls(len(self), pa.string())
        return {"deal": pa.array(self._array()), "label": blank, "cards": blank}


class Origin(NamedTuple):
    """The list that some deals were taken from. Stored results keep each list's figures apart."""

    name: str = "listed"
    digest: str = ""  # of the whole list, to tell two of one name apart


@dataclass(frozen=True, eq=False)
class OwnDeals:
    labels: Sequence[str]
    cards: Bytes  # for one game, in dealing order
    listed: "OwnDeals | None" = None  # the same deals with their repeats, if they had any
    origin: Origin = Origin()  # noqa: RUF009

    @classmethod
    def numbered(cls, game: Game, numbers: Sequence[int]) -> "OwnDeals":
        return cls(list(map(str, numbers)), shuffled_decks(game, numbers))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, part: slice) -> "OwnDeals":
        return type(self)(self.labels[part], self.cards[part], origin=self.origin)

    def pick(self, indices: Sequence[int]) -> "OwnDeals":
        labels = [self.labels[index] for index in indices]
        return type(self)(labels, self.cards[list(indices)], origin=self.origin)

    @functools.cached_property
    def firsts(self) -> Longs:
        """For each deal, the place of the first that has the same cards."""
        places: dict[bytes, int] = {}
        return np.array([places.setdefault(deck.tobytes(), n) for n, deck in enumerate(self.cards)])

    def without_repeats(self) -> "OwnDeals":
        distinct = np.unique(self.firsts).tolist()
        return self if len(distinct) == len(self) else replace(self.pick(distinct), listed=self)

    def decks(self, game: Game) -> Bytes:
        return self.cards

    def openings(self, game: Game) -> Bytes:
        return lay_out(game, self.cards)

    def identities(self) -> Words:
        return np.array(list(map(identity_of, self.labels)), np.uint64)

    def name(self, index: int) -> str:
        return f"deal {self.labels[index]}"

    def columns(self) -> dict[str, pa.Array]:
        return {
            "deal": pa.nulls(len(self), pa.int64()),
            "label": pa.array(self.labels, pa.string()),
            "cards": pa.array(deck_texts(self.cards), pa.string()),
        }


class GamesInProgress(OwnDeals):
    """Positions to play on from. Here `cards` holds packed tables, and there are no decks."""

    def decks(self, game: Game) -> Bytes:
        raise InputError("this needs openings, and some of these positions are games in progress.")

    def openings(self, game: Game) -> Bytes:
        return self.cards

    def columns(self) -> dict[str, pa.Array]:
        blank = {"deal": pa.nulls(len(self), pa.int64()), "cards": pa.nulls(len(self), pa.string())}
        return blank | {"label": pa.array(self.labels, pa.string())}


Deals = NumberedDeals | OwnDeals


def identity_of(label: str) -> int:
    """What a player's random stream depends on. A number is the same in a list as in a range."""
    if re.fullmatch(r"[1-9][0-9]{0,18}", label):
        return int(label)
    return int.from_bytes(hashlib.sha256(label.encode()).digest()[:8])


def deal_range(first: object, count: object) -> NumberedDeals:
    start, length = parse_deal_number(first), whole_number("--deals", count, 1, MOST_DEALS)
    if start + length - 1 > LAST_RANGE_DEAL:
        raise InputError("a range of deals ends at 2^63 − 1. List larger numbers in --deals-from.")
    return NumberedDeals(range(start, start + length))


def single_deal(game: Game, number: int) -> Deals:
    return deal_range(number, 1) if number <= LAST_RANGE_DEAL else OwnDeals.numbered(game, [number])
