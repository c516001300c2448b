"""Picking deals that are proved winnable: a pack of each level, or one for each day."""

import datetime
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError, quote, whole_number
from pauchok.engine.game.deals import Deals
from pauchok.engine.game.decks import deck_texts, opening_position
from pauchok.engine.game.position import describe
from pauchok.engine.game.terms import LEVELS, WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.tasks import Request, Solve
from pauchok.engine.storage.tables import VERDICTS
from pauchok.engine.studies.grade.grading import BATCH, Grader

DEFAULT_DAYS = 365
MOST_DAYS = 36_600

_WEEK = 7
_FEWEST_FOR_A_PACK = 50
_FEWEST_FOR_A_CALENDAR = 70  # enough to rank a short calendar's deals against
_BRUTAL = LEVELS[-1]


def _with_layouts(game: Game, pack: pd.DataFrame, decks: Bytes) -> pd.DataFrame:
    layouts = pd.DataFrame([describe(opening_position(game, deck)) for deck in decks])
    return pack.assign(cards=deck_texts(decks)).join(layouts)


def _winnable(grader: Grader, game: Game, deals: Deals, places: list[int]) -> pd.DataFrame:
    """The solver's rows for the deals at these places that it wins, indexed by place."""
    task = Solve(game, grader.budget)
    requests = [Request(task, deals[place : place + 1]) for place in places]
    rows = to_frame(VERDICTS, grader.runner.tables(requests, passing=True)).set_axis(places)
    return rows[rows["verdict"] == WINNABLE]


def pick_pack(grader: Grader, game: Game, deals: Deals, wanted: Mapping[str, int]) -> pd.DataFrame:
    """The first deals of each level that are proved winnable, with their layouts and solutions."""
    lacking = dict(wanted)
    picks: list[pd.DataFrame] = []
    decks: list[Bytes] = []
    done = 0
    while any(lacking.values()):
        size = min(max(2 * sum(lacking.values()), done // 2, _FEWEST_FOR_A_PACK), BATCH)
        batch = deals[done : done + size]
        if not len(batch):
            short = ", ".join(f"{wanted[level] - n} {level}" for level, n in lacking.items() if n)
            raise InputError(
                f"{done:,} deals of {game.title} gave only {short} proved winnable. "
                "Ask for fewer or for other --levels, or allow more --deals."
            )
        grades = grader.rate(game, batch)
        done += len(batch)
        for level in wanted:
            waiting = grades.index[grades["level"] == level].tolist()
            while waiting and lacking[level]:
                places, waiting = waiting[: lacking[level]], waiting[lacking[level] :]
                picks.append(_winnable(grader, game, batch, places).join(grades))
                decks += list(batch.decks(game)[picks[-1].index])
                lacking[level] -= len(picks[-1])
    pack = _with_layouts(game, pd.concat(picks, ignore_index=True), np.array(decks))
    return pack.sort_values("difficulty", kind="stable", ignore_index=True)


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
        batch = deals[done : done + max(2 * lacking, _FEWEST_FOR_A_CALENDAR, done // 2)]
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
    pack = _with_layouts(game, rows.loc[places].reset_index(drop=True), decks)
    return pack.assign(date=[date.isoformat() for date in dates])
