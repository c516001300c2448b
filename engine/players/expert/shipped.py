"""The shipped networks, and which of them plays a game."""

import functools
from pathlib import Path

from pauchok.engine.game.rules import ANY_CARDS
from pauchok.engine.game.variants import HOUSE_RULES, SUIT_COUNTS, Game
from pauchok.engine.players.expert.network_files import NetworkFile, ValueModel
from pauchok.engine.search.families import FAMILIES, Traits, nearest_family, traits_of
from pauchok.engine.search.weights import DATA

# These networks learned from the variants below, at each suit count and with each house rule.
_SPIDER_NETWORKS = (
    *("spiderette-1", "spiderette-2", "spiderette-4", "spidike", "spider-2", "spider-4"),
)
TRAINING_VARIANTS = ("spiderette", "spidike", "will-o-the-wisp", "simple-simon", "spider")
# Each of these learned from its own game alone.
_ONE_GAME_NETWORKS = (
    *("easthaven", "scorpion", "wasp", "yukon", "open-spider", "klondike", "klondike-by-threes"),
    *("vegas-klondike", "casino-klondike", "whitehead", "westcliff"),
)
NETWORKS = (*_SPIDER_NETWORKS, *_ONE_GAME_NETWORKS)
_JUDGES_ONLY = ("yukon", "vegas-klondike")  # they play no better than the planner's score
_TRAITS_OF_MOVES = ("has_waste", "one_by_one", "any_cards", "build")


def _has_spider_play(traits: Traits) -> bool:
    """Spider's networks carry over to any layout but two decks with every card face up."""
    usual_moves = traits.build == "any-suit" and traits.groups not in (
        ANY_CARDS,
        "alternate-colours",
    )
    return usual_moves and not traits.has_waste and (traits.face_down or traits.decks == 1)


def network_of(game: Game) -> str:
    """The family whose network is nearest a game, whether or not it suits it."""
    return nearest_family(game, _SPIDER_NETWORKS if _has_spider_play(traits_of(game)) else NETWORKS)


def own_game(family: str) -> Game:
    """A network's main game. It has standard rules, unlike that of Spider's linear weights."""
    game = FAMILIES[family]
    return Game.of(game.variant.name, game.suits)


def games_of_networks() -> list[Game]:
    """The games that the networks were trained for."""
    usual = [Game.of(variant, suits) for variant in TRAINING_VARIANTS for suits in SUIT_COUNTS]
    switched = [game.switched(rule) for game in usual for rule in HOUSE_RULES]
    return [*usual, *switched, *map(own_game, _ONE_GAME_NETWORKS)]


@functools.cache
def _traits_of_networks() -> frozenset[Traits]:
    return frozenset(map(traits_of, games_of_networks()))


def was_trained_on(game: Game) -> bool:
    return traits_of(game) in _traits_of_networks()


def has_network(game: Game) -> bool:
    """Does the expert play this game by a shipped network?"""
    is_suited = _has_spider_play(traits_of(game)) or was_trained_on(game)
    return is_suited and network_of(game) not in _JUDGES_ONLY


def network_path(family: str) -> Path:
    return DATA / f"expert-{family}.npz"


@functools.cache
def shipped_network(family: str) -> NetworkFile:
    return NetworkFile.at(network_path(family))


@functools.lru_cache(16)
def model_in(file: NetworkFile) -> ValueModel:
    return file.model()


def shipped_model(family: str) -> ValueModel:
    return model_in(shipped_network(family))


def network_to_start_from(game: Game) -> NetworkFile | None:
    """The nearest network, unless its game has other moves. Then training starts afresh."""
    ours, theirs = traits_of(game), traits_of(FAMILIES[network_of(game)])
    alike = all(getattr(ours, name) == getattr(theirs, name) for name in _TRAITS_OF_MOVES)
    return shipped_network(network_of(game)) if alike else None
