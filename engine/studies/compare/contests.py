"""Comparing players: by playing them now, or from their stored games."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import DEFAULT_DEALS
from pauchok.engine.running.frames import GAME_COLUMNS, require_columns
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, legend_of
from pauchok.engine.storage.legend import Legend
from pauchok.engine.storage.reader import Stored
from pauchok.engine.studies.compare.luck import check_adjustable, with_luck
from pauchok.engine.studies.compare.pairs import compare_games
from pauchok.engine.studies.compare.stopping import DECISION_CAP, DEFAULT_MARGIN, until_decided
from pauchok.engine.studies.compare.stored import select_stored, stored_games
from pauchok.engine.studies.rates import parse_share


class Comparison(NamedTuple):
    pairs: pd.DataFrame  # as `compare_games` gives them
    legend: Legend
    margin: float | None = None  # of a sequential test


def checked_margin(margin: object, sequential: bool, stored: bool) -> float | None:
    """None for a comparison of fixed length."""
    if sequential and stored:
        raise InputError(
            "--until-decided plays games. Name the players, and the folder with --out."
        )
    if margin is not None and not sequential:
        raise InputError("--margin belongs to --until-decided. Add that, or leave it out.")
    if not sequential:
        return None
    return parse_share("--margin", DEFAULT_MARGIN if margin is None else margin)


def contest(plan: Plan, margin: float | None) -> list[Request[Play]]:
    requests = plan.plays(DEFAULT_DEALS if margin is None else DECISION_CAP)
    if len(requests) == len({request.task.game for request in requests}):
        raise InputError("a comparison needs two different players, as in --player greedy,planner.")
    return requests


def play_contest(runner: Runner, requests: list[Request[Play]], margin: float | None) -> Comparison:
    adjust_luck = requests[0].task.with_luck
    if margin is None:
        pairs = compare_games(runner.frame(requests), adjust_luck=adjust_luck)
    else:
        pairs = compare_games(*until_decided(runner, requests, margin), adjust_luck)
    return Comparison(pairs, legend_of(requests), margin)


def compare_folders(folders: Sequence[str | Path], plan: Plan, runner: Runner) -> Comparison:
    """The runner is not yet open. It is used only if luck has to be measured."""
    games, legend = stored_games(folders, plan)
    if plan.adjust_luck:
        check_adjustable(games, plan.fair_shuffles)
        stored = [series for folder in folders for series in Stored(folder).manifest.series]
        games = with_luck(games, stored, runner)
    return Comparison(compare_games(games, adjust_luck=plan.adjust_luck), legend)


def compare_frame(games: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    require_columns(games, GAME_COLUMNS, "pauchok.run")
    games = select_stored(games, plan)
    if plan.adjust_luck:
        check_adjustable(games, plan.fair_shuffles)
    return compare_games(games, adjust_luck=plan.adjust_luck)
