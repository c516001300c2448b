"""How many deals a tuning plays when none are asked for."""

from pauchok.engine.game.variants import FIRST_VARIANTS, Game

TEST_DEALS_PER_DEAL = 5
PYTHON_SHARE = 0.05  # of the usual deals, for a player written in Python
_FIRST_GAMES_DEALS = 1000
_SMALL_GAME_DEALS = 500
_FEWEST_DEALS = 10


def is_first_game(game: Game) -> bool:
    """One of the five first games, with at most its house rules changed."""
    first = not game.variant.file and game.variant.name in FIRST_VARIANTS
    return first and game.changes_only_house_rules


def usual_deals(game: Game) -> int:
    """A generation's deals, such that any other game is fitted in about the same few minutes.

    It goes by the keys and not by a clock, so that every machine fits the same weights.
    """
    if is_first_game(game):
        return _FIRST_GAMES_DEALS
    rules = game.rules
    cost = game.variant.decks**3 * max(rules.columns / 7, 1) ** 2 * (4 if rules.any_cards else 1)
    return max(round(_SMALL_GAME_DEALS / cost), _FEWEST_DEALS)
