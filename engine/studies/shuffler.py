"""Is a site's shuffle fair? Four tests of a file's decks, and one verdict."""

import enum
import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.position import Card, card_of
from pauchok.engine.statistics import permutations
from pauchok.engine.statistics.intervals import ALPHA
from pauchok.engine.statistics.paired import holm


class Verdict(enum.StrEnum):
    FAULTY = "faulty"
    NO_FAULT_FOUND = "no fault found"
    TOO_FEW_DEALS = "too few deals"


class Test(enum.StrEnum):
    REPEATS = "repeats"
    PLACES = "places"
    ORDER = "order"
    NEIGHBOURS = "neighbours"


class Example(NamedTuple):
    """What a test found least like a fair shuffle."""

    card: Card
    other: Card | None  # the card after it
    place: int | None  # from 1, in dealing order
    share: float  # of the decks
    fair_share: float


@dataclass(frozen=True, eq=False)
class Audit:
    deals: int
    distinct: int
    p_values: dict[Test, float]  # adjusted over all the tests
    examples: dict[Test, Example]
    pool: float  # how many decks the shuffler seems to have; with no repeats, the least
    decks_needed: int  # to show the faintest of the usual faults: a swap of each card with any
    least_share_shown: float  # of the decks, in which a card would have to take one place
    cards: list[Card]
    deviations: NDArray[np.float64]  # for each of `cards` in each place, in standard deviations

    def failed(self, test: Test) -> bool:
        return self.p_values[test] <= ALPHA

    @property
    def verdict(self) -> Verdict:
        if any(map(self.failed, Test)):
            return Verdict.FAULTY
        if self.distinct < self.decks_needed:
            return Verdict.TOO_FEW_DEALS
        return Verdict.NO_FAULT_FOUND


def _successors(cards: list[Card]) -> list[tuple[int, int]]:
    """The pairs that lie together in a new deck, whatever the order of its suits."""
    pairs = itertools.pairwise(range(len(cards)))
    return [(lower, upper) for lower, upper in pairs if cards[lower].suit == cards[upper].suit]


def audit(deals: OwnDeals) -> Audit:
    """All but the test of repeats see each deck once."""
    decks = deals.without_repeats().cards
    codes = np.unique(decks[0])
    cards = list(map(card_of, codes.tolist()))
    rows = np.searchsorted(codes, np.arange(codes[-1] + 1)).astype(np.uint8)[decks]
    results = {
        Test.PLACES: permutations.places(rows),
        Test.ORDER: permutations.order(rows, _successors(cards)),
        Test.NEIGHBOURS: permutations.neighbours(rows, _successors(cards)),
    }
    examples = {}
    for test, (_, (row, column, share, fair_share)) in results.items():
        other, place = (None, column + 1) if test is Test.PLACES else (cards[column], None)
        examples[test] = Example(cards[row], other, place, share, fair_share)
    p_values = [permutations.repeats_p_value(rows, len(deals))]
    p_values += [result.p_value for result in results.values()]
    return Audit(
        deals=len(deals),
        distinct=len(rows),
        p_values=dict(zip(Test, holm(p_values), strict=True)),
        examples=examples,
        pool=permutations.pool_size(len(deals), len(rows)),
        decks_needed=permutations.rows_to_show_naive_swap(rows, ALPHA / len(Test)),
        least_share_shown=permutations.least_share_shown(rows, ALPHA / len(Test)),
        cards=cards,
        deviations=permutations.place_deviations(rows),
    )
