"""What `review` prints of a log: the site's totals, then its people."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from pauchok.engine.game.terms import UNDO
from pauchok.engine.running.frames import records
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.review.study import Reviews
from pauchok.engine.studies.review.totals import totals
from pauchok.reports.language import gettext, ngettext, number, pgettext
from pauchok.reports.review.sentences import ROUGH
from pauchok.reports.review.text import ERROR_RATE, players_text, rate_text, wrapped
from pauchok.reports.tables import text_table
from pauchok.reports.wording import game_title, percent, player_label

_MOST_IN_FULL = 3  # people who each get a table
_BUSIEST = 8  # rows of people that leave room on one screen
_LONGEST_TABLE = 10_000


def is_a_crowd(log: pd.DataFrame) -> bool:
    return log["player"].nunique() > _MOST_IN_FULL


def _cells(row: Mapping[str, Any]) -> dict[str, str]:
    """By heading. A row of `totals` has only some of these."""
    cells = {}
    if "player" in row:
        cells[gettext("player")] = row["player"]
    if "deal" in row:
        cells[pgettext("the cards as shuffled", "deal")] = row["label"] or str(row["deal"])
    cells[pgettext("a patience", "game")] = player_label(game_title(row["game"]), row["mode"])
    if "players" in row:
        cells[gettext("players")] = number(row["players"])
        cells[gettext("deals")] = number(row["deals"])
    cells[gettext("games")] = number(row["games"])
    cells[gettext("win rate")] = rate_text(Estimate(row["win_rate"], row["ci_low"], row["ci_high"]))
    if "expected" in row:
        expected = Estimate(row["expected"], row["expected_low"], row["expected_high"])
        cells[gettext("model expects")] = "–" if pd.isna(expected.value) else rate_text(expected)
    if "error_rate" in row:
        cells[gettext("error rate")] = percent(row["error_rate"])
    return cells


def _table(rows: list[dict[str, Any]]) -> str:
    cells = list(map(_cells, rows))
    return text_table(list(cells[0]), [list(row.values()) for row in cells])


def _notes(rows: pd.DataFrame) -> list[str]:
    notes = [gettext("These are first tries at the log's own deals. Ranges are 95% intervals.")]
    if "players" in rows and rows["players"].max() > 1:
        notes.append(
            gettext(
                "A total's range allows for other people and other deals, so it is wide when a few "
                "people play most games."
            )
        )
    if (rows["mode"] == UNDO).any():
        notes.append(
            gettext(
                "Games with undo are counted apart. People undo when they are losing, so the rate "
                "of the other games may flatter them."
            )
        )
    if "model" in rows:
        notes.append(
            gettext(
                "{player} is a model of people. It played the same deals, where the log gives "
                "their numbers or cards.",
                player=rows["model"].iloc[0],
            )
        )
    return notes


def totals_text(rows: pd.DataFrame) -> str:
    shown, notes = rows, _notes(rows)
    if len(rows) > _LONGEST_TABLE:
        shown = rows.nlargest(_LONGEST_TABLE, "games")
        notes.append(
            gettext(
                "Only the rows with the most games are shown: {shown} of {all}. --format csv gives "
                "them all.",
                shown=number(len(shown)),
                all=number(len(rows)),
            )
        )
    return "\n\n".join([_table(records(shown)), wrapped(" ".join(notes))])


def _busiest_people(reviews: Reviews, log: pd.DataFrame) -> str:
    people = totals(log, "player")
    rows = records(people.nlargest(_BUSIEST, "games"))
    if reviews.groups:
        error_rates = {
            (game, person.player, person.mode): person.losses.share.value
            for game, (person, *_) in reviews.groups
        }
        for row in rows:
            row["error_rate"] = error_rates.get((row["game"], row["player"], row["mode"]), math.nan)
    if len(rows) == len(people):
        return _table(rows)
    rest = ngettext(
        "{count} more row: --by player lists all, and --player NAME shows one person.",
        "{count} more rows: --by player lists all, and --player NAME shows one person.",
        len(people) - len(rows),
    )
    return f"{_table(rows)}\n{rest}"


def log_text(reviews: Reviews, in_full: bool) -> str:
    """`in_full` gives a table to each person whose moves were judged."""
    assert reviews.log is not None
    site = totals(reviews.log, "all")
    parts, notes = [_table(records(site))], _notes(site)
    all_judged, tables = len(reviews.rows) == len(reviews.log), in_full and bool(reviews.groups)
    if not (tables and all_judged):
        parts.append(_busiest_people(reviews, reviews.log))
    if reviews.rows and not all_judged:
        notes.append(
            gettext(
                "Games with moves to judge: {judged} of {all}.",
                judged=number(len(reviews.rows)),
                all=number(len(reviews.log)),
            )
        )
    if reviews.groups and not tables:
        notes += [gettext(ERROR_RATE), *[gettext(ROUGH)] * bool(reviews.rough_games)]
    parts.append(wrapped(" ".join(notes)))
    return "\n\n".join([*parts, players_text(reviews)] if tables else parts)
