"""One reviewed game in plain sentences."""

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position, game_of
from pauchok.engine.game.terms import UNDO
from pauchok.engine.studies.review.games import Cause, GameReview, Step
from pauchok.engine.studies.review.people import NAMELESS
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.move_words import move_phrase, stretch_phrase, stretches, walk
from pauchok.reports.steps import game_heading
from pauchok.reports.wording import whole_percent

ROUGH = deferred(
    "The chances are rough: they have not been checked against the results of this game."
)
_LONGEST_LINE = 4  # moves of a better line that a sentence spells out
_CAUSES = {
    Cause.WON_WELL: deferred("This was well played: the moves gave little away."),
    Cause.WON_DESPITE_MISTAKES: deferred("It was won in spite of mistakes."),
    Cause.BAD_LUCK: deferred("This was bad luck, not bad play."),
    Cause.BAD_PLAY: deferred("This was bad play, not bad luck."),
    Cause.LUCK_AND_PLAY: deferred("Bad luck and bad play both had a part."),
    Cause.STOPPED: deferred("It was too soon to give up."),
}


def in_points(chance: float) -> int:
    return round(100 * abs(chance))


def chance_text(chance: float) -> str:
    """The judge is not precise enough for a second decimal, even near 0 or 100."""
    return whole_percent(round(chance, 3))


def title(review: GameReview) -> str:
    player = None if review.player == NAMELESS else review.player
    return game_heading(game_of(review.opening), review.key, player)


def positions(review: GameReview) -> list[Position]:
    """By the number of moves made."""
    return [review.opening, *(after for _, after, _ in walk(review.opening, review.moves))]


def _line_phrase(start: Position, line: list[Move]) -> str:
    phrases = list(map(stretch_phrase, stretches(start, line)))
    text = gettext(", then ").join(phrases[:_LONGEST_LINE])
    return gettext("{line}, and so on", line=text) if len(phrases) > _LONGEST_LINE else text


def better_sentence(before: Position, step: Step) -> str:
    return gettext("Better was {line}.", line=_line_phrase(before, step.better))


def mistake_sentence(number: int, before: Position, step: Step) -> str:
    cost = ngettext(
        "Move {number}, {move}, cost {count} point.",
        "Move {number}, {move}, cost {count} points.",
        in_points(step.loss),
        number=number,
        move=move_phrase(before, step.move),
    )
    return f"{cost} {better_sentence(before, step)}"


def luck_sentence(number: int, step: Step) -> str:
    if step.luck > 0:
        return ngettext(
            "What came up at move {number} was lucky, by {count} point.",
            "What came up at move {number} was lucky, by {count} points.",
            in_points(step.luck),
            number=number,
        )
    return ngettext(
        "What came up at move {number} was unlucky, by {count} point.",
        "What came up at move {number} was unlucky, by {count} points.",
        in_points(step.luck),
        number=number,
    )


def _result_sentence(review: GameReview) -> str:
    moves = len(review.steps)
    if review.won:
        return ngettext("Won in {count} move.", "Won in {count} moves.", moves)
    if in_points(review.last_chance):
        return ngettext(
            "Stopped after {count} move, with the chance of a win still at {chance}.",
            "Stopped after {count} moves, with the chance of a win still at {chance}.",
            moves,
            chance=chance_text(review.last_chance),
        )
    return ngettext("Lost after {count} move.", "Lost after {count} moves.", moves)


def _cards_sentence(cards: float) -> str:
    if cards >= 0:
        return ngettext(
            "The cards that came added {count} point.",
            "The cards that came added {count} points.",
            in_points(cards),
        )
    return ngettext(
        "The cards that came took {count} point away.",
        "The cards that came took {count} points away.",
        in_points(cards),
    )


def overview(review: GameReview) -> list[str]:
    """Short paragraphs: the result and its cause, then what limits the review."""
    balance = [
        gettext("At the start the chance of a win was {chance}.", chance=chance_text(review.start)),
        _cards_sentence(review.cards),
        ngettext(
            "The moves cost {count} point.",
            "The moves cost {count} points.",
            in_points(review.error),
        ),
    ]
    if review.error > 1:
        balance.append(
            gettext("That is over 100, because good cards kept bringing the chance back.")
        )
    verdict = [gettext(_CAUSES[review.cause])] if review.cause else []
    paragraphs = [" ".join([_result_sentence(review), *verdict]), " ".join(balance)]
    if review.mode == UNDO:
        paragraphs.append(
            gettext(
                "Undo was used. Only the moves that stand are judged, as if no card had been seen "
                "before."
            )
        )
    return paragraphs + [gettext(ROUGH)] * review.is_rough


def turning_points(review: GameReview) -> list[tuple[int, str]]:
    """The moves that mattered, each with its number."""
    before, steps = positions(review), review.steps
    found = [(n, mistake_sentence(n, before[n - 1], steps[n - 1])) for n in review.key_moves]
    if number := review.key_luck:
        found.append((number, luck_sentence(number, steps[number - 1])))
    return sorted(found, key=lambda pair: pair[0])


def _open_question(winnable: int | None, unwinnable: int | None) -> str:
    sentences = [gettext("The solver cannot tell at which move, if any, the win was lost.")]
    if winnable == 0:
        sentences.append(gettext("The game could be won at the start."))
    elif winnable is not None:
        sentences.append(gettext("It could still be won after move {number}.", number=winnable))
    if unwinnable is not None:
        sentences.append(gettext("It could not be won after move {number}.", number=unwinnable))
    return " ".join([*sentences, gettext("A larger --budget may settle it.")])


def hindsight_sentence(review: GameReview) -> str:
    """For a game that was not won."""
    if review.first_unwinnable == 0:
        return gettext("This game could not have been won by any play.")
    if review.last_winnable == len(review.steps):
        return gettext("The game could still be won where it stopped.")
    if review.lost_at is None:
        return _open_question(review.last_winnable, review.first_unwinnable)
    before = positions(review)[review.lost_at - 1]
    return gettext(
        "The game could be won until move {number}, {move}, and not after it.",
        number=review.lost_at,
        move=move_phrase(before, review.steps[review.lost_at - 1].move),
    )


def winning_line_heading(review: GameReview) -> str:
    number = (review.last_winnable or 0) + 1
    return gettext("A winning line, from move {number}", number=number)
