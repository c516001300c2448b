"""The settings of self-play, and how each shipped network is trained."""

from typing import NamedTuple

from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.players.expert.inputs import has_spider_moves
from pauchok.engine.players.expert.shipped import games_of_networks, network_of, own_game

BATCHES = 8  # in a generation


class TrainingConfig(NamedTuple):
    games: tuple[Game, ...]  # the batches take them in turn
    seed: int = 0
    batch_size: int = 20  # in games
    budget: int = 300
    rollout_budget: int = 30
    rollouts: int = 3  # for each rival that turns a card up, in an even game
    bootstrap: float = 0.4  # the weight of the network's own chance in a target: 1 − λ
    learning_rate: float = 4e-4
    prior: float = 0.0  # the weight of the planner's preferences in the loss
    annealing: int = 50_000  # those two fall as the root of 1 + the games played / this
    window: int = 60  # the newest generations, which make the replay buffer
    reuse: int = 3  # how often a sample is learned from, on average

    @classmethod
    def of(cls, games: tuple[Game, ...], seed: int) -> "TrainingConfig":
        """Games without Spider's moves have no long-trained network to start from.

        They learn in larger steps, and need the prior: a young network deals far too early. With
        Yukon's moves a short rollout misses much, and teaches it to tidy up before each new card.
        So there a rollout searches as far as a turn does, and the prior stays strong.
        """
        usual, rules = cls(games, seed), games[0].rules
        if has_spider_moves(rules):
            return usual
        young = usual._replace(learning_rate=2e-3)
        if rules.any_cards and rules.one_by_one:
            return young._replace(
                budget=60, rollout_budget=60, rollouts=1, prior=2, annealing=20_000
            )
        return young._replace(budget=250, rollout_budget=16, rollouts=2, prior=1, annealing=3000)


class NetworkRecipe(NamedTuple):
    parent: str | None  # the family whose network it starts from; none, to start from the planner
    generations: int


# Parents come first.
NETWORK_RECIPES = {
    "spiderette-2": NetworkRecipe(None, 3000),
    "spiderette-1": NetworkRecipe("spiderette-2", 1250),
    "spiderette-4": NetworkRecipe("spiderette-2", 2100),
    "spidike": NetworkRecipe(None, 3750),
    "spider-2": NetworkRecipe("spiderette-2", 225),
    "spider-4": NetworkRecipe("spider-2", 375),
    "open-spider": NetworkRecipe("spider-4", 13),
    "easthaven": NetworkRecipe(None, 75),
    "scorpion": NetworkRecipe(None, 89),
    "wasp": NetworkRecipe(None, 72),
    "yukon": NetworkRecipe(None, 42),
    "klondike": NetworkRecipe(None, 36),
    "klondike-by-threes": NetworkRecipe(None, 52),
    "vegas-klondike": NetworkRecipe(None, 128),
    "casino-klondike": NetworkRecipe(None, 99),
    "whitehead": NetworkRecipe(None, 58),
    "westcliff": NetworkRecipe(None, 24),
}

PATTERN_GENERATIONS = {"klondike": 700, "klondike-by-threes": 1500}


def games_for(family: str) -> tuple[Game, ...]:
    """The last batch of each generation goes to one of the other games that the network plays."""
    own = own_game(family)
    others = [game for game in games_of_networks() if network_of(game) == family and game != own]
    others = [game for game in others if game.variant.stock] or [own]
    return tuple(game for other in others for game in (*[own] * (BATCHES - 1), other))


def games_judged_by(family: str) -> list[Game]:
    """The shipped games that a network is calibrated for."""
    games = dict.fromkeys([own_game(family), *(Game.of(name, 4) for name in VARIANTS)])
    return [game for game in games if network_of(game) == family and game.variant.hides_cards]
