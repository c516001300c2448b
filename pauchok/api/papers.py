"""What a paper needs, as `pauchok` offers it: a sample size, tables, and a check of a folder."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

import msgspec
import pandas as pd

from pauchok.api.arguments import (
    Names,
    Players,
    Suits,
    Variants,
    Workers,
    plan_of,
    runner_of,
    spelt_out,
)
from pauchok.engine.errors import InputError, checked_path
from pauchok.engine.plugins.specs import PlayerSpec
from pauchok.engine.running.frames import SUMMARY_COLUMNS, require_columns, summary, to_frame
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, NO_LEGEND
from pauchok.engine.studies.compare.contests import Contest
from pauchok.engine.studies.compare.power import (
    PILOT_DEALS,
    PowerGoal,
    check_nothing_assumed,
    deals_from_pilot,
    deals_if_assumed,
)
from pauchok.engine.studies.compare.stored import compare_results
from pauchok.reports.language import ENGLISH, speaking
from pauchok.reports.papers import comparisons_for_paper, rates_for_paper
from pauchok.reports.power_text import assumed_text, pilot_text

Results = pd.DataFrame | str | Path


def deals_needed(
    goal: PowerGoal,
    results: Results | list[str] | None,
    plan: Plan,
    runner: Runner,
    against: object,
    discordant: object,
    win_rate: object,
) -> tuple[pd.DataFrame, str]:
    """As rows and in words: from stored results, a pilot of the plan's players, or neither."""
    if results is None and not plan.players:
        if against is not None or any(plan.games) or plan.chooses_deals:
            raise InputError("games, deals and --against are for a pilot. Name its players too.")
        needed = deals_if_assumed(goal, discordant, win_rate)
        return needed, assumed_text(needed, independent=discordant is None)
    check_nothing_assumed(discordant, win_rate)
    if results is None:
        contest = Contest.of(replace(plan, deals=plan.deals or PILOT_DEALS), None, False, against)
        with runner:
            pilot = [contest.play(runner)]
    else:
        pilot = compare_results(results, plan, runner, against)
    needed = deals_from_pilot(goal, pilot)
    return needed, pilot_text(needed, pilot[0].legend)


@spelt_out
def power(
    results: Results | None = None,
    *,
    gap: float | str,
    power: float | str | None = None,
    comparisons: int | None = None,
    win_rate: float | str | None = None,
    discordant: float | str | None = None,
    players: Players = None,
    against: PlayerSpec | None = None,
    variants: Variants = None,
    suits: Suits = None,
    rules: Names = None,
    deals: int | None = None,
    seed: int | None = None,
    **shared: Unpack[Workers],
) -> pd.DataFrame:
    """How many deals `compare` needs to show a gap in win rate, in the column `deals`.

    `results`, a frame from `run` or a folder, or a pilot of `players`, gives a row for each pair.
    The other arguments and their defaults are those of the `power` command.
    """
    goal = PowerGoal.of(gap, power, comparisons)
    plan = Plan.of(variants, suits, rules, players, deals=deals, seed=seed)
    return deals_needed(goal, results, plan, runner_of(shared), against, discordant, win_rate)[0]


def rates_table(results: Results, format: str = "markdown", *, lang: str = ENGLISH) -> str:
    """Win rates as a `markdown` or `latex` table: of a folder, `run`'s frame or its `summary`."""
    legend = NO_LEGEND
    if not isinstance(results, pd.DataFrame):
        stored = Stored(checked_path("results", results))
        legend = stored.legend
        results = to_frame(GAMES, list(stored.tables_with_populations(GAMES)))
    if results.empty:
        raise InputError("there are no games for a table. Give what pauchok.run returns or stores.")
    rates = results if "win_rate" in results else summary(results)
    require_columns(rates, SUMMARY_COLUMNS, "pauchok.run")
    with speaking(lang):
        return rates_for_paper(rates, legend, format)


def comparison_table(
    results: Results,
    format: str = "markdown",
    *,
    players: Players = None,
    against: str | None = None,
    adjust_luck: bool = False,
    fair_shuffles: bool = False,
    lang: str = ENGLISH,
) -> str:
    """What `compare` finds in a folder or in `run`'s frame, as a `markdown` or `latex` table."""
    plan = Plan.of(players=players, adjust_luck=adjust_luck, fair_shuffles=fair_shuffles)
    with speaking(lang):
        return comparisons_for_paper(compare_results(results, plan, Runner(), against), format)


@spelt_out
def verify(
    folder: str | Path,
    players: Players = None,
    *,
    sample: int | None = None,
    lang: str = ENGLISH,
    **shared: Unpack[Workers],
) -> pd.DataFrame:
    """Play a sample of each stored series again, and return a row for each with its `result`.

    `players` are those with code or a network of their own; no other code is loaded. The frame's
    `attrs["commands"]` holds what the folder records of how it was made.
    """
    from pauchok.engine.studies.verify.checks import verify_folder  # it imports every study
    from pauchok.reports.verify_text import checks_frame

    stored, plan = Stored(checked_path("folder", folder)), plan_of(shared, players=players)
    with speaking(lang):
        checks = checks_frame(verify_folder(stored, plan, sample, runner_of(shared)))
    checks.attrs["commands"] = msgspec.to_builtins(list(stored.manifest.commands))
    return checks
