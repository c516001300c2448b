"""Luck: the judge's value of the cards that came, less its mean over those that could have.

Its mean is zero for any honest player and any judge, as long as the shuffle was fair.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.analysis.chances import Judge
from pauchok.engine.analysis.seen import SeenGame

_HOPELESS = 0.002


class Luck(NamedTuple):
    opening: float
    moves: NDArray[np.float64]  # zero for a move that shows no card

    @property
    def total(self) -> float:
        return self.opening + float(self.moves.sum())


def luck_in(judge: Judge, seen: SeenGame) -> Luck:
    judge.forget()
    chance = judge.chance(seen.view(0))
    luck = Luck(chance - judge.expected_opening(seen.view(0)), np.zeros(len(seen.moves)))
    for index in np.flatnonzero(seen.facts["shows"]).tolist():
        # Skipping a card keeps the mean at zero only because it is decided before the card shows.
        worth_judging = chance > _HOPELESS
        chance = judge.chance(seen.view(index + 1))
        if worth_judging:
            luck.moves[index] = chance - judge.expected(seen.view(index), seen.moves[index])
    return luck


def later_results(won: bool, lucks: Sequence[float]) -> Iterator[tuple[int, float]]:
    """At the start and after each new card: the moves made, and the result less the later luck.

    A chance given at that point should average this.
    """
    for made in (0, *(np.flatnonzero(lucks) + 1).tolist()):
        yield made, won - sum(lucks[made:])
