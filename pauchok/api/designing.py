"""`design`, as `pauchok` offers it. It joins the engine's search to its sentences and its page."""

import logging
from pathlib import Path
from typing import Unpack

import pandas as pd

from pauchok.api.arguments import Names, Suits, Variants, Work, runner_of, spelt_out
from pauchok.engine.errors import InputError, checked_path
from pauchok.engine.plugins.specs import PlayerSpec
from pauchok.engine.running.experiment_files import read_plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.studies.design.study import DesignBrief, DesignResult, find_games
from pauchok.reports.design.page import write_page
from pauchok.reports.design.sentences import notes
from pauchok.reports.language import ENGLISH, speaking


def make_design(brief: DesignBrief, runner: Runner) -> tuple[DesignResult, Path]:
    """Into the runner's `out`. Returns the result, and the path of its page."""
    if not runner.out:
        raise InputError("say where the games go, as in: --out designs")
    with runner:
        result = find_games(brief, runner)
        return result, write_page(result, Path(runner.out))


@spelt_out
def design(
    file: str | Path,
    win_rate: float | str,
    *,
    within: float | str | None = None,
    count: int | None = None,
    variants: Variants = None,
    suits: Suits = None,
    rules: Names = None,
    player: PlayerSpec | None = None,
    deals: int | None = None,
    first_deal: int | None = None,
    seed: int | None = None,
    budget: int | None = None,
    encoding: str | None = None,
    lang: str = ENGLISH,
    **shared: Unpack[Work],
) -> pd.DataFrame:
    """Search an experiment file's sweep for games with this win rate, and return the best first.

    The arguments, their defaults and the columns are those of `design --format json`. The games'
    files and the page go to `out`. What was skipped or not found is said to the logger `pauchok`.
    """
    overrides = {"variants": variants, "suits": suits, "rules": rules, "players": player}
    overrides |= {"deals": deals, "first_deal": first_deal, "seed": seed, "encoding": encoding}
    given = {name: value for name, value in overrides.items() if value is not None}
    plan = read_plan(checked_path("file", file), given)
    brief = DesignBrief.of(plan, win_rate, within, count, budget)
    with speaking(lang):
        result, _ = make_design(brief, runner_of(shared))
        for note in notes(result):
            logging.getLogger("pauchok").warning(note)
    return result.rows
