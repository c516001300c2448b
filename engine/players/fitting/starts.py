"""Where a fit of weights starts: the common tips, and the weights of related games."""

from pauchok.engine.game.rules import UNLIMITED
from pauchok.engine.game.variants import Game
from pauchok.engine.search.families import FAMILIES, families_by_nearness, traits_of
from pauchok.engine.search.features import features_for
from pauchok.engine.search.weights import shipped_weights

Weights = dict[str, float]

TYPICAL_SIZE = 2.0  # about that of the shipped weights, so that `in_suit=1` means much the same
_RELATIVES = 15

_BUILDING = {"in_suit": 1, "empty_column": 1, "more_empty": 0.8, "removed": 0.3}
_TURNING_UP = {
    "turn_up": 1.5,
    "off_suit": 0.4,
    "king_space": 0.5,
    "open_column": 0.5,
    "dig_face_down": 0.1,
    "cover": -0.03,
    "cover_lower": -0.05,
    "not_dealing": 1,
}
_DIGGING = {
    "off_suit": 0.6,
    "king_space": 1.5,
    "dig_by_rank": 0.2,
    "cover_own_lower": -0.6,
    "cover_lower": -0.1,
    "cover_parent": -0.2,
}
_ALTERNATING = {
    "in_suit": 0,
    "off_suit": 0,
    "other_colour": 0.6,
    "removed": 0.8,
    "low_card_left": 0.5,
    "cover_own_lower": -0.3,
    "cover_parent": 0,
    "cover_other_colour_parent": -0.2,
}
_IN_SUIT_ONLY = {"off_suit": 0, "cover_parent": 0, "cover_own_parent": -0.4}
# With a waste, a move is worth what it leads to.
_LOOKING_AHEAD = {
    "turn_up": 2,
    "turn_up_deep": 0.6,
    "stock_move_in_hand": 0.3,
    "more_stock_moves": 0.2,
    "stock_to_shift": 0.2,
    "turn_in_hand": 0.8,
    "turn_by_stock": 0.6,
    "turn_in_prospect": 0.3,
    "room_for_unseen": 0.5,
    "room_by_stock": 0.5,
    "room_in_prospect": 0.2,
    "cover_own_lower": -0.6,
    "dig_by_rank": 0.2,
}
# A card that will come round again keeps more ways open in the stock than on the table.
_HOLDING_BACK = {"stock_card": -0.3, "stock_ace": 0.3, "removed": 0.1, "slow_turn": 0.1}
_LAST_CHANCE = {
    "stock_card": 1,
    "stock_low": 0.5,
    "removed": 0.3,
    "low_card_left": 0.5,
    "in_suit": 0.4,
    "off_suit": 0.2,
    "other_colour": 0.3,
    "king_space": 0.3,
    "empty_column": 0.6,
    "more_empty": 0.6,
    "not_dealing": 1,
}
_HIDDEN_CARDS = ("turn_up", "open_column", "dig_face_down")


def _first_guess_with_waste(game: Game) -> Weights:
    guess = _LOOKING_AHEAD | (_HOLDING_BACK if game.rules.passes == UNLIMITED else _LAST_CHANCE)
    if not game.rules.one_by_one:
        guess |= _BUILDING
    return {name: guess[name] for name in features_for(game) if name in guess}


def first_guess(game: Game) -> Weights:
    """The common tips as rough numbers."""
    if traits_of(game).has_waste:
        return _first_guess_with_waste(game)
    rules = game.rules
    guess: Weights = _BUILDING | (_DIGGING if rules.one_by_one else _TURNING_UP)
    if rules.one_by_one and game.variant.face_down:
        guess |= {name: _TURNING_UP[name] for name in _HIDDEN_CARDS}
    if rules.build != "any-suit":
        guess |= _ALTERNATING if rules.build == "alternate-colours" else _IN_SUIT_ONLY
    if "slow_turn" in features_for(game):
        # With a stock, a cost on each move would only make it deal too soon.
        guess |= {"moves_in_hand": 1.5, "slow_turn": 0 if game.variant.stock else 1.5}
    return guess


def typical_size(weights: Weights) -> float:
    """That of the third largest: fitting often leaves one or two far above the rest."""
    return min(sorted(map(abs, weights.values()))[-3:])


def warm_start(game: Game, weights: Weights) -> Weights:
    """Another game's weights, with what this game's rules plainly ask for."""
    start = dict.fromkeys(features_for(game), 0.0) | weights
    if game.empty_column_blocks_stock and "empty_before_deal" not in weights:
        start["empty_before_deal"] = -3 * typical_size(weights)
    return start


def _adapted(game: Game, weights: Weights) -> Weights:
    """At the usual size, with the tips' values for features that the other game lacks."""
    weights = warm_start(game, first_guess(game) | weights)
    factor = TYPICAL_SIZE / typical_size(weights)
    return {name: weights[name] * factor for name in features_for(game)}


def starting_weights(kind: str, game: Game) -> list[Weights]:
    """The nearest relative's come first."""
    has_waste = traits_of(game).has_waste
    alike = [name for name, each in FAMILIES.items() if traits_of(each).has_waste == has_waste]
    relatives = families_by_nearness(game, alike)[:_RELATIVES]
    known = [*(shipped_weights(kind, family) for family in relatives), first_guess(game)]
    return [_adapted(game, weights) for weights in known]
