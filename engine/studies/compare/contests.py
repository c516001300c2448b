"""Comparing players: by playing them now, or from their stored games."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import DEFAULT_DEALS
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, legend_of
from pauchok.engine.storage.legend import Legend
from pauchok.engine.studies.compare.pairs import compare_games
from pauchok.engine.studies.compare.stopping import DECISION_CAP, DEFAULT_MARGIN, until_decided
from pauchok.engine.studies.compare.stored import stored_games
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
    if margin is None:
        pairs = compare_games(runner.frame(requests))
    else:
        pairs = compare_games(*until_decided(runner, requests, margin))
    return Comparison(pairs, legend_of(requests), margin)


def compare_folders(folders: Sequence[str | Path], plan: Plan) -> Comparison:
    games, legend = stored_games(folders, plan)
    return Comparison(compare_games(games), legend)
