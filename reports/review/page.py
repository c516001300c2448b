"""A review as a page: the step-through, under the curve of the winning chance."""

from pathlib import Path
from typing import NamedTuple

from pauchok.engine.game.position import Position
from pauchok.engine.studies.review.games import NOTABLE_LOSS, NOTABLE_LUCK, GameReview, Step
from pauchok.reports.language import gettext, ngettext
from pauchok.reports.move_words import stretch_story, stretches
from pauchok.reports.review import sentences
from pauchok.reports.stepper.page import TEMPLATES, frames
from pauchok.reports.templating import environment
from pauchok.reports.wording import signed


class Mark(NamedTuple):
    step: int
    style: str
    chance: float
    text: str


def _marks(number: int, before: Position, step: Step) -> list[Mark]:
    """Where a move has both, its mistake is drawn at the chance before the card came."""
    marks = []
    if step.loss >= NOTABLE_LOSS:
        chance = min(max(step.chance - step.luck, 0), 1)
        marks.append(
            Mark(number, "mistake", chance, sentences.mistake_sentence(number, before, step))
        )
    if abs(step.luck) >= NOTABLE_LUCK:
        style = "lucky" if step.luck > 0 else "unlucky"
        marks.append(Mark(number, style, step.chance, sentences.luck_sentence(number, step)))
    return marks


def _chance_note(chance: float) -> str:
    return gettext("Chance of a win: {chance}.", chance=sentences.chance_text(chance))


def _note(before: Position, step: Step) -> str:
    parts = [_chance_note(step.chance)]
    if sentences.in_points(step.luck):
        parts.append(gettext("Luck, in points: {luck}.", luck=signed(100 * step.luck, 0)))
    if cost := sentences.in_points(step.loss):
        parts.append(
            ngettext("The move cost {count} point.", "The move cost {count} points.", cost)
        )
        parts.append(sentences.better_sentence(before, step))
    return " ".join(parts)


def review_page(review: GameReview) -> str:
    positions, shown = sentences.positions(review), frames(review.opening, review.moves)
    chances = [review.start, *(step.chance for step in review.steps)]
    shown[0]["note"] = _chance_note(review.start)
    marks = []
    for number, step in enumerate(review.steps, 1):
        marks += _marks(number, positions[number - 1], step)
        shown[number]["note"] = _note(positions[number - 1], step)
    line = stretches(positions[review.last_winnable or 0], review.winning_line)
    template = environment(Path(__file__).parent / "templates", TEMPLATES).get_template(
        "review.html"
    )
    return template.render(
        title=sentences.title(review),
        sentences=sentences.overview(review),
        frames=shown,
        review=review,
        chances=chances,
        marks=marks,
        turning_points=sentences.turning_points(review),
        hindsight=None if review.won else sentences.hindsight_sentence(review),
        winning_heading=sentences.winning_line_heading(review),
        winning_line={each.first: stretch_story(each) for each in line},
    )
