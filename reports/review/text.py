"""What `review` prints: one game move by move, or players side by side."""

import math
import textwrap
from collections.abc import Iterator

from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.review.games import NOTABLE_LUCK, GameReview
from pauchok.engine.studies.review.profiles import Profile
from pauchok.engine.studies.review.study import Group, Reviews
from pauchok.reports.language import deferred, gettext, number
from pauchok.reports.move_words import stretch_phrase, stretches
from pauchok.reports.review import labels, sentences
from pauchok.reports.tables import text_table
from pauchok.reports.wording import game_title, percent, percent_range, player_label, points

ERROR_RATE = deferred(
    "The error rate is how much of their chance of a win a player throws away between one new "
    "card and the next, on average. Giving up throws all of it away."
)
_WIDTH = 100
_NO_FIGURE = "–"
_FAINT = 0.0005  # rounds to no tenth of a point


def wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False)


def _steps_table(review: GameReview) -> str:
    heading = [gettext("move"), "", gettext("chance"), gettext("cost"), gettext("luck")]
    rows = [["", gettext("the start"), percent(review.start), "", "", ""]]
    # A deal that cost something, or was notably lucky, keeps a row of its own.
    marks = [
        place if step.loss or abs(step.luck) >= NOTABLE_LUCK else None
        for place, step in enumerate(review.steps)
    ]
    for stretch in stretches(review.opening, review.moves, marks):
        steps = review.steps[stretch.places]
        last, luck = steps[-1], sum(step.luck for step in steps)
        better = stretches(stretch.before, last.better)
        rows.append(
            [
                str(stretch.first + 1),
                stretch_phrase(stretch),
                percent(round(last.chance, 3)),
                number(100 * last.loss, 1) if last.loss else "",
                points(round(luck, 3)) if abs(luck) > _FAINT else "",
                stretch_phrase(better[0]) if better else "",
            ]
        )
    return text_table([*heading, gettext("better")], rows)


def _hindsight(review: GameReview) -> Iterator[str]:
    label = gettext("With hindsight, seeing every card:")
    yield wrapped(f"{label} {sentences.hindsight_sentence(review)}")
    if review.winning_line:
        start = sentences.positions(review)[review.last_winnable or 0]
        line = " ".join(each.notation for each in stretches(start, review.winning_line))
        yield wrapped(f"{sentences.winning_line_heading(review)}: {line}")


def game_review_text(review: GameReview) -> str:
    key = gettext(
        "Each chance is for good play from there on, and uses only what the player could see. "
        "Cost and luck are in points: a fall from 60% to 50% is 10 points."
    )
    parts = [sentences.title(review), _steps_table(review), wrapped(key)]
    if not review.won:
        parts.append("\n".join(_hindsight(review)))
    summary = [*sentences.overview(review), *(text for _, text in sentences.turning_points(review))]
    return "\n\n".join([*parts, "\n".join(map(wrapped, summary))])


def rate_text(share: Estimate) -> str:
    if math.isnan(share.value):
        return _NO_FIGURE
    return f"{percent(share.value)} ({percent_range(share.low, share.high)})"


def _points_lost(mean: Estimate) -> str:
    return number(100 * mean.value, 1)


def _points_with_range(mean: Estimate) -> str:
    if math.isinf(mean.high):
        return _points_lost(mean)
    return f"{_points_lost(mean)} ({number(100 * mean.low, 1)}–{number(100 * mean.high, 1)})"


def _indented(label: str) -> str:
    return f"· {gettext(label)}"


def _profile_cells(game: Game, profile: Profile) -> list[tuple[str, str]]:
    """Each line's label, and this player's figure."""
    losses, variant = profile.losses, game.variant
    stages, kinds = labels.stages_in(variant).items(), labels.mistakes_in(variant).items()
    habits = labels.habits_in(variant).items()
    return [
        (gettext("games"), number(profile.games)),
        (gettext("win rate"), rate_text(profile.win_rate)),
        (gettext("with the luck taken out"), rate_text(profile.adjusted)),
        (gettext("error rate"), rate_text(losses.share)),
        (gettext("points lost a game"), _points_with_range(losses.total)),
        (_indented(deferred("of those, by giving up")), _points_lost(losses.left)),
        (gettext("lost by moves, by stage"), ""),
        *((_indented(label), _points_lost(losses.by_stage[stage])) for stage, label in stages),
        (gettext("lost by moves, by kind of mistake"), ""),
        *((_indented(label), _points_lost(losses.by_kind[kind])) for kind, label in kinds),
        (gettext("habits"), ""),
        *((_indented(label), percent(profile.habits[habit].value)) for habit, label in habits),
    ]


def _group_table(group: Group) -> str:
    columns = [_profile_cells(group.game, profile) for profile in group.profiles]
    rows = [[cells[0][0], *(figure for _, figure in cells)] for cells in zip(*columns, strict=True)]
    rows = [row for row in rows if set(row[1:]) != {_NO_FIGURE}]
    names = [player_label(profile.player, profile.mode) for profile in group.profiles]
    return text_table([game_title(group.game), *names], rows)


def players_text(reviews: Reviews) -> str:
    notes = [
        gettext("The players of one table had the same deals, and ranges are 95% intervals."),
        gettext(ERROR_RATE),
        gettext(
            "A move that takes the chance from 60% to 50% costs 10 points. Good cards bring the "
            "chance back, so the losses of one game can add up to more than 100."
        ),
        *[gettext(sentences.ROUGH)] * bool(reviews.rough_games),
    ]
    return "\n\n".join([*map(_group_table, reviews.groups), "\n".join(map(wrapped, notes))])
