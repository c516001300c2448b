"""Every pair of players in a frame of games, compared deal by deal."""

import itertools
import logging
from collections.abc import Iterator
from typing import Any

import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.variants import GameId
from pauchok.engine.running.frames import (
    GAME,
    GAME_COLUMNS,
    by_game_id,
    deal_keys,
    records,
    require_columns,
)
from pauchok.engine.running.luck import ADJUSTED_COLUMNS
from pauchok.engine.statistics.intervals import ALPHA, mean_interval
from pauchok.engine.statistics.paired import deals_to_show, holm, mcnemar, paired_difference
from pauchok.engine.statistics.sequential import Score, anytime_interval, anytime_p_value
from pauchok.engine.studies.compare.luck import adjusted_gap, adjusted_tests, require_luck

COMPARISON_COLUMNS = [
    *GAME,
    *("first", "second", "games", "only_first", "only_second"),
    *("difference", "ci_low", "ci_high", "p_value", "better"),
]
PROGRESS = ("turned_up", "removed")
_EXAMPLES = 2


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
        pair[f"{side}_examples"] = own.index[own["won"] & ~other["won"]][:_EXAMPLES].tolist()
    pair["turns_cards_up"] = bool(first["turned_up"].any() or second["turned_up"].any())
    for measure in PROGRESS:
        gaps = first[measure].to_numpy(float) - second[measure].to_numpy(float)
        names = (f"{measure}_{part}" for part in ("difference", "low", "high"))
        pair |= dict(zip(names, mean_interval(gaps), strict=True))
    return pair


def _pairs(games: pd.DataFrame, adjust_luck: bool, against_first: bool) -> Iterator[dict[str, Any]]:
    for game, rows in by_game_id(games):
        players = [own for _, own in rows.groupby("player", sort=False)]
        rivals = itertools.combinations(players, 2)
        for both in itertools.islice(rivals, len(players) - 1) if against_first else rivals:
            first, second = paired_rows(*both)
            if len(first):
                adjusted = {"adjusted_gap": adjusted_gap(first, second)} if adjust_luck else {}
                yield _describe_pair(game, first, second) | adjusted


def _nothing_to_pair(games: pd.DataFrame) -> InputError:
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


def _test(pairs: list[dict[str, Any]], planned_tests: int | None, jointly: bool) -> None:
    scores = [Score(pair["only_first"], pair["only_second"], pair["games"]) for pair in pairs]
    if planned_tests:
        p_values = [min(1.0, planned_tests * anytime_p_value(score)) for score in scores]
        estimates = [anytime_interval(score, ALPHA / planned_tests) for score in scores]
    elif jointly:
        p_values = [min(1.0, len(pairs) * mcnemar(s.only_first, s.only_second)) for s in scores]
        estimates = [paired_difference(*score, ALPHA / len(pairs)) for score in scores]
    else:
        p_values = holm([mcnemar(score.only_first, score.only_second) for score in scores])
        estimates = [paired_difference(*score) for score in scores]
    for pair, score, p_value, estimate in zip(pairs, scores, p_values, estimates, strict=True):
        pair["difference"], pair["ci_low"], pair["ci_high"] = estimate
        pair["p_value"] = p_value
        pair["better"] = _better(pair, estimate.value, p_value)
        apart = (score.only_first + score.only_second) / score.games
        needed = deals_to_show(score.difference, apart, len(pairs)) if score.difference else None
        pair["deals_to_settle"] = needed and max(needed, 3 * score.games // 2)
        pair["deals_for_a_point"] = deals_to_show(0.01, max(apart, 0.01), len(pairs))


def _test_adjusted(pairs: list[dict[str, Any]], planned_tests: int | None, jointly: bool) -> None:
    """A sequential comparison is stopped by this test, so its verdict is the only one."""
    tests = adjusted_tests([pair.pop("adjusted_gap") for pair in pairs], planned_tests, jointly)
    for pair, test in zip(pairs, records(tests), strict=True):
        pair |= test
        pair["adjusted_better"] = _better(pair, test["adjusted"], test["adjusted_p_value"])
        if planned_tests:
            pair |= {"p_value": test["adjusted_p_value"], "better": pair["adjusted_better"]}


def public_columns(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs[[*COMPARISON_COLUMNS, *(name for name in ADJUSTED_COLUMNS if name in pairs)]]


def compare_games(
    games: pd.DataFrame,
    planned_tests: int | None = None,
    adjust_luck: bool = False,
    against_first: bool = False,
) -> pd.DataFrame:
    """One row a pair: COMPARISON_COLUMNS, then details.

    Give `planned_tests` if the games were stopped by a look at the results: the tests are then
    sequential ones, which share the 5% equally. With `against_first`, only each game's first
    player meets the others, and the intervals too share the 5% (Bonferroni).
    """
    require_columns(games, GAME_COLUMNS, "pauchok.run")
    if adjust_luck:
        require_luck(games)
    pairs = list(_pairs(games, adjust_luck, against_first))
    if not pairs:
        raise _nothing_to_pair(games)
    if any(pair["first_mode"] != pair["second_mode"] for pair in pairs):
        logging.getLogger("pauchok").warning(
            "Note: this pairs play with undo against honest play, which is a different game."
        )
    _test(pairs, planned_tests, against_first)
    if adjust_luck:
        _test_adjusted(pairs, planned_tests, against_first)
    frame = pd.DataFrame(pairs)
    frame["better"] = pd.Series([pair["better"] for pair in pairs], dtype=object)
    return frame[[*COMPARISON_COLUMNS, *(c for c in frame.columns if c not in COMPARISON_COLUMNS)]]
