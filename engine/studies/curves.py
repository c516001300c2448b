"""A sweep over a number, as curves of the win rate against that number."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from pauchok.engine.game.terms import UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.players.records import with_settings
from pauchok.engine.plugins.spec_syntax import without_paths
from pauchok.engine.running.frames import game_id_of, records
from pauchok.engine.running.sweeps import Sweep, player_settings
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.storage.populations import population_of


class Curve(NamedTuple):
    game: Game
    player: str  # with its other swept settings
    undoes: bool  # at some point of the curve
    rates: dict[float, Estimate]


class Curves(NamedTuple):
    setting: str
    curves: list[Curve]
    adjusted: bool  # with the luck taken out
    population: str
    deals: list[int]  # behind each point


def _numeric_setting(sweep: Sweep) -> str | None:
    """Of a player's settings that are swept over numbers, the one with the most values."""
    numeric = [
        name
        for name in player_settings(sweep)[0]
        if all(type(value) in (int, float) for value in sweep[name]) and len(set(sweep[name])) > 1
    ]
    return max(numeric, key=lambda name: len(sweep[name]), default=None)


def _rate(row: Mapping[str, Any]) -> Estimate:
    if "adjusted" in row:
        return Estimate(row["adjusted"], row["adjusted_low"], row["adjusted_high"])
    return Estimate(row["win_rate"], row["ci_low"], row["ci_high"])


def curves_of(
    sweep: Sweep, requests: Sequence[Request[Play]], summary: pd.DataFrame
) -> Curves | None:
    """None if no number was swept."""
    if (setting := _numeric_setting(sweep)) is None:
        return None
    rows = {(game_id_of(row), row["player"]): row for row in records(summary)}
    curves: dict[tuple[Game, str], Curve] = {}
    for task, _ in requests:
        assert task.player.swept
        base, settings = task.player.swept
        others = {key: value for key, value in settings.items() if key != setting}
        name = without_paths(with_settings(base, others))
        curve = curves.get((task.game, name), Curve(task.game, name, False, {}))
        curve.rates[settings[setting]] = _rate(rows[task.game.id, task.player.name])
        curves[task.game, name] = curve._replace(undoes=curve.undoes or task.player.mode == UNDO)
    population = population_of(requests[0].deals)
    return Curves(
        setting, list(curves.values()), "adjusted" in summary, population, summary["games"].tolist()
    )
