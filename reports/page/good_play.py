"""What good play does differently."""

from collections.abc import Callable, Iterator, Mapping

from pauchok.engine.game.variants import Game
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

_LESS_OFTEN = {
    Habit.OFF_SUIT: deferred("Good play builds off suit less often: in {share} of its builds."),
    Habit.EARLY_DEAL: deferred(
        "Good play less often deals with a move in hand: in {share} of its deals."
    ),
    Habit.SPENT_COLUMN: deferred(
        "Good play less often spends an empty column: in {share} of its turns with one."
    ),
}
_MORE_OFTEN = {
    Habit.OFF_SUIT: deferred("Good play builds off suit more often: in {share} of its builds."),
    Habit.EARLY_DEAL: deferred(
        "Good play more often deals with a move in hand: in {share} of its deals."
    ),
    Habit.SPENT_COLUMN: deferred(
        "Good play more often spends an empty column: in {share} of its turns with one."
    ),
}


def _habit_name(habit: Habit) -> str:
    return capitalised(gettext(HABITS[habit]))


def _mistake_name(mistake: Mistake) -> str:
    return capitalised(gettext(MISTAKES[mistake]))


def _sentences(found: GoodPlay) -> Iterator[str]:
    for habit, difference in found.habits.items():
        if difference.clear:
            sentence = (_MORE_OFTEN if difference.gap.value > 0 else _LESS_OFTEN)[habit]
            yield gettext(sentence, share=whole_percent(difference.good.value))
    avoided = {
        m: each.gap for m, each in found.mistakes.items() if each.clear and each.gap.value < 0
    }
    if avoided:
        mistake = min(avoided, key=lambda each: avoided[each].value)
        yield ngettext(
            "{mistake} costs the hasty player about {count} more win in a hundred deals.",
            "{mistake} costs the hasty player about {count} more wins in a hundred deals.",
            in_a_hundred(avoided[mistake]),
            mistake=quoted(_mistake_name(mistake)),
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
) -> Picture:
    key = [
        KeyEntry(capitalised(player_name(role)), Look(style.PLAYER_COLOURS[role]))
        for role in (WEAK, GOOD)
    ]
    games = [
        (game_heading(game), {labels[k]: (d.weak.value, d.good.value) for k, d in own.items()})
        for game, own in found.items()
    ]
    return Picture(plot_pairs(title, key, list(labels.values()), games), caption)


def _rows(found: Mapping[Key, Difference], name: Callable[[Key], str]) -> list[list[str]]:
    return [[name(key), share_text(d.weak), share_text(d.good)] for key, d in found.items()]


def good_play(study: Difficulty) -> Section:
    section = Section("good_play", gettext("What good play does differently"))
    section.findings = [_finding(game, found) for game, found in study.good_play.items()]
    if habits := {game: each.habits for game, each in study.good_play.items() if each.habits}:
        section.pictures["habits"] = _picture(
            gettext("Habits, in a hundred occasions"),
            gettext(
                "A move in hand is one that could not be taken back. An empty column is spent if "
                "what fills it cannot simply be moved away again."
            ),
            habits,
            {habit: _habit_name(habit) for habit in Habit},
        )
    if mistakes := {game: each.mistakes for game, each in study.good_play.items() if each.mistakes}:
        section.pictures["mistakes"] = _picture(
            gettext("Wins lost to mistakes, in a hundred deals"),
            gettext(
                "A judge that sees only what the player saw sets each move against the best that "
                "it can find. Its figures are estimates."
            ),
            mistakes,
            {mistake: _mistake_name(mistake) for mistake in Mistake},
        )
    groups = []
    for game, found in study.good_play.items():
        heading = gettext(
            "{game}; deals: {deals}", game=game_title(game), deals=number(found.deals)
        )
        groups.append(
            (heading, _rows(found.habits, _habit_name) + _rows(found.mistakes, _mistake_name))
        )
    players = [capitalised(player_name(role)) for role in (WEAK, GOOD)]
    section.tables["good_play"] = Table([gettext("Habit or mistake"), *players], groups)
    return section
