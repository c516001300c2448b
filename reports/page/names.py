"""What the page calls games, deals, players and changes of rule."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from pauchok.engine.game.variants import Game, Variant
from pauchok.engine.studies.difficulty import design
from pauchok.engine.studies.difficulty.changes import Change
from pauchok.engine.studies.difficulty.evidence import PEOPLE, PlayerScore
from pauchok.reports.language import deferred, gettext, ngettext, pgettext
from pauchok.reports.plots.overview import Heading
from pauchok.reports.text import population_title
from pauchok.reports.wording import listed, player_label, variant_title


class PlayerDescription(NamedTuple):
    name: str
    habit: str


_DESCRIPTIONS = {
    design.RANDOM: PlayerDescription(deferred("random player"), deferred("makes any legal move.")),
    design.GREEDY: PlayerDescription(
        deferred("hasty player"),
        deferred("makes the move that looks best, without thinking ahead."),
    ),
    design.PLANNER: PlayerDescription(
        deferred("careful player"), deferred("plans its moves as far as the next new card.")
    ),
    design.EXPERT: PlayerDescription(
        deferred("expert player"), deferred("also weighs up what the next cards may be.")
    ),
    design.TEST_PLAYER: PlayerDescription(
        deferred("test player"),
        deferred("is the careful player with a tenth of the time to think."),
    ),
    design.ROUND_UNDOER: PlayerDescription(
        deferred("player who takes a round back"),
        deferred(
            "is the careful player with undo. After a loss it goes back to just before the "
            "latest deal, and gets ready for the cards that it saw come. It may do so three times."
        ),
    ),
    design.RESTARTER: PlayerDescription(
        deferred("player who restarts with a solver"),
        deferred(
            "has far more than undo. After a loss it starts the game again, remembers every card "
            "that it has seen, and follows a solver. It may do so three times."
        ),
    ),
}
_SUITS_IN_PROSE = {
    1: deferred("one-suit {game}"),
    2: deferred("two-suit {game}"),
    4: deferred("four-suit {game}"),
}
_CHANGES = {
    Change.BUILD_ANY_SUIT: deferred("A card goes on any suit"),
    Change.BUILD_SAME_SUIT: deferred("A card goes only on its own suit"),
    Change.BUILD_SAME_COLOUR: deferred("A card goes only on its own colour"),
    Change.BUILD_ALTERNATE: deferred("A card goes only on the other colour"),
    Change.GROUPS_SAME_SUIT: deferred("Only runs of one suit move"),
    Change.GROUPS_SAME_COLOUR: deferred("Runs of one colour move"),
    Change.GROUPS_ALTERNATE: deferred("Only runs of alternating colours move"),
    Change.GROUPS_ANY_SUIT: deferred("Runs of mixed suits move"),
    Change.GROUPS_ANY_CARDS: deferred("Any card moves with all that lies on it"),
    Change.KINGS_ONLY: deferred("Only a king fills an empty column"),
    Change.ANY_CARD_FILLS: deferred("Any card fills an empty column"),
    Change.DEAL_ON_EMPTY: deferred("You may deal with a column empty"),
    Change.NO_DEAL_ON_EMPTY: deferred("You may not deal with a column empty"),
    Change.LEAVE_ONE_BY_ONE: deferred("Cards leave one by one, from the ace up"),
    Change.LEAVE_AS_RUNS: deferred("Cards leave only as a whole run"),
    Change.FACE_UP: deferred("The columns are dealt face up"),
    Change.FACE_DOWN: deferred("Only the top cards are dealt face up"),
    Change.COLUMN_MORE: deferred("One column more"),
    Change.COLUMN_FEWER: deferred("One column fewer"),
    Change.ONE_DECK: deferred("One deck, with the same columns"),
    Change.TWO_DECKS: deferred("Two decks, with the same columns"),
    Change.DRAW_ONE: deferred("Cards are turned one at a time"),
    Change.DRAW_THREE: deferred("Cards are turned three at a time"),
    Change.ONE_PASS: deferred("One pass through the stock"),
    Change.THREE_PASSES: deferred("Three passes through the stock"),
    Change.UNLIMITED_PASSES: deferred("Any number of passes through the stock"),
    Change.CARDS_RETURN: deferred("A card may come back from a foundation"),
    Change.NO_CARDS_RETURN: deferred("No card comes back from a foundation"),
}


def player_name(role: str) -> str:
    """In lower case, and without an article."""
    if role in _DESCRIPTIONS:
        return gettext(_DESCRIPTIONS[role].name)
    return gettext("player “{name}”", name=role)


def score_name(score: PlayerScore) -> str:
    """As a label."""
    if score.is_person:
        name = gettext("People in the log") if score.role == PEOPLE else score.role
    elif score.is_the_casual:
        name = gettext("Casual player, a model")
    elif score.is_model:
        name = gettext("Player “{name}”, a model", name=score.role)
    else:
        name = capitalised(player_name(score.role))
    return player_label(name, score.player.mode)


def population_name(population: str) -> str:
    """Which deals a figure is about, as a label."""
    return capitalised(population_title(population))


def figure_note(population: str, note: str) -> str:
    """The line under a figure."""
    return ". ".join(filter(None, [population_name(population), note]))


def introduction(role: str) -> PlayerDescription:
    """Its name starts a sentence and its habit ends it. We know only our own players' habits."""
    name = capitalised(gettext("The {player}", player=player_name(role)))
    return PlayerDescription(
        name, gettext(_DESCRIPTIONS[role].habit) if role in _DESCRIPTIONS else ""
    )


def introductions(scores: Iterable[PlayerScore]) -> dict[str, PlayerDescription]:
    """Of the programs, by role."""
    casual = PlayerDescription(
        gettext("The casual player"),
        gettext("is a model of a person: it overlooks moves, looks little ahead and gives up."),
    )
    return {
        score.role: casual if score.is_the_casual else introduction(score.role)
        for score in scores
        if not score.is_person
    }


def model_note(scores: Iterable[PlayerScore]) -> str:
    """What must stand beside their figures, if anything."""
    if any(score.is_model for score in scores):
        return gettext(
            "The casual player is a model, and has not been checked against real people."
        )
    return ""


def luck_note(scores: Collection[PlayerScore]) -> str:
    """Who has the luck taken out of their figures, if anyone."""
    roles = dict.fromkeys(score.role for score in scores if score.adjusted)
    if not roles:
        return ""
    players = listed([gettext("the {player}", player=player_name(role)) for role in roles])
    if any(score.role in roles and not score.adjusted for score in scores):
        return gettext("For {players}, luck is taken out where it was measured.", players=players)
    return gettext("For {players}, the luck of the cards is taken out.", players=players)


def score_notes(scores: Collection[PlayerScore]) -> str:
    """All that must stand under a figure of these scores."""
    return " ".join(filter(None, [model_note(scores), luck_note(scores)]))


def change_name(change: Change) -> str:
    return gettext(_CHANGES[change])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def change_in_prose(change: Change) -> str:
    return gettext("the rule “{name}”", name=change_name(change))


def quoted(text: str) -> str:
    return gettext("“{text}”", text=text)


def variant_in_prose(variant: Variant) -> str:
    return pgettext("a game's name in a sentence", "{title}", title=variant_title(variant))


def _has_a_choice_of_suits(game: Game) -> bool:
    return game.variant.usual_suits != (game.suits,) or game.variant.name == "spider"


def game_in_prose(game: Game) -> str:
    """As in "two-suit Spiderette"."""
    name = variant_in_prose(game.variant)
    if _has_a_choice_of_suits(game):
        name = gettext(_SUITS_IN_PROSE[game.suits], game=name)
    return f"{name} ({game.rules_label})" if game.labels else name


def game_heading(game: Game) -> Heading:
    suits = ngettext("{count} suit", "{count} suits", game.suits)
    return (variant_title(game.variant), suits, *game.labels)
