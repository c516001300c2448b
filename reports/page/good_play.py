"""What good play does differently."""

from collections.abc import Iterator, Mapping

from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.difficulty.good_play import GOOD, WEAK, Difference, GoodPlay, Key
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.engine.studies.review.measures import Habit, Mistake
from pauchok.reports.language import deferred, gettext, ngettext, number
from pauchok.reports.page.names import capitalised, game_heading, player_name, quoted
from pauchok.reports.page.pieces import (
    Finding,
    Picture,
    Section,
    Table,
    in_a_hundred,
    share_text,
)
from pauchok.reports.plots import style
from pauchok.reports.plots.overview import KeyEntry, plot_pairs
from pauchok.reports.plots.sheet import Look
from pauchok.reports.review.labels import HABITS, MISTAKES
from pauchok.reports.wording import game_title, whole_percent

_HABIT_SENTENCES = {
    Habit.OFF_SUIT: deferred(
        "The careful player makes {good} of its builds off suit, and the hasty one {weak}."
    ),
    Habit.EARLY_DEAL: deferred(
        "The careful player makes {good} of its deals from the stock with a move in hand, and the "
        "hasty one {weak}."
    ),
    Habit.SPENT_COLUMN: deferred(
        "With a column empty, the careful player spends it on {good} of its turns, and the hasty "
        "one on {weak}."
    ),
}


def _habit_name(habit: Habit) -> str:
    return capitalised(gettext(HABITS[habit]))


def _mistake_name(mistake: Mistake) -> str:
    return capitalised(gettext(MISTAKES[mistake]))


def _sentences(found: GoodPlay) -> Iterator[str]:
    for habit, difference in found.habits.items():
        if difference.clear:
            good, weak = whole_percent(difference.good.value), whole_percent(difference.weak.value)
            yield gettext(_HABIT_SENTENCES[habit], good=good, weak=weak)
    avoided = {
        m: each.gap for m, each in found.mistakes.items() if each.clear and each.gap.value < 0
    }
    if avoided:
        mistake = min(avoided, key=lambda each: avoided[each].value)
        name = quoted(gettext(MISTAKES[mistake]))
        yield ngettext(
            "By our estimate, {mistake} costs the hasty player about {count} more win in a hundred "
            "deals than the careful one.",
            "By our estimate, {mistake} costs the hasty player about {count} more wins in a "
            "hundred deals than the careful one.",
            in_a_hundred(avoided[mistake]),
            mistake=name,
        )


def _finding(game: Game, found: GoodPlay) -> Finding:
    nothing = ngettext(
        "On {count} deal, nothing clearly sets the two apart.",
        "On {count} deals, nothing clearly sets the two apart.",
        found.deals,
    )
    return Finding(game_title(game), list(_sentences(found)) or [nothing])


def _picture(
    title: str,
    caption: str,
    found: Mapping[Game, Mapping[Key, Difference]],
    labels: Mapping[Key, str],
    note: str,
) -> Picture:
    key = [
        KeyEntry(capitalised(player_name(role)), Look(style.PLAYER_COLOURS[role]))
        for role in (WEAK, GOOD)
    ]
    games = [
        (game_heading(game), {labels[k]: (d.weak.value, d.good.value) for k, d in own.items()})
        for game, own in found.items()
    ]
    return Picture(plot_pairs(title, key, list(labels.values()), games), caption, note)


def _wins_text(lost: Estimate) -> str:
    value, low, high = (number(100 * each, 1) for each in lost)
    return f"{value} ({low}–{high})"


def _rows(found: GoodPlay) -> Iterator[list[str]]:
    for habit, (weak, good, _, _) in found.habits.items():
        yield [_habit_name(habit), share_text(weak), share_text(good)]
    for mistake, (weak, good, _, _) in found.mistakes.items():
        name = gettext("{mistake}: wins lost in a hundred deals", mistake=_mistake_name(mistake))
        yield [name, _wins_text(weak), _wins_text(good)]


def good_play(study: Difficulty) -> Section:
    section = Section("good_play", gettext("What good play does differently"))
    if not study.good_play:
        return section
    section.findings = [_finding(game, found) for game, found in study.good_play.items()]
    note = style.deal_count([found.deals for found in study.good_play.values()])
    if habits := {game: each.habits for game, each in study.good_play.items() if each.habits}:
        section.pictures["habits"] = _picture(
            gettext("Habits: how often, in a hundred chances"),
            gettext(
                "A move in hand is one that could not be taken back. An empty column is spent if "
                "what fills it cannot simply be moved away again."
            ),
            habits,
            {habit: _habit_name(habit) for habit in Habit},
            note,
        )
    if mistakes := {game: each.mistakes for game, each in study.good_play.items() if each.mistakes}:
        section.pictures["mistakes"] = _picture(
            gettext("Wins lost to mistakes, in a hundred deals"),
            gettext(
                "A program that sees only what the player saw sets each move against the best that "
                "it can find. Its figures are estimates."
            ),
            mistakes,
            {mistake: _mistake_name(mistake) for mistake in Mistake},
            note,
        )
    groups = []
    for game, found in study.good_play.items():
        heading = gettext(
            "{game}; deals: {deals}", game=game_title(game), deals=number(found.deals)
        )
        groups.append((heading, list(_rows(found))))
    players = [capitalised(player_name(role)) for role in (WEAK, GOOD)]
    section.tables["good_play"] = Table([gettext("Habit or mistake"), *players], groups)
    return section
