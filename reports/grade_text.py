"""What `grade` prints in its `table` format."""

import datetime
from collections.abc import Iterable
from typing import Any

import pandas as pd

from pauchok.engine.game.terms import LEVELS
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import by_game_id, records
from pauchok.engine.studies.grade.grading import GapFromFair
from pauchok.reports.tables import cell_text, text_table
from pauchok.reports.wording import counted, points, points_range


def _cells(row: dict[str, Any]) -> list[str]:
    day = [f"{datetime.date.fromisoformat(row['date']):%a} {row['date']}"] if "date" in row else []
    deal = cell_text(row["deal"] or row["label"])
    return [*day, deal, f"{row['difficulty']:.3f}", row["level"], row["verdict"]]


def grades_table(grades: pd.DataFrame, games: Iterable[Game]) -> str:
    titles = {game.id: game.title for game in games}
    day = ["date"] if "date" in grades else []
    heading = [*day, "deal", "difficulty", "level", "verdict (all cards known)"]
    parts = []
    for game, rows in by_game_id(grades):
        table = text_table(heading, list(map(_cells, records(rows))))
        levels = ", ".join(f"{(rows['level'] == level).sum():,} {level}" for level in LEVELS)
        parts.append(f"{table}\n\n{titles[game]}: {levels}.")
    return "\n\n".join(parts)


def gap_sentence(game: Game, gap: GapFromFair) -> str:
    value, low, high = gap.estimate
    if low > 0 or high < 0:
        finding = f"are {'easier' if low > 0 else 'harder'} than"
    else:
        finding = "show no clear difference from"
    return (
        f"In {game.title}, these deals {finding} fair shuffles: the graders' win rate differs by "
        f"{points(value)} points (95% interval {points_range(low, high)}; "
        f"{counted(gap.deals, 'distinct deal')} against {gap.fair_deals:,} numbered ones). "
        "`pauchok shuffler` tests the shuffle itself."
    )
