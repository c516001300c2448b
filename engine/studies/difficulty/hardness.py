"""Which features of an opening go with a loss: fitted on some deals, and checked on the others."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.cards import ACE, KING, SUIT_STEP
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.statistics.intervals import Estimate, Z, wilson

Values = NDArray[Any]

LEAST_OF_EACH = 30  # won and lost deals, in each half
_RIDGE = 1.0


def opening_features(game: Game, decks: Bytes) -> dict[str, Values]:
    """Counts for each deck. Those marked hidden cannot be seen when play starts."""
    order = np.array(game.variant.dealing_order)
    above = np.array([(order[place + 1 :] == column).sum() for place, column in enumerate(order)])
    under = np.array([(order[:place] == column).sum() for place, column in enumerate(order)])
    cards = decks[:, : len(order)].astype(int)
    ranks, tops = cards % SUIT_STEP, cards[:, above == 0]
    top_ranks, hidden = tops % SUIT_STEP, " (hidden)" * game.variant.face_down
    lower, upper = np.nonzero(np.triu(order[:, None] == order, 1))
    features = {
        "exposed cards that can move": (top_ranks[:, :, None] + 1 == top_ranks[:, None])
        .any(2)
        .sum(1),
        "exposed cards that can move in suit": (tops[:, :, None] + 1 == tops[:, None])
        .any(2)
        .sum(1),
        "exposed kings": (top_ranks == KING).sum(1),
        "exposed aces": (top_ranks == ACE).sum(1),
        f"buried kings over other cards{hidden}": ((ranks == KING) & (under > 0) & (above > 0)).sum(
            1
        ),
        f"aces and twos under three cards or more{hidden}": ((ranks <= 2) & (above >= 3)).sum(1),
        f"cards somewhere over one they could build on{hidden}": (
            ranks[:, lower] == ranks[:, upper] + 1
        ).sum(1),
        "kings in the stock (hidden)": (decks[:, len(order) :] % SUIT_STEP == KING).sum(1),
    }
    if game.suits == 1:
        del features["exposed cards that can move in suit"]
    return features


class Hardness(NamedTuple):
    effects: dict[str, Estimate]  # of one more, on the chance of a win, in the checking half
    confirmed: list[str]  # clear in both halves, and in the same direction
    hardest: Estimate  # the win rate in the quarter of the checking half predicted hardest
    easiest: Estimate
    deals: int  # in each half


def _regress(values: Values, won: Values) -> tuple[Values, Values]:
    """A linear model of the chance of a win: slopes, and errors that allow for unequal noise."""
    centred, result = values - values.mean(axis=0), won - won.mean()
    inverse = np.linalg.inv(centred.T @ centred + _RIDGE * np.eye(values.shape[1]))
    slopes = inverse @ centred.T @ result
    weighted = centred * (result - centred @ slopes)[:, None]
    return slopes, np.sqrt(np.diag(inverse @ weighted.T @ weighted @ inverse))


def study_hardness(game: Game, decks: Bytes, won: NDArray[np.bool_]) -> Hardness | None:
    """None if there are too few wins or losses to learn from."""
    halves = slice(0, len(won) - 1, 2), slice(1, None, 2)
    if any(min(won[half].sum(), (~won[half]).sum()) < LEAST_OF_EACH for half in halves):
        return None
    features = {
        name: counts for name, counts in opening_features(game, decks).items() if counts.std() > 0
    }
    if not features:
        return None
    values = np.column_stack(list(features.values())).astype(float)
    (fitted, fit_errors), (slopes, errors) = (
        _regress(values[half], won[half].astype(float)) for half in halves
    )
    agree = (abs(fitted) > Z * fit_errors) & (abs(slopes) > Z * errors) & (fitted * slopes > 0)
    by_outlook = won[halves[1]][np.argsort(values[halves[1]] @ fitted, kind="stable")]
    quarter = len(by_outlook) // 4
    return Hardness(
        {
            name: Estimate(s, s - Z * e, s + Z * e)
            for name, s, e in zip(features, slopes, errors, strict=True)
        },
        [name for name, clear in zip(features, agree, strict=True) if clear],
        wilson(int(by_outlook[:quarter].sum()), quarter),
        wilson(int(by_outlook[-quarter:].sum()), quarter),
        len(by_outlook),
    )
