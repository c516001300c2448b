"""A review as a page: the step-through, under the curve of the winning chance."""

from pathlib import Path
from typing import NamedTuple

from pauchok.engine.game.position import Position
from pauchok.engine.studies.review.games import NOTABLE_LOSS, NOTABLE_LUCK, GameReview, Step
from pauchok.reports.language import gettext
from pauchok.reports.move_words import move_story, walk
from pauchok.reports.review import sentences
from pauchok.reports.stepper.frames import frames
from pauchok.reports.stepper.page import TEMPLATES
from pauchok.reports.templating import environment
from pauchok.reports.wording import whole_percent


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


def review_page(review: GameReview) -> str:
    positions, shown = sentences.positions(review), frames(review.opening, review.moves)
    chances = [review.start, *(step.chance for step in review.steps)]
    for frame, chance in zip(shown, chances, strict=True):
        frame["note"] = gettext("Chance of a win: {chance}.", chance=whole_percent(chance))
    marks = []
    for number, step in enumerate(review.steps, 1):
        marks += _marks(number, positions[number - 1], step)
    for mark in marks:
        shown[mark.step]["note"] += f" {mark.text}"
    line = walk(positions[review.last_winnable or 0], review.winning_line)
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
        winning_line=[move_story(*each) for each in line],
    )
