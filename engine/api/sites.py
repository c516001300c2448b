"""`grade`, as `pauchok` offers it."""

import datetime
from typing import Unpack

import pandas as pd

from pauchok.engine.api.arguments import (
    Names,
    Playing,
    Suits,
    Variants,
    plan_of,
    runner_of,
    spelt_out,
)
from pauchok.engine.running.given_deals import numbered_as_given
from pauchok.engine.studies.grade.orders import Order, all_rows, picker_of


@spelt_out
def grade(
    variants: Variants = None,
    suits: Suits = None,
    *,
    pack: int | None = None,
    levels: Names = None,
    calendar: datetime.date | str | None = None,
    days: int | None = None,
    budget: int | None = None,
    **shared: Unpack[Playing],
) -> pd.DataFrame:
    """Give each deal a difficulty and a level, or pick a pack or a calendar of winnable ones.

    The arguments, their defaults and the columns are those of `grade --format json`.
    """
    plan = plan_of(shared, variants=variants, suits=suits)
    picker = picker_of(
        pack=pack, levels=levels, calendar=calendar, days=days, campaign=None, ramp=None
    )
    order = Order.of(plan, picker, budget)
    with runner_of(shared) as runner:
        return numbered_as_given(all_rows(order.fill(runner)), plan.given)
