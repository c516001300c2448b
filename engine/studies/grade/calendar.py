"""A deal for each day, rising in difficulty from Monday to Sunday."""

import datetime
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from pauchok.engine.errors import InputError, quote, whole_number
from pauchok.engine.game.deals import Deals
from pauchok.engine.game.terms import LEVELS, WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.studies.grade.grading import Grader
from pauchok.engine.studies.grade.packs import with_layouts

DEFAULT_DAYS = 365
MOST_DAYS = 36_600

_WEEK = 7
_FEWEST_GRADED = 70  # enough to rank a short calendar's deals against
_BRUTAL = LEVELS[-1]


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


def _candidates(
    grader: Grader, game: Game, deals: Deals, needed: int, levels: Sequence[str]
) -> pd.DataFrame:
    """Deals of these levels that are proved winnable, indexed by their place among `deals`."""
    found: list[pd.DataFrame] = []
    done = 0
    while (lacking := needed - sum(map(len, found))) > 0:
        batch = deals[done : done + max(2 * lacking, _FEWEST_GRADED, done // 2)]
        if not len(batch):
            raise InputError(
                f"{done:,} deals of {game.title} gave only {needed - lacking:,} proved winnable, "
                f"for {needed:,} days. Ask for fewer --days or other --levels, or give more deals."
            )
        rows = grader.grade(game, batch).set_axis(range(done, done + len(batch)))
        found.append(rows[(rows["verdict"] == WINNABLE) & rows["level"].isin(levels)])
        done += len(batch)
    return pd.concat(found)


def _by_weekday(ranked: Sequence[int], dates: Sequence[datetime.date]) -> list[int]:
    """Cut the ranking into seven bands, and give each weekday its band's deals in deal order."""
    needs = Counter(date.weekday() for date in dates)
    spare = len(ranked) - len(dates)
    bands = []
    start = 0
    for weekday in range(_WEEK):
        end = start + needs[weekday] + (spare + weekday) // _WEEK
        bands.append(iter(sorted(ranked[start:end])))
        start = end
    return [next(bands[date.weekday()]) for date in dates]


def pick_calendar(
    grader: Grader, game: Game, deals: Deals, dates: Sequence[datetime.date], levels: Sequence[str]
) -> pd.DataFrame:
    """A pack's rows, with `date`. Unless levels are named, brutal deals only make up a shortage."""
    rows = _candidates(grader, game, deals, len(dates), levels or LEVELS)
    ranked = rows.sort_values("difficulty", kind="stable").index.tolist()
    if not levels:
        ranked = ranked[: max(len(dates), (rows["level"] != _BRUTAL).sum())]
    places = _by_weekday(ranked, dates)
    decks = deals[: max(places) + 1].decks(game)[places]
    pack = with_layouts(game, rows.loc[places].reset_index(drop=True), decks)
    return pack.assign(date=[date.isoformat() for date in dates])
