"""What `grade` is asked for: every deal's grade, a pack or a calendar."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from pauchok.engine.errors import InputError, unknown_name, whole_number
from pauchok.engine.game.deals import DEFAULT_DEALS, Deals
from pauchok.engine.game.terms import LEVELS
from pauchok.engine.game.variants import Game, split_names
from pauchok.engine.running.given_deals import with_repeats
from pauchok.engine.running.plans import Plan, solver_budget
from pauchok.engine.running.runner import Runner
from pauchok.engine.studies.grade.grading import SOLVER_BUDGET, GapFromFair, Grader
from pauchok.engine.studies.grade.panel import GRADE_COLUMNS
from pauchok.engine.studies.grade.picking import parse_dates, pick_calendar, pick_pack

SEARCH_CAP = 100_000  # the deals to look through for a pack or a calendar
LAYOUT_COLUMNS = ["columns", "face_down", "stock"]
_LARGEST_PACK = 10**6


class Grades(NamedTuple):
    rows: pd.DataFrame  # with the public columns alone
    gaps: dict[Game, GapFromFair]


def _parse_levels(names: object) -> list[str]:
    levels = [name.lower() for name in split_names(names)]
    for level in levels:
        if level not in LEVELS:
            raise unknown_name("level", level, LEVELS)
    return [level for level in LEVELS if level in levels]


@dataclass(frozen=True)
class Order:
    deals: Mapping[Game, Deals]
    seed: int
    budget: int
    levels: list[str]
    pack: int | None  # deals of each level
    dates: list[datetime.date]

    @classmethod
    def of(
        cls,
        plan: Plan,
        *,
        budget: object = None,
        levels: object = None,
        pack: object = None,
        calendar: object = None,
        days: object = None,
    ) -> "Order":
        """Check values as a user gave them. None is not given."""
        picks = pack is not None or calendar is not None
        if pack is not None and calendar is not None:
            raise InputError("--pack and --calendar each pick deals in their own way. Keep one.")
        if days is not None and calendar is None:
            raise InputError("--days belongs to a calendar. Add --calendar with its first date.")
        if levels and not picks:
            raise InputError("--levels belongs to a pack or a calendar. Add --pack or --calendar.")
        return cls(
            seed=plan.seed,
            budget=solver_budget(budget, SOLVER_BUDGET),
            levels=_parse_levels(levels),
            pack=None if pack is None else whole_number("--pack", pack, 1, _LARGEST_PACK),
            dates=[] if calendar is None else parse_dates(calendar, days),
            deals=plan.deals_by_game(SEARCH_CAP if picks else DEFAULT_DEALS, narrow=True),
        )

    def _picked(self, grader: Grader, game: Game, deals: Deals) -> pd.DataFrame:
        columns = [*GRADE_COLUMNS, *LAYOUT_COLUMNS, "cards", "moves"]
        if self.pack is None:
            return pick_calendar(grader, game, deals, self.dates, self.levels)[["date", *columns]]
        wanted = dict.fromkeys(self.levels or LEVELS[:-1], self.pack)
        return pick_pack(grader, game, deals, wanted)[columns]

    def fill(self, runner: Runner, against_fair: bool = False) -> Grades:
        """`against_fair` also sets graded deals against fair shuffles."""
        grader = Grader(runner, self.seed, self.budget)
        parts = []
        gaps = {}
        for game, deals in self.deals.items():
            if self.pack or self.dates:
                parts.append(self._picked(grader, game, deals))
                continue
            rows = grader.grade(game, deals)
            parts.append(with_repeats(rows, deals)[GRADE_COLUMNS])
            if against_fair:
                gaps[game] = grader.gap_from_fair(game, rows)
        return Grades(pd.concat(parts, ignore_index=True), gaps)
