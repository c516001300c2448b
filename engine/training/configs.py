"""How each shipped network is trained."""

from typing import NamedTuple

from pauchok.engine.game.variants import Game
from pauchok.engine.players.expert.assembly import games_of_networks, network_of, own_game

BATCHES = 8  # in a generation. The last is of a relative or a house rule.


class TrainingConfig(NamedTuple):
    generations: int
    games: int  # in a batch
    parent: str | None = None  # the family whose network it starts from; none, to start at random
    budget: int = 400
    rollout_budget: int = 40
    rollouts: int = 4  # for each rival that turns a card up, in an even game
    bootstrap: float = 0.4  # the weight of the network's own chance in a target: 1 − λ
    banks: int = 1
    rate: float = 4e-4  # it falls evenly to nothing
    window: int = 40  # the newest generations, which are learned from
    reuse: int = 3  # how often each sample is learned from, on average

    def scaled(self, scale: float) -> "TrainingConfig":
        return self._replace(generations=max(2, round(scale * self.generations)))


# Parents come first.
CONFIGS = {
    "spiderette-2": TrainingConfig(600, 100, rate=8e-4),
    "spiderette-1": TrainingConfig(250, 100, "spiderette-2", budget=300),
    "spiderette-4": TrainingConfig(350, 120, "spiderette-2", budget=500),
    "spidike": TrainingConfig(
        300, 250, budget=300, rollout_budget=50, rollouts=1, rate=8e-4, reuse=4
    ),
    "spider-2": TrainingConfig(150, 30, "spiderette-2", rollout_budget=60),
    "spider-4": TrainingConfig(250, 30, "spider-2", rollout_budget=60),
}


def games_in(family: str, generation: int) -> list[Game]:
    """The game of each batch. A network also plays the games that have none of their own."""
    own = own_game(family)
    others = [game for game in games_of_networks() if network_of(game) == family and game != own]
    others = [game for game in others if game.variant.stock]
    return [*[own] * (BATCHES - 1), others[generation % len(others)]]
