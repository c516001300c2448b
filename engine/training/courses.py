"""How each shipped network is trained."""

from typing import NamedTuple

from pauchok.engine.game.variants import Game
from pauchok.engine.players.expert.assembly import games_of_networks, network_of, own_game

BATCHES = 8  # in a generation. The last is of a relative or a house rule.


class Course(NamedTuple):
    generations: int
    games: int  # in a batch
    teacher: str | None = None  # the family whose network it starts from; none, to start at random
    budget: int = 400
    scout_budget: int = 40
    samples: int = 4
    trust: float = 0.4  # 1 − λ
    banks: int = 1
    rate: float = 4e-4  # it falls evenly to nothing
    window: int = 40  # the newest generations, which are learned from
    reuse: int = 3  # how often each lesson is, on average

    def scaled(self, scale: float) -> "Course":
        return self._replace(generations=max(2, round(scale * self.generations)))


# Teachers come first.
COURSES = {
    "spiderette-2": Course(600, 100, rate=8e-4),
    "spiderette-1": Course(250, 100, "spiderette-2", budget=300),
    "spiderette-4": Course(350, 120, "spiderette-2", budget=500),
    "spidike": Course(300, 250, budget=300, scout_budget=50, samples=1, rate=8e-4, reuse=4),
    "spider-2": Course(150, 30, "spiderette-2", scout_budget=60),
    "spider-4": Course(250, 30, "spider-2", scout_budget=60),
}


def games_in(family: str, generation: int) -> list[Game]:
    """The game of each batch. A network also plays the games that have none of their own."""
    own = own_game(family)
    others = [game for game in games_of_networks() if network_of(game) == family and game != own]
    others = [game for game in others if game.variant.stock]
    return [*[own] * (BATCHES - 1), others[generation % len(others)]]
