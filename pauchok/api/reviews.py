"""`review`, as `pauchok` offers it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

import pandas as pd

from pauchok.api.arguments import (
    Names,
    Places,
    Players,
    Playing,
    Suits,
    plan_of,
    runner_of,
    spelt_out,
)
from pauchok.engine.game.notation import Move
from pauchok.engine.studies.review import study, subjects
from pauchok.engine.studies.review.totals import published


@spelt_out
def review(
    deal: int | str | None = None,
    moves: str | Path | Iterable[Move | str] | None = None,
    *,
    games: Places = None,
    by: str | None = None,
    players: Players = None,
    variants: Names = None,
    suits: Suits = None,
    budget: int | None = None,
    network: str | Path | None = None,
    skip_bad: bool = False,
    **shared: Unpack[Playing],
) -> pd.DataFrame:
    """Judge games move by move, and return one row a game, with a list of `steps`.

    Give a `deal` number and its `moves`, as a list or a file; or a log of `games`; or `players`
    to watch. With `by`, the rows are a log's totals. The arguments are those of `review`.
    """
    plan = plan_of(shared, variants=variants, suits=suits, players=players)
    key = None if deal is None else str(deal)
    files, runner = subjects.log_files(games), runner_of(shared)
    subjects.check_choice(plan, key is not None, moves is not None, bool(files), skip_bad)
    if by is not None:
        subjects.check_totals(bool(files), bool(runner.out or budget or network))
        return published(subjects.log_totals(runner, files, plan, key, skip_bad, by))
    judging = study.Judging.of(budget, network, stores=bool(runner.out))
    if files:
        subject = subjects.logged_subject(files, plan, key, skip_bad)
        subject = subject if runner.out else subject._replace(bots=())
        reviews = study.review_people(runner, subject, judging)
    elif moves is not None:
        reviews = study.review_people(runner, subjects.given_game(plan, str(deal), moves), judging)
    else:
        reviews = study.review_plays(runner, subjects.watched(plan, key), judging)
    return reviews.frame()
