"""`grade`, as `pauchok` offers it. It joins the engine's study to its sentences and its plot."""

import datetime
import logging
from pathlib import Path
from typing import Unpack

import pandas as pd

from pauchok.api.arguments import (
    Names,
    Place,
    Playing,
    Suits,
    Variants,
    plan_of,
    runner_of,
    spelt_out,
)
from pauchok.engine.errors import InputError, checked_path
from pauchok.engine.plugins.specs import PlayerSpec
from pauchok.engine.running.given_deals import numbered_as_given
from pauchok.engine.studies.grade.campaigns import Campaign
from pauchok.engine.studies.grade.orders import Order, Picker, all_rows, picker_of
from pauchok.engine.writing import PLOT_ENDINGS, check_output_file
from pauchok.reports.grade_text import grade_notes
from pauchok.reports.language import ENGLISH, speaking


def plot_file(plot: Place, picker: Picker | None) -> Path | None:
    """Checked before any game is played."""
    if plot is None:
        return None
    if not isinstance(picker, Campaign):
        raise InputError("--plot draws a campaign's ramp. Add --campaign, or leave it out.")
    path = checked_path("plot", plot)
    check_output_file(path, PLOT_ENDINGS)
    return path


@spelt_out
def grade(
    variants: Variants = None,
    suits: Suits = None,
    *,
    player: PlayerSpec | None = None,
    pack: int | None = None,
    levels: Names = None,
    calendar: datetime.date | str | None = None,
    days: int | None = None,
    campaign: int | None = None,
    ramp: str | tuple[float | str, float | str] | None = None,
    budget: int | None = None,
    move_timeout: int | None = None,
    plot: Place = None,
    lang: str = ENGLISH,
    **shared: Unpack[Playing],
) -> pd.DataFrame:
    """Grade each deal, for the panel or for a player, or pick a pack, a calendar or a campaign.

    The arguments, their defaults and the columns are those of `grade --format json`. The sentences
    that say what the chances are go to the logger `pauchok`.
    """
    plan = plan_of(
        shared, variants=variants, suits=suits, players=player, move_timeout=move_timeout
    )
    picker = picker_of(
        pack=pack, levels=levels, calendar=calendar, days=days, campaign=campaign, ramp=ramp
    )
    path, order = plot_file(plot, picker), Order.of(plan, picker, budget)
    with speaking(lang), runner_of(shared) as runner:
        graded = order.fill(runner)
        if notes := [note for grades in graded for note in grade_notes(grades)]:
            logging.getLogger("pauchok").warning(" ".join(dict.fromkeys(notes)))
        if path:
            from pauchok.reports.plots.ramp import plot_ramp
            from pauchok.reports.plots.style import save_figure

            save_figure(plot_ramp(graded), path)
    return numbered_as_given(all_rows(graded), plan.given)
