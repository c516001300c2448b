"""Which features of an opening go with a loss: fitted on some deals, and checked on the others."""

from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pauchok.engine.game.cards import ACE, KING, SUIT_STEP
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.statistics.intervals import Estimate, Z, independent_difference
from pauchok.engine.studies.difficulty.contrasts import Effect, is_clear
from pauchok.engine.studies.difficulty.design import TEST_PLAYER
from pauchok.engine.studies.difficulty.evidence import Evidence, Share, decks_in

Values = NDArray[Any]

_LEAST_OF_EACH = 30  # won and lost deals, in each half
_MOST_DEALS = 200_000
_RIDGE = 1.0
_DEEP = 3  # cards above one that is deeply buried


class Feature(Enum):
    MOVES = auto()
    MOVES_IN_SUIT = auto()
    EXPOSED_KINGS = auto()
    EXPOSED_ACES = auto()
    BURIED_KINGS = auto()
    DEEP_LOW_CARDS = auto()
    CARDS_OVER_PARENTS = auto()
    KINGS_IN_STOCK = auto()


BURIED_FEATURES = (Feature.BURIED_KINGS, Feature.DEEP_LOW_CARDS, Feature.CARDS_OVER_PARENTS)


class Hardness(NamedTuple):
    player: str
    # Of one more, on the chance of a win, in the checking half. Clear if both halves agree.
    effects: dict[Feature, Effect]
    hardest: Share  # the wins in the quarter of the checking half that was predicted hardest
    easiest: Share
    spread: Estimate  # between those two
    told_apart: bool  # is the spread clear?


def _with_a_parent(tops: Values) -> Values:
    """How many of each deck's values have one that is higher by one."""
    return np.asarray((tops[:, :, None] + 1 == tops[:, None]).any(axis=2).sum(axis=1))


def opening_features(game: Game, decks: Bytes) -> dict[Feature, Values]:
    """Counts for each deck."""
    order = np.array(game.variant.dealing_order)
    above = np.array([(order[place + 1 :] == column).sum() for place, column in enumerate(order)])
    under = np.array([(order[:place] == column).sum() for place, column in enumerate(order)])
    cards = decks[:, : len(order)].astype(int)
    ranks, tops = cards % SUIT_STEP, cards[:, above == 0]
    lower, upper = np.nonzero(np.triu(order[:, None] == order, 1))
    features = {}
    if game.variant.build == "any-suit":
        features[Feature.MOVES] = _with_a_parent(tops % SUIT_STEP)
    if game.variant.build != "alternate-colours" and game.suits > 1:
        features[Feature.MOVES_IN_SUIT] = _with_a_parent(tops)
    cards_that_count = {
        Feature.EXPOSED_KINGS: tops % SUIT_STEP == KING,
        Feature.EXPOSED_ACES: tops % SUIT_STEP == ACE,
        Feature.BURIED_KINGS: (ranks == KING) & (under > 0) & (above > 0),
        Feature.DEEP_LOW_CARDS: (ranks <= 2) & (above >= _DEEP),
        Feature.CARDS_OVER_PARENTS: ranks[:, lower] == ranks[:, upper] + 1,
        Feature.KINGS_IN_STOCK: decks[:, len(order) :] % SUIT_STEP == KING,
    }
    return features | {each: marks.sum(axis=1) for each, marks in cards_that_count.items()}


def _regress(values: Values, won: Values) -> list[Estimate]:
    """A linear model of the chance of a win, with intervals that allow for unequal noise."""
    centred, result = values - values.mean(axis=0), won - won.mean()
    inverse = np.linalg.inv(centred.T @ centred + _RIDGE * np.eye(values.shape[1]))
    slopes = inverse @ centred.T @ result
    weighted = centred * (result - centred @ slopes)[:, None]
    halves = Z * np.sqrt(np.diag(inverse @ weighted.T @ weighted @ inverse))
    return [
        Estimate(s, s - h, s + h) for s, h in zip(slopes.tolist(), halves.tolist(), strict=True)
    ]


def _agree(fitted: Estimate, checked: Estimate, tests: int) -> bool:
    suggested = fitted.low > 0 if checked.value > 0 else fitted.high < 0
    return suggested and is_clear(checked, tests)


def _study(game: Game, player: str, rows: pd.DataFrame, games: int) -> Hardness | None:
    won = rows["won"].to_numpy()
    fitting, checking = slice(0, len(won) - 1, 2), slice(1, None, 2)
    if any(
        min(won[half].sum(), (~won[half]).sum()) < _LEAST_OF_EACH for half in (fitting, checking)
    ):
        return None
    counts = opening_features(game, decks_in(game, rows))
    features = [feature for feature, values in counts.items() if values.std() > 0]
    if not features:
        return None
    values = np.column_stack([counts[feature] for feature in features]).astype(float)
    fitted, checked = (_regress(values[half], won[half]) for half in (fitting, checking))
    tests = games * (len(Feature) + 1)
    effects = {
        feature: Effect(second, len(won[checking]), _agree(first, second, tests), (player, player))
        for feature, first, second in zip(features, fitted, checked, strict=True)
    }
    outlook = values[checking] @ [slope.value for slope in fitted]
    ranked = won[checking][np.argsort(outlook, kind="stable")]
    quarter = len(ranked) // 4
    hardest = Share(int(ranked[:quarter].sum()), quarter)
    easiest = Share(int(ranked[-quarter:].sum()), quarter)
    gap = independent_difference(easiest.estimate, hardest.estimate)
    told_apart = gap.value > 0 and is_clear(gap, tests)
    return Hardness(player, effects, hardest, easiest, gap, told_apart)


def hardness(evidence: Evidence) -> dict[Game, Hardness]:
    """By the usual player, or else the strongest with enough wins and losses to learn from."""
    found = {}
    for game in evidence.games:
        for role in [TEST_PLAYER, *(score.role for score in evidence.strongest_first(game))]:
            rows = evidence.played(game, role)[:_MOST_DEALS]
            if study := _study(game, role, rows, len(evidence.games)):
                found[game] = study
                break
    return found
