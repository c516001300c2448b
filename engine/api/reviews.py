"""`review`, as `pauchok` offers it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

import pandas as pd

from pauchok.engine.api.arguments import (
    Names,
    Place,
    Players,
    Playing,
    Suits,
    plan_of,
    runner_of,
    spelt_out,
)
from pauchok.engine.game.notation import Move
from pauchok.engine.studies.review import study, subjects


@spelt_out
def review(
    deal: int | str | None = None,
    moves: str | Path | Iterable[Move | str] | None = None,
    *,
    games: Place = None,
    players: Players = None,
    variants: Names = None,
    suits: Suits = None,
    budget: int | None = None,
    skip_bad: bool = False,
    **shared: Unpack[Playing],
) -> pd.DataFrame:
    """Judge games move by move, and return one row a game, with a list of `steps`.

    Give a `deal` number and its `moves`, as a list or a file; or a log of `games`; or `players`
    to watch. The other arguments are those of the `review` command.
    """
    plan = plan_of(shared, variants=variants, suits=suits, players=players)
    key = None if deal is None else str(deal)
    subjects.check_choice(plan, key is not None, moves is not None, games is not None, skip_bad)
    runner = runner_of(shared)
    if games is not None:
        logged, bots = subjects.read_games(games, plan, key, skip_bad)
        reviews = study.review_log(runner, logged, bots if runner.out else [], plan.seed, budget)
    elif moves is not None:
        logged = [subjects.given_game(plan, str(deal), moves)]
        reviews = study.review_log(runner, logged, [], plan.seed, budget)
    else:
        reviews = study.review_plays(runner, subjects.watched(plan, key), budget)
    return reviews.frame()
