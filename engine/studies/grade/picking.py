"""Picking deals that are proved winnable: a pack of each level, or one for each day.

A deal's place is its index among the deals that are looked through. Rows are indexed by it.
"""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError, quote, whole_number
from pauchok.engine.game.deals import Deals
from pauchok.engine.game.decks import deck_texts, opening_position
from pauchok.engine.game.position import describe
from pauchok.engine.game.terms import LEVELS, WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.tasks import Request, Solve
from pauchok.engine.storage.tables import VERDICTS
from pauchok.engine.studies.grade.grading import BATCH, Grader

DEFAULT_DAYS = 365
MOST_DAYS = 36_600

_SEARCH_CAP = 100_000
_WEEK = 7
_FEWEST_FOR_A_PACK = 50
_FEWEST_FOR_A_CALENDAR = 70  # enough to rank a short calendar's deals against
_EASY, _BRUTAL = LEVELS[0], LEVELS[-1]


def proved_winnable(grader: Grader, deals: Deals, places: Sequence[int]) -> pd.DataFrame:
    """The solver's rows for those that it wins. They are picked, so they are not stored."""
    task = Solve(grader.game, grader.budget)
    requests = [Request(task, deals[place : place + 1]) for place in places]
    rows = to_frame(VERDICTS, grader.runner.tables(requests, passing=True)).set_axis(list(places))
    return rows[rows["verdict"] == WINNABLE]


def with_layouts(game: Game, deals: Deals, rows: pd.DataFrame) -> pd.DataFrame:
    decks = np.concatenate([deals[place : place + 1].decks(game) for place in rows.index])
    layouts = pd.DataFrame([describe(opening_position(game, deck)) for deck in decks], rows.index)
    return rows.assign(cards=deck_texts(decks)).join(layouts)


def _check_levels(grader: Grader, levels: Sequence[str]) -> None:
    if grader.play and grader.always_or_never and not set(levels) <= {_EASY, _BRUTAL}:
        raise InputError(
            f"{grader.play.player.name} makes no random choices, so for it a deal is easy or "
            "brutal. Ask for --levels easy,brutal, or name a player that errs, such as casual."
        )


@dataclass(frozen=True)
class Pack:
    size: int  # deals of each level
    levels: Sequence[str]
    name = "pack"
    first_columns = ()
    most_deals = _SEARCH_CAP

    def _shortage(self, game: Game, looked_at: int, lacking: dict[str, int]) -> InputError:
        found = ", ".join(f"{self.size - n} {level}" for level, n in lacking.items() if n)
        return InputError(
            f"{looked_at:,} deals of {game.title} gave only {found} proved winnable. "
            "Ask for fewer or for other --levels, or allow more --deals."
        )

    def pick(self, grader: Grader, deals: Deals) -> pd.DataFrame:
        """The first deals of each level that are proved winnable, the easiest first."""
        lacking = dict.fromkeys(self.levels or LEVELS[:-1], self.size)
        _check_levels(grader, list(lacking))
        picks: list[pd.DataFrame] = []
        done = 0
        while any(lacking.values()):
            size = min(max(2 * sum(lacking.values()), done // 2, _FEWEST_FOR_A_PACK), BATCH)
            if not len(batch := deals[done : done + size]):
                raise self._shortage(grader.game, done, lacking)
            grades = grader.rate(batch).set_axis(range(done, done + len(batch)))
            done += len(batch)
            for level in lacking:
                waiting = grades.index[grades["level"] == level].tolist()
                while waiting and lacking[level]:
                    places, waiting = waiting[: lacking[level]], waiting[lacking[level] :]
                    picks.append(proved_winnable(grader, deals, places).join(grades))
                    lacking[level] -= len(picks[-1])
        return pd.concat(picks).sort_values("difficulty", kind="stable")


def parse_dates(first: object, days: object) -> list[datetime.date]:
    count = whole_number("--days", DEFAULT_DAYS if days is None else days, 1, MOST_DAYS)
    try:
        start = datetime.datetime.fromisoformat(str(first).strip()).date()
        return [start + datetime.timedelta(day) for day in range(count)]
    except (ValueError, OverflowError):
        raise InputError(
            f"--calendar needs its first date as year-month-day, such as 2027-01-01, not "
            f"{quote(first)}."
        ) from None


@dataclass(frozen=True)
class Calendar:
    dates: Sequence[datetime.date]
    levels: Sequence[str]
    name = "calendar"
    first_columns = ("date",)
    most_deals = _SEARCH_CAP

    def _candidates(self, grader: Grader, deals: Deals) -> pd.DataFrame:
        """Enough deals of its levels that are proved winnable."""
        found: list[pd.DataFrame] = []
        done, days = 0, len(self.dates)
        while (lacking := days - sum(map(len, found))) > 0:
            batch = deals[done : done + max(2 * lacking, _FEWEST_FOR_A_CALENDAR, done // 2)]
            if not len(batch):
                raise InputError(
                    f"{done:,} deals of {grader.game.title} gave only {days - lacking:,} proved "
                    f"winnable, for {days:,} days. Ask for fewer --days or other --levels, or give "
                    "more deals."
                )
            rows = grader.grade(batch).set_axis(range(done, done + len(batch)))
            fitting = (rows["verdict"] == WINNABLE) & rows["level"].isin(self.levels or LEVELS)
            found.append(rows[fitting])
            done += len(batch)
        return pd.concat(found)

    def _by_weekday(self, ranked: Sequence[int]) -> list[int]:
        """Cut the ranking into seven bands, and give each weekday its band in deal order."""
        needs = Counter(date.weekday() for date in self.dates)
        spare = len(ranked) - len(self.dates)
        bands = []
        start = 0
        for weekday in range(_WEEK):
            end = start + needs[weekday] + (spare + weekday) // _WEEK
            bands.append(iter(sorted(ranked[start:end])))
            start = end
        return [next(bands[date.weekday()]) for date in self.dates]

    def pick(self, grader: Grader, deals: Deals) -> pd.DataFrame:
        """Unless levels are named, brutal deals only make up a shortage."""
        _check_levels(grader, self.levels)
        rows = self._candidates(grader, deals)
        ranked = rows.sort_values("difficulty", kind="stable").index.tolist()
        if not self.levels:
            ranked = ranked[: max(len(self.dates), (rows["level"] != _BRUTAL).sum())]
        days = rows.loc[self._by_weekday(ranked)]
        return days.assign(date=[date.isoformat() for date in self.dates])
