"""Comparing players with the luck taken out."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import Deals, NumberedDeals, OwnDeals
from pauchok.engine.game.decks import decks_of
from pauchok.engine.players.compiled import CompiledPlayer, is_rebuildable
from pauchok.engine.running.frames import DEAL, SERIES, game_id_of
from pauchok.engine.running.luck import ADJUSTED_COLUMNS, check_fair, check_honest
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.statistics.intervals import ALPHA
from pauchok.engine.statistics.luck import Gap, adjusted_results
from pauchok.engine.statistics.paired import holm
from pauchok.engine.storage.tables import GAMES, Series, SeriesKey

_SAME_GAME = [*SERIES, *DEAL, "won", "move_count", "turned_up", "removed"]


def adjusted_gap(first: Any, second: Any) -> Gap:
    """Of two frames or tables with the same deals in the same order."""
    return Gap.between(*(adjusted_results(rows["won"], rows["luck"]) for rows in (first, second)))


def adjusted_tests(
    gaps: Sequence[Gap], planned_tests: int | None, jointly: bool = False
) -> pd.DataFrame:
    """ADJUSTED_COLUMNS and a p-value for each gap, tested as the plain differences are."""
    if planned_tests:
        p_values = [min(1.0, planned_tests * gap.anytime_p_value()) for gap in gaps]
        estimates = [gap.anytime_interval(ALPHA / planned_tests) for gap in gaps]
    elif jointly:
        p_values = [min(1.0, len(gaps) * gap.p_value()) for gap in gaps]
        estimates = [gap.interval(ALPHA / len(gaps)) for gap in gaps]
    else:
        p_values = holm([gap.p_value() for gap in gaps])
        estimates = [gap.interval() for gap in gaps]
    return pd.DataFrame(estimates, columns=ADJUSTED_COLUMNS).assign(adjusted_p_value=p_values)


def check_adjustable(games: pd.DataFrame, said_to_be_fair: bool) -> None:
    for player, mode in games[["player", "mode"]].drop_duplicates().itertuples(index=False):
        check_honest(player, mode)
    check_fair(bool(games["label"].notna().any()), said_to_be_fair)


def _no_luck_error(player: str) -> InputError:
    return InputError(
        f"the games of {player} have no luck measured, and cannot be played again from here. "
        "Repeat their run with --adjust-luck."
    )


def require_luck(games: pd.DataFrame) -> None:
    lacking = games[games["luck"].isna()] if "luck" in games else games
    if len(lacking):
        raise _no_luck_error(lacking["player"].iloc[0])


def _deals_in(rows: pd.DataFrame) -> Iterator[Deals]:
    numbers = np.sort(rows["deal"].dropna().to_numpy("int64"))
    for run in np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1):
        if len(run):
            yield NumberedDeals(range(run[0], int(run[-1]) + 1))
    if len(own := rows.dropna(subset="label")):
        yield OwnDeals(own["label"].tolist(), decks_of(own["cards"].tolist()))


def _play_again(series: Series) -> Play:
    """A manifest is data, so no user's code is loaded from it."""
    from pauchok.engine.running.play_with_luck import PlayWithLuck

    record = series.player
    assert record
    player = CompiledPlayer.from_record(record) if is_rebuildable(record) else None
    if player is None or player.record(series.game) != record:
        raise _no_luck_error(record.name)
    return PlayWithLuck(series.game, player, series.seed or 0)


def with_luck(games: pd.DataFrame, stored: Sequence[Series], runner: Runner) -> pd.DataFrame:
    """Stored games that have no luck are played again to measure it."""
    lacking = games[games["luck"].isna()]
    if not len(lacking):
        return games
    by_key, requests = {series.key: series for series in stored}, list[Request[Play]]()
    for _, rows in lacking.groupby(SERIES, sort=False):
        first = rows.iloc[0]
        task = _play_again(by_key[SeriesKey(GAMES.name, game_id_of(first), first["player"])])
        requests += [Request(task, deals) for deals in _deals_in(rows)]
    logging.getLogger("pauchok").info(
        f"{len(lacking):,} stored games are played again to measure their luck."
    )
    with runner:
        again = runner.frame(requests)[[*_SAME_GAME, "luck"]].astype({"label": object})
    found = games[_SAME_GAME].astype({"label": object}).merge(again, "left", _SAME_GAME)
    return games.assign(luck=np.where(games["luck"].isna(), found["luck"], games["luck"]))
