"""What `grade` says: a table of each game's deals, and sentences on what the figures are."""

import datetime
from typing import Any

from pauchok.engine.game.terms import LEVELS, UNKNOWN, UNWINNABLE, WINNABLE
from pauchok.engine.running.frames import records
from pauchok.engine.studies.grade.campaigns import CHECK_PLAYS, distance_from_ramp
from pauchok.engine.studies.grade.grading import PLAYS, GapFromFair
from pauchok.engine.studies.grade.orders import Grades
from pauchok.engine.studies.grade.tallies import TRIAL_DEALS
from pauchok.reports.language import gettext, ngettext, number, pgettext
from pauchok.reports.tables import cell_text, text_table
from pauchok.reports.wording import game_title, percent_range, points, points_range, whole_percent


def _level_name(level: str) -> str:
    names = (
        pgettext("a deal", "easy"),
        pgettext("a deal", "medium"),
        pgettext("a deal", "hard"),
        pgettext("a deal", "brutal"),
    )
    return names[LEVELS.index(level)]


def _verdict_name(verdict: str) -> str:
    return {
        WINNABLE: pgettext("a deal", "winnable"),
        UNWINNABLE: pgettext("a deal", "unwinnable"),
        UNKNOWN: pgettext("a deal", "unknown"),
    }[verdict]


def _day(date: str) -> str:
    weekdays = gettext("Mon Tue Wed Thu Fri Sat Sun").split()
    return f"{weekdays[datetime.date.fromisoformat(date).weekday()]} {date}"


def _graded_cells(row: dict[str, Any], grades: Grades) -> dict[str, str]:
    """By their headings."""
    cells = {gettext("date"): _day(row["date"])} if "date" in row else {}
    cells[pgettext("the cards as shuffled", "deal")] = cell_text(row["deal"] or row["label"])
    if grades.always_or_never:
        cells[gettext("won")] = gettext("always") if row["chance"] else gettext("never")
    elif grades.player:
        cells |= _chance_cells(row)
    else:
        cells[gettext("difficulty")] = number(row["difficulty"], 3)
    cells[pgettext("of difficulty", "level")] = _level_name(row["level"])
    cells[gettext("verdict (all cards known)")] = _verdict_name(row["verdict"])
    return cells


def _chance_cells(row: dict[str, Any]) -> dict[str, str]:
    return {
        gettext("chance"): whole_percent(row["chance"]),
        gettext("95% interval"): percent_range(row["chance_low"], row["chance_high"]),
    }


def _step_cells(row: dict[str, Any]) -> dict[str, str]:
    return {
        pgettext("of a campaign", "step"): str(row["step"]),
        pgettext("the cards as shuffled", "deal"): cell_text(row["deal"] or row["label"]),
        gettext("target"): whole_percent(row["target"]),
        **_chance_cells(row),
    }


def _level_counts(grades: Grades) -> str:
    counts = {level: number(int((grades.rows["level"] == level).sum())) for level in LEVELS}
    return gettext(
        "{game}: {easy} easy, {medium} medium, {hard} hard, {brutal} brutal.",
        game=game_title(grades.game),
        **counts,
    )


def _gap_sentence(grades: Grades, gap: GapFromFair) -> str:
    value, low, high = gap.estimate
    game = game_title(grades.game)
    if low > 0:
        finding = gettext("In {game}, these deals are easier than fair shuffles.", game=game)
    elif high < 0:
        finding = gettext("In {game}, these deals are harder than fair shuffles.", game=game)
    else:
        finding = gettext(
            "In {game}, these deals show no clear difference from fair shuffles.", game=game
        )
    figures = ngettext(
        "The win rate differs by {gap} points (95% interval {interval}; {count} distinct deal "
        "against {fair} numbered ones).",
        "The win rate differs by {gap} points (95% interval {interval}; {count} distinct deals "
        "against {fair} numbered ones).",
        gap.deals,
        gap=points(value),
        interval=points_range(low, high),
        fair=number(gap.fair_deals),
    )
    return " ".join([finding, figures, gettext("`pauchok shuffler` tests the shuffle itself.")])


def _ramp_sentence(grades: Grades) -> str:
    return gettext(
        "{game}: every deal is proved winnable, and the chances are on average {distance} points "
        "from the ramp.",
        game=game_title(grades.game),
        distance=number(100 * distance_from_ramp(grades.rows), 1),
    )


def chance_notes(grades: Grades) -> list[str]:
    """Whose chances they are, and how they were found."""
    if grades.player is None:
        return []
    if grades.always_or_never:
        method = ngettext(
            "The player {player} made no random choices in {count} deal played twice. So it wins a "
            "deal always or never, and each was played once.",
            "The player {player} made no random choices in {count} deals played twice. So it wins "
            "a deal always or never, and each was played once.",
            TRIAL_DEALS,
            player=grades.player,
        )
    elif "step" in grades.rows:
        method = ngettext(
            "Once the deals were chosen, the player {player} played each afresh {count} time, "
            "without undo. The chances are from those games alone.",
            "Once the deals were chosen, the player {player} played each afresh {count} times, "
            "without undo. The chances are from those games alone.",
            CHECK_PLAYS,
            player=grades.player,
        )
    else:
        method = ngettext(
            "The player {player} played each deal {count} time, without undo.",
            "The player {player} played each deal {count} times, without undo.",
            PLAYS,
            player=grades.player,
        )
    model = gettext("This player is a model of a person. Real people's chances may differ.")
    return [method, model] if grades.by_a_model else [method]


def grade_notes(grades: Grades) -> list[str]:
    """The sentences that go with the rows, in any format."""
    ramp = [_ramp_sentence(grades)] if "step" in grades.rows else []
    gap = [_gap_sentence(grades, grades.gap)] if grades.gap else []
    return [*ramp, *chance_notes(grades), *gap]


def grades_text(grades: Grades) -> str:
    if "step" in grades.rows:
        rows, counts = list(map(_step_cells, records(grades.rows))), []
    else:
        rows = [_graded_cells(row, grades) for row in records(grades.rows)]
        counts = [_level_counts(grades)]
    table = text_table(list(rows[0]), [list(row.values()) for row in rows])
    return "\n".join([table, "", *counts, *grade_notes(grades)])
