"""Comparing players with the luck taken out."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import Deals, NumberedDeals, Origin, OwnDeals
from pauchok.engine.game.decks import decks_of
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import SERIES, by_population, game_id_of
from pauchok.engine.running.plans import check_fair, check_honest
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.stored_games import rebuilt_player
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.statistics.luck import Gap, adjusted_results
from pauchok.engine.storage.manifest import Manifest
from pauchok.engine.storage.populations import FAIR, POPULATION
from pauchok.engine.storage.tables import GAMES, SeriesKey


def adjusted_gap(first: Any, second: Any) -> Gap:
    """Of two frames or tables with the same deals in the same order."""
    return Gap.between(*(adjusted_results(rows["won"], rows["luck"]) for rows in (first, second)))


def check_adjustable(games: pd.DataFrame, said_to_be_fair: bool) -> None:
    for player, mode in games[["player", "mode"]].drop_duplicates().itertuples(index=False):
        check_honest(player, mode)
    check_fair(bool((by_population(games)[POPULATION] != FAIR).any()), said_to_be_fair)


def _no_luck_error(player: str) -> InputError:
    return InputError(
        f"the games of {player} have no luck measured, and cannot be played again from here. "
        "Repeat their run with --adjust-luck."
    )


def require_luck(games: pd.DataFrame) -> None:
    lacking = games[games["luck"].isna()] if "luck" in games else games
    if len(lacking):
        raise _no_luck_error(lacking["player"].iloc[0])


def _as_asked(
    rows: pd.DataFrame, game: Game, manifest: Manifest
) -> Iterator[tuple[pd.DataFrame, Deals]]:
    """Rows of one series and population with their deals, so that storing them again moves none."""
    population, numbered = rows[POPULATION].iloc[0], rows[rows["label"].isna()]
    if population == FAIR:
        numbered = numbered.sort_values("deal")
        for _, run in numbered.groupby(numbered["deal"] - np.arange(len(numbered))):
            yield run, NumberedDeals(range(run["deal"].iloc[0], int(run["deal"].iloc[-1]) + 1))
        return
    origins = {each.name: each.origin for each in manifest.lists if each.game == game.id}
    origin = origins.get(population, Origin())
    if len(numbered):
        yield numbered, replace(OwnDeals.numbered(game, numbered["deal"].tolist()), origin=origin)
    if len(own := rows.dropna(subset="label")):
        yield own, OwnDeals(own["label"].tolist(), decks_of(own["cards"].tolist()), origin=origin)


def _replays(
    lacking: pd.DataFrame, manifest: Manifest
) -> Iterator[tuple[pd.DataFrame, Request[Play]]]:
    from pauchok.engine.running.play_with_luck import PlayWithLuck

    for _, rows in lacking.groupby([*SERIES, POPULATION], sort=False):
        name = rows["player"].iloc[0]
        series = manifest.entries[SeriesKey(GAMES.name, game_id_of(rows.iloc[0]), name)].series
        if (player := rebuilt_player(series)) is None:
            raise _no_luck_error(name)
        task = PlayWithLuck(series.game, player, series.seed or 0)
        for own, deals in _as_asked(rows, series.game, manifest):
            yield own, Request(task, deals)


def with_luck(games: pd.DataFrame, manifests: Sequence[Manifest], runner: Runner) -> pd.DataFrame:
    """Stored games that have no luck are played again to measure it. The runner is not yet open."""
    lacking = games[games["luck"].isna()]
    replays = [
        replay
        for manifest in manifests
        for replay in _replays(lacking[lacking["folder"] == str(manifest.folder)], manifest)
    ]
    if not replays:
        return games
    logging.getLogger("pauchok").info(
        f"{len(lacking):,} stored games are played again to measure their luck."
    )
    with runner:
        again = runner.frame([request for _, request in replays], "measuring luck")
    before = pd.concat([rows for rows, _ in replays])
    again = again.set_axis(before.index)
    luck = again["luck"].where(again["move_count"] == before["move_count"])
    return games.assign(luck=games["luck"].fillna(luck))
