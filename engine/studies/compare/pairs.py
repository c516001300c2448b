"""Every pair of players in a frame of games, compared deal by deal."""

import logging
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.variants import GameId
from pauchok.engine.running.frames import (
    ADJUSTED_COLUMNS,
    GAME,
    by_game_id,
    by_population,
    deal_keys,
)
from pauchok.engine.statistics.intervals import ALPHA, Estimate, mean_interval
from pauchok.engine.statistics.luck import Gap
from pauchok.engine.statistics.paired import deals_to_show, holm
from pauchok.engine.statistics.sequential import Score
from pauchok.engine.storage.entries import ComparisonDesign
from pauchok.engine.storage.populations import FAIR, POPULATION
from pauchok.engine.studies.compare.luck import adjusted_gap, require_luck

COMPARISON_COLUMNS = [
    *GAME,
    *("first", "second", "games", "only_first", "only_second"),
    *("difference", "ci_low", "ci_high", "p_value", "better"),
]
PROGRESS = ("turned_up", "removed")
FIXED = ComparisonDesign()
A_POINT = 0.01
_EXAMPLES = 2


class Pairing(NamedTuple):
    game: GameId
    population: str
    players: frozenset[str]


def paired_rows(first: pd.DataFrame, second: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both players' rows on the deals they share, indexed by deal."""
    first, second = first.set_axis(deal_keys(first)), second.set_axis(deal_keys(second))
    if not (first.index.is_unique and second.index.is_unique):
        raise InputError(
            "a player has two rows for one deal. Give each run's players their own names."
        )
    shared = first.index.intersection(second.index, sort=False)
    return first.loc[shared], second.loc[shared]


def score_of(first: pd.DataFrame, second: pd.DataFrame) -> Score:
    only_first, only_second = first["won"] & ~second["won"], second["won"] & ~first["won"]
    return Score(int(only_first.sum()), int(only_second.sum()), len(first))


def _describe_pair(game: GameId, first: pd.DataFrame, second: pd.DataFrame) -> dict[str, Any]:
    pair: dict[str, Any] = game._asdict() | score_of(first, second)._asdict()
    for side, own, other in (("first", first, second), ("second", second, first)):
        pair[side], pair[f"{side}_mode"] = own["player"].iloc[0], own["mode"].iloc[0]
        pair[f"{side}_win_rate"] = float(own["won"].mean())
        alone = own.index[own["won"] & ~other["won"]][:_EXAMPLES]
        pair[f"{side}_examples"] = [(own.loc[deal], other.loc[deal]) for deal in alone]
    pair["turns_cards_up"] = bool(first["turned_up"].any() or second["turned_up"].any())
    for measure in PROGRESS:
        gaps = first[measure].to_numpy(float) - second[measure].to_numpy(float)
        names = (f"{measure}_{part}" for part in ("difference", "low", "high"))
        pair |= dict(zip(names, mean_interval(gaps), strict=True))
    return pair


def _shared_deals(
    first: pd.DataFrame, second: pd.DataFrame
) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """Two players' paired rows, in each population. The same deals under two names come once.

    Deals that only one of them played as part of a list, or that each took from another list, are
    still picked deals.
    """
    sides = [dict(list(rows.groupby(POPULATION, sort=False))) for rows in (first, second)]
    common = sorted((name for name in sides[0] if name in sides[1]), key=lambda name: name != FAIR)
    paired: list[pd.Index[Any]] = []
    for name in common:
        rows = paired_rows(sides[0][name], sides[1][name])
        if not any(rows[0].index.symmetric_difference(deals).empty for deals in paired):
            paired.append(rows[0].index)
            yield str(name), *rows
    for name in {**sides[0], **sides[1]}:
        if name != FAIR and name not in common:
            own = sides[0].get(name, first), sides[1].get(name, second)
            rows = paired_rows(*(each[~deal_keys(each).duplicated()] for each in own))
            fresh = ~rows[0].index.isin([deal for deals in paired for deal in deals])
            paired.append(rows[0].index)
            yield str(name), rows[0][fresh], rows[1][fresh]


def _pairs(
    games: pd.DataFrame, design: ComparisonDesign, left_out: Collection[Pairing]
) -> Iterator[dict[str, Any]]:
    for game, rows in by_game_id(by_population(games)):
        players = {str(name): own for name, own in rows.groupby("player", sort=False)}
        for names in design.rivals(list(players)):
            for population, first, second in _shared_deals(*(players[name] for name in names)):
                if len(first) and Pairing(game, population, frozenset(names)) not in left_out:
                    pair = _describe_pair(game, first, second) | {POPULATION: population}
                    if design.adjust_luck:
                        pair["adjusted_gap"] = adjusted_gap(first, second)
                    yield pair


def nothing_to_pair(games: pd.DataFrame) -> InputError:
    if games["player"].nunique() < 2 and games["rules"].nunique() < 2:
        return InputError("a comparison needs two players or more. Name them with --player.")
    if games["rules"].nunique() > 1:
        rules = " and ".join(games["rules"].unique())
        return InputError(
            f"these runs were made under different rules ({rules}), so they cannot be paired. "
            "Run two players under the same rules."
        )
    return InputError("no two players here played the same deals of a game. Run them on the same.")


def _better(pair: dict[str, Any], difference: float, p_value: float) -> str | None:
    return str(pair["first" if difference > 0 else "second"]) if p_value <= ALPHA else None


class _Tested(NamedTuple):
    estimate: Estimate
    raw_p_value: float
    p_value: float  # adjusted over the family


def _tests(family: Sequence[Score | Gap], design: ComparisonDesign) -> list[_Tested]:
    """Of each difference, with the luck in or taken out."""
    raw = [each.anytime_p_value() if design.sequential else each.p_value() for each in family]
    if design.sequential or design.ablated:
        alpha, adjusted = ALPHA / len(family), [min(1.0, len(family) * p) for p in raw]
    else:
        alpha, adjusted = ALPHA, holm(raw)
    estimates = (
        d.anytime_interval(alpha) if design.sequential else d.interval(alpha) for d in family
    )
    return list(map(_Tested, estimates, raw, adjusted))


def _test_plain(pairs: list[dict[str, Any]], design: ComparisonDesign) -> None:
    scores = [Score(pair["only_first"], pair["only_second"], pair["games"]) for pair in pairs]
    for pair, score, test in zip(pairs, scores, _tests(scores, design), strict=True):
        pair["difference"], pair["ci_low"], pair["ci_high"] = test.estimate
        pair |= {"raw_p_value": test.raw_p_value, "p_value": test.p_value, "tests": len(pairs)}
        pair["better"] = _better(pair, test.estimate.value, test.p_value)
        pair["deals_needed"] = _deals_needed(score, len(pairs))


def _deals_needed(score: Score, tests: int) -> int:
    """To show the gap seen, or failing any, a gap of a point. Those played were not enough."""
    gap = abs(score.mean) or A_POINT
    discordant = max((score.only_first + score.only_second) / score.games, gap)
    return max(deals_to_show(gap, discordant, tests), 3 * score.games // 2)


def _test_adjusted(pairs: list[dict[str, Any]], design: ComparisonDesign) -> None:
    """A sequential comparison is stopped by this test, so its verdict is the only one."""
    gaps = [pair.pop("adjusted_gap") for pair in pairs]
    for pair, (estimate, raw_p_value, p_value) in zip(pairs, _tests(gaps, design), strict=True):
        pair |= dict(zip(ADJUSTED_COLUMNS, estimate, strict=True))
        pair |= {"adjusted_raw_p_value": raw_p_value, "adjusted_p_value": p_value}
        pair["adjusted_better"] = _better(pair, estimate.value, p_value)
        if design.sequential:
            pair |= {"p_value": p_value, "better": pair["adjusted_better"]}


def without_luck(pair: dict[str, Any]) -> dict[str, Any]:
    """The pair with its figures of the luck taken out, if it has them, in place of the plain."""
    if "adjusted" not in pair:
        return pair
    estimate = zip(("difference", "ci_low", "ci_high"), ADJUSTED_COLUMNS, strict=True)
    test = ((name, f"adjusted_{name}") for name in ("raw_p_value", "p_value", "better"))
    return pair | {plain: pair[adjusted] for plain, adjusted in (*estimate, *test)}


def public_columns(pairs: pd.DataFrame) -> pd.DataFrame:
    adjusted = [name for name in ADJUSTED_COLUMNS if name in pairs]
    several = pairs[POPULATION].nunique() > 1
    return pairs[[*COMPARISON_COLUMNS, *adjusted, *[POPULATION] * several]]


def pairs_in(
    games: pd.DataFrame, design: ComparisonDesign, left_out: Collection[Pairing] = ()
) -> pd.DataFrame:
    """One row a pair and population: COMPARISON_COLUMNS, then details. It may be empty.

    Each population is a family of tests. Sequential ones share the 5% equally (Bonferroni). So do
    those of an ablation, where only each game's first player meets the others, and each difference
    is what a `feature` is worth. A baseline is the `second` of each of its pairs.
    """
    if design.adjust_luck:
        require_luck(games)
    if not (pairs := list(_pairs(games, design, left_out))):
        return pd.DataFrame()
    if any(pair["first_mode"] != pair["second_mode"] for pair in pairs):
        logging.getLogger("pauchok").warning(
            "Note: this pairs play with undo against honest play, which is a different game."
        )
    for population in {pair[POPULATION] for pair in pairs}:
        family = [pair for pair in pairs if pair[POPULATION] == population]
        _test_plain(family, design)
        if design.adjust_luck:
            _test_adjusted(family, design)
    frame = pd.DataFrame(pairs)
    frame["better"] = pd.Series([pair["better"] for pair in pairs], dtype=object)
    if design.ablated:
        frame["feature"] = frame["second"].map(design.ablated)
    return frame[[*COMPARISON_COLUMNS, *(c for c in frame.columns if c not in COMPARISON_COLUMNS)]]


def compare_games(games: pd.DataFrame, design: ComparisonDesign = FIXED) -> pd.DataFrame:
    """As `pairs_in`, but there must be a pair."""
    if (pairs := pairs_in(games, design)).empty:
        raise nothing_to_pair(games)
    return pairs
